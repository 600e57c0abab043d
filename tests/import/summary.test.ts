// What an import makes of the things that a file leaves out, and what it tells the user.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  assignment,
  at,
  between,
  commitment,
  iso,
  job,
  jsonLines,
  minutes,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { csv, EVER, FLAT_COLUMNS, imported, JOBS } from "./files.ts";

const onDemand = (id: string) => job(id, at("10:00"), [3600], { reservation_id: null });
const inEurope = job("eu", at("10:00"), [7200], { reservation_id: "admin:eu.etl" });
const inAmerica = job("us", at("10:00"), [14400]);
const snapshot = ({ change_timestamp: _time, action: _action, ...row }: Row) => row;

test("each view is recognised, and importing twice changes nothing", async (t) => {
  const slotwise = new Slotwise(t);
  const changes = [reservation("etl", 100), commitment("1", 100), assignment("2", "etl", "shop")];
  const views = [[inAmerica], timeline(inAmerica), minutes("etl", 100).slice(0, 1)];
  views.push(...changes.flatMap((row) => [[row], [snapshot(row)]]));
  const files = views.map((rows) => slotwise.file(jsonLines(rows)));
  for (const counts of [
    { added: 1, known: 0 },
    { added: 0, known: 1 },
  ]) {
    const { rows } = await slotwise.answer("import", ...files);
    assert.equal(new Set(rows.map((row) => row.view)).size, 9);
    for (const row of rows) expectRow(row, { files: 1, updated: 0, ...counts });
  }
});

test("a job that has finished since is counted as updated", async (t) => {
  const { slotwise } = await imported(t, jsonLines([{ ...inAmerica, state: "RUNNING", end_time: null }]));
  const { rows } = await slotwise.answer("import", slotwise.file(jsonLines([inAmerica, inEurope])));
  expectRow(only(rows), { added: 1, updated: 1, known: 0 });
});

test("a file covers whole hours up to its last row, unless an option moves that end", async (t) => {
  const rows = jsonLines([job("a", at("09:59:59"), [1]), job("long", at("11:00"), steady(1, 9000))]);
  for (const [options, from, to] of [
    [[], at("09:00"), at("12:00")],
    [["--from", "2026-05-04"], at(), at("12:00")],
    [["--to", "2026-05-05"], at("09:00"), at("00:00", 1)],
    [between(at("10:00"), at("10:30")), at("10:00"), at("10:30")],
  ] as const) {
    expectRow(only((await imported(t, rows, ...options)).rows), { added: 2, from: iso(from), to: iso(to) });
  }
});

test("an empty export records idle time only when the options say which", async (t) => {
  const slotwise = new Slotwise(t);
  const empty = slotwise.file("[]\n");
  assert.match(await slotwise.refusal(1, "import", empty), /no rows/);
  await slotwise.run("import", empty, "--view", "jobs", "--location", "US", ...between(at(), at("00:00", 1)));
  expectRow(only(await slotwise.report("daily")), { slot_days: 0, coverage: 1 });
});

test("a row's location is its own, the option's, its file's, the command's or the store's", async (t) => {
  const cases: [Row[][], string[], Row][] = [
    [[[inEurope, onDemand("a")]], ["--location", "region-us"], { EU: 2, US: 1 }],
    [[[onDemand("a"), inEurope], [inAmerica]], [], { EU: 3, US: 4 }],
    [[[onDemand("a")], [inEurope]], [], { EU: 3 }],
    [[[{ ...onDemand("a"), location: "Asia-East1" }]], ["--location", "US"], { "asia-east1": 1 }],
  ];
  for (const [views, options, hours] of cases) {
    const slotwise = new Slotwise(t);
    await slotwise.run("import", ...views.map((rows) => slotwise.file(jsonLines(rows))), ...options);
    expectSums(await slotwise.report("hourly", "--by", "location"), "location", "slot_hours", hours);
  }
  const { slotwise } = await imported(t, jsonLines([inEurope]));
  await slotwise.run("import", slotwise.file(jsonLines([reservation("etl", 100)])));
  expectRow(only(await slotwise.report("reservations", ...EVER)), { reservation_id: "admin:EU.etl" });
});

test("rows whose location is open are refused", async (t) => {
  const slotwise = new Slotwise(t);
  const file = (...rows: Row[]) => slotwise.file(jsonLines(rows));
  const refused = async (...files: string[]) =>
    assert.match(await slotwise.refusal(1, "import", ...files), /--location/);
  await refused(file(onDemand("a")));
  await refused(file(inEurope, onDemand("a"), inAmerica));
  await refused(file(reservation("etl", 1)), file(inEurope), file(inAmerica));
  await slotwise.run("import", file(inEurope, inAmerica));
  await refused(file(onDemand("a")));
});

test("--project fills only what is missing", async (t) => {
  const rows = [{ ...inAmerica, project_id: null }, job("b", at("10:00"), [3600])];
  const { slotwise } = await imported(t, jsonLines(rows), "--project", "given");
  expectSums(await slotwise.report("hourly", "--by", "project"), "project_id", "slot_hours", {
    given: 4,
    shop: 1,
  });
});

test("notes name what missing columns cost", async (t) => {
  const { notes } = await imported(
    t,
    csv(
      {},
      JOBS,
      FLAT_COLUMNS.filter((name) => name !== "statement_type"),
    ),
  );
  assert.match(notes, /no statement_type, so scripts cannot be excluded/);
  assert.match(notes, /error_result.reason \(`errors` is empty\)/);
  assert.doesNotMatch(notes, /user_email/);
});

test("notes warn of rows that may be lost", async (t) => {
  const many = Array.from({ length: 101 }, (_, index) => job(`j${index}`, at("10:00"), [1]));
  assert.match((await imported(t, csv({}, many.slice(1)))).notes, /exactly 100 rows.*--max_rows/);
  assert.doesNotMatch((await imported(t, csv({}, many))).notes, /max_rows|cut off/);
  assert.match((await imported(t, csv().slice(0, -2))).notes, /no line end.*cut off/);
});

test("--view does not overrule a file's columns", async (t) => {
  const deleted = jsonLines([reservation("etl", 100, 0, { action: "DELETE" })]);
  const { rows, notes } = await imported(t, deleted, "--view", "RESERVATIONS", "--location", "US");
  expectRow(only(rows), { view: "RESERVATION_CHANGES" });
  assert.match(notes, /--view RESERVATIONS was not applied/);
  const annotated = jsonLines([{ ...snapshot(reservation("etl", 100)), action: "keep" }]);
  const snapshots = await imported(t, annotated, "--view", "RESERVATIONS", "--location", "US");
  expectRow(only(snapshots.rows), { view: "RESERVATIONS", added: 1 });
});

test("IDs stay text, whatever a spreadsheet does to their look", async (t) => {
  const ids = ["18000000000000000001", "0042", "1,234,567", "99.0"];
  const rows = ids.map((id) => commitment(id, 100));
  const { slotwise } = await imported(t, csv({}, rows, Object.keys(rows[0])), "--location", "US");
  const found = (await slotwise.report("commitments", ...EVER)).map((row) => row.capacity_commitment_id);
  assert.deepEqual(found.sort(), ["0042", "1234567", "18000000000000000001", "99"]);
});

test("a running second without slot time is noted, and a queued one is not", async (t) => {
  const rows = timeline(job("a", at("10:00"), [1, 2, 3], { queuedSeconds: 2 }));
  const blanked = (count: number) =>
    jsonLines(rows.map((row, index) => (index < count ? { ...row, period_slot_ms: null } : row)));
  assert.doesNotMatch((await imported(t, blanked(2))).notes, /no period_slot_ms/);
  assert.match((await imported(t, blanked(3))).notes, /no period_slot_ms in 1 row outside the queue/);
});

test("a column that one JSON shard has only as null is not reported missing", async (t) => {
  const slotwise = new Slotwise(t);
  const { reservation_id: _, ...withoutNulls } = onDemand("free");
  const shards = [[inAmerica], [withoutNulls]].map((rows) => slotwise.file(jsonLines(rows)));
  assert.doesNotMatch((await slotwise.answer("import", ...shards)).notes.join(), /reservation_id/);
  assert.match((await slotwise.answer("import", shards[1])).notes.join(), /has no reservation_id/);
});

test("a --to in the future is warned of", async (t) => {
  const slotwise = new Slotwise(t);
  const file = slotwise.file(jsonLines([inAmerica]));
  assert.match((await slotwise.answer("import", file, "--to", "2099-01-01")).notes.join(), /in the future/);
  assert.doesNotMatch((await slotwise.answer("import", file, "--to", "2026-05-05")).notes.join(), /future/);
});

test("a timeline whose times were rounded to the minute is warned of", async (t) => {
  const slotwise = new Slotwise(t);
  const seconds = timeline(job("a", at("10:00"), steady(1, 30)));
  const notes = async (rows: Row[]) =>
    (await slotwise.answer("import", slotwise.file(jsonLines(rows)))).notes.join();
  assert.match(
    await notes(seconds.map((row) => ({ ...row, period_start: at("10:00") }))),
    /is a whole minute/,
  );
  assert.doesNotMatch(await notes(seconds), /whole minute/);
});

test("a job whose timeline is ahead of its row is added only once", async (t) => {
  const slotwise = new Slotwise(t);
  const running = job("a", at("10:00"), [1, 1], { state: "RUNNING", end_time: null });
  const waiting = { ...running, state: "PENDING", start_time: null, total_slot_ms: null };
  const seconds = timeline(running).map((row) => ({ ...row, state: "RUNNING", job_end_time: null }));
  const files = [[waiting], seconds].map((rows) => slotwise.file(jsonLines(rows)));
  for (const counts of [
    { added: 1, known: 0 },
    { added: 0, known: 1 },
  ]) {
    expectRow(only((await slotwise.answer("import", ...files)).rows, { view: "JOBS" }), counts);
  }
});
