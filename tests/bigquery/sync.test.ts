import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only, seededRandom } from "../support/expect.ts";
import * as rows from "../support/rows.ts";
import { at, BI, job, plusSeconds, steady, timeline } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { connected, jobViews, readsJobs, SMALL, slotSeconds } from "./connected.ts";
import type { BigQuery } from "./double.ts";

function randomJobs(seed: number): rows.JobRow[] {
  const random = seededRandom(seed);
  const kinds = [
    {},
    { reservation_id: "admin:us.bi", project_id: "lab", user_email: "ana@example.com" },
    { reservation_id: null, total_bytes_billed: 2 ** 40, ...rows.hashed("f00d") },
    { reservation_id: "default-pipeline", job_type: "LOAD", statement_type: null },
    { ...rows.failing("invalidQuery"), ...rows.labelled({ team: 'a "b", c=d', app: "dbt" }) },
    { destination_table: { project_id: "shop", dataset_id: "sales", table_id: "daily" } },
  ];
  const jobs = Array.from({ length: 60 }, (_, index) => {
    const slots = Array.from({ length: 1 + random(30) }, () => random(400) / 4);
    const start = plusSeconds(at("00:01"), random(86000));
    return job(`job-${index}`, start, slots, { queuedSeconds: random(4), ...kinds[random(kinds.length)] });
  });
  return [
    ...jobs,
    job("across-windows", at("17:59:50"), steady(7, 20)),
    job("from-yesterday", at("23:59:50", -1), steady(9, 20)),
    job("script", at("03:00"), steady(5, 10), { ...rows.SCRIPT, ...rows.labelled({ dag: "nightly" }) }),
    job("child", at("03:00"), steady(5, 10), { parent_job_id: "script" }),
  ];
}

const jobQueries = (bigquery: BigQuery) => bigquery.jobs.filter(readsJobs).map(({ sql }) => sql);
const createdFrom = (sql: string) => sql.match(/job_creation_time >= TIMESTAMP "(.*?)"/)?.[1];
const without = (column: string, found: rows.Row[]) => found.map(({ [column]: _, ...rest }) => rest);

test("a sync gives the same reports as an import of the same rows", async (t) => {
  const { bigquery, slotwise } = await connected(t, "store_query_text = true");
  const views = {
    ...SMALL,
    ...jobViews(...randomJobs(1)),
    RESERVATIONS: [
      rows.reservation("etl", 100, 1000, { reservation_group_path: ["a", "b"] }),
      rows.reservation("bi", 50),
    ],
    RESERVATIONS_TIMELINE: rows.minutes("etl", 100, at("09:00:30"), [...steady(50, 70), ...steady(150, 65)]),
    CAPACITY_COMMITMENT_CHANGES: [
      rows.commitment("12954109101902401697", 100, { commitment_end_time: at("00:00", 300) }),
    ],
    ASSIGNMENT_CHANGES: [rows.assignment("1", "etl", "shop")],
  };
  bigquery.load(views);
  bigquery.rowsPerPage = 25;
  await slotwise.run("sync");

  const imported = new Slotwise(t);
  imported.now = slotwise.now;
  const files = Object.entries(views).map(([view, content]) => {
    const isSnapshot = !/CHANGES|JOBS|TIMELINE/.test(view);
    const exported = isSnapshot ? without("action", without("change_timestamp", content)) : content;
    return imported.file(rows.jsonLines(exported), `${view}.json`);
  });
  await imported.run("import", ...files, "--location", "US", ...rows.days(1));

  const reports = [
    "daily",
    "hourly --by project,user",
    "daily --by label:team,label:dag",
    "timeline --step 10m",
  ];
  reports.push(
    "utilization",
    "reservations",
    "assignments",
    "commitments",
    "jobs --sort job_id",
    "errors --by reason",
  );
  reports.push("job-timeline", "queries", "bill", "waste");
  for (const report of reports) {
    const [name, ...options] = report.split(" ");
    const [synced, expected] = await Promise.all(
      [slotwise, imported].map((one) => one.report(name, ...options)),
    );
    assert.ok(expected.length > 0, report);
    assert.deepEqual(synced, expected, report);
  }
});

test("every query is labelled, capped and bounded, and no timeline row travels by itself", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL);
  await slotwise.run("sync");
  const views = new Set(bigquery.jobs.flatMap(({ sql }) => sql.match(/(?<=INFORMATION_SCHEMA\.)\w+/g) ?? []));
  assert.equal(views.size, 10);
  let jobRows = 0;
  for (const { sql, configuration, outcome } of bigquery.jobs) {
    assert.deepEqual(configuration.labels, { tool: "slotwise" });
    assert.equal(configuration.query.maximumBytesBilled, String(2 ** 40));
    const partitions = {
      JOBS_BY: "creation_time",
      JOBS_TIMELINE: "job_creation_time",
      RESERVATIONS_TIMELINE: "period_start",
    };
    for (const [view, column] of Object.entries(partitions).filter(([name]) => sql.includes(`.${name}`))) {
      assert.match(sql, new RegExp(`\\.${view}\\w*\\s+WHERE ${column} >= TIMESTAMP "\\S+" AND ${column} < `));
    }
    if (readsJobs({ sql }) && "rows" in outcome) jobRows += outcome.rows.length;
  }
  assert.equal(jobRows, SMALL.JOBS.length);
});

test("a poll reads today's partition, late rows and the jobs that were unfinished", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  const long = job("long", at("23:00", -1), steady(1, 10), {
    state: "RUNNING",
    end_time: null,
    total_slot_ms: null,
  });
  const gone = job("forgotten", at("05:00"), steady(10, 10));
  bigquery.load(jobViews(long, gone));
  slotwise.now = at("12:00");
  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 110);

  const ended = { ...long, state: "DONE", end_time: at("12:05:01"), total_slot_ms: 13_000 };
  const lastSecond = { ...timeline(ended)[0], period_start: at("12:05"), period_slot_ms: 3000 };
  const views = jobViews(ended, job("late", at("11:50"), steady(100, 10)), job("new", at("12:10"), [5]));
  bigquery.load({ ...views, JOBS_TIMELINE: [...views.JOBS_TIMELINE, lastSecond] });
  bigquery.jobs.length = 0;
  slotwise.now = at("12:15");
  expectRow(only((await slotwise.answer("sync")).rows, { view: "JOBS" }), { added: 2, updated: 1 });
  assert.equal(await slotSeconds(slotwise), 110 + 3 + 1000 + 5);
  assert.deepEqual(jobQueries(bigquery).map(createdFrom).sort(), [
    "2026-05-03T23:00:00Z",
    "2026-05-04T00:00:00Z",
  ]);

  // The last rows of a job that has just ended may come late too.
  const lateSecond = { ...lastSecond, period_start: at("12:04:59") };
  bigquery.load({ JOBS_TIMELINE: [...views.JOBS_TIMELINE, lastSecond, lateSecond] });
  slotwise.now = at("12:45");
  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 1121);

  bigquery.jobs.length = 0;
  slotwise.now = at("13:00");
  await slotwise.run("sync");
  assert.deepEqual(jobQueries(bigquery).map(createdFrom), ["2026-05-04T00:00:00Z"]);
  assert.equal(await slotSeconds(slotwise), 1121);
});

test("a row that comes hours late is found by the daily resweep", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  const syncAt = async (time: Date) => {
    slotwise.now = time;
    await slotwise.run("sync");
    return slotSeconds(slotwise);
  };
  await syncAt(at("06:00"));
  await syncAt(at("12:00"));
  bigquery.load(jobViews(job("very-late", at("07:00"), steady(10, 5))));
  assert.equal(await syncAt(at("12:15")), 0);
  assert.equal(await syncAt(at("06:00", 1)), 50);
});

test("a continuous query from weeks ago is found and followed", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  const stream = job("stream", at("00:00", -40), [1], { state: "RUNNING", end_time: null });
  const secondAt = (time: Date) => ({ ...timeline(stream)[0], period_start: time });
  bigquery.load({ JOBS: [stream], JOBS_TIMELINE: [secondAt(at("10:00")), secondAt(at("00:10", 1))] });
  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 1);
  slotwise.now = at("00:15", 1);
  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 2);
});

test("the backfill goes newest first to 180 days, and claims no time that forgotten jobs could reach", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'from = "2020-01-01"');
  bigquery.load(jobViews(job("old", at("12:00", -179), [4]), job("older", at("12:00", -180), [8])));
  assert.match((await slotwise.run("sync")).stderr, /keeps 180 days/);
  assert.equal(await slotSeconds(slotwise), 4);
  // Four queries run at once, so a window may overtake no more than three others.
  const starts = jobQueries(bigquery).map(createdFrom);
  const newestFirst = starts.toSorted().reverse();
  assert.ok(starts.every((start, index) => newestFirst.indexOf(start) - index < 4));
  const daily = await slotwise.report("daily", ...rows.between(at("00:00", -179), at("00:00", 1)));
  assert.deepEqual(
    daily.map((day) => day.coverage),
    [...steady(0, 3), ...steady(1, 177)],
  );
});

test("scopes, admin projects and locations each read their own rows", async (t) => {
  const { bigquery, slotwise } = await connected(
    t,
    'admin_projects = ["admin", "example.com:second"]\nlocations = ["us", "europe-west2"]',
  );
  const abroad = { reservation_id: "example.com:second:europe-west2.uk" };
  bigquery.load(SMALL);
  bigquery.load(
    {
      ...jobViews(job("noon", at("12:00"), [7], abroad)),
      RESERVATIONS: [rows.reservation("uk", 10, 0, { project_id: "example.com:second" })],
    },
    "europe-west2",
  );
  bigquery.folders = { lab: "research" };
  for (const [scope, project, expected] of [
    ["project", "lab", 150],
    ["folder", "shop", 607],
    ["organization", "ops", 757],
  ] as const) {
    slotwise.store += scope;
    await slotwise.run("sync", "--scope", scope, "--scope-project", project, "--from", rows.iso(at("07:00")));
    assert.equal(await slotSeconds(slotwise), expected, scope);
  }
  const reservations = (await slotwise.report("reservations")).map((row) => row.reservation_id).sort();
  assert.deepEqual(reservations, [BI, rows.ETL, abroad.reservation_id]);
});

test("fluid scaling and fairness are read from the project's options", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  const option = (option_name: string, option_value: string) => ({
    project_id: "admin",
    option_name,
    option_value,
  });
  const stored = async () =>
    (await slotwise.answer("sql", "SELECT value FROM project_options ORDER BY name")).rows.map(
      (row) => row.value,
    );
  bigquery.denied.add("admin/PROJECT_OPTIONS");
  assert.match((await slotwise.run("sync")).stderr, /fluid scaling and reservation fairness are unknown/);
  assert.deepEqual(await stored(), []);
  bigquery.denied.clear();
  bigquery.load({
    PROJECT_OPTIONS: [
      option("preflight_fluid_autoscaling_reservations", '["etl", "bi"]'),
      option("enable_reservation_based_fairness", "true"),
      option("default_time_zone", "UTC"),
    ],
  });
  await slotwise.run("sync");
  assert.deepEqual(await stored(), ["true", "etl,bi"]);
});

test("a dry run prints the SQL and its cost, and runs nothing", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.bytesPerView = 2 ** 36;
  const { rows: queries, summary } = await slotwise.answer("sync", "--dry-run");
  const bytes = queries.reduce((sum, query) => sum + bigquery.bytesBilled(String(query.sql)), 0);
  expectRow(summary as rows.Row, { estimated_bytes: bytes, estimated_cost: (bytes / 2 ** 40) * 6.25 });
  assert.match(
    (await slotwise.run("sync", "--dry-run")).stdout,
    /JOBS_TIMELINE_BY_ORGANIZATION[\s\S]*Estimated cost on demand: up to \$\d/,
  );
  assert.equal(bigquery.jobs.length, 0);

  await slotwise.run("sync");
  assert.deepEqual(bigquery.jobs.map(({ sql }) => sql).sort(), queries.map(({ sql }) => sql).sort());
  expectRow((await slotwise.answer("status")).sync as rows.Row, {
    last_success: rows.iso(at("00:00", 1)),
    month_queries: queries.length,
    month_cost: (bytes / 2 ** 40) * 6.25,
  });
});

test("wrong settings are refused before anything is sent", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  const refusals: [string[], RegExp][] = [
    [["--label-key", "app=dbt"], /not a label/],
    [["--scope", "world"], /organization, folder or project/],
    [["--admin-project", "a`.b"], /not a project ID/],
    [["--location", "u s"], /not a location/],
    [["--from", "2030-01-01"], /not in the past/],
  ];
  for (const [options, message] of refusals)
    assert.match(await slotwise.refusal(2, "sync", ...options), message);
  assert.deepEqual(bigquery.calls, []);
});
