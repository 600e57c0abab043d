// The same jobs, saved in each way that people save them, give the same reports.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { expectRow, only } from "../support/expect.ts";
import { at, jsonLines, minutes, type Row, steady } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { csv, csvLine, expectJobs, FLAT_COLUMNS, imported, JOBS, parquet } from "./files.ts";

const WAITING = "\rWaiting on bqjob_r7 ... (0s) Current status: RUNNING\rWaiting on bqjob_r7 ... DONE  \n";
const ARRAY = `[${jsonLines(JOBS).trim().split("\n").join(",")}]`;

const inUtc = (locale: string, options: Intl.DateTimeFormatOptions) => (time: Date) =>
  time.toLocaleString(locale, { timeZone: "UTC", ...options });
const shifted = (time: Date, hours: number) => new Date(time.getTime() + hours * 3_600_000).toISOString();
const epochMs = (value: unknown) => (value instanceof Date ? value.getTime() : (value ?? null));
const byIndex = <T>(values: T[]) => Object.fromEntries(values.entries());
const pandasRows = JOBS.map((row) => FLAT_COLUMNS.map((column) => epochMs(row[column])));

const FLAT: Record<string, string | Buffer> = {
  "bq's CSV after its progress lines": WAITING + csv({ time: (time) => time.toISOString().slice(0, 19) }),
  "bq's CSV after the script's statement": `SELECT\n  job_id, state, end_time\nFROM x; -- at [3:1]\n${csv()}`,
  "a gzipped CSV shard": gzipSync(csv()),
  "CSV shards joined with their headers": csv({}, JOBS.slice(0, 1)) + csv({}, JOBS.slice(1)),
  "columns in another order": csv({}, JOBS, FLAT_COLUMNS.toReversed()),
  "headings as a person writes them": csv({
    heading: (name) => ` ${name.replaceAll("_", " ").toUpperCase()} `,
  }),
  "a spreadsheet's CSV": `\ufeff[draft] Slots "May"\n\n${csv({ separator: ";" })};;;\n \n`.replaceAll(
    "\n",
    "\r\n",
  ),
  "mixed line ends": csv().replace("\n", "\r\n"),
  "tabs and an extra column": csv({ separator: "\t", more: { remark: ["two\n\nlines", "", 'a "b"'] } }),
  "NULL written out": csv().replace(",,DONE,,", ",NULL,DONE,null,"),
  "decimal commas and dots for thousands": csv({
    separator: ";",
    number: (value) => value.toLocaleString("de-DE", { minimumFractionDigits: 2 }),
  }),
  "thousands that only other rows tell from a fraction": csv({
    separator: "\t",
    number: (value) => value.toLocaleString("de-DE"),
  }),
  "narrow spaces for thousands": csv({ number: (value) => value.toLocaleString("fr-FR") }),
  "the day first, as a later row shows": csv({ time: inUtc("en-GB", {}) }),
  "the month first, with AM and PM": csv({ time: inUtc("en-US", {}) }),
  "dotted dates": csv({ time: inUtc("de-DE", {}) }),
  "named months": csv({ time: inUtc("en-US", { dateStyle: "full", timeStyle: "long" }) }),
  "the dates of HTTP": csv({ time: (time) => time.toUTCString() }),
  "an offset": csv({ time: (time) => shifted(time, 5.5).replace("Z", "+05:30") }),
  "a zone's name": csv({ time: (time) => shifted(time, 2).replace("Z", " Europe/Paris") }),
  "a zone's abbreviation": csv({ time: (time) => shifted(time, -7).replace("Z", " PDT") }),
  "JavaScript's dates": csv({ time: String }),
  "compact ISO times": csv({ time: (time) => time.toISOString().replaceAll(/[-:]|\.000/g, "") }),
  "seconds as the REST API writes them": csv({
    time: (time) => (time.getTime() / 1000).toExponential().replace("e+", "E"),
  }),
  "epoch microseconds": csv({ time: (time) => `${time.getTime()}000` }),
  "a spreadsheet's day numbers": csv({ time: (time) => (time.getTime() / 86_400_000 + 25569).toFixed(6) }),
  "pandas' JSON by column": JSON.stringify(
    Object.fromEntries(
      FLAT_COLUMNS.map((name, index) => [name, byIndex(pandasRows.map((row) => row[index]))]),
    ),
  ),
  "pandas' split JSON": JSON.stringify({ columns: FLAT_COLUMNS, index: [0, 1, 2], data: pandasRows }),
};

const wrapped = (name: string) => JOBS.map((row) => JSON.stringify({ [name]: row[name] ?? null }, null, 2));
const spread = csv({
  more: {
    "labels.key": ["team", "", ""],
    "labels.value": ["o'hare", "", ""],
    error_result_reason: ["", "stopped", ""],
  },
}).split(/(?<=\n)/);
const continuation = csvLine([...FLAT_COLUMNS.map(() => ""), "app", "dbt", ""]);

const NESTED: Record<string, string | Buffer> = {
  "the console's CSV": csv({ more: { labels: wrapped("labels"), error_result: wrapped("error_result") } }),
  "array elements on rows of their own": spread.toSpliced(2, 0, continuation).join(""),
  "a row for each label": spread.toSpliced(2, 0, spread[1].replace("team,o'hare", "app,dbt")).join(""),
  "pandas' CSV": csv({
    number: (value) => value.toFixed(1),
    time: (time) => time.toISOString().replace("T", " ").replace(".000Z", "+00:00"),
    more: {
      "": ["0", "1", "2"],
      labels: [`[{'key': 'team', 'value': "o'hare"}\n {'key': 'app', 'value': 'dbt'}]`, "[]", "[]"],
      error_result: ["", "{'reason': 'stopped', 'location': None, 'message': 'it\\'s \"over\"'}", ""],
    },
  }),
  "the console's JSON": JSON.stringify(JSON.parse(ARRAY), null, 2),
  "bq's JSON for a script": `${WAITING}[${ARRAY}]\n`,
  "gzipped JSON Lines": gzipSync(jsonLines(JOBS)),
  "JSON with an empty row": jsonLines([{ job_id: null, creation_time: null }, ...JOBS]),
  "JSON Lines from Windows": `\ufeff${jsonLines(JOBS).replaceAll("\n", "\r\n\r\n")}`,
  "pandas' JSON by index": JSON.stringify(byIndex(JSON.parse(ARRAY))),
};

for (const [name, content] of Object.entries({ ...FLAT, ...NESTED })) {
  test(`reads ${name}`, async (t) => expectJobs((await imported(t, content)).slotwise, name in NESTED));
}

for (const type of ["TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_NS"]) {
  test(`reads Parquet with ${type}, doubles and a column of no type`, async (t) => {
    const slotwise = new Slotwise(t);
    const times = ["creation_time", "start_time", "end_time"].map(
      (name) => `(${name}::TIMESTAMP || '${type.endsWith("Z") ? "Z" : ""}')::${type} AS ${name}`,
    );
    const columns = `* REPLACE (${times}, total_slot_ms::DOUBLE AS total_slot_ms), NULL AS query_info`;
    await slotwise.run("import", parquet(slotwise, JOBS, columns));
    await expectJobs(slotwise, true);
  });
}

test("reads a folder of shards, whatever their names hold", async (t) => {
  const slotwise = new Slotwise(t);
  mkdirSync(join(slotwise.home, "out/more"), { recursive: true });
  slotwise.file(csv({}, JOBS.slice(0, 1)), "out/it's [1] *.csv");
  slotwise.file(readFileSync(parquet(slotwise, JOBS.slice(1))), 'out/more/"part" (2)?.csv');
  slotwise.file("", "out/empty-000000000002");
  slotwise.file("How these were made", "out/README.md");
  slotwise.file("junk", "out/.DS_Store");
  const { rows, notes } = await slotwise.answer("import", "out");
  expectRow(only(rows), { view: "JOBS", files: 2, added: 3 });
  assert.match(notes.join("\n"), /README\.md[\s\S]*empty-000000000002/);
  await expectJobs(slotwise);
});

test("reads standard input", async (t) => {
  const slotwise = new Slotwise(t);
  assert.equal((await slotwise.attempt(["import", "-"], gzipSync(csv()))).code, 0);
  await expectJobs(slotwise);
});

test("reads a large CSV whose queries have lines that look like rows", async (t) => {
  const slotwise = new Slotwise(t);
  const query = "a,1,2,3\n".repeat(30_000);
  const row = (id: number | string, text: string) => `${id},2026-05-04 01:00:07,5,${text}\n`;
  const rows = Array.from({ length: 170 }, (_, id) => row(id, `"${query}"`));
  rows.push(row("inch", '5" disk'), row("long", `"${query.repeat(20)}"`));
  await slotwise.run(
    "import",
    slotwise.file(`job_id,creation_time,total_slot_ms,query\n${rows.join("")}`),
    "--location",
    "US",
  );
  const { rows: found } = await slotwise.answer(
    "sql",
    "SELECT count(*) AS jobs, sum(length(query)) AS letters FROM JOBS",
  );
  expectRow(only(found), { jobs: 172, letters: 190 * query.length + 7 });
});

test("keeps a column that first appears late in a file", async (t) => {
  const early = Array.from({ length: 9000 }, (_, index) => ({
    job_id: `early-${index}`.padEnd(200, "x"),
    creation_time: at("00:00", -300),
  }));
  await expectJobs((await imported(t, jsonLines([...early, ...JOBS]))).slotwise, true);
});

test("per_second_details is the same from JSON, Parquet and pandas' CSV", async (t) => {
  const slotwise = new Slotwise(t);
  const rows = minutes("etl", 100, at("00:01:30"), steady(50, 70)).slice(0, 4);
  const repr = (row: Row) =>
    (row.per_second_details as { start_time: Date; autoscale_current_slots: number }[]).map(
      ({ start_time: time, autoscale_current_slots: slots }) =>
        `{'start_time': datetime.datetime(2026, 5, 4, 0, ${time.getUTCMinutes()}, ${time.getUTCSeconds()}, ` +
        `tzinfo=<UTC>), 'autoscale_current_slots': np.int64(${slots}), 'slots_assigned': 100.0, 'lent_slots': None}`,
    );
  const more = { per_second_details: rows.map((row) => `[${repr(row).join("\n ")}]`) };
  expectRow(only((await slotwise.answer("import", parquet(slotwise, rows))).rows), { added: 4 });
  for (const content of [jsonLines(rows), csv({ more }, rows, ["period_start", "reservation_id"])]) {
    expectRow(only((await slotwise.answer("import", slotwise.file(content))).rows), { known: 4, updated: 0 });
  }
  await slotwise.load([JOBS]);
  const seconds = await slotwise.report(
    "timeline",
    "--from",
    "2026-05-04T00:01:29Z",
    "--to",
    "2026-05-04T00:01:31Z",
    "--step",
    "1s",
  );
  assert.deepEqual(
    seconds.filter((row) => row.reservation_id).map((row) => row.autoscale_slots),
    [0, 50],
  );
});

test("NaN in a Parquet file's per_second_details is null", async (t) => {
  const slotwise = new Slotwise(t);
  const details = `[{'start_time': period_start::TIMESTAMP, 'autoscale_current_slots': 50::DOUBLE,
    'lent_slots': 'nan'::DOUBLE}] AS per_second_details`;
  const file = parquet(slotwise, minutes("etl", 0).slice(0, 2), `period_start, reservation_id, ${details}`);
  await slotwise.run("import", file);
  expectRow(only(await slotwise.report("bill"), { kind: "autoscale" }), { slot_seconds: 100 });
});

test("NaN in a Parquet file's stages is null", async (t) => {
  const slotwise = new Slotwise(t);
  const stages =
    "[{'id': 0, 'name': 'S00', 'slot_ms': 7::DOUBLE, 'records_read': 'nan'::DOUBLE}] AS job_stages";
  await slotwise.run("import", parquet(slotwise, JOBS.slice(0, 1), `*, ${stages}`));
  const { stages: found } = await slotwise.answer("job", "007");
  expectRow((found as Row[])[0], { total_slot_ms: 7, records_read: null });
});

test("values far below settle both the dates and the numbers above them", async (t) => {
  const slotwise = new Slotwise(t);
  const line = (id: string, date: string, slotMs: string) => `${id}\t${date} 10:00:01\t${slotMs}\n`;
  const filler = (prefix: string) =>
    Array.from({ length: 5000 }, (_, index) => line(prefix + index, "05/05/2026", "1")).join("");
  const content = [
    "job_id\tcreation_time\ttotal_slot_ms\n",
    line("first", "05/04/2026", "1.000"),
    filler("a"),
    line("date", "05/14/2026", "1"),
    filler("b"),
    line("number", "05/05/2026", "2.500.000"),
  ];
  await slotwise.run("import", slotwise.file(content.join("")), "--location", "US");
  const { rows } = await slotwise.answer(
    "sql",
    "SELECT creation_time, total_slot_ms FROM JOBS WHERE job_id = 'first'",
  );
  assert.deepEqual(rows, [{ creation_time: "2026-05-04T10:00:01Z", total_slot_ms: 1000 }]);
});

test("times that share an hour keep their own minutes, in any spelling", async (t) => {
  const slotwise = new Slotwise(t);
  const told = [
    ["5/14/2026 12:05:07 AM", "2026-05-14 00:05:07"],
    ["5/14/2026 12:59:59.25 AM", "2026-05-14 00:59:59.25"],
    ["5/14/2026 12:05:08 PM", "2026-05-14 12:05:08"],
    ["5/14/2026 12:00:00,5 PM", "2026-05-14 12:00:00.5"],
    ["5/14/2026 12:30 PM", "2026-05-14 12:30:00"],
    ["14 May 2026 10:10:00 +05:30", "2026-05-14 04:40:00"],
    ["14 May 2026 10:50:01 +05:30", "2026-05-14 05:20:01"],
    ["14 May 2026 10:50:01 +05:45", "2026-05-14 05:05:01"],
    ["2026-03-02 10:05:07,25 Europe/Paris", "2026-03-02 09:05:07.25"],
    // At 2:45 that night, the islands' clocks go from 12:45 ahead of UTC to 13:45.
    ["2026-09-27 02:10:00 Pacific/Chatham", "2026-09-26 13:25:00"],
    ["2026-09-27 02:44:59 Pacific/Chatham", "2026-09-26 13:59:59"],
    ["2026-09-27 03:45:00 Pacific/Chatham", "2026-09-26 14:00:00"],
    ["2026-09-27 03:50:00 Pacific/Chatham", "2026-09-26 14:05:00"],
  ];
  const lines = told.map(([written], index) => `j${100 + index}\t${written}\n`);
  await slotwise.run("import", slotwise.file(`job_id\tcreation_time\n${lines.join("")}`), "--location", "US");
  const { rows } = await slotwise.answer(
    "sql",
    "SELECT creation_time::VARCHAR AS time FROM JOBS ORDER BY job_id",
  );
  assert.deepEqual(
    rows.map((row) => row.time),
    told.map(([, utc]) => utc),
  );
});

test("any of a job's keywords may be missing or new to us", async (t) => {
  const slotwise = new Slotwise(t);
  const names = ["job_type", "statement_type", "priority", "state", "edition"];
  const told = Array.from(
    { length: 2 ** names.length },
    (_, bits): Row => ({
      job_id: `j${String(bits).padStart(2, "0")}`,
      ...Object.fromEntries(
        names.map((name, bit) => [name, (bits >> bit) & 1 ? `NEW_${name.toUpperCase()}` : null]),
      ),
    }),
  );
  const file = slotwise.file(jsonLines(told.map((row) => ({ ...row, creation_time: at() }))));
  const load = async () => only((await slotwise.answer("import", file, "--location", "US")).rows);
  expectRow(await load(), { added: told.length });
  expectRow(await load(), { known: told.length, updated: 0 });
  assert.deepEqual((await slotwise.answer("sql", `SELECT job_id, ${names} FROM JOBS ORDER BY 1`)).rows, told);
});

test("any part of a job's plan may be missing, and may hold control characters", async (t) => {
  const slotwise = new Slotwise(t);
  const name = "S00: \u0001\u0002\u0003";
  const told = Array.from({ length: 8 }, (_, bits) => ({
    job_id: `j${bits}`,
    job_stages: bits & 1 ? [{ name }] : null,
    timeline: bits & 2 ? [{ elapsed_ms: bits }] : null,
    query_info: bits & 4 ? { performance_insights: { message: name } } : null,
  }));
  const file = slotwise.file(jsonLines(told.map((row) => ({ ...row, creation_time: at() }))));
  const load = async () => only((await slotwise.answer("import", file, "--location", "US")).rows);
  expectRow(await load(), { added: told.length });
  expectRow(await load(), { known: told.length, updated: 0 });
  const { rows } = await slotwise.answer(
    "sql",
    `SELECT job_stages ->> '$[0].name' AS stage, timeline ->> '$[0].elapsed_ms' AS elapsed_ms,
      query_info.performance_insights ->> 'message' AS message FROM JOBS ORDER BY job_id`,
  );
  assert.deepEqual(
    rows,
    told.map((row, bits) => ({
      stage: row.job_stages && name,
      elapsed_ms: row.timeline && String(bits),
      message: row.query_info && name,
    })),
  );
});
