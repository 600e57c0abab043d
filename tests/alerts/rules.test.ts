import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import {
  at,
  between,
  commitment,
  days,
  ETL,
  failing,
  hashed,
  iso,
  job,
  plusSeconds,
  type Row,
  reservation,
  steady,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { check, filling, readUntil } from "./scenes.ts";

const time = (clock: string, day = 0) => iso(at(clock, day));
const replay = async (slotwise: Slotwise, rule: string, window = days(1)) =>
  (await check(slotwise, "--rule", rule, ...window)).rows;
const END = at("00:00", 1);

test("a healthy store exits 0, whatever happened before the first check", async (t) => {
  const slotwise = new Slotwise(t);
  await readUntil(slotwise, at("12:00"), filling("09:00", 30));
  const { code, rows } = await check(slotwise);
  assert.deepEqual([code, rows], [0, []]);
});

test("ceiling: fires when full for 90% of 15 minutes, and clears below half", async (t) => {
  const slotwise = new Slotwise(t);
  const nearlyFull = job("busy", at("15:00"), steady(90, 1800));
  await readUntil(slotwise, END, [...filling("09:00", 30), ...filling("12:00", 13), nearlyFull]);
  const { code, rows } = await check(slotwise, "--replay");
  assert.equal(code, 3);
  // 13.5 minutes have passed at the 14th whole minute; 7 of 15 are left 8 minutes after the end.
  expectRow(only(rows), {
    rule: "ceiling",
    subject: ETL,
    fired_at: time("09:14"),
    cleared_at: time("09:38"),
    job_ids: "big-09:00 small-09:00",
  });
  assert.match(String(rows[0].link), /^http:\/\/127.0.0.1:8080\/timeline\?reservation=admin%3AUS.etl&from=/);

  slotwise.configure('[alerts.ceiling]\nfor = "10m"');
  const sooner = await replay(slotwise, "ceiling");
  assert.deepEqual(
    sooner.map((row) => row.fired_at),
    [time("09:09"), time("12:09")],
  );
  for (const silenced of ['ignore = ["etl"]', "enabled = false"]) {
    slotwise.configure(`[alerts.ceiling]\n${silenced}`);
    assert.deepEqual(await replay(slotwise, "ceiling"), []);
  }
});

test("queue: an interactive job that waits 10 minutes, not a batch job or a short wait", async (t) => {
  const slotwise = new Slotwise(t);
  await readUntil(slotwise, END, [
    job("hog", at("09:00"), steady(50, 1200)),
    job("waiting", at("09:20"), [10], { queuedSeconds: 1200 }),
    job("brief", at("12:00"), [10], { queuedSeconds: 599 }),
    job("batch", at("15:00"), [10], { queuedSeconds: 1200, priority: "BATCH" }),
  ]);
  const expected = { subject: ETL, fired_at: time("09:10"), cleared_at: time("09:25"), job_ids: "hog" };
  expectRow(only(await replay(slotwise, "queue")), expected);
});

test("queue and runaway: jobs that have not finished fire now", async (t) => {
  const slotwise = new Slotwise(t);
  const unfinished = { end_time: null, total_slot_ms: null };
  await readUntil(slotwise, at("12:00"), [
    job("waiting", at("12:00"), [], {
      ...unfinished,
      queuedSeconds: 900,
      state: "PENDING",
      start_time: null,
    }),
    job("wild", at("11:40"), steady(1800, 1200), { ...unfinished, state: "RUNNING", reservation_id: null }),
  ]);
  const { code, rows } = await check(slotwise);
  assert.equal(code, 3);
  assert.deepEqual(
    rows.map((row) => row.summary),
    [`A job has been queued in ${ETL} for 15 min.`, "Job wild has used 600 slot-hours."],
  );
});

test("runaway: 500 slot-hours, unless its query always takes that", async (t) => {
  const slotwise = new Slotwise(t);
  // 18,000 slots are 5 slot-hours a second.
  const heavy = (id: string, clock: string, seconds: number, more: Row) =>
    job(id, at(clock), steady(18000, seconds), { reservation_id: null, ...more });
  const table = { destination_table: { project_id: "shop", dataset_id: "marts", table_id: "orders" } };
  await readUntil(slotwise, END, [
    heavy("nightly-1", "01:00", 90, hashed("a")),
    heavy("nightly-2", "02:00", 120, hashed("a")),
    heavy("model-1", "03:00", 90, table),
    heavy("model-2", "04:00", 120, table),
    heavy("small", "05:00", 10, hashed("b")),
    heavy("grown", "06:00", 120, hashed("b")),
  ]);
  expectRow(only(await replay(slotwise, "runaway")), {
    subject: "grown",
    fired_at: time("06:01:40"),
    cleared_at: time("06:02:01"),
    summary: "Job grown has used 500 slot-hours, 10 times its usual.",
  });
});

test("errors: a spike in a project, not one that always fails as often", async (t) => {
  const slotwise = new Slotwise(t);
  slotwise.configure("[alerts.errors]\ncount = 5");
  const eachMinute = (project: string, clock: string, count: number, more: Row) =>
    Array.from({ length: count }, (_, minute) =>
      job(`${project}-${clock}-${minute}`, plusSeconds(at(clock), minute * 60), [minute + 1], {
        project_id: project,
        ...more,
      }),
    );
  await readUntil(slotwise, END, [
    ...eachMinute("shop", "08:00", 20, {}),
    ...eachMinute("shop", "10:00", 6, failing("invalidQuery")),
    ...eachMinute("flaky", "01:00", 4, failing("notFound")),
    ...eachMinute("flaky", "10:00", 6, failing("notFound")),
    ...eachMinute("busy", "10:00", 5, failing("notFound")),
    ...Array.from({ length: 60 }, (_, index) => job(`ok-${index}`, at("10:00"), [1], { project_id: "busy" })),
  ]);
  // The fifth failure is known at 10:05. At 10:34 only two of the six are within 30 minutes.
  expectRow(only(await replay(slotwise, "errors")), {
    subject: "shop",
    fired_at: time("10:05"),
    cleared_at: time("10:34"),
    summary: "5 of 5 jobs in shop failed within 30 min. The commonest reason was invalidQuery.",
    job_ids: "shop-10:00-4 shop-10:00-3 shop-10:00-2",
  });

  // Pruning leaves the counts of each minute.
  slotwise.now = at("00:00", 10);
  await slotwise.run("prune", "--before", iso(END));
  expectRow(only(await replay(slotwise, "errors")), {
    fired_at: time("10:05"),
    summary: "5 of 5 jobs in shop failed within 30 min. The commonest reason was invalidQuery.",
  });
});

test("budget: from when the invoice month passes it until the month ends", async (t) => {
  const slotwise = new Slotwise(t);
  await readUntil(slotwise, at("00:00", 30), []);
  assert.deepEqual(await replay(slotwise, "budget", days(30)), []);
  // 100 slots cost $6 an hour from 07:00 UTC on 1 May, so $601 is passed in the 101st hour.
  slotwise.configure("[alerts.budget]\nmonthly = 601");
  expectRow(only(await replay(slotwise, "budget", days(30))), {
    subject: "2026-05",
    fired_at: "2026-05-05T11:15:00Z",
    cleared_at: "2026-06-01T07:00:01Z",
    // Its first three days were not read.
    summary: "The month has cost at least $601.50 so far, over its budget of $601.00.",
  });
});

test("commitment: 30 days before it renews or ends", async (t) => {
  const slotwise = new Slotwise(t);
  const ending = (id: string, day: number, plan: string) =>
    commitment(id, 100, { commitment_end_time: at("00:00", day), renewal_plan: plan });
  slotwise.now = END;
  await slotwise.load([
    [ending("renews", 21, "ANNUAL"), ending("ends", 11, "NONE"), ending("later", 32, "ANNUAL")],
  ]);
  const { rows } = await check(slotwise, "--rule", "commitment");
  assert.equal(rows.length, 2);
  assert.match(String(only(rows, { subject: "renews" }).summary), /100 slots renews in 20 days/);
  assert.match(String(only(rows, { subject: "ends" }).summary), /100 slots expires in 10 days/);
  slotwise.now = at("00:00", 2);
  only((await check(slotwise, "--rule", "commitment")).rows, { subject: "later", status: "firing" });
});

test("stale: an empty store, old data, and a gap in history", async (t) => {
  const slotwise = new Slotwise(t);
  slotwise.now = at();
  expectRow(only((await check(slotwise)).rows), { rule: "stale", subject: "(no data)" });
  await readUntil(slotwise, at("06:00"), []);
  slotwise.now = at("08:59:59");
  assert.equal((await check(slotwise)).code, 0);
  slotwise.now = at("09:00");
  const { code, rows } = await check(slotwise);
  assert.equal(code, 3);
  assert.match(String(only(rows, { rule: "stale", subject: "US" }).summary), /unknown, not zero/);

  await slotwise.load(
    [[job("later", at("12:00"), [1])], [reservation("etl", 100)]],
    between(at("12:00"), END),
  );
  slotwise.now = END;
  expectRow(only(await replay(slotwise, "stale")), { fired_at: time("09:00"), cleared_at: time("12:00:01") });
});

test("a wrong setting or rule is named", async (t) => {
  const slotwise = new Slotwise(t);
  assert.match(await slotwise.refusal(2, "check", "--rule", "celing"), /'celing' is not one of ceiling, /);
  for (const [toml, message] of [
    ['[alerts.queue]\nfor = "soon"', /'alerts.queue.for' must be a length of time/],
    ["[alerts.errors]\nrate = 10", /'alerts.errors.rate' must be above 0 and at most 1/],
    ["[alerts.budget]\nmonthly = nan", /'alerts.budget.monthly' must be above 0/],
    ["[alerts.celing]\nenabled = false", /unknown key 'alerts.celing'/],
    ['[alerts]\nformat = "xml"', /'alerts.format' must be/],
    ['[alerts]\nwebhook = "hooks/secret"', /'alerts.webhook' must start with https:\/\/ or http:\/\/\n/],
  ] as const) {
    slotwise.configure(toml);
    assert.match(await slotwise.refusal(1, "check"), message);
    assert.match(await slotwise.refusal(1, "serve", "--listen", "127.0.0.1:0"), message);
  }
});
