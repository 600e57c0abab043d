import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { expectRow } from "../support/expect.ts";
import {
  at,
  BI,
  between,
  changed,
  days,
  failing,
  job,
  reservation,
  SCRIPT,
  steady,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { causes, competitors, evidence, explain, NOON, run, storeOf, usualRuns } from "./runs.ts";

const slow = run("slow", NOON, steady(10, 100));
const hog = job("hog", at("11:59"), steady(190, 300));

describe("explain JOB", { concurrency: 2 }, () => {
  test("leaves cache hits, failures and later runs out of the usual run", async (t) => {
    const others = [6, 7, 8, 9, 10, 11].flatMap((hour) => [
      run(`cached-${hour}`, at(`${hour}:00`), [0], { cache_hit: true }),
      run(`failed-${hour}`, at(`${hour}:10`), [5], failing("stopped")),
      run(`later-${hour}`, at(`${hour + 10}:00`), steady(10, 100)),
    ]);
    const slotwise = await storeOf(t, [...usualRuns(), ...others, slow, hog]);
    expectRow((await explain(slotwise, "slow")).summary, { usual_runs: 5, usual_run_seconds: 10 });
    assert.match(evidence(await explain(slotwise, "cached-6")), /came from the cache/);
  });

  test("says what cannot be told of a job that ran once, and what still can", async (t) => {
    const slotwise = await storeOf(t, [slow, hog, job("alone", at("15:00"), steady(200, 100))]);
    const found = await explain(slotwise, "slow");
    assert.deepEqual([causes(found), competitors(found)], [["contention"], ["hog"]]);
    assert.match(found.notes.join(), /No other successful run .* cannot be told/);
    expectRow(found.summary, { usual_runs: 0, usual_run_seconds: null });
    assert.deepEqual(causes(await explain(slotwise, "alone")), ["none"]);
  });

  test("matches a failed job, which has no hash, by the table that it writes", async (t) => {
    const writes = { destination_table: { project_id: "shop", dataset_id: "marts", table_id: "orders" } };
    const usual = usualRuns((id, start) => run(id, start, steady(100, 10), writes));
    const failed = job("failed", NOON, steady(10, 100), { ...writes, ...failing("timeout") });
    const found = await explain(await storeOf(t, [...usual, failed, hog]), "failed");
    assert.deepEqual(causes(found), ["contention"]);
    assert.match(evidence(found), /^Failed \(timeout\) after 100 s, usually 10 s/);
    assert.match(found.notes.join(), /same destination table/);
  });

  test("explains unfinished jobs as far as they have got", async (t) => {
    const unfinished = { end_time: null, total_slot_ms: null };
    const running = run("running", NOON, steady(10, 60), { ...unfinished, state: "RUNNING" });
    const waiting = run("waiting", NOON, [], { ...unfinished, state: "PENDING" });
    const slotwise = await storeOf(t, [...usualRuns(), running, waiting, hog]);
    slotwise.now = at("12:01");
    const found = await explain(slotwise, "running");
    expectRow(found.rows[0], { cause: "contention", delay_seconds: 50 });
    assert.match(evidence(found), /^Unfinished after 60 s/);
    expectRow((await explain(slotwise, "waiting")).rows[0], { cause: "queued", delay_seconds: 60 });
  });

  test("explains a script by its statements, and never as their competitor", async (t) => {
    const script = job("script", NOON, steady(10, 100), SCRIPT);
    const slotwise = await storeOf(t, [...usualRuns(), script, { ...slow, parent_job_id: "script" }, hog]);
    for (const id of ["script", "slow"]) {
      const found = await explain(slotwise, id);
      assert.deepEqual([causes(found), competitors(found)], [["contention"], ["hog"]]);
    }
  });

  test("says that use is estimated without a timeline", async (t) => {
    const slotwise = new Slotwise(t);
    await slotwise.load([[...usualRuns(), slow, hog], [reservation("etl", 200)]]);
    const found = await explain(slotwise, "slow");
    assert.deepEqual([causes(found), competitors(found)], [["contention"], ["hog"]]);
    assert.match(found.notes.join(), /no timeline rows/);
  });

  test("blames nobody without a capacity record", async (t) => {
    const found = await explain(await storeOf(t, [...usualRuns(), slow, hog], []), "slow");
    assert.deepEqual([causes(found), competitors(found)], [["none"], []]);
    assert.match(found.notes.join(), /whether it was full cannot be told/);
  });

  test("refuses an unknown or ambiguous job, and takes a full name", async (t) => {
    const twins = ["shop", "example.com:lab"].map((project_id) => job("twin", NOON, [1], { project_id }));
    const slotwise = await storeOf(t, twins);
    assert.match(await slotwise.refusal(1, "explain", "o'clock"), /no job 'o'clock' is stored/);
    assert.match(await slotwise.refusal(1, "explain", "twin", "--location", "EU"), /no job 'twin' in EU/);
    assert.match(await slotwise.refusal(2, "explain", "twin"), /example\.com:lab:US\.twin, shop:US\.twin/);
    assert.match(await slotwise.refusal(2, "explain"), /needs a job, or --reservation/);
    expectRow((await explain(slotwise, "twin", "--project", "shop")).summary, { project_id: "shop" });
    expectRow((await explain(slotwise, "example.com:lab:us.twin")).summary, {
      project_id: "example.com:lab",
    });
  });
});

describe("explain a period", { concurrency: 2 }, () => {
  const period = ["--reservation", "etl", ...between(at("12:00", 14), at("13:00", 14))];
  const earlier = [0, 7].map((day) => run(`week-${day}`, at("12:00", day), steady(100, 60)));
  const today = (slots: number) => run("today", at("12:00", 14), steady(slots, 6000 / slots));
  const intruder = (slots: number, more = {}) => job("hog", at("12:00", 14), steady(slots, 300), more);
  const cases = [
    { cause: "none", jobs: [today(100)], blamed: [] },
    { cause: "contention", jobs: [today(20), intruder(180)], blamed: ["hog", "today"] },
    { cause: "more_work", jobs: [today(100), intruder(50)], blamed: [] },
    {
      cause: "queued",
      jobs: [run("today", at("12:10", 14), steady(100, 60), { queuedSeconds: 600 })],
      blamed: [],
    },
    {
      cause: "capacity_lowered",
      jobs: [today(50)],
      capacity: [reservation("etl", 200), reservation("etl", 50, 0, changed(at("09:00", 14)))],
      blamed: ["today"],
    },
    {
      cause: "lost_idle_slots",
      jobs: [today(50), intruder(300, { reservation_id: BI })],
      capacity: [reservation("etl", 50), reservation("bi", 300)],
      blamed: ["hog", "today"],
    },
  ];
  for (const { cause, jobs, capacity, blamed } of cases) {
    test(`finds ${cause} against earlier weeks`, async (t) => {
      const found = await explain(await storeOf(t, [...earlier, ...jobs], capacity, days(15)), ...period);
      assert.deepEqual([causes(found)[0], competitors(found)], [cause, blamed]);
      expectRow(found.summary, { earlier_weeks: 2, usual_avg_slots: 6000 / 3600 });
    });
  }

  test("does not call a reservation that is full every week contended", async (t) => {
    const weekly = [0, 7, 14].flatMap((day) =>
      ["a", "b"].map((name) => job(`${name}-${day}`, at("12:00", day), steady(100, 120))),
    );
    assert.deepEqual(causes(await explain(await storeOf(t, weekly, undefined, days(15)), ...period)), [
      "none",
    ]);
  });

  test("says so when there are no earlier weeks, and refuses what it cannot explain", async (t) => {
    const slotwise = await storeOf(t, [slow, hog]);
    const found = await explain(slotwise, "--reservation", "etl", ...between(NOON, at("13:00")));
    assert.deepEqual(causes(found), ["contention"]);
    assert.match(found.notes.join(), /earlier weeks were not read/);
    assert.match(await slotwise.refusal(1, "explain", ...period), /no jobs were read/);
    assert.match(await slotwise.refusal(2, "explain", "--reservation", "etl", ...days(8)), /7 days at most/);
    assert.match(await slotwise.refusal(2, "explain", "slow", ...period), /not both/);
  });
});
