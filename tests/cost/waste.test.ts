import assert from "node:assert/strict";
import { test } from "node:test";
import { connected, SMALL } from "../bigquery/connected.ts";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  assignment,
  at,
  BI,
  between,
  commitment,
  days,
  ETL,
  hashed,
  job,
  minutes,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { DAY, expectNote, loaded, sum, TRIFLE } from "./support.ts";

const TEN_SECONDS = between(at("10:00"), at("10:00:10"));
const inBi = { reservation_id: BI, project_id: "lab" };

test("a burst is split into use, rounding and hold, and use beyond the level is free", async (t) => {
  const slotwise = await loaded(t, [
    minutes("etl", 100, at("10:00"), steady(200, 61)),
    timeline(job("a", at("10:00"), [270, 400, 110, 40])),
  ]);
  const rows = await slotwise.report("waste");
  expectSums(rows, "cause", "slot_seconds", {
    used: 270 + 300 + 110 + 40,
    idle_baseline: 100 * DAY - 340,
    autoscale_rounding: 30 + 40,
    autoscale_hold: 150 + 58 * 200,
  });
  expectRow(only(rows, { cause: "autoscale_rounding" }), { cost: (70 * 0.06) / 3600 });
});

test("use fills the commitment first, so idle baseline is what a cut would save", async (t) => {
  const slotwise = await loaded(t, [
    [commitment("1", 100)],
    [reservation("etl", 150)],
    timeline(job("a", at("10:00"), [...steady(120, 5), ...steady(60, 5)])),
  ]);
  expectSums(await slotwise.report("waste", ...TEN_SECONDS), "cause", "cost", {
    used: (800 * 0.048 + 100 * 0.06) / 3600,
    idle_commitment: (200 * 0.048) / 3600,
    idle_baseline: (400 * 0.06) / 3600,
  });
});

for (const [title, borrower, lent] of [
  ["slots lent to another reservation are not waste", {}, 600],
  ["a reservation that ignores idle slots borrows none", { ignore_idle_slots: true }, 0],
  ["slots are not lent to another edition", { edition: "ENTERPRISE_PLUS" }, 0],
  ["a cap limits what is borrowed", { max_slots: 50, scaling_mode: "IDLE_SLOTS_ONLY" }, 500],
] as const) {
  test(title, async (t) => {
    const slotwise = await loaded(t, [
      [reservation("etl", 100), reservation("bi", 0, 0, borrower)],
      timeline(job("own", at("10:00"), steady(30, 10)), job("guest", at("10:00"), steady(60, 10), inBi)),
    ]);
    expectSums(
      await slotwise.report("waste", ...TEN_SECONDS, "--reservation", "etl"),
      "cause",
      "slot_seconds",
      {
        used: 300 + lent,
        idle_baseline: 700 - lent,
      },
    );
  });
}

test("idle slots go to the reservation that did not scale up", async (t) => {
  const slotwise = await loaded(t, [
    [commitment("1", 100)],
    [...minutes("etl", 0, at("10:00"), steady(100, 10)), ...minutes("bi", 0)],
    timeline(job("a", at("10:00"), steady(100, 10)), job("b", at("10:00"), steady(100, 10), inBi)),
  ]);
  const rows = await slotwise.report("waste", ...TEN_SECONDS, "--by", "reservation");
  expectSums(rows, "cause", "slot_seconds", { used: 2000 });
  expectSums(rows, "reservation_id", "slot_seconds", { [ETL]: 1000, "(unassigned)": 1000 });
});

test("time whose jobs were not read is unmeasured, not idle", async (t) => {
  const slotwise = await loaded(t, [[reservation("etl", 100)], [TRIFLE]]);
  const waste = await slotwise.answer("report", "waste", ...days(2));
  expectSums(waste.rows, "cause", "slot_seconds", {
    used: 1,
    idle_baseline: 100 * DAY - 1,
    unmeasured: 100 * DAY,
  });
  expectNote(waste, /unmeasured/);

  const unread = await slotwise.answer("report", "waste", ...between(at("00:00", 1), at("00:00", 2)));
  assert.deepEqual(
    unread.rows.map(({ cost }) => cost),
    [null, null, null, null, null, 144],
  );
  expectRow(unread.waste as Row, { cost: null, share: null });
});

test("hold is laid on the queries that rose, not on one that ran steadily through it", async (t) => {
  const slotwise = await loaded(t, [
    minutes("etl", 100, at("10:00"), steady(400, 61)),
    timeline(
      job("steady", at("09:59"), steady(100, 180)),
      job("big", at("10:00"), [300]),
      job("small", at("10:00"), [100], { project_id: "lab" }),
    ),
    [
      job("steady", at("09:59"), steady(100, 180), hashed("calm")),
      job("big", at("10:00"), [300], hashed("big")),
      job("small", at("10:00"), [100], { project_id: "lab", ...hashed("small") }),
    ],
  ]);
  const bursts = async (...options: string[]) =>
    (await slotwise.answer("report", "waste", ...days(1), ...options)).bursts as Row[];
  expectSums(await bursts(), "query_hash", "hold_slot_seconds", { big: 18_000, small: 6000 });
  expectRow(only(await bursts("--project", "lab")), { query_hash: "small", bursts: 1, cost: 0.1 });
  assert.equal(await bursts("--bursts", "0"), undefined);
});

test("a burst that two runs of a query share is counted once", async (t) => {
  const twice = [100, ...steady(0, 119), 100];
  const runs = ["a", "b"].map((id) => job(id, at("10:00"), twice, hashed("same")));
  const held = [...steady(200, 61), ...steady(0, 59), ...steady(200, 61)];
  const slotwise = await loaded(t, [minutes("etl", 0, at("10:00"), held), timeline(...runs), runs]);
  const { bursts } = await slotwise.answer("report", "waste", ...days(1));
  expectRow(only(bursts as Row[], { query_hash: "same" }), { bursts: 2, hold_slot_seconds: 24_000 });
});

test("waste is unknown where sync read only some of a reservation's projects", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'project = "shop"\nscope = "project"');
  bigquery.load({
    ...SMALL,
    CAPACITY_COMMITMENTS: [commitment("1", 200)],
    ASSIGNMENTS: [assignment("1", "etl", "shop"), assignment("2", "etl", "unread")],
  });
  await slotwise.run("sync", "--location", "US");
  const rows = await slotwise.report("waste", "--by", "reservation");
  for (const reservation_id of [ETL, "(unassigned)"]) {
    expectRow(only(rows, { reservation_id, cause: "idle_commitment" }), { cost: null });
  }
  expectRow(only(rows, { reservation_id: ETL, cause: "used" }), { slot_seconds: 600 });
  expectRow({ cost: sum(rows) }, { cost: 230.4 });
  expectNote(await slotwise.answer("report", "chargeback", ...days(1)), /Shares may be too high/);
});

test("a charge without seconds goes where the use is, and is called an estimate", async (t) => {
  const charged = minutes("etl", 0, at("10:00:30"), steady(100, 61));
  const burst = timeline(job("a", at("10:00:30"), [100]));
  const rough = await loaded(t, [charged.map((row) => ({ ...row, per_second_details: [] })), burst]);
  expectSums(await rough.report("waste"), "cause", "slot_seconds", { used: 100, autoscale_hold: 6000 });
  expectNote(await rough.answer("report", "waste", ...days(1)), /its split is an estimate/);
  const exact = await loaded(t, [charged, burst]);
  assert.doesNotMatch((await exact.answer("report", "waste", ...days(1))).notes.join(), /its split/);
});
