// Both levels of detail give the same figures, however a store moves between them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, between, days, failing, iso, job, SCRIPT, steady } from "../support/rows.ts";
import type { Slotwise } from "../support/slotwise.ts";
import { awkwardJobs, storedJobs, summarizing, viewsAt } from "./summaries.ts";

const BUSY = between(at("09:00"), at("12:00"));
const REPORTS = [
  ["daily", ...days(1)],
  ["daily", "--by", "project,user,team,label:app", "--tz", "Asia/Kathmandu", ...days(1)],
  ["hourly", "--by", "reservation,edition,job_type", ...BUSY],
  ["timeline", "--step", "1s", ...between(at("09:58"), at("10:02"))],
  ["timeline", "--step", "1m", ...BUSY],
  ["utilization", ...BUSY],
  ["errors", "--by", "project,reason,label:team", ...BUSY],
  ["errors", ...between(at("10:00"), at("11:00"))],
  ["bill", ...BUSY],
  ["waste", ...BUSY],
  ...["project", "user", "team", "label:app"].map((by) => ["chargeback", "--by", by, ...BUSY]),
];

/** Sums of fractions may differ in their last digits with the order of the rows. */
const rounded = (_key: string, value: unknown) =>
  typeof value === "number" ? Number(value.toPrecision(11)) : value;

async function figures(slotwise: Slotwise) {
  const all: Record<string, unknown> = {};
  for (const words of REPORTS) {
    const { rows } = await slotwise.answer("report", ...words);
    assert.notEqual(rows.length, 0, words.join(" "));
    all[words.join(" ")] = JSON.parse(JSON.stringify(rows, rounded));
  }
  return all;
}

for (const seed of [1, 2]) {
  test(`a summary gives the reports that every job gives (seed ${seed})`, async (t) => {
    const jobs = awkwardJobs(seed);
    const { bigquery, slotwise: whole } = await summarizing(t);
    const { slotwise: summary } = await summarizing(t, bigquery);
    whole.now = summary.now = at("11:00");
    bigquery.load(viewsAt(at("11:00"), jobs));
    await whole.run("sync", "--from", iso(at("09:00")));
    await summary.run("sync", "--detail", "summary", "--from", iso(at("09:00")));
    assert.deepEqual(await figures(summary), await figures(whole));
    assert.ok((await storedJobs(summary)).length < (await storedJobs(whole)).length);
  });
}

const SWITCHES = [
  ["summary", "summary", "summary", "summary"],
  ["jobs", "summary", "summary", "summary"],
  ["summary", "summary", "jobs", "jobs"],
  ["summary", "jobs", "summary", "jobs"],
];

test("a store moves between the levels with nothing lost or counted twice", async (t) => {
  // A script that outlives several syncs fails with a light statement, which is not notable.
  const script = job("long-script", at("09:30"), [], { ...SCRIPT, ...failing("invalidQuery") });
  const jobs = [
    ...awkwardJobs(3, 25),
    { ...script, end_time: at("11:45") },
    job("last-statement", at("11:44:59"), [1], { parent_job_id: "long-script", ...failing("invalidQuery") }),
    job("heavy-failure", at("11:20"), steady(9, 3), failing("stopped")),
    { ...script, job_id: "failed-by-itself", end_time: at("11:50") },
  ];
  const { bigquery, slotwise: whole } = await summarizing(t);
  const moved: Slotwise[] = [];
  for (const _ of SWITCHES) moved.push((await summarizing(t, bigquery)).slotwise);
  for (const [step, now] of [at("10:00"), at("10:15"), at("11:40"), at("12:00")].entries()) {
    bigquery.load(viewsAt(now, jobs));
    for (const [index, slotwise] of moved.entries()) {
      slotwise.now = now;
      await slotwise.run("sync", "--detail", SWITCHES[index][step]);
    }
  }
  whole.now = at("12:00");
  await whole.run("sync");
  const expected = await figures(whole);
  for (const [index, slotwise] of moved.entries()) {
    assert.deepEqual(await figures(slotwise), expected, SWITCHES[index].join(" then "));
  }

  await moved[0].run("sync", "--detail", "jobs", "--from", iso(at()));
  assert.deepEqual(await storedJobs(moved[0]), await storedJobs(whole));
  assert.deepEqual(await figures(moved[0]), expected);
  await moved[0].run("report", "daily", "--by", "query,label:run");
});
