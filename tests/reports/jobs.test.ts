import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  at,
  between,
  days,
  failing,
  hashed,
  iso,
  job,
  labelled,
  minutes,
  SCRIPT,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const RUNNING = { state: "RUNNING", end_time: null };

test("an unfinished job runs until now or the end of its own export", async (t) => {
  const slotwise = new Slotwise(t);
  const waiting = job("waiting", at("09:30"), [], { state: "PENDING", end_time: null });
  await slotwise.load([[job("running", at("09:00"), [3600], RUNNING), waiting]], between(at(), at("10:00")));
  await slotwise.load([[job("later", at("15:00"), [1])]], between(at("10:00"), at("18:00")));
  let rows = await slotwise.report("jobs");
  expectRow(only(rows, { job_id: "running" }), { run_seconds: 3600, avg_slots: 1 });
  expectRow(only(rows, { job_id: "waiting" }), { queue_seconds: 1800, run_seconds: null });
  slotwise.now = at("09:40");
  rows = await slotwise.report("jobs");
  expectRow(only(rows, { job_id: "running" }), { run_seconds: 2400 });
});

test("a running job's total does not pass for the finished job's", async (t) => {
  const slotwise = new Slotwise(t);
  const done = job("a", at("09:00"), steady(10, 20));
  await slotwise.load([timeline(done)]);
  await slotwise.load([[{ ...done, ...RUNNING, total_slot_ms: 50_000, ...labelled({ team: "red" }) }]]);
  expectRow(only(await slotwise.report("jobs")), {
    state: "DONE",
    total_slot_ms: 200_000,
    labels: "team=red",
  });
});

test("the same ID in two projects is two jobs", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([
    [job("a", at("09:00"), [3600]), job("a", at("09:00"), [7200], { project_id: "ads" })],
  ]);
  expectSums(await slotwise.report("hourly", "--by", "project"), "project_id", "slot_hours", {
    shop: 1,
    ads: 2,
  });
});

test("jobs are searched, filtered, sorted and paged", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load(
    [
      [
        job("nightly_1", at("09:00"), [30], labelled({ model: "orders" })),
        job("nightly_2", at("10:00"), [10], failing("timeout")),
        job("adhoc", at("11:00"), [20], RUNNING),
        job("cached", at("12:00"), [], { total_slot_ms: null }),
      ],
    ],
    days(60),
  );
  const ids = async (...options: string[]) =>
    (await slotwise.report("jobs", ...options)).map((row) => row.job_id);
  assert.deepEqual(await ids("--sort", "-total_slot_ms"), ["nightly_1", "adhoc", "nightly_2", "cached"]);
  assert.deepEqual(await ids("--sort", "total_slot_ms", "--offset", "1", "--limit", "2"), [
    "adhoc",
    "nightly_1",
  ]);
  assert.deepEqual(await ids("--search", "nightly"), ["nightly_2", "nightly_1"]);
  assert.deepEqual(await ids("--search", "orders"), ["nightly_1"]);
  assert.deepEqual(await ids("--search", "model"), []);
  assert.deepEqual(await ids("--state", "failed", "--state", "RUNNING"), ["adhoc", "nightly_2"]);
  const old = await slotwise.answer("report", "jobs", "--search", "shop:US.adhoc");
  assert.equal(old.total_rows, 1, "a search reaches past the default window");
});

test("a failed script is one error, whichever of its jobs comes first", async (t) => {
  const parents = [
    job("s1", at("09:00"), [1], { ...SCRIPT, ...failing("invalidQuery") }),
    job("s2", at("09:00"), [1], { ...SCRIPT, ...failing("timeout") }),
    job("s3", at("09:00"), [1], SCRIPT),
  ];
  const children = [
    job("c1", at("11:00"), [1], { parent_job_id: "s1", ...failing("invalidQuery") }),
    job("c2", at("09:00"), [1], { parent_job_id: "s2" }),
    job("c3", at("09:00"), [1], { parent_job_id: "s3" }),
  ];
  for (const files of [
    [parents, children],
    [children, parents],
  ]) {
    const slotwise = new Slotwise(t);
    for (const rows of files) await slotwise.load([rows]);
    expectRow(only(await slotwise.report("errors")), { errors: 2, finished_jobs: 4 });
  }
});

test("a reason's rate is among all finished jobs of its group", async (t) => {
  const slotwise = new Slotwise(t);
  const ads = { project_id: "ads" };
  await slotwise.load([
    [
      job("a", at("09:00"), [1], failing("timeout")),
      job("b", at("09:00"), [1], failing("timeout")),
      job("c", at("09:00"), [1], failing("stopped")),
      job("d", at("09:00"), [1]),
      job("e", at("09:00"), [1], { ...ads, ...failing("notFound") }),
      job("f", at("09:00"), [1], RUNNING),
    ],
  ]);
  const rows = await slotwise.report("errors", "--by", "project,reason");
  expectRow(only(rows, { reason: "timeout" }), { errors: 2, error_rate: 0.5 });
  expectRow(only(rows, { reason: "notFound" }), { error_rate: 1 });
  expectRow(only(await slotwise.report("errors", "--by", "reason", "--top", "1"), { reason: "(other)" }), {
    errors: 2,
    error_rate: 0.4,
  });
  const series = await slotwise.report("errors", "--step", "1d", ...days(2));
  assert.deepEqual(
    series.map((row) => row.errors),
    [4, null],
  );
  const summary = await slotwise.report("job-summary");
  expectSums(
    summary.filter((row) => String(row.metric).startsWith("state:")),
    "metric",
    "value",
    { "state:DONE": 5, "state:RUNNING": 1 },
  );
});

test("sql sees BigQuery's nested columns, and cannot write or read files", async (t) => {
  const slotwise = new Slotwise(t);
  const one = job("a", at("09:00"), [10, 20], {
    ...labelled({ team: "red" }),
    ...failing("stopped"),
    ...hashed("ff"),
  });
  await slotwise.load([[one], timeline(one), minutes("etl", 100, at("09:00:01"), [50])]);
  const sql = async (query: string) => (await slotwise.answer("sql", query)).rows;
  assert.deepEqual(
    await sql(
      "SELECT labels[1].value AS team, error_result.reason, query_info.query_hashes.normalized_literals AS hash, creation_time, creation_time::DATE AS day FROM JOBS;",
    ),
    [{ team: "red", reason: "stopped", hash: "ff", creation_time: iso(at("09:00")), day: "2026-05-04" }],
  );
  assert.deepEqual(
    await sql("SELECT period_start, period_slot_ms, state FROM JOBS_TIMELINE ORDER BY 1 DESC LIMIT 1"),
    [{ period_start: iso(at("09:00:01")), period_slot_ms: 20_000, state: "RUNNING" }],
  );
  assert.deepEqual(
    await sql(
      "SELECT s.start_time FROM RESERVATIONS_TIMELINE, unnest(per_second_details) AS d(s) WHERE s.autoscale_current_slots = 50",
    ),
    [{ start_time: iso(at("09:00:01")) }],
  );
  for (const view of [
    "JOBS",
    "JOBS_TIMELINE",
    "RESERVATIONS",
    "RESERVATION_CHANGES",
    "CAPACITY_COMMITMENTS",
    "CAPACITY_COMMITMENT_CHANGES",
    "ASSIGNMENTS",
    "ASSIGNMENT_CHANGES",
  ]) {
    await sql(`SELECT * FROM ${view}`);
  }
  assert.match(await slotwise.refusal(2, "sql", "SELECT 1; SELECT 2"), /one SELECT/);
  assert.match(await slotwise.refusal(2, "sql", "FROM checkpoint()"), /cannot write/);
  assert.match(await slotwise.refusal(1, "sql", "FROM added_rows()"), /no rows are being added/);
  assert.match(await slotwise.refusal(2, "sql", "CREATE TEMP TABLE mine AS SELECT 1"), /cannot write/);
  assert.match(await slotwise.refusal(1, "sql", `FROM read_text('${slotwise.file("secret")}')`), /disabled/);
});

test("status shows coverage and its gaps, and an empty store says how to fill it", async (t) => {
  const slotwise = new Slotwise(t);
  assert.match((await slotwise.answer("status")).notes.join(), /slotwise import/);
  await slotwise.load([[job("a", at("09:10"), [1])]], []);
  await slotwise.load([[job("b", at("12:10"), [1])]], []);
  const answer = await slotwise.answer("status");
  expectRow(only(answer.rows), { view: "JOBS", from: iso(at("09:00")), to: iso(at("13:00")), gaps: 1 });
  assert.match(answer.notes.join(), /from 2026-05-04T10:00:00Z to 2026-05-04T12:00:00Z/);
});

test("a running job with no slot time yet makes use a lower bound, until its timeline comes", async (t) => {
  const slotwise = new Slotwise(t);
  const running = job("a", at("09:00"), [10], { ...RUNNING, total_slot_ms: null });
  const notes = async () => (await slotwise.answer("report", "daily")).notes.join();
  await slotwise.load([[running]]);
  assert.match(await notes(), /at least what is shown.*1 running job/);
  await slotwise.load([timeline(running)]);
  assert.doesNotMatch(await notes(), /running job/);
});
