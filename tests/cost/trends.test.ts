import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  assignment,
  at,
  between,
  changed,
  days,
  ETL,
  hashed,
  job,
  jsonLines,
  labelled,
  type Row,
  reservation,
} from "../support/rows.ts";
import { expectNote, loaded, scan, TIB, TRIFLE } from "./support.ts";

test("a change in cost is split every way, each adding up to the whole", async (t) => {
  const slotwise = await loaded(
    t,
    [
      [reservation("etl", 100), reservation("etl", 200, 0, changed(at("00:00", 1)))],
      [
        job("a", at("10:00"), [10], { ...labelled({ app: "dbt" }), ...hashed("old") }),
        job("b", at("10:00", 1), [10], { ...labelled({ app: "dbt" }), ...hashed("old") }),
        job("c", at("11:00", 1), [30], { project_id: "lab", ...hashed("new") }),
        scan("d", 2, { project_id: "lab", ...hashed("new") }, at("12:00", 1)),
      ],
    ],
    days(2),
  );
  const answer = await slotwise.answer("report", "cost-change", ...between(at("00:00", 1), at("00:00", 2)));
  const split = (by: string, expected: Row) =>
    expectSums(
      answer.rows.filter((row) => row.by === by),
      "name",
      "cost_difference",
      expected,
    );
  split("kind", { baseline: 144, on_demand: 12.5 });
  split("reservation", { [ETL]: 144, "(on-demand)": 12.5 });
  split("project", { lab: 228.5, shop: -72 });
  split("label:app", { null: 228.5, dbt: -72 });
  split("query", { new: 228.5, old: -72 });
  expectRow(answer.against as Row, { from: "2026-05-04T00:00:00Z", cost: 144, cost_difference: 156.5 });
  expectRow(only(answer.changes as Row[]), { change_timestamp: "2026-05-05T00:00:00Z" });

  const against = ["--against-from", "2026-05-05", "--against-to", "2026-05-05T12:00:00Z"];
  const backwards = await slotwise.answer("report", "cost-change", ...days(1), ...against, "--by", "kind");
  expectRow(only(backwards.rows), { name: "baseline", cost_before: 144, cost_difference: 0 });
  expectNote(backwards, /differ in length/);
  assert.match(String(backwards.usual_splits), /^kind,reservation,project,.*query$/);
  assert.match(await slotwise.refusal(2, "report", "cost-change", "--against-month", "May"), /not a month/);
});

test("a period that was read in part gives no percentage", async (t) => {
  const jobs = [scan("before", 1, {}, at("18:00")), scan("after", 2, {}, at("10:00", 1))];
  const secondDay = between(at("00:00", 1), at("00:00", 2));
  for (const [readFrom, coverage, change] of [
    [at(), 1, 1],
    [at("12:00"), 0.5, null],
  ] as const) {
    const slotwise = await loaded(t, [jobs], between(readFrom, at("00:00", 2)));
    const answer = await slotwise.answer("report", "cost-change", ...secondDay, "--by", "kind");
    expectRow(answer.against as Row, { coverage, at_least: coverage < 1, cost_difference: 6.25, change });
    expectRow(only(answer.rows), { name: "on_demand", change });
  }
});

test("the month ends with the latest settings and the last week's pace", async (t) => {
  // May's invoice month starts at 07:00 UTC. Ten of its 31 days have passed.
  const [start, now] = [at("07:00", -3), at("07:00", 7)];
  const slotwise = await loaded(
    t,
    [
      [reservation("etl", 100), reservation("etl", 200, 0, changed(at("07:00", 6)))],
      [scan("early", 8, {}, at("10:00", -2)), scan("late", 4, {}, at("10:00", 3))],
    ],
    between(start, now),
  );
  slotwise.now = now;
  const forecast = await slotwise.answer("report", "forecast");
  expectSums(forecast.rows, "kind", "cost_to_date", { baseline: 9 * 144 + 288, on_demand: 75 });
  expectSums(forecast.rows, "kind", "projected_cost", {
    baseline: 9 * 144 + 22 * 288,
    on_demand: 75 + 3 * 25,
  });
  expectRow(forecast.forecast as Row, {
    month: "2026-05",
    elapsed_share: 10 / 31,
    previous_month_cost: null,
  });
  expectNote(forecast, /estimate/);
});

test("leaks are on-demand charges where there are reservations", async (t) => {
  const slotwise = await loaded(t, [
    [reservation("etl", 100)],
    [assignment("1", "none", "lab")],
    [TRIFLE, scan("a", 2, { project_id: "lab" }), scan("b", 1, { project_id: "stray" })],
  ]);
  const elsewhere = slotwise.file(jsonLines([scan("c", 9, { project_id: "abroad" })]));
  await slotwise.run("import", elsewhere, "--location", "EU", ...days(1));
  const rows = await slotwise.report("leaks");
  expectSums(rows, "project_id", "cost", { lab: 12.5, stray: 6.25 });
  expectRow(rows[0], { assigned_to: "none", jobs: 1, bytes_billed: 2 * TIB, slot_cost: 0.06 / 3600 });
  expectRow(rows[1], { assigned_to: null });
});

test("queries show their cost, and the overview the largest waste", async (t) => {
  const slotwise = await loaded(t, [
    [reservation("etl", 100), reservation("bi", 50)],
    [
      job("a", at("10:00"), [30], { ...hashed("orders"), ...labelled({ "airflow-dag": "nightly" }) }),
      job("b", at("11:00"), [10], hashed("stock")),
      scan("c", 2, hashed("stock")),
    ],
  ]);
  expectSums(await slotwise.report("queries"), "query_hash", "cost", { orders: 108, stock: 48.5 });
  const shares = await slotwise.report("chargeback", "--by", "query");
  assert.match(String(only(shares, { query_hash: "orders" }).query_name), /nightly/);
  expectRow(only(await slotwise.report("attention"), { kind: "waste" }), {
    title: "$144.00 went on idle baseline in etl",
    reservation_id: ETL,
  });
});
