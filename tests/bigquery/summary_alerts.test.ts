// The alerts that are about single jobs, where most jobs are not stored.

import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "../alerts/scenes.ts";
import { expectRow, only } from "../support/expect.ts";
import { at, between, hashed, iso, job, plusSeconds, steady } from "../support/rows.ts";
import { jobViews } from "./connected.ts";
import { alerts, storedJobs, summarizing } from "./summaries.ts";
import { Refusal } from "./warehouse.ts";

const SUMMARY = ["sync", "--detail", "summary"];
const HOUR = between(at("10:00"), at("11:30"));

test("a queue alert follows waits that are not stored, across the end of an hour", async (t) => {
  const { bigquery, slotwise } = await summarizing(t, undefined, '[alerts.queue]\nfor = "2m"');
  const waiting = (from: string, queuedSeconds: number) =>
    job(from, plusSeconds(at(from), queuedSeconds), [1], { queuedSeconds });
  bigquery.load(
    jobViews(
      job("heaviest", at("10:59:59"), [9, 9]),
      waiting("10:56:05", 125),
      waiting("10:56:30", 200),
      waiting("10:59:10", 61),
    ),
  );
  await slotwise.run(...SUMMARY);
  assert.deepEqual(await storedJobs(slotwise), ["10:56:30", "heaviest"]);
  expectRow(only(await alerts(slotwise, "--rule", "queue", ...HOUR)), {
    fired_at: iso(at("10:58:05")),
    cleared_at: iso(at("11:05:11")),
  });
});

test("a runaway is held against runs that are not stored, and not judged before they are read", async (t) => {
  const { bigquery, slotwise } = await summarizing(t, undefined, "[alerts.runaway]\nslot_hours = 1");
  // 360 slots are a tenth of a slot-hour a second.
  const run = (id: string, clock: string, seconds: number, hash: string) =>
    job(id, at(clock), steady(360, seconds), hashed(hash));
  bigquery.load(
    jobViews(
      run("hides-them", "08:00", 9, "x"),
      run("light-before", "08:10", 1, "light"),
      run("routine-before", "08:20", 8, "routine"),
      run("routine", "10:00", 30, "routine"),
      run("light", "10:10", 12, "light"),
    ),
  );
  const readsRuns = (sql: string) => sql.includes("usual AS");
  bigquery.outcome = (sql) => (readsRuns(sql) ? new Refusal(400, "invalid") : undefined);
  await slotwise.refusal(1, ...SUMMARY);
  const early = await check(slotwise, "--rule", "runaway", ...HOUR);
  assert.deepEqual(early.rows, []);
  assert.match(early.notes.join(" "), /runaway rule is not judged in US until a sync/);

  bigquery.outcome = () => undefined;
  await slotwise.run(...SUMMARY);
  assert.deepEqual(await storedJobs(slotwise), ["hides-them", "light", "routine"]);
  expectRow(only(await alerts(slotwise, "--rule", "runaway", ...HOUR)), {
    fired_at: iso(at("10:10:10")),
    summary: "Job light has used 1 slot-hours, 10 times its usual.",
  });

  bigquery.jobs.length = 0;
  await slotwise.run(...SUMMARY, "--from", iso(at("00:00", -1)));
  await slotwise.run(...SUMMARY, "--from", iso(at("00:00", -1)));
  assert.equal(bigquery.jobs.filter(({ sql }) => readsRuns(sql)).length, 1, "once, for the longer history");
});
