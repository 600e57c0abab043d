import assert from "node:assert/strict";
import { once } from "node:events";
import { type TestContext, test } from "node:test";
import { at, between, job, minutes, reservation, steady } from "../support/rows.ts";
import { connected, inTurn, jobViews, readsJobs, SMALL, slotSeconds, until } from "./connected.ts";
import { type BigQuery, type Reply, refusal } from "./double.ts";
import { Refusal } from "./warehouse.ts";

/** One window, so one query, of two jobs that use 250 slot-seconds. */
async function evening(t: TestContext, settings = "") {
  const pair = await connected(t, `from = "2026-05-04T20:00:00Z"\n${settings}`);
  pair.bigquery.load(jobViews(job("a", at("21:00"), steady(10, 5)), job("b", at("23:00"), steady(20, 10))));
  return pair;
}

const page = (body: object): Reply => ({ status: 200, body: { jobComplete: true, totalRows: "2", ...body } });
const html = (status: number): Reply => ({ status, body: "<html>Bad gateway</html>" });
const failOnce = (bigquery: BigQuery, ...failures: Refusal[]) => {
  bigquery.outcome = (sql) => (readsJobs({ sql }) ? failures.shift() : undefined);
};

// Each with the number of jobs that reading the window should then start.
const PASSING: [string, number, (bigquery: BigQuery) => unknown][] = [
  [
    "a rate limit sent as 403",
    1,
    (double) => (double.fault = inTurn("insert", [refusal(403, "rateLimitExceeded")])),
  ],
  [
    "server errors",
    1,
    (double) => (double.fault = inTurn("results", [refusal(503, "backendError"), { status: 429, body: {} }])),
  ],
  ["replies that are not JSON", 1, (double) => (double.fault = inTurn("results", [html(502), html(200)]))],
  ["a dropped connection", 1, (double) => (double.fault = inTurn("results", ["drop"]))],
  [
    "a lost reply to a job that did start",
    1,
    (double) => {
      const faults = [inTurn("insert", ["drop-reply"]), inTurn("get", [refusal(404, "notFound")])];
      double.fault = (call) => faults[0](call) ?? faults[1](call);
    },
  ],
  [
    "a job that takes a while",
    1,
    (double) => {
      let polls = 0;
      double.isRunning = (running) => readsJobs(running) && ++polls < 4;
      double.fault = inTurn("results", [{ status: 200, body: { jobComplete: false } }]);
    },
  ],
  [
    "empty pages",
    1,
    (double) => {
      double.rowsPerPage = 1;
      double.fault = inTurn("results", [page({ pageToken: "row+/=0" }), page({ pageToken: "row+/=0" })]);
    },
  ],
  [
    "a rerunnable failure sent as 400",
    2,
    (double) => (double.fault = inTurn("results", [refusal(400, "jobBackendError")])),
  ],
  ["a job that fails on Google's side", 2, (double) => failOnce(double, new Refusal(400, "backendError"))],
  [
    "a result that is too large",
    5,
    (double) => failOnce(double, new Refusal(403, "responseTooLarge"), new Refusal(400, "resourcesExceeded")),
  ],
  [
    "an expired token",
    1,
    (double) => {
      double.fault = (call) =>
        void (call.method === "insert" && readsJobs(call) && double.expired.add(double.tokens[0]));
    },
  ],
];

for (const [name, jobs, inject] of PASSING) {
  test(`sync gets past ${name}`, async (t) => {
    const { bigquery, slotwise } = await evening(t);
    inject(bigquery);
    await slotwise.run("sync");
    assert.equal(await slotSeconds(slotwise), 250);
    assert.equal(bigquery.jobs.filter(readsJobs).length, jobs);
    const hours = await slotwise.report("hourly", ...between(at("20:00"), at("24:00")));
    assert.deepEqual(
      hours.map((hour) => hour.coverage),
      [1, 1, 1, 1],
    );
  });
}

const LASTING: [string, Reply, RegExp][] = [
  ["a server that stays down", html(503), /gave up on .* HTTP 503/],
  ["a spent quota", refusal(403, "quotaExceeded", "Custom quota exceeded"), /quotaExceeded: Custom quota/],
  ["a result that ends early", page({}), /sent 0 of a result's 2 rows/],
  ["empty pages without end", page({ pageToken: "again" }), /sent 0 of a result's 2 rows/],
  ["rows of another shape", page({ rows: [{ f: [{ v: "1" }] }] }), /row of 1 columns/],
  ["tokens that are always refused", refusal(401, "authError"), /authError/],
];

for (const [name, reply, message] of LASTING) {
  test(`${name} fails the sync, which claims nothing and catches up later`, async (t) => {
    const { bigquery, slotwise } = await evening(t, 'retry_for = "1s"');
    bigquery.fault = (call) => (call.method === "results" && readsJobs(call) ? reply : undefined);
    assert.match(await slotwise.refusal(1, "sync"), message);
    assert.deepEqual((await slotwise.answer("sql", "FROM coverage WHERE view_name LIKE 'JOBS%'")).rows, []);
    bigquery.fault = () => undefined;
    await slotwise.run("sync");
    assert.equal(await slotSeconds(slotwise), 250);
  });
}

test("a query over the byte cap names the setting", async (t) => {
  const { bigquery, slotwise } = await evening(t, "max_query_gib = 1");
  bigquery.bytesPerView = 2 ** 30;
  assert.match(await slotwise.refusal(1, "sync"), /Raise bigquery.max_query_gib/);
});

test("the pages of a large result are fetched side by side, each row once", async (t) => {
  const { bigquery, slotwise } = await evening(t);
  bigquery.load(jobViews(job("a", at("21:00"), [2])));
  bigquery.rowsPerPage = 7000;
  bigquery.isRunning = (done) => {
    if (readsJobs(done) && "rows" in done.outcome && done.outcome.rows.length === 1) {
      const [row] = done.outcome.rows;
      done.outcome.rows = Array.from({ length: 23_456 }, (_, index) => ({ ...row, job_id: `copy-${index}` }));
    }
    return false;
  };
  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 2 * 23_456);
  assert.ok(bigquery.calls.some(({ url }) => url.searchParams.get("startIndex") === "20000"));
});

test("newer columns that a region lacks are left out", async (t) => {
  const { bigquery, slotwise } = await evening(t);
  bigquery.load({
    RESERVATIONS: [reservation("etl", 100, 300)],
    RESERVATIONS_TIMELINE: minutes("etl", 100).slice(-5),
  });
  for (const column of [
    "ml_statistics",
    "scheduling_policy",
    "max_slots",
    "per_second_details",
    "assignment_type",
  ]) {
    bigquery.lacking.add(column);
  }
  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 250);
  assert.equal((await slotwise.report("reservations"))[0].autoscale_max_slots, 300);
});

test("a denied admin project does not stop the rest, and marks the totals until it is read", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'admin_projects = ["locked", "admin"]');
  bigquery.load(SMALL);
  bigquery.denied.add("locked");
  assert.match(await slotwise.refusal(1, "sync"), /Totals are partial: .* of locked in US/);
  assert.equal(await slotSeconds(slotwise), 750);
  assert.equal((await slotwise.report("reservations")).length, 2);
  assert.match((await slotwise.answer("report", "bill")).notes.join(), /locked/);
  bigquery.denied.clear();
  await slotwise.run("sync");
  assert.doesNotMatch((await slotwise.answer("report", "bill")).notes.join(), /locked/);
});

for (const signal of ["SIGKILL", "SIGINT"] as const) {
  test(`after ${signal} partway, the next sync reads only the rest and doubles nothing`, async (t) => {
    const { bigquery, slotwise } = await connected(t);
    bigquery.load(SMALL);
    const readsMorning = (sql: string) =>
      readsJobs({ sql }) && sql.includes('end_time >= TIMESTAMP "2026-05-04T00:00:00Z"');
    bigquery.isRunning = ({ sql }) => readsMorning(sql);
    const child = slotwise.start(["sync"]);
    let progress = "";
    child.stderr.on("data", (chunk) => (progress += chunk));
    // Reads commit in order, so once it waits for the morning, the evening is stored.
    await until(() => /% Reading JOBS in US, 2026-05-04T00:00/.test(progress));
    child.kill(signal);
    await once(child, "exit");
    assert.equal(bigquery.jobs.find(({ sql }) => readsMorning(sql))?.isCancelled, signal === "SIGINT");
    assert.equal(await slotSeconds(slotwise), 150);
    assert.equal((await slotwise.report("daily"))[0].coverage, 0.25);

    bigquery.isRunning = () => false;
    await slotwise.run("sync");
    assert.equal(await slotSeconds(slotwise), 750);
    assert.equal((await slotwise.report("daily"))[0].coverage, 1);
  });
}

test("a location whose jobs are denied marks the totals", async (t) => {
  const { bigquery, slotwise } = await evening(t, 'locations = ["US", "EU"]');
  bigquery.fault = ({ sql }) => (/region-eu.*JOBS/.test(sql) ? refusal(403, "accessDenied") : undefined);
  assert.match(await slotwise.refusal(1, "sync"), /Totals are partial: JOBS of ops in EU/);
  assert.equal(await slotSeconds(slotwise), 250);
  assert.match((await slotwise.answer("report", "daily")).notes.join(), /could not read the jobs in EU/);
});
