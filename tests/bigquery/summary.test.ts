import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import {
  at,
  between,
  days,
  ETL,
  failing,
  hashed,
  iso,
  job,
  labelled,
  plusSeconds,
  type Row,
  steady,
  timeline,
} from "../support/rows.ts";
import type { Slotwise } from "../support/slotwise.ts";
import { connected, jobViews, SMALL } from "./connected.ts";
import { awkwardJobs, CROWDED, storedJobs, summarizing, viewsAt } from "./summaries.ts";
import { Refusal } from "./warehouse.ts";
import type { QueryResult } from "./zetasql.ts";

const SUMMARY = ["sync", "--detail", "summary"];
const counting = (found: number): QueryResult => ({
  fields: [{ name: "found", type: "INTEGER", mode: "NULLABLE" }],
  rows: [{ found: String(found) }],
});

/** One of each kind that a summary keeps, and one that it does not: 1,000 + 4 + 6 + 20 slot-seconds. */
const MIXED = [
  job("heavy", at("10:00"), steady(100, 10), labelled({ app: "dbt", run: "1" })),
  job("queued", at("10:05"), steady(2, 2), { queuedSeconds: 30 }),
  job("failed", at("10:06"), steady(3, 2), failing("invalidQuery")),
  job("plain", at("10:00:02"), steady(5, 4), hashed("aa")),
];

test("ten times the jobs on the same keys move no more rows", async (t) => {
  const rowsMoved = async (copies: number) => {
    const { bigquery, slotwise } = await summarizing(t);
    const jobs = Array.from({ length: 12 * copies }, (_, index) =>
      job(`job${index}`, plusSeconds(at("10:00", 0), 1200 * (index % 6)), [1 + (index % 12), 2], {
        project_id: index % 12 < 6 ? "shop" : "ads",
        queuedSeconds: index === 1 || index === 4 ? 60 : 1 + (index % 53),
        ...labelled({ app: "dbt", run: `${index}` }),
        ...hashed(`hash${index}`),
      }),
    );
    bigquery.load(jobViews(...jobs));
    await slotwise.run(...SUMMARY);
    const [day] = await slotwise.report("daily");
    assert.ok(Math.abs(Number(day.slot_days) * 86_400 - (78 + 24) * copies) < 1e-6);
    return bigquery.jobs.reduce((sum, { outcome }) => sum + (outcome as QueryResult).rows.length, 0);
  };
  assert.equal(await rowsMoved(10), await rowsMoved(1));
});

test("a summary keeps notable jobs, and says what it cannot answer", async (t) => {
  const { bigquery, slotwise } = await summarizing(t);
  bigquery.load(viewsAt(at("23:00"), MIXED));
  await slotwise.run(...SUMMARY);
  assert.deepEqual(await storedJobs(slotwise), ["failed", "heavy", "queued"]);

  const notesOf = async (...words: string[]) => (await slotwise.answer(...words, ...days(1))).notes.join(" ");
  for (const name of ["jobs", "top-jobs", "queries", "attention"]) {
    assert.match(await notesOf("report", name), /totals but not every job/, name);
  }
  assert.match(await notesOf("report", "cost-change"), /not split by query/);
  assert.match(await notesOf("simulate"), /for the reservation and not for each job/);
  assert.match(await notesOf("plan"), /for the reservation and not for each job/);
  assert.equal((await slotwise.report("top-jobs"))[0].share, 1000 / 1030);
  assert.equal((await slotwise.report("daily", "--user", "kim@example.com"))[0].peak_slots, null);

  const steps = (step: string) =>
    slotwise.report("timeline", "--label", "app=dbt", "--step", step, ...between(at("10:00"), at("10:30")));
  const first = { time: iso(at("10:00")), reservation_id: ETL };
  expectRow(only(await steps("15m"), first), { avg_slots: 1000 / 900, peak_slots: null, running_jobs: null });
  expectRow(only(await steps("5m"), first), { avg_slots: null });
  assert.match(await slotwise.refusal(2, "report", "errors", "--step", "5m"), /multiple of 15m/);

  const refusal = (...options: string[]) => slotwise.refusal(2, "report", "daily", ...options);
  assert.match(await refusal("--by", "label:run"), /did not keep the label 'run'/);
  assert.match(await refusal("--label", "run=1"), /did not keep the label 'run'/);
  assert.match(await refusal("--by", "query"), /did not keep each query's totals/);
  assert.match(await slotwise.refusal(1, ...SUMMARY, "--scope", "project"), /another --scope/);
  slotwise.configure('[[teams]]\nname = "first"\nlabels = ["run=1"]');
  assert.match(await refusal("--by", "team"), /the label 'run' that a team's rule names/);
});

test("opening another job fetches it with its neighbours, once, and changes no total", async (t) => {
  const { bigquery, slotwise } = await summarizing(t);
  const others = [
    job("beside", at("10:00:03"), [1]),
    job("earlier", at("09:10"), steady(5, 4), hashed("aa")),
    job("earlier-heavy", at("09:20"), steady(50, 4)),
    job("unrelated", at("10:30"), [1]),
  ];
  bigquery.load(viewsAt(at("23:00"), [...MIXED, ...others]));
  await slotwise.run(...SUMMARY);
  const before = await slotwise.report("hourly");

  const opened = await slotwise.answer("job", "plain");
  assert.equal(opened.rows[0].total_slot_ms, 20_000);
  assert.match(opened.notes.join(" "), /BigQuery was queried/);
  assert.deepEqual(await storedJobs(slotwise), [
    ...["beside", "earlier", "earlier-heavy", "failed", "heavy", "plain", "queued"],
  ]);
  const queries = bigquery.jobs.length;
  await slotwise.run("explain", "shop:US.plain");
  assert.equal(bigquery.jobs.length, queries);
  await slotwise.run("compare", "plain", "unrelated");
  assert.match(await slotwise.refusal(1, "job", "nothing"), /no job 'nothing'/);
  assert.deepEqual(await slotwise.report("hourly"), before);
});

test("a poll scans the timeline once, and keeps up with a job that is no longer the heaviest", async (t) => {
  const { bigquery, slotwise } = await summarizing(t);
  const jobs = [job("first", at("10:14"), steady(1, 90)), job("heavier", at("10:20"), [500])];
  for (const now of [at("10:15"), at("10:30")]) {
    slotwise.now = now;
    bigquery.load(viewsAt(now, jobs));
    bigquery.jobs.length = 0;
    await slotwise.run(...SUMMARY);
  }
  assert.equal(bigquery.jobs.filter(({ sql }) => sql.includes("JOBS_TIMELINE")).length, 1);
  expectRow(only(await slotwise.report("jobs"), { job_id: "first" }), { state: "DONE", run_seconds: 90 });
});

test("a running job and a missing one are not fetched again until a sync brings news", async (t) => {
  const { bigquery, slotwise } = await summarizing(t);
  const queriesAt = async (clock: string) => {
    slotwise.now = at(clock);
    bigquery.load(viewsAt(at(clock), [job("running", at("10:00"), steady(1, 150))]));
    await slotwise.run(...SUMMARY);
    const counts = [];
    for (const _ of ["first", "second"]) {
      bigquery.jobs.length = 0;
      await slotwise.run("explain", "running");
      await slotwise.refusal(1, "job", "nothing");
      counts.push(bigquery.jobs.length);
    }
    return counts;
  };
  assert.deepEqual(await queriesAt("10:01"), [2, 0]);
  assert.deepEqual(await queriesAt("10:02"), [2, 0]);
});

test("explaining a period fetches the jobs that held its slots, if a cause names jobs", async (t) => {
  const { bigquery, slotwise } = await summarizing(t);
  bigquery.load(viewsAt(at("23:00"), CROWDED));
  await slotwise.run(...SUMMARY);
  const explain = (from: string, to: string) =>
    slotwise.answer("explain", "--reservation", "bi", ...between(at(from), at(to)));
  bigquery.jobs.length = 0;
  assert.equal((await explain("12:00", "12:05")).rows[0].cause, "none");
  assert.equal(bigquery.jobs.length, 0);

  for (const _ of ["first", "second"]) {
    const { rows, competitors, notes } = await explain("10:00", "10:02");
    assert.equal(rows[0].cause, "contention");
    assert.deepEqual(
      (competitors as Row[]).map((row) => [row.job_id, row.share]),
      [
        ["most", 0.6],
        ["rest", 0.4],
      ],
    );
    assert.match(notes.join(" "), /totals but not every job/);
    assert.equal(bigquery.jobs.length, 1);
  }

  const { rows } = await slotwise.answer("job-load", "most");
  expectRow(only(rows, { time: iso(at("10:00:30")) }), {
    job_slots: 3,
    other_slots: 2,
    project_slots: null,
    fair_share_slots: null,
  });
});

test("metrics are the same at both levels", async (t) => {
  const scraped = async (detail: string) => {
    const { bigquery, slotwise } = await summarizing(t);
    slotwise.now = at("10:16");
    bigquery.load(viewsAt(at("10:16"), awkwardJobs(4, 30)));
    await slotwise.run("sync", "--detail", detail, "--from", iso(at("09:00")));
    slotwise.configure("");
    const { url } = await slotwise.serve();
    const lines = (await (await fetch(`${url}/metrics`)).text()).split("\n");
    return lines.filter((line) => line.startsWith("slotwise_reservation_"));
  };
  const expected = await scraped("jobs");
  assert.ok(expected.some((line) => /finished_jobs.* [1-9]/.test(line)));
  assert.deepEqual(await scraped("summary"), expected);
});

test("a job that outlives the lookback is summed in every sync, and counted once it ends", async (t) => {
  const { bigquery, slotwise } = await summarizing(t);
  const created = at("00:00", -6);
  const running = job("continuous", created, [], { state: "RUNNING", end_time: null });
  const seconds = ["10:00", "11:10"]
    .flatMap((clock) => timeline(job("continuous", at(clock), steady(36, 10))))
    .map((row) => ({ ...row, job_creation_time: created }));
  const failed = { ...running, ...failing("stopped"), state: "DONE", end_time: at("11:20") };
  const sync = [...SUMMARY, "--from", iso(created)];
  const figures = async (store: Slotwise) => [
    (await store.report("hourly", ...between(at("10:00"), at("12:00")))).map((row) => row.slot_hours),
    (await store.report("errors", ...between(created, at("12:00"))))[0].errors,
  ];
  for (const clock of ["11:00", "11:15", "11:30"]) {
    slotwise.now = at(clock);
    bigquery.load({ JOBS: [clock < "11:20" ? running : failed], JOBS_TIMELINE: seconds });
    await slotwise.run(...sync);
  }
  assert.deepEqual(await figures(slotwise), [[0.1, 0.1], 1]);

  const { slotwise: afterwards } = await summarizing(t, bigquery);
  afterwards.now = at("11:30");
  await afterwards.run(...sync);
  assert.deepEqual(await figures(afterwards), [[0.1, 0.1], 1]);
});

test("a summary that is too large is read in halves of whole hours", async (t) => {
  const { bigquery, slotwise } = await summarizing(t);
  bigquery.load(SMALL);
  let refusals = 3;
  bigquery.outcome = (sql) =>
    sql.includes("AS part") && refusals-- > 0 ? new Refusal(400, "resourcesExceeded") : undefined;
  await slotwise.run(...SUMMARY);
  const [day] = await slotwise.report("daily");
  assert.deepEqual([day.slot_days, day.coverage], [750 / 86_400, 1]);
});

test("doctor recommends a level, and a first sync that cannot fit does not start", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL);
  const advice = async () => (await slotwise.answer("doctor")).rows.find((row) => row.check === "detail");
  assert.match(String((await advice())?.detail), /jobs is recommended/);

  bigquery.outcome = (sql) => (/COUNT.*JOBS_BY/s.test(sql) ? counting(7e15) : undefined);
  const large = await advice();
  assert.match(String(large?.detail), /summary is recommended/);
  assert.equal(large?.result, "warning");
  const queries = bigquery.jobs.length;
  assert.match(await slotwise.refusal(1, "sync"), /would store about .* free; use --detail summary/);
  assert.equal(bigquery.jobs.length, queries + 1);
});
