import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  at,
  BI,
  between,
  changed,
  commitment,
  days,
  ETL,
  failing,
  job,
  jsonLines,
  minutes,
  type Row,
  reservation,
  SCRIPT,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { DAY, expectNote, loaded, scan, sum, TIB, TRIFLE } from "./support.ts";

describe("capacity", () => {
  test("commitments are spread over the baselines, and each plan has its own price", async (t) => {
    const slotwise = await loaded(t, [
      [commitment("1", 600), commitment("2", 200, { commitment_plan: "THREE_YEAR" })],
      [reservation("etl", 750), reservation("bi", 250)],
      [TRIFLE],
    ]);
    const rows = await slotwise.report("bill");
    assert.deepEqual(
      rows.map(({ kind }) => kind),
      ["commitment", "baseline", "autoscale", "on_demand"],
    );
    expectSums(rows, "kind", "slot_seconds", { commitment: 800 * DAY, baseline: 200 * DAY });
    expectSums(await slotwise.report("bill", "--by", "plan"), "commitment_plan", "cost", {
      ANNUAL: 691.2,
      THREE_YEAR: 172.8,
      null: 288,
    });
    expectSums(await slotwise.report("bill", "--by", "reservation"), "reservation_id", "cost", {
      [ETL]: 864,
      [BI]: 288,
    });
    expectSums(await slotwise.report("bill", "--by", "reservation", "--top", "1"), "reservation_id", "cost", {
      [ETL]: 864,
      "(other)": 288,
    });
    expectSums(await slotwise.report("bill", "--reservation", "bi"), "kind", "cost", {
      commitment: 216,
      baseline: 72,
    });
    assert.match(await slotwise.refusal(2, "report", "bill", "--by", "project"), /report chargeback/);
  });

  test("a spare commitment covers neither autoscale nor another pool", async (t) => {
    const slotwise = await loaded(t, [
      [commitment("1", 500), commitment("2", 100, { state: "PENDING" })],
      minutes("etl", 100, at("10:00"), steady(600, 600)),
      [
        reservation("plus", 100, 0, { edition: "ENTERPRISE_PLUS" }),
        reservation("other", 100, 0, { project_id: "admin2" }),
      ],
      [TRIFLE],
    ]);
    const rows = await slotwise.report("bill", "--by", "reservation,edition");
    expectSums(rows, "kind", "cost", { commitment: 576, baseline: 240 + 144, autoscale: 6 });
    expectRow(only(rows, { reservation_id: "(unassigned)" }), { slot_seconds: 400 * DAY });
    expectSums(await slotwise.report("bill", "--edition", "enterprise_plus"), "kind", "cost", {
      baseline: 240,
    });
  });

  test("a reservation keeps the autoscale of the minutes in which it is made and deleted", async (t) => {
    const slotwise = await loaded(t, [
      minutes("etl", 0, at("10:07"), steady(100, 150)).slice(607, 610),
      [reservation("etl", 0, 1000, changed(at("10:07"), "CREATE"))],
      [reservation("etl", 0, 1000, changed(at("10:09:20"), "DELETE"))],
      [TRIFLE],
    ]);
    expectSums(await slotwise.report("bill"), "kind", "slot_seconds", { autoscale: 15_000 });
    expectRow({ slots: sum(await slotwise.report("waste"), "slot_seconds") }, { slots: 15_000 });
  });

  test("the failover copy of a baseline is free", async (t) => {
    const copy = minutes("etl", 100).map((row) => ({ ...row, is_creation_region: false }));
    const slotwise = await loaded(t, [copy, [TRIFLE]]);
    expectSums(await slotwise.report("bill"), "kind", "cost", {});
  });

  test("autoscaling that nothing records is estimated, and says so", async (t) => {
    const slotwise = await loaded(t, [[reservation("etl", 0, 1000)], timeline(job("a", at("10:00"), [70]))]);
    const bill = await slotwise.answer("report", "bill", ...days(1));
    expectSums(bill.rows, "kind", "slot_seconds", { autoscale: 100 * 61 });
    expectNote(bill, /estimat/i);
  });

  test("days follow the zone, and nothing is billed past the clock", async (t) => {
    const slotwise = await loaded(t, [[reservation("etl", 100)], [TRIFLE]]);
    const rows = await slotwise.report("bill", ...days(2), "--by", "day", "--tz", "Asia/Kolkata");
    expectSums(rows, "day", "cost", { "2026-05-04": 111, "2026-05-05": 144, "2026-05-06": 33 });
    assert.equal(only(rows, { day: "2026-05-06", kind: "on_demand" }).cost, null);

    slotwise.now = at("06:00");
    const bill = await slotwise.answer("report", "bill", ...days(2));
    expectSums(bill.rows, "kind", "cost", { baseline: 36 });
    expectNote(bill, /not over/);
    for (const name of ["bill", "waste", "chargeback", "leaks"]) {
      assert.equal(sum(await slotwise.report(name, ...between(at("12:00"), at("13:00")))), 0);
    }
  });

  test("jobs in a reservation with no record make the bill a lower bound", async (t) => {
    const slotwise = await loaded(t, [[TRIFLE, scan("a", 1, { project_id: "lab" })]]);
    const bill = await slotwise.answer("report", "bill", ...days(1));
    expectRow(bill.total as Row, { cost: 6.25, at_least: true });
    expectNote(bill, /at least.*admin:US\.etl/);
    assert.equal(only(await slotwise.report("chargeback"), { project_id: "shop" }).cost, null);
    assert.ok((await slotwise.report("waste")).every(({ cost }) => cost === null));
  });
});

describe("on demand", () => {
  test("only finished and cancelled queries outside reservations are charged", async (t) => {
    const slotwise = await loaded(t, [
      [
        scan("plain", 1),
        scan("cancelled", 2, failing("stopped")),
        scan("background", 4, { job_type: null, statement_type: null }),
        scan("failed", 8, failing("invalidQuery")),
        scan("cached", 16, { cache_hit: true }),
        scan("script", 32, SCRIPT),
        scan("reserved", 64, { reservation_id: ETL, parent_job_id: "script" }),
        scan("load", 128, { job_type: "LOAD", reservation_id: "default-pipeline" }),
        scan("copy", 256, { job_type: "COPY" }),
        scan("running", 512, { state: "RUNNING", end_time: null }),
        scan("tomorrow", 1024, {}, at("23:59:59")),
      ],
    ]);
    expectRow(only(await slotwise.report("bill"), { kind: "on_demand" }), {
      bytes_billed: 7 * TIB,
      cost: 43.75,
    });
  });

  test("models cost by their type, and hidden bytes make a lower bound", async (t) => {
    const model = (id: string, model_type?: string) =>
      scan(id, 1, { project_id: id, statement_type: "CREATE_MODEL", ml_statistics: { model_type } });
    const slotwise = await loaded(t, [
      [model("built-in", "KMEANS"), model("external", "DNN_CLASSIFIER"), model("untyped")],
      [scan("hidden", 0, { total_bytes_billed: null })],
    ]);
    const answer = await slotwise.answer("report", "chargeback", ...days(1));
    expectSums(answer.rows, "project_id", "cost", { "built-in": 312.5, external: 6.25, untyped: 312.5 });
    expectNote(answer, /at least.*1 on-demand job /);
    expectNote(answer, /1 CREATE MODEL job /);
  });

  test("the free tier goes to the first TiB of each invoice month, in any window", async (t) => {
    const june = new Date("2026-06-01T07:00:00Z");
    const slotwise = await loaded(
      t,
      [[scan("a", 0.75), scan("b", 1, {}, at("10:00", 1)), scan("c", 3, {}, june)]],
      days(40),
    );
    slotwise.configure("prices.free_tier = true");
    const bill = (...options: string[]) => slotwise.report("bill", ...options);
    expectSums(await bill(...days(1)), "kind", "cost", {});
    expectSums(await bill(...between(at("00:00", 1), at("00:00", 2))), "kind", "cost", { on_demand: 4.6875 });
    expectSums(await bill(...days(40), "--by", "month"), "month", "cost", {
      "2026-05": 4.6875,
      "2026-06": 12.5,
    });
  });
});

describe("prices", () => {
  test("a region without a price is unknown until the configuration gives one", async (t) => {
    const slotwise = await loaded(t, [[reservation("etl", 100)], [TRIFLE]]);
    const far = [[reservation("far", 100)], [commitment("1", 50)], [scan("a", 1, { project_id: "lab" })]];
    const files = far.map((rows) => slotwise.file(jsonLines(rows)));
    await slotwise.run("import", ...files, "--location", "mars-north1", ...days(1));

    const bill = await slotwise.answer("report", "bill", ...days(1), "--by", "location");
    const unknown = bill.rows.filter(({ location }) => location === "mars-north1");
    assert.deepEqual(
      unknown.map(({ cost }) => cost),
      [null, null, null],
    );
    expectRow(bill.total as Row, { cost: null, priced_cost: 144 });
    expectNote(bill, /No price is known.*mars-north1/);
    assert.deepEqual(
      (await slotwise.report("chargeback")).map(({ project_id, cost }) => [project_id, cost]),
      [
        ["shop", 144],
        ["lab", null],
        ["(idle)", null],
      ],
    );

    slotwise.configure(`
      [prices]
      discount = 0.25
      currency = "eur"
      exchange_rate = 0.8
      regions.mars-north1 = { on_demand = 10, enterprise.payg = 0.1 }`);
    const priced = await slotwise.answer("report", "bill", ...days(1), "--location", "mars-north1");
    expectSums(priced.rows, "kind", "cost", { commitment: 96 * 0.6, baseline: 120 * 0.6, on_demand: 6 });
    expectRow(priced.total as Row, { currency: "EUR" });
  });

  test("a spend-based commitment discounts each hour up to its fee and loses the rest", async (t) => {
    // The fee of $9 covers $10 an hour. The baseline costs $6, and autoscale $6 more from 10:00.
    const slotwise = await loaded(t, [minutes("etl", 100, at("10:00"), steady(600, 600)), [TRIFLE]]);
    slotwise.configure(`
      [[prices.spend_commitments]]
      location = "us"
      term = "1y"
      hourly_fee = 9
      start = 2026-01-01`);
    const bill = (from: string, to: string) => slotwise.report("bill", ...between(at(from), at(to)));
    expectSums(await bill("09:00", "10:00"), "kind", "cost", { baseline: 5.4, commitment: 3.6 });
    expectSums(await bill("10:00", "11:00"), "kind", "cost", { baseline: 5.5, autoscale: 5.5 });
    expectSums(await bill("10:30", "11:00"), "kind", "cost", { baseline: 2.75 });
    expectRow({ cost: sum(await slotwise.report("chargeback")) }, { cost: 23 * 9 + 11 });
  });

  test("settings that make no sense are refused by name", async (t) => {
    const slotwise = new Slotwise(t);
    for (const [toml, message] of [
      ["prices.discount = 15", /0\.15 for 15%/],
      ['prices.currency = "EUR"', /exchange_rate/],
      ["prices.regions.US.on_demand = -1", /on_demand.*0 or more/],
      ['[[prices.spend_commitments]]\nlocation = "US"', /hourly_fee/],
      ['[[teams]]\nname = "A"', /team 'A' needs/],
      ['[[teams]]\nname = "A"\nlabels = ["x"]', /KEY=VALUE/],
    ] as const) {
      slotwise.configure(toml);
      assert.match(await slotwise.refusal(1, "report", "chargeback", ...days(1)), message);
    }
  });
});

test("a commitment known from a snapshot is billed from its start time", async (t) => {
  const { change_timestamp, action, ...held } = commitment("1", 100, { commitment_start_time: at("18:00") });
  const slotwise = await loaded(t, [[held], [TRIFLE]]);
  expectRow({ cost: sum(await slotwise.report("bill")) }, { cost: 115.2 / 4 });
  expectNote(await slotwise.answer("report", "commitments", "--user", "kim@example.com"), /do not apply/);
});
