// One set of jobs, and the means to spell it as different programs save it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { at, failing, iso, job, jsonLines, labelled, type Row } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

export const JOBS: Row[] = [
  job("007", at("09:15:07"), [1200, 34], {
    user_email: "rené@example.com",
    ...labelled({ team: "o'hare", app: "dbt" }),
  }),
  job("b", at("13:30:01", 10), [5], { project_id: "blog", ...failing("stopped") }),
  job("c", at("23:59:59", 1), [3600, 3600], { job_type: "LOAD", statement_type: null, reservation_id: null }),
];

export const FLAT_COLUMNS = [
  "job_id",
  "project_id",
  "user_email",
  "job_type",
  "statement_type",
  "state",
  "reservation_id",
  "creation_time",
  "start_time",
  "end_time",
  "total_slot_ms",
];

const consoleTime = (time: Date) => `${time.toISOString().slice(0, -1).replace("T", " ")}000 UTC`;

type CsvStyle = {
  separator?: string;
  time?: (time: Date) => string;
  number?: (value: number) => string;
  heading?: (name: string) => string;
  /** Further columns, with a cell for each job. */
  more?: Record<string, string[]>;
};

export function csvLine(cells: string[], separator = ","): string {
  const needsQuotes = (cell: string) => cell.includes(separator) || /["\n]/.test(cell);
  return `${cells.map((cell) => (needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(separator)}\n`;
}

export function csv(style: CsvStyle = {}, rows = JOBS, columns = FLAT_COLUMNS): string {
  const { separator, time = consoleTime, number = String, heading = String, more = {} } = style;
  const spell = (value: unknown) => {
    if (value instanceof Date) return time(value);
    return typeof value === "number" ? number(value) : String(value ?? "");
  };
  const header = [...columns, ...Object.keys(more)].map((name) => heading(name));
  const body = rows.map((row, index) => [
    ...columns.map((column) => spell(row[column])),
    ...Object.values(more).map((cells) => cells[index]),
  ]);
  return [header, ...body].map((cells) => csvLine(cells, separator)).join("");
}

/** Rewrites rows as Parquet with DuckDB. `columns` is the select list over their JSON. */
export function parquet(slotwise: Slotwise, rows: Row[], columns = "*"): string {
  const source = slotwise.file(jsonLines(rows));
  const path = join(slotwise.home, `${source.split("/").at(-1)}.parquet`);
  execFileSync("duckdb", ["-c", `COPY (SELECT ${columns} FROM read_json('${source}')) TO '${path}'`]);
  return path;
}

export const EVER = ["--from", "2026-01-01", "--to", "2027-01-01"];

/** The store holds exactly JOBS; with `nested`, their labels and errors too. */
export async function expectJobs(slotwise: Slotwise, nested = false): Promise<void> {
  const found = await slotwise.report("jobs", ...EVER, "--sort", "job_id");
  const pick = (row: Row) =>
    FLAT_COLUMNS.map((column) => (row[column] instanceof Date ? iso(row[column]) : row[column]));
  assert.deepEqual(found.map(pick), JOBS.map(pick));
  if (!nested) return;
  const both = await slotwise.report("jobs", ...EVER, "--label", "team=o'hare");
  const other = await slotwise.report("jobs", ...EVER, "--label", "app=dbt");
  assert.deepEqual(
    [...both, ...other].map((row) => row.job_id),
    ["007", "007"],
  );
  const errors = await slotwise.report("errors", ...EVER, "--by", "reason");
  assert.deepEqual(
    errors.filter((row) => row.errors).map((row) => row.reason),
    ["stopped"],
  );
}

/** Imports one file into a new store. */
export async function imported(t: TestContext, content: string | Buffer, ...options: string[]) {
  const slotwise = new Slotwise(t);
  const answer = await slotwise.answer("import", slotwise.file(content, "saved"), ...options);
  return { slotwise, ...answer, notes: answer.notes.join("\n") };
}
