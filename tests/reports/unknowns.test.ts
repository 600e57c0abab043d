// What an export leaves out must read as unknown or as an estimate, and never as a plain number.

import assert from "node:assert/strict";
import { test } from "node:test";
import { csv, FLAT_COLUMNS } from "../import/files.ts";
import { expectRow, only } from "../support/expect.ts";
import {
  assignment,
  at,
  between,
  commitment,
  days,
  ETL,
  failing,
  job,
  jsonLines,
  minutes,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const WORK = job("work", at("08:00"), steady(432, 400));

function loadCsvWithout(slotwise: Slotwise, column: string, rows: Row[], covers = days(1)) {
  const columns = FLAT_COLUMNS.filter((name) => name !== column);
  return slotwise.run(
    "import",
    slotwise.file(csv({}, rows, columns), "jobs.csv"),
    "--location",
    "US",
    ...covers,
  );
}

async function notes(slotwise: Slotwise, report: string, span = days(1)): Promise<string> {
  return (await slotwise.answer("report", report, ...span)).notes.join("\n");
}

test("jobs exported without error_result neither succeed nor fail", async (t) => {
  const slotwise = new Slotwise(t);
  await loadCsvWithout(slotwise, "error_result", [WORK]);
  expectRow(only(await slotwise.report("errors")), { errors: null, error_rate: null });
  expectRow(only(await slotwise.report("job-summary"), { metric: "errors" }), { value: null });
  assert.match(await notes(slotwise, "errors"), /failures are unknown/);

  const nextDay = [job("good", at("08:00", 1), [1]), job("bad", at("08:00", 1), [1], failing("timeout"))];
  await slotwise.load([nextDay], between(at("00:00", 1), at("00:00", 2)));
  expectRow(only(await slotwise.report("errors", ...days(2))), { errors: 1, error_rate: 1 / 2 });

  await slotwise.load([[WORK]]);
  expectRow(only(await slotwise.report("errors", ...days(2))), { errors: 1, error_rate: 1 / 3 });
  assert.equal(await notes(slotwise, "errors", days(2)), "");
});

test("JSON in which nothing failed may only lack the column", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([timeline(WORK)]);
  expectRow(only(await slotwise.report("errors")), { errors: null });
  await slotwise.load([[WORK]]);
  expectRow(only(await slotwise.report("errors")), { errors: 0, error_rate: 0 });
  assert.match(await notes(slotwise, "errors"), /No stored job has an error_result/);
});

for (const [column, slotDays] of [
  ["reservation_id", 2],
  ["total_slot_ms", null],
] as const) {
  test(`jobs exported without ${column} do not make a reservation look idle`, async (t) => {
    const slotwise = new Slotwise(t);
    await slotwise.load([[reservation("etl", 500)]]);
    await loadCsvWithout(slotwise, column, [WORK]);
    expectRow(only(await slotwise.report("utilization")), { avg_slots: null, verdict: null });
    expectRow(only(await slotwise.report("timeline", "--step", "1d"), { reservation_id: ETL }), {
      avg_slots: null,
    });
    expectRow(only(await slotwise.report("daily")), { slot_days: slotDays });
    assert.match(await notes(slotwise, "daily"), new RegExp(`have no ${column}`));

    await slotwise.load([timeline(WORK)]);
    expectRow(only(await slotwise.report("utilization")), { avg_slots: 2, verdict: "under" });
    assert.equal(await notes(slotwise, "daily"), "");
  });
}

test("autoscaling known from one reading a minute is called an estimate", async (t) => {
  const slotwise = new Slotwise(t);
  const readings = minutes("etl", 0).map((minute) => ({
    ...minute,
    autoscale: { current_slots: 50, max_slots: 100 },
    period_autoscale_slot_seconds: null,
  }));
  await slotwise.load([readings, timeline(WORK)]);
  expectRow(only(await slotwise.report("utilization")), { avg_capacity: 50 });
  for (const report of ["utilization", "timeline", "bill"]) {
    assert.match(await notes(slotwise, report), /estimated from one reading a minute/, report);
  }
});

test("every report of past capacity says that a snapshot stands in for it", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([
    [reservation("etl", 500, 0, { change_timestamp: undefined, action: undefined })],
    timeline(WORK),
  ]);
  for (const report of ["utilization", "timeline", "job-timeline"]) {
    assert.match(await notes(slotwise, report), /Only a snapshot/, report);
  }
});

test("a long job counts once when its timeline has no job_creation_time", async (t) => {
  const listed = job("stream", at("08:00"), [], { end_time: at("08:00", 9), total_slot_ms: 86_400_000 });
  const lastSecond = {
    job_id: "stream",
    project_id: listed.project_id,
    period_start: at("07:00", 9),
    period_slot_ms: 86_400_000,
  };
  for (const order of [
    [listed, lastSecond],
    [lastSecond, listed],
  ]) {
    const slotwise = new Slotwise(t);
    for (const row of order) await slotwise.load([[row]], days(10));
    const use = (await slotwise.report("daily", ...days(10))).map((row) => row.slot_days);
    assert.deepEqual(use, [...steady(0, 9), 1]);
    expectRow(only(await slotwise.report("jobs", ...days(10))), { job_id: "stream" });
  }
});

test("use far above all known slots is borrowing, until the commitments are known", async (t) => {
  const slotwise = new Slotwise(t);
  const busy = between(at("08:00"), at("08:05"));
  await slotwise.load([[reservation("etl", 200)], timeline(WORK)]);
  expectRow(only(await slotwise.report("utilization", ...busy)), { utilization: 2.16, verdict: "borrowing" });
  await slotwise.load([[commitment("1", 400)]]);
  expectRow(only(await slotwise.report("utilization", ...busy)), { verdict: "over" });
});

test("an assignment to none has no reservation", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[assignment("1", "none", "sandbox")]]);
  expectRow(only(await slotwise.report("assignments")), { reservation_id: null, slot_capacity: null });
});

test("a file of two locations covers both from its first row to its last", async (t) => {
  const slotwise = new Slotwise(t);
  const abroad = job("abroad", at("13:10"), [1], { reservation_id: "admin:EU.etl" });
  await slotwise.run("import", slotwise.file(jsonLines([WORK, abroad])));
  expectRow(only(await slotwise.report("daily", "--location", "US")), { coverage: 6 / 24, avg_slots: 8 });
});

test("a summary of jobs exported without their slot time knows no use", async (t) => {
  const slotwise = new Slotwise(t);
  await loadCsvWithout(slotwise, "total_slot_ms", [WORK]);
  expectRow(only(await slotwise.report("use-summary"), { metric: "slot_days" }), { value: null });
});

test("every report of use says when it is spread over the jobs' runs", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[WORK]]);
  for (const report of ["use-summary", "pools", "labels"]) {
    assert.match(await notes(slotwise, report), /100% of this use is estimated/, report);
  }
});

test("a filter that no stored job could match is named, and so is an empty store", async (t) => {
  const slotwise = new Slotwise(t);
  assert.match(await notes(slotwise, "daily"), /slotwise import/);
  await slotwise.load([[WORK], timeline(WORK)]);
  const under = (...options: string[]) => notes(slotwise, "daily", [...days(1), ...options]);
  assert.equal(await under("--project", "shop"), "");
  assert.equal(
    await under("--project", "shop", "--project", "shpo"),
    "No stored job has the project_id 'shpo'.",
  );
  assert.match(await under("--team", "Finance"), /No \[\[teams\]\] rule .* 'Finance'/);
  assert.match(await under("--by", "team"), /every job is \(unmapped\)/);
});

test("a job whose timeline was exported only in part makes use a lower bound", async (t) => {
  const slotwise = new Slotwise(t);
  const long = job("long", at("08:59:50"), steady(360, 20));
  await slotwise.load([[long]]);
  await slotwise.load([timeline(long).slice(0, 10)], between(at(), at("09:00")));
  assert.match(await notes(slotwise, "daily"), /at least.*only part of some jobs/);
  assert.doesNotMatch(await notes(slotwise, "daily", between(at(), at("09:00"))), /at least/);
  await slotwise.load([timeline(long).slice(10)], between(at("09:00"), at("10:00")));
  assert.doesNotMatch(await notes(slotwise, "daily"), /at least/);
});

test("the commitments behind a reservation with no record are unknown", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[WORK], [commitment("1", 100)]]);
  expectRow(only(await slotwise.report("daily", "--reservation", "etl")), { committed_slots: null });
  await slotwise.load([[reservation("etl", 100)]]);
  expectRow(only(await slotwise.report("daily", "--reservation", "etl")), { committed_slots: 100 });
});
