// Both levels of detail give the same figures, however a store moves between them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, between, failing, iso, job, plusSeconds, type Row, SCRIPT, steady } from "../support/rows.ts";
import type { Slotwise } from "../support/slotwise.ts";
import { readsJobs } from "./connected.ts";
import type { BigQuery } from "./double.ts";
import { alerts, awkwardJobs, storedJobs, summarizing, viewsAt } from "./summaries.ts";
import { Refusal } from "./warehouse.ts";

/** Limits that awkwardJobs() crosses again and again. */
const RULES = `[alerts]
ceiling.for = "20s"
queue.for = "12s"
runaway = { slot_hours = 0.1, times_usual = 1.5 }
errors = { count = 2, within = "150s" }
budget.monthly = 12
stale.after = "20m"`;

function reports(from: Date): string[][] {
  const busy = between(from, at("12:00"));
  const day = between(from, at("00:00", 1));
  const uneven = between(at("10:00:13"), at("10:59:41"));
  return [
    ["daily", ...day],
    ["daily", "--by", "project,user,team,label:app", "--tz", "Asia/Kathmandu", ...day],
    ["hourly", "--by", "reservation,edition,job_type", ...busy],
    ["hourly", "--by", "user", "--project", "shop", "--tz", "Asia/Kolkata", ...busy],
    ["timeline", "--step", "1s", ...between(from, at("10:02"))],
    ["timeline", "--step", "7m", "--reservation", "etl", ...uneven],
    ["utilization", ...busy],
    ["utilization", ...uneven],
    ["errors", "--by", "project,reason,label:team", ...busy],
    [
      "errors",
      "--team",
      "raj",
      "--tz",
      "Pacific/Chatham",
      "--from",
      "2026-05-04T22:45",
      "--to",
      "2026-05-05",
    ],
    ["bill", ...busy],
    ["waste", ...busy],
    ...["project", "user", "team", "label:app"].map((by) => ["chargeback", "--by", by, ...busy]),
    ["chargeback", "--by", "project", "--user", "raj@example.com", ...between(at("10:15"), at("11:00"))],
  ];
}

/** Sums of fractions may differ in their last digits with the order of the rows. */
const rounded = (_key: string, value: unknown) =>
  typeof value === "number" ? Number(value.toPrecision(11)) : value;

async function figures(slotwise: Slotwise, from = at("09:00")) {
  const all: Record<string, unknown> = {};
  for (const words of reports(from)) {
    const { rows } = await slotwise.answer("report", ...words);
    assert.notEqual(rows.length, 0, words.join(" "));
    all[words.join(" ")] = JSON.parse(JSON.stringify(rows, rounded));
  }
  all.alerts = await alerts(slotwise, ...between(from, at("12:00")));
  return all;
}

// SEEDS=30 ./dev test tests/bigquery/levels.test.ts tries more organizations.
const SEEDS = Number(process.env.SEEDS ?? 2);

test("a summary gives the reports and alerts that every job gives", async (t) => {
  const fired = new Set<unknown>();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const jobs = awkwardJobs(seed);
    const { bigquery, slotwise: whole } = await summarizing(t, undefined, RULES);
    const { slotwise: summary } = await summarizing(t, bigquery, RULES);
    // With an even seed, some jobs begin before the time that is read.
    const from = at(seed % 2 ? "09:00" : "10:00");
    for (const now of [plusSeconds(at("10:01"), 60 * ((seed * 13) % 16)), at("11:00")]) {
      whole.now = summary.now = now;
      bigquery.load(viewsAt(now, jobs));
      await whole.run("sync", "--from", iso(from));
      await summary.run("sync", "--detail", "summary", "--from", iso(from));
      assert.deepEqual(await alerts(summary), await alerts(whole), `seed ${seed}`);
    }
    whole.now = summary.now = at("12:00");
    const expected = await figures(whole, from);
    assert.deepEqual({ seed, ...(await figures(summary, from)) }, { seed, ...expected });
    assert.ok((await storedJobs(summary)).length < (await storedJobs(whole)).length);
    for (const { rule } of expected.alerts as Row[]) fired.add(rule);
  }
  assert.deepEqual([...fired].sort(), [
    "budget",
    "ceiling",
    "commitment",
    "errors",
    "queue",
    "runaway",
    "stale",
  ]);
});

const SWITCHES = [
  ["summary", "summary", "summary", "summary"],
  ["jobs", "summary", "summary", "summary"],
  ["summary", "summary", "jobs", "jobs"],
  ["summary", "jobs", "summary", "jobs"],
];

/** Runs a sync in which the last read of jobs fails, whatever came before it. */
async function interrupt(bigquery: BigQuery, slotwise: Slotwise, sync: string[]) {
  const { rows } = await slotwise.answer(...sync, "--dry-run");
  const last = rows.map((row) => String(row.sql)).findLast((sql) => readsJobs({ sql }));
  bigquery.outcome = (sql) => (sql === last ? new Refusal(403, "quotaExceeded") : undefined);
  await slotwise.refusal(1, ...sync);
  bigquery.outcome = () => undefined;
}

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
  const { bigquery, slotwise: whole } = await summarizing(t, undefined, RULES);
  const moved: Slotwise[] = [];
  for (const _ of SWITCHES) moved.push((await summarizing(t, bigquery, RULES)).slotwise);
  for (const [step, now] of [at("10:00"), at("10:15"), at("11:40"), at("12:00")].entries()) {
    bigquery.load(viewsAt(now, jobs));
    for (const [index, slotwise] of moved.entries()) {
      slotwise.now = now;
      const sync = ["sync", "--detail", SWITCHES[index][step]];
      if (step === index) await interrupt(bigquery, slotwise, sync);
      await slotwise.run(...sync);
    }
  }
  whole.now = at("12:00");
  await whole.run("sync");
  const expected = await figures(whole);
  for (const [index, slotwise] of moved.entries()) {
    assert.deepEqual(await figures(slotwise), expected, SWITCHES[index].join(" then "));
  }

  // Its first hours have every label, but the later ones kept only these.
  const keys = new Set((await moved[1].report("labels")).map((row) => row.key));
  assert.deepEqual([...keys].sort(), ["app", "team"]);

  await moved[0].run("sync", "--detail", "jobs", "--from", iso(at()));
  assert.deepEqual(await storedJobs(moved[0]), await storedJobs(whole));
  assert.deepEqual(await figures(moved[0]), expected);
  await moved[0].run("report", "daily", "--by", "query,label:run");

  // Hours that were pruned stay as they are at either level. Only the alerts on single jobs go.
  const pruned = moved[3];
  pruned.now = at("12:00", 10);
  await pruned.run("prune", "--before", iso(at("00:00", 1)));
  assert.deepEqual(await storedJobs(pruned), []);
  pruned.now = at("12:00");
  await pruned.run("sync", "--detail", "summary");
  assert.deepEqual({ ...(await figures(pruned)), alerts: [] }, { ...expected, alerts: [] });
});
