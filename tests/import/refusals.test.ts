// A file that cannot be read for certain is refused with its cause, and the store is untouched.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { at, commitment, job, jsonLines, minutes, type Row, reservation, timeline } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { csv, EVER, FLAT_COLUMNS, JOBS, parquet } from "./files.ts";

const slotwise = new Slotwise({ after });
const beside = slotwise.file(jsonLines([job("beside", at("02:00"), [1])]));
before(() => slotwise.load([[job("before", at("01:00"), [1])]]));

const withJob = (columns: Row) => jsonLines([JOBS[0], { ...JOBS[1], ...columns }]);
const commitments = (id: string) =>
  csv({}, [commitment(id, 100)], ["change_timestamp", "project_id", "capacity_commitment_id", "slot_count"]);
const seconds = timeline(job("a", at("10:00"), [1, 2]));

const createdAt = (...times: string[]) =>
  `job_id,creation_time\n${times.map((time, index) => `j${index},${time} 10:00:01\n`).join("")}`;
const used = (...slotMs: string[]) =>
  `job_id\tcreation_time\ttotal_slot_ms\n${slotMs.map((ms, index) => `j${index}\t2026-05-04 10:00:01\t${ms}\n`).join("")}`;
const FAR = 5000; // rows, more than are read at once

const REFUSED: [string, string | Buffer, RegExp][] = [
  ["Avro", "Obj\x01\x04avro.schema", /is Avro.*destination_format=PARQUET/],
  ["xlsx", "PK\x03\x04\x14\0", /xlsx.*CSV UTF-8/],
  ["bq's grid", "+--------+\n| job_id |\n+--------+\n", /grid.*--format=json/],
  ["bq's complaint", "Error printing table: Cannot print record field", /nested.*--format=json/],
  ["a CSV with no header", csv().replace(/.*\n/, ""), /no header row.*header = true.*export-sql/],
  ["another table", '{"colour": "red"}\n', /none of the columns/],
  ["cut-off JSON Lines", jsonLines(JOBS).slice(0, -30), /line 3: .*cut off/],
  ["a cut-off array", `[${JSON.stringify(JOBS[0])},`, /cut off/],
  ["a cut-off CSV", csv().slice(0, -50), /row 3: the header has 11 cells, but this row has 9.*cut off/],
  ["a CSV cut off within quotes", csv({ more: { query: ["", "", "a,b"] } }).slice(0, -3), /quote.*cut off/],
  [
    "a CSV cut off within a query's lines",
    csv({ more: { query: ["", "a\nb\nc", ""] } }, JOBS.slice(0, 2)).slice(0, -3),
    /row 2: a quote is never closed/,
  ],
  ["cut-off gzip", gzipSync(csv()).subarray(0, -4), /gzip data is cut off/],
  ["cut-off Parquet", readFileSync(parquet(slotwise, JOBS)).subarray(0, -9), /Parquet.*cut off/],
  ["Latin-1 CSV", Buffer.from(csv(), "latin1"), /row 1: .*not UTF-8/],
  ["Latin-1 JSON", Buffer.from(jsonLines(JOBS), "latin1"), /line 1: .*not UTF-8/],
  ["UTF-16", Buffer.from(`\ufeff${csv()}`, "utf16le"), /not UTF-8.*iconv/],
  ["a word for a number", csv().replace(",5000\n", ",many\n"), /row 2, column total_slot_ms: 'many' is not/],
  ["a fraction", withJob({ total_slot_ms: 1.5 }), /row 2, column total_slot_ms: '1.5' is not a whole/],
  ["negative slot time", withJob({ total_slot_ms: -1 }), /total_slot_ms: '-1' is negative/],
  ["1.000 with nothing to settle it", csv({ number: () => "1.000" }), /'1.000' is ambiguous/],
  ["a rounded number", csv({ number: () => "1.23E+11" }), /'1.23E\+11' has lost digits/],
  ["a rounded ID", commitments("1.29541E+19"), /capacity_commitment_id: .*lost digits/],
  ["an ID cut to 15 digits", commitments("73920164455120900000"), /capacity_commitment_id: .*lost digits/],
  ["days like months", csv({ time: () => "04/05/2026 10:00:01" }), /'04\/05\/2026 10:00:01' is ambiguous/],
  ["the day first, then the month", createdAt("14/05/2026", "04/05/2026", "05/14/2026"), /day first in some/],
  [
    "the month first, and far below it the day",
    createdAt("04/05/2026", ...Array(FAR).fill("05/14/2026"), "14/05/2026"),
    /day first in some/,
  ],
  ["dotted dates that turn out month first", createdAt("04.05.2026", "05.14.2026"), /day first in some/],
  ["a dotted date below month-first ones", createdAt("05/14/2026", "04.05.2026"), /day first in some/],
  [
    "slashes that only dots could settle",
    createdAt("02.03.2026", "03/04/2026"),
    /'03\/04\/2026 10:00:01' is ambiguous/,
  ],
  [
    "a minute of capacity that starts late",
    jsonLines([{ ...minutes("etl", 1)[0], period_start: at("00:01:30") }]),
    /period_start: .*not a whole minute/,
  ],
  ["a decimal comma, then a decimal point", used("7,0", "1.000", "7.0"), /decimal points in some/],
  [
    "times cut to the minute",
    csv({ time: (time) => time.toISOString().slice(0, 16) }),
    /no time has seconds/,
  ],
  ["times cut to the clock", csv({ time: () => "15:07.0" }), /'15:07.0' has lost its date/],
  ["a year like a day", csv({ time: () => "26/05/04 10:00:01" }), /its year from its day/],
  ["a repeated hour", csv({ time: () => "2026-10-25 02:30:00 Europe/Paris" }), /its zone repeats/],
  ["bq's complaint below a header", "job_id,state\nError printing table: Cannot\n", /nested.*--format=json/],
  ["a zone's abbreviation", csv({ time: () => "2026-05-04 10:00:00 CST" }), /time zone/],
  ["a day that does not exist", withJob({ creation_time: "2026-02-30 10:00:00" }), /is not a time/],
  ["a time out of range", withJob({ end_time: "9000-01-01 00:00:00" }), /years 2000 to 2099/],
  ["an end before the start", withJob({ end_time: at("00:00") }), /end_time: .*before the job's start/],
  ["an endless job", withJob({ end_time: at("00:00", 400) }), /limit of 160 days/],
  ["a damaged keyword", withJob({ statement_type: "SCRIPT." }), /statement_type: 'SCRIPT.'/],
  ["a damaged nested cell", csv({ more: { labels: ["[{", "", ""] } }), /column labels: '\[\{' is not/],
  ["a row without its ID", withJob({ job_id: null }), /row 2, column job_id: the value is missing/],
  ["one column twice", csv({}, JOBS, [...FLAT_COLUMNS, "state"]), /are both state/],
  ["a timeline without slot time", csv({}, seconds, ["period_start", "job_id"]), /no column period_slot_ms/],
  ["empty slot time", jsonLines(seconds.map((row) => ({ ...row, period_slot_ms: null }))), /period_slot_ms/],
  ["no admin project", jsonLines([reservation("etl", 1, 0, { project_id: null })]), /--project/],
  ["max_slots alone", "project_id,reservation_name,max_slots\nadmin,etl,300\n", /autoscale_max_slots/],
  ["deep nesting", `{"job_id": ${"[".repeat(99)}${"]".repeat(99)}}\n`, /nested more than 64/],
  ["a row past the limit", `${csv()}${"x".repeat(34 << 20)}`, /limit of 32 MiB/],
];

for (const [name, content, message] of REFUSED) {
  test(`refuses ${name}`, async () => {
    const refusal = await slotwise.refusal(
      1,
      "import",
      beside,
      slotwise.file(content, "bad"),
      "--location",
      "US",
    );
    assert.match(refusal, /slotwise: \S*bad\b/);
    assert.match(refusal, message);
  });
}

test("a missing file and wrong options are named", async () => {
  assert.match(await slotwise.refusal(1, "import", beside, "nowhere.csv"), /cannot read .*nowhere\.csv/);
  assert.match(await slotwise.refusal(2, "import", beside, "--view", "TABLES"), /--view/);
  assert.match(await slotwise.refusal(2, "import", beside, "--location", "moon"), /--location/);
  assert.match(
    await slotwise.refusal(2, "import", beside, "--from", "2026-02-02", "--to", "2026-02-01"),
    /--from/,
  );
});

test("no refusal changed the store", async () => {
  assert.deepEqual(
    (await slotwise.report("jobs", ...EVER)).map((row) => row.job_id),
    ["before"],
  );
});
