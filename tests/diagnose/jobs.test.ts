import assert from "node:assert/strict";
import { after, test } from "node:test";
import { expectRow, only, seededRandom } from "../support/expect.ts";
import {
  at,
  BI,
  between,
  days,
  iso,
  job,
  labelled,
  plusSeconds,
  type Row,
  reservation,
  SCRIPT,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { causes, explain, GIB, NOON, plan, run, storeOf, usualRuns } from "./runs.ts";

const spilling = plan(NOON, 100, { shuffle_output_bytes_spilled: 2 * GIB });
const noon = [
  ...usualRuns((id, start) => run(id, start, steady(100, 10), plan(start, 10))),
  run("slow", NOON, steady(10, 100), { ...spilling, parent_job_id: "script", query: "SELECT 1" }),
  job("script", NOON, steady(10, 100), SCRIPT),
  job("hog", at("11:59"), steady(190, 300), { project_id: "lab" }),
  job("waiting", at("12:01"), [0], { queuedSeconds: 60 }),
  job("report", NOON, steady(300, 100), { reservation_id: BI }),
];
const slotwise = await storeOf({ after }, noon, [reservation("etl", 200), reservation("bi", 300)]);

test("job gives facts, stages, family and other runs", async () => {
  const found = await slotwise.answer("job", "slow");
  expectRow(only(found.rows), { run_seconds: 100, avg_slots: 10 });
  expectRow(found.details as Row, {
    spilled_bytes: 2 * GIB,
    parent_job_id: "script",
    query: "SELECT 1",
  });
  expectRow(only(found.stages as Row[]), {
    name: "S00: Join",
    start_time: iso(NOON),
    run_seconds: 100,
    skewed: false,
  });
  assert.equal((found.runs as Row[]).length, 6);
  const script = await slotwise.answer("job", "script");
  expectRow(only(script.children as Row[]), { job_id: "slow" });
  expectRow(script.details as Row, { spilled_bytes: null });
});

test("the contention share is that of the timeline rows with runnable units", async (t) => {
  const seconds = timeline(job("busy", NOON, steady(17, 30))).map((row, second) => ({
    ...row,
    period_estimated_runnable_units: second < 29 ? 400 : 0,
  }));
  const store = new Slotwise(t);
  await store.load([seconds]);
  expectRow((await store.answer("job", "busy")).details as Row, { contention_share: 29 / 30 });
  expectRow((await slotwise.answer("job", "slow")).details as Row, { contention_share: null });
});

test("a run is found by the value of a label, and then explained", async (t) => {
  const task = labelled({ "airflow-task": "load_orders" });
  const store = await storeOf(t, [...usualRuns(), run("late", NOON, steady(100, 90), task)]);
  const id = String(only(await store.report("jobs", "--search", "load_orders")).job_id);
  assert.deepEqual([id, causes(await explain(store, id))], ["late", ["more_work"]]);
});

test("what needs single jobs says that pruned hours have none", async (t) => {
  const store = await storeOf(
    t,
    [...usualRuns(), run("kept", at("12:00", 1), steady(100, 90))],
    undefined,
    days(2),
  );
  const commands = [
    ...["top-jobs", "queries", "slow-runs", "attention"].map((name) => ["report", name, ...days(2)]),
    ["explain", "--reservation", "etl", ...days(2)],
    ["explain", "kept"],
    ["job", "kept"],
  ];
  const admitting = async () => {
    const found = [];
    for (const words of commands) {
      if (/not every job/.test((await store.answer(...words)).notes.join())) found.push(words);
    }
    return found;
  };
  assert.deepEqual(await admitting(), []);
  await store.run("prune", "--before", iso(at("00:00", 1)));
  assert.deepEqual(await admitting(), commands);
});

test("job-load sets a job, or a script's statements, beside what else ran", async () => {
  for (const id of ["slow", "script"]) {
    const { rows } = await slotwise.answer("job-load", id);
    expectRow(only(rows, { time: iso(at("12:00:30")) }), {
      job_slots: 10,
      other_slots: 190,
      capacity_slots: 200,
      full_share: 1,
      project_running_jobs: 1,
      project_pending_jobs: 1,
      active_projects: 2,
      fair_share_slots: 100,
      organization_slots: 500,
      organization_capacity_slots: 500,
    });
    expectRow(rows[0], { job_slots: 0, other_slots: 190, active_projects: 1 });
  }
  assert.equal((await slotwise.answer("job-load", "slow", ...between(NOON, at("12:00:07")))).rows.length, 7);
  assert.ok((await slotwise.answer("job-load", "slow", "--points", "20")).rows.length <= 20);
});

test("compare marks what differs, against a typical run by default", async () => {
  const found = await slotwise.answer("compare", "slow");
  expectRow((found.jobs as Row[])[1], { job_id: "usual-5" });
  expectRow(only(found.rows, { metric: "run_seconds" }), { first: 100, second: 10, times: 10 });
  assert.deepEqual(
    found.rows.filter(({ differs }) => differs).map(({ metric }) => metric),
    ["run_seconds", "avg_slots", "spilled_bytes", "other_jobs_slots", "reservation_full_share"],
  );
  expectRow(only(found.stages as Row[]), {
    first_seconds: 100,
    second_seconds: 10,
    first_share: 1,
    differs: true,
  });
  const alike = await slotwise.answer("compare", "usual-1", "usual-2");
  assert.ok(alike.rows.every(({ differs }) => !differs));
  assert.match(await slotwise.refusal(1, "compare", "hog"), /name a second job/);
});

test("top-jobs counts exactly the seconds within any window", async (t) => {
  const random = seededRandom(4);
  const jobs = Array.from({ length: 12 }, (_, index) =>
    job(
      `job-${index}`,
      plusSeconds(NOON, random(3000)),
      Array.from({ length: 1 + random(1200) }, () => random(50)),
    ),
  );
  const busy = await storeOf(t, [...jobs, job("script", NOON, steady(99, 900), SCRIPT)]);
  for (const length of [7, 600, 2000, 3500]) {
    const from = plusSeconds(NOON, random(1500));
    const expected = jobs.flatMap(({ job_id, creation_time, slotsBySecond }) => {
      const skipped = (from.getTime() - creation_time.getTime()) / 1000;
      const inside = slotsBySecond.filter((_, second) => second >= skipped && second < skipped + length);
      const slotSeconds = inside.reduce((sum: number, slots) => sum + (slots ?? 0), 0);
      return slotSeconds > 0 ? [[job_id, slotSeconds] as const] : [];
    });
    const rows = await busy.report("top-jobs", ...between(from, plusSeconds(from, length)));
    assert.deepEqual(
      rows.map(({ job_id, slot_hours }) => [job_id, Math.round(Number(slot_hours) * 3600)]),
      expected.toSorted((a, b) => b[1] - a[1]),
    );
  }
});
