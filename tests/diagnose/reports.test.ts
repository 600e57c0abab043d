import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import {
  at,
  commitment,
  days,
  failing,
  hashed,
  iso,
  job,
  labelled,
  minutes,
  plusSeconds,
  type Row,
  reservation,
  steady,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { NOON, storeOf } from "./runs.ts";

/** A run each hour from midnight, lasting `seconds[hour]`. */
function hourly(hash: string, seconds: number[], slots = (_length: number) => 10) {
  return seconds.map((length, hour) =>
    job(`${hash}-${hour}`, at(`${hour}:00`), steady(slots(length), length), hashed(hash)),
  );
}

const table = (dataset_id: string, table_id: string) => ({ project_id: "shop", dataset_id, table_id });

test("queries are ranked by slot time, and only a lasting rise is a regression", async (t) => {
  const grown = [...steady(10, 9), 30, 30, 30];
  const slotwise = await storeOf(t, [
    ...hourly("grown", grown),
    ...hourly("starved", grown, (length) => 30 / length),
    ...hourly("once", [...steady(10, 11), 60]),
    ...hourly("noisy", [5, 40, 10, 5, 40, 10, 5, 40, 10, 5, 30, 30], () => 1),
  ]);
  const rows = await slotwise.report("queries");
  assert.deepEqual(
    rows.map(({ query_hash, regression }) => [query_hash, regression]),
    [
      ["grown", "slower and heavier"],
      ["once", null],
      ["starved", "slower"],
      ["noisy", null],
    ],
  );
  expectRow(rows[0], {
    runs: 12,
    slot_hours: 0.5,
    p50_run_seconds: 10,
    p95_run_seconds: 30,
    run_time_change: 2,
    last_job_id: "grown-11",
  });
  assert.equal((await slotwise.report("queries", "--regressed")).length, 2);
  assert.deepEqual(
    await slotwise.report("queries", "--without-cost"),
    rows.map(({ cost: _cost, ...rest }) => rest),
  );
  const history = await slotwise.report("query-history", "--query", "grown", "--step", "8h");
  assert.deepEqual(
    history.map(({ runs, p50_run_seconds }) => [runs, p50_run_seconds]),
    [
      [8, 10],
      [4, 30],
      [0, null],
    ],
  );
});

test("a query is named by its labels, else by its tables", async (t) => {
  const reads = { referenced_tables: [table("raw", "a"), table("raw", "b"), table("raw", "c")] };
  const named: [string | null, Row][] = [
    [
      "dbt: model_shop_orders",
      { ...reads, ...labelled({ node_id: "model_shop_orders", "airflow-dag": "x" }) },
    ],
    ["Airflow: billing / invoices", labelled({ "airflow-dag": "billing", "airflow-task": "invoices" })],
    ["Looker Studio: 7f", labelled({ looker_studio_report_id: "7f" })],
    ["Looker: reads raw.a, raw.b and 1 more", { ...reads, ...labelled({ "looker-context-user_id": "4" }) }],
    ["writes marts.orders", { ...reads, destination_table: table("marts", "orders") }],
    ["reads raw.a, raw.b and 1 more", { ...reads, destination_table: table("_9f2c", "anon71") }],
    [null, {}],
  ];
  const jobs = named.map(([, columns], index) =>
    job(`j${index}`, NOON, [10 - index], { ...hashed(`h${index}`), ...columns }),
  );
  const rows = await (await storeOf(t, jobs)).report("queries");
  assert.deepEqual(
    rows.map(({ name }) => name),
    named.map(([name]) => name),
  );
});

const many = (name: string, count: number, start: Date, more: Row = {}) =>
  Array.from({ length: count }, (_, index) => job(`${name}-${index}`, plusSeconds(start, index), [1], more));

test("attention lists each kind of trouble with where its evidence is", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = [
    job("runaway", NOON, steady(200, 3600)),
    job("waited", at("15:00"), [1], { queuedSeconds: 120 }),
    ...many("broken", 12, at("18:00"), failing("invalidQuery")),
    ...hourly("grown", [...steady(10, 9), 30, 30, 30]),
  ];
  const ends = commitment("c1", 100, { commitment_end_time: at("00:00", 45), renewal_plan: "ANNUAL" });
  await slotwise.load([jobs, [reservation("etl", 200)], [ends]]);
  slotwise.now = at("00:00", 1);
  const rows = await slotwise.report("attention");
  assert.deepEqual(
    rows.map(({ kind, severity }) => `${severity} ${kind}`),
    [
      "high saturation",
      "high runaway_job",
      "high error_spike",
      "medium long_queue",
      "medium regression",
      "medium renewal",
      "medium waste",
    ],
  );
  expectRow(rows[0], { title: "etl was full for 1 h", from_time: iso(NOON), to_time: iso(at("13:00")) });
  expectRow(rows[1], { page: "job", job_id: "runaway" });
  expectRow(rows[2], { page: "errors", from_time: iso(at("18:00")) });
  expectRow(only(rows, { kind: "long_queue" }), { job_id: "waited" });
  expectRow(only(rows, { kind: "regression" }), { query_hash: "grown" });
  expectRow(only(rows, { kind: "renewal" }), { title: "A commitment of 100 slots renews in 44 days" });
});

test("attention passes over what is large but routine", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = [0, 1, 2].flatMap((day) => [
    job(`nightly-${day}`, at("02:00", day), steady(150, 3600), hashed("nightly")),
    job(`burst-${day}`, at("05:00", day), steady(200, 20), hashed("burst")),
    job(`batch-${day}`, at("15:00", day), [1], { queuedSeconds: 900, priority: "BATCH" }),
    ...many(`probe-${day}`, 12, at("18:00", day), failing("notFound")),
  ]);
  const ends = commitment("c1", 100, { commitment_end_time: at("00:00", 300) });
  await slotwise.load([jobs, [reservation("etl", 200)], [ends]], days(3));
  slotwise.now = at("00:00", 3);
  assert.deepEqual(
    (await slotwise.report("attention", ...days(3))).map(({ kind }) => kind),
    ["waste"],
  );
});

test("daily capacity is the baseline and the autoscaled slots of every reservation", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = [job("only", NOON, [1])];
  await slotwise.load([jobs]);
  expectRow(only(await slotwise.report("daily", "--capacity")), { capacity_slots: null });
  await slotwise.load([[...minutes("etl", 200, NOON, steady(100, 864)), ...minutes("bi", 50)]]);
  expectRow(only(await slotwise.report("daily", "--capacity")), { capacity_slots: 251 });
});

test("slow-runs gives each query's outlier with its cause, and one long wait for a reservation", async (t) => {
  const waited = (hash: string, queuedSeconds: number) => [
    ...hourly(hash, steady(10, 5)),
    job(`${hash}-late`, at("20:00"), steady(10, 10), { ...hashed(hash), queuedSeconds }),
  ];
  const slotwise = await storeOf(t, [
    ...hourly("grown", [...steady(10, 5), 100]),
    ...hourly("steady", [60, 70, 80, 90, 115]),
    ...hourly("rare", [10, 10, 100]),
    ...waited("first", 300),
    ...waited("second", 200),
  ]);
  assert.deepEqual(
    (await slotwise.report("slow-runs")).map(({ job_id, cause }) => [job_id, cause]),
    [
      ["first-late", "queued"],
      ["grown-5", "more_work"],
    ],
  );
});

test("--section gives one list of an answer as its rows, and refuses what is not a list", async (t) => {
  const slotwise = await storeOf(t, hourly("nightly", [10, 30, 20]));
  const { rows } = await slotwise.answer("job", "nightly-0", "--section", "runs");
  assert.deepEqual(
    rows.map(({ run_seconds }) => run_seconds),
    [10, 30, 20],
  );
  assert.match(await slotwise.refusal(2, "job", "nightly-0", "--section", "details"), /no list 'details'/);
});
