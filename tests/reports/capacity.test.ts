import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import {
  assignment,
  at,
  BI,
  between,
  changed,
  commitment,
  days,
  ETL,
  iso,
  job,
  minutes,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const snapshot = ({ change_timestamp: _time, action: _action, ...settings }: Row): Row => ({
  ddl: "CREATE",
  ...settings,
});
/** A job without timeline rows, which is spread evenly. */
const even = (id: string, start: Date, slots: number, seconds: number, more: Row = {}) =>
  job(id, start, steady(slots, seconds), more);

for (const [name, verdict, jobs, others] of [
  ["a tenth of the time at the ceiling", "over", [even("a", at("08:00"), 100, 8640)], []],
  ["just under a tenth", "under", [even("a", at("08:00"), 100, 8639)], []],
  ["a full baseline beside idle slots", "ok", [even("a", at(), 100, 86400)], [reservation("bi", 100)]],
  ["use on idle slots", "borrowing", [even("a", at(), 150, 86400)], [reservation("bi", 100)]],
  ["use of every idle slot", "over", [even("a", at(), 200, 86400)], [reservation("bi", 100)]],
  [
    "a full baseline beside a busy lender",
    "over",
    [even("a", at(), 100, 86400), even("b", at(), 100, 86400, { reservation_id: BI })],
    [reservation("bi", 100)],
  ],
  [
    "idle slots of another edition",
    "over",
    [even("a", at(), 100, 86400)],
    [reservation("bi", 100, 0, { edition: "ENTERPRISE_PLUS" })],
  ],
] as [string, string, Row[], Row[]][]) {
  test(`the verdict on ${name} is ${verdict}`, async (t) => {
    const slotwise = new Slotwise(t);
    await slotwise.load([jobs, [reservation("etl", 100), ...others]]);
    expectRow(only(await slotwise.report("utilization"), { reservation_id: ETL }), { verdict });
  });
}

test("15 minutes at the ceiling make it over only on three days of one week", async (t) => {
  for (const [lastDay, verdict] of [
    [6, "over"],
    [7, "under"],
  ] as const) {
    const slotwise = new Slotwise(t);
    const jobs = [0, 3, lastDay].map((day) => even(`j${day}`, at("08:00", day), 100, 900));
    await slotwise.load([jobs, [reservation("etl", 100)]], days(10));
    expectRow(only(await slotwise.report("utilization", ...days(10))), { verdict });
  }
});

test("capacity with no record is unknown, and so is the verdict", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("08:00"), [864])]]);
  const answer = await slotwise.answer("report", "utilization");
  expectRow(only(answer.rows), { avg_slots: 0.01, avg_capacity: null, utilization: null, verdict: null });
  assert.match(answer.notes.join(), /no capacity record/);
});

test("the timeline shows each second's capacity, queue and borrowing", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = [job("a", at("08:00:01"), [180, 260], { queuedSeconds: 1 }), job("b", at("08:00:02"), [10])];
  await slotwise.load([timeline(...jobs), minutes("etl", 100, at("08:00:01"), [50, 100])]);
  const rows = await slotwise.report("timeline", "--step", "1s", ...between(at("08:00"), at("08:00:04")));
  const columns = ["avg_slots", "autoscale_slots", "borrowed_slots", "running_jobs", "pending_jobs"];
  assert.deepEqual(
    rows.map((row) => columns.map((column) => row[column])),
    [
      [0, 0, 0, 0, 1],
      [180, 50, 30, 1, 0],
      [270, 100, 70, 2, 0],
      [0, 0, 0, 0, 0],
    ],
  );
  expectRow(only(await slotwise.report("timeline", "--step", "1d")), {
    peak_slots: 270,
    baseline_slots: 100,
    autoscale_slots: 150 / 86400,
  });
});

test("a baseline that changes within a minute is followed by the second", async (t) => {
  const slotwise = new Slotwise(t);
  const rows = minutes("etl", 100, at("08:00"), [50]);
  for (const second of (rows[480].per_second_details as Row[]).slice(30)) second.slots_assigned = 400;
  for (const minute of rows.slice(481)) minute.slot_capacity = 400;
  await slotwise.load([rows, timeline(job("a", at("08:00:29"), [1, 1]))]);
  assert.deepEqual(
    (await slotwise.report("job-timeline")).map((row) => row.slot_capacity),
    [100, 400],
  );
});

test("the newer of a snapshot and a change is current, and importing again changes nothing", async (t) => {
  const slotwise = new Slotwise(t);
  const current = async () =>
    (await slotwise.report("reservations")).map((row) => `${row.reservation_name} ${row.slot_capacity}`);
  await slotwise.load([[reservation("etl", 100), reservation("gone", 50)]], []);
  slotwise.now = at("12:00");
  await slotwise.load([[snapshot(reservation("etl", 200))]], []);
  assert.deepEqual(await current(), ["etl 200"]);
  await slotwise.load([[reservation("etl", 300, 0, changed(at("13:00")))]], []);
  slotwise.now = at("14:00");
  await slotwise.load([[snapshot(reservation("etl", 200))]], []);
  assert.deepEqual(await current(), ["etl 300"]);
  assert.deepEqual((await slotwise.answer("sql", "SELECT slot_capacity FROM RESERVATIONS")).rows, [
    { slot_capacity: 300 },
  ]);
});

test("a snapshot alone stands in for the past, and says so", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[snapshot(reservation("etl", 200))], [job("a", at("08:00"), [1])]]);
  const answer = await slotwise.answer("report", "utilization");
  expectRow(only(answer.rows), { avg_capacity: 200 });
  assert.match(answer.notes.join(), /stand in for the past/);
});

test("a commitment counts while it is active, and ends if it does not renew", async (t) => {
  const slotwise = new Slotwise(t);
  const changes = [
    commitment("ending", 100, { renewal_plan: "NONE", commitment_end_time: at("12:00", 2) }),
    commitment("late", 50, { state: "PENDING" }),
    commitment("late", 50, changed(at("12:00", 1))),
    commitment("failed", 500, { state: "FAILED" }),
  ];
  await slotwise.load([changes], days(3));
  assert.deepEqual(
    (await slotwise.report("daily", ...days(3))).map((row) => row.committed_slots),
    [100, 150, 50],
  );
  expectRow(only(await slotwise.report("commitments")), { capacity_commitment_id: "late" });
  expectRow(only((await slotwise.answer("sql", "FROM CAPACITY_COMMITMENTS")).rows), { slot_count: 50 });
});

test("the log says what changed from what, and skips autoscaling steps", async (t) => {
  const slotwise = new Slotwise(t);
  const scaled = { autoscale: { current_slots: 50, max_slots: 300 } };
  await slotwise.load([
    [
      reservation("etl", 100, 300),
      reservation("etl", 100, 300, { ...changed(at("07:00")), ...scaled }),
      reservation("etl", 200, 300, { ...changed(at("08:00")), user_email: "ops@example.com" }),
    ],
    [assignment("1", "etl", "shop"), assignment("1", "bi", "shop", changed(at("09:00")))],
  ]);
  const rows = await slotwise.report("changes");
  assert.deepEqual(
    rows.map((row) => [row.change_timestamp, row.name, row.change, row.user_email]),
    [
      [iso(at("08:00")), "etl", "slot_capacity: 100 → 200", "ops@example.com"],
      [iso(at("09:00")), "shop", "reservation_name: etl → bi", null],
    ],
  );
});

test("assignments are filtered, and a note names assigned projects with no rows", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([
    [reservation("etl", 100), reservation("bi", 50)],
    [
      assignment("1", "etl", "shop"),
      assignment("2", "bi", "quiet"),
      assignment("3", "etl", "42", { assignee_type: "folder", job_type: "PIPELINE" }),
    ],
    [job("a", at("08:00"), [1])],
  ]);
  for (const [id, ...filter] of [
    ["2", "--reservation", "bi"],
    ["1", "--assignee", "SHO"],
    ["3", "--assignee-type", "FOLDER"],
    ["3", "--job-type", "PIPELINE"],
  ]) {
    expectRow(only(await slotwise.report("assignments", ...filter)), { assignment_id: id });
  }
  assert.match((await slotwise.answer("report", "utilization")).notes.join(), /no rows.*: quiet\./);
});

test("an unused failover copy is called one, and is not judged under-used", async (t) => {
  const slotwise = new Slotwise(t);
  const copy = minutes("bi", 100).map((row) => ({ ...row, is_creation_region: false }));
  await slotwise.load([[even("a", at("08:00"), 10, 60)], [...minutes("etl", 100), ...copy]]);
  const { rows, notes } = await slotwise.answer("report", "utilization");
  expectRow(only(rows, { reservation_id: BI }), { avg_capacity: 100, verdict: null });
  expectRow(only(rows, { reservation_id: ETL }), { verdict: "under" });
  assert.match(notes.join(), /baseline of admin:US\.bi is a failover copy/);
});

test("the peak of some reservations is their highest sum in one second", async (t) => {
  const slotwise = new Slotwise(t);
  const inBi = { reservation_id: BI };
  await slotwise.load([
    [
      even("alone", at("03:00"), 100, 10),
      even("apart-etl", at("05:00"), 90, 10),
      even("apart-bi", at("05:30"), 90, 10, inBi),
      even("together-etl", at("18:40"), 60, 10),
      even("together-bi", at("18:40"), 70, 10, inBi),
      even("on-demand", at("05:00"), 500, 10, { reservation_id: null }),
    ],
  ]);
  const peaks = async (...options: string[]) =>
    (await slotwise.report("daily", ...days(1), "--reservation", ETL, "--reservation", BI, ...options)).map(
      (row) => row.peak_slots,
    );
  assert.deepEqual(await peaks(), [130]);
  assert.deepEqual(await peaks("--tz", "Asia/Kolkata"), [100, 130]);
});

test("current capacity is that of each admin project's own last minute", async (t) => {
  const slotwise = new Slotwise(t);
  const endsAtNoon = minutes("early", 100)
    .slice(0, 720)
    .map((row) => ({
      ...row,
      project_id: "other",
      reservation_id: "other:US.early",
      autoscale: { current_slots: 200, max_slots: 200 },
    }));
  await slotwise.load([endsAtNoon, minutes("etl", 100)]);
  expectRow(only(await slotwise.report("utilization"), { reservation_id: "other:US.early" }), {
    current_capacity: 300,
  });
});

test("what is deleted and made again in one second lives on, and what is only made and deleted does not", async (t) => {
  const slotwise = new Slotwise(t);
  const [deleted, made] = [changed(at("12:00"), "DELETE"), changed(at("12:00"), "CREATE")];
  await slotwise.load([
    [reservation("etl", 100), reservation("etl", 100, 0, deleted), reservation("etl", 300, 0, made)],
    [reservation("bi", 50, 0, made), reservation("bi", 50, 0, deleted)],
  ]);
  expectRow(only(await slotwise.report("reservations")), { reservation_id: ETL, slot_capacity: 300 });
  expectRow(only(await slotwise.report("utilization")), { avg_capacity: 200 });
  assert.deepEqual(
    (await slotwise.report("changes", "--reservation", "etl")).map((row) => row.action),
    ["DELETE", "CREATE"],
  );
});
