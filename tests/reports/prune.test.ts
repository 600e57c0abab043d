import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import { randomJobs } from "../support/organization.ts";
import { at, BI, between, days, ETL, iso, job, reservation, timeline } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const TOTALS = [
  ["daily", ...days(3)],
  ["daily", ...days(3), "--tz", "Asia/Kathmandu", "--by", "user,label:team,query"],
  ["breakdown", "--by", "reservation", ...between(at("10:01:07"), at("00:02:11", 1))],
  ["timeline", ...days(3), "--step", "10m"],
  ["utilization", ...days(3)],
  ["errors", ...days(3), "--by", "project,reason"],
  ["job-summary", ...days(3)],
];

test("prune drops jobs and keeps every total, even when those days are imported again", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = randomJobs(5);
  const views = [jobs, timeline(...jobs), [reservation("etl", 100, 2000), reservation("bi", 50)]];
  await slotwise.load(views, days(3));
  const totals = async () => {
    const answers = [];
    for (const [name, ...options] of TOTALS) answers.push(await slotwise.report(name, ...options));
    return answers;
  };
  const before = await totals();

  // Some jobs run across this midnight.
  const cutoff = at("00:00", 1);
  const pruned = only((await slotwise.answer("prune", "--before", iso(cutoff))).rows);
  const ended = jobs.filter((row) => (row.end_time as Date) < cutoff);
  expectRow(pruned, { jobs_dropped: ended.length, hours_sealed: 24 });
  const listed = await slotwise.answer("report", "jobs", ...days(3));
  assert.equal(listed.rows.length, jobs.length - ended.length);
  assert.match(listed.notes.join(), /not every job/);
  assert.deepEqual(await totals(), before);

  await slotwise.load(views, days(3));
  assert.deepEqual(await totals(), before);
  await slotwise.run("prune", "--before", iso(at("00:00", 3)));
  assert.deepEqual(await totals(), before);
});

test("a peak that only the jobs could give is unknown after prune", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("09:00"), [86_400])]]);
  await slotwise.run("prune", "--keep", "30d");
  expectRow(only(await slotwise.report("daily", "--project", "shop")), { slot_days: 1, peak_slots: null });
  expectRow(only(await slotwise.report("daily", "--reservation", ETL)), { peak_slots: 86_400 });
});

test("hours that were not covered stay open to a later import", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("09:00", 1), [1])]], []);
  await slotwise.run("prune", "--keep", "30d");
  await slotwise.load([[job("b", at("09:00"), [86_400], { reservation_id: BI })]]);
  expectRow(only(await slotwise.report("daily")), { slot_days: 1 });
});

test("an import into pruned hours says that it changes no total", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("09:00"), [86_400])]], []);
  await slotwise.run("prune", "--keep", "30d");
  const notes = async (time: string) => {
    const file = slotwise.file(JSON.stringify(job(time, at(time), [86_400])));
    return (await slotwise.answer("import", file)).notes.join();
  };
  assert.match(
    await notes("09:30"),
    /pruned or summarized, between 2026-05-04T09:00:00Z and 2026-05-04T10:00:00Z/,
  );
  assert.doesNotMatch(await notes("10:30"), /pruned/);
  expectRow(only(await slotwise.report("daily")), { slot_days: 2 });
});

test("prune changes nothing on a dry run, and refuses recent days", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("09:00"), [1])]]);
  expectRow(only((await slotwise.answer("prune", "--keep", "30d", "--dry-run")).rows), { jobs_dropped: 1 });
  assert.match(await slotwise.refusal(2, "prune", "--keep", "1d"), /last 3 days/);
  assert.equal((await slotwise.report("jobs")).length, 1);
});
