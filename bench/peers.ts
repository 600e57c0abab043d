// DuckDB and ClickHouse on the raw rows, in warm native tables.

import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Session } from "chdb";
import { fresh, run, timed } from "./tools.ts";

export type Cells = (string | number | null)[];

export interface Peer {
  name: string;
  /** SQL for a row's time in whole seconds, and for the rows of a window. */
  second: string;
  within(from: number, to: number): string;
  /** SQL for the nearest-rank percentiles of `slots` among `seconds`, of which the rest were idle. */
  percentiles(seconds: number): string;
  query(sql: string): Promise<Cells[]>;
  close(): void;
}

const PERCENTS = [50, 95, 99];
/** How many seconds lie at or above a percentile. */
const fromTop = (seconds: number, percent: number) => seconds - Math.ceil((percent * seconds) / 100) + 1;

export async function loadDuckDb(exports: string) {
  const file = join(fresh("duckdb"), "raw.duckdb");
  const load = "CREATE TABLE jobs AS FROM 'jobs.parquet'; CREATE TABLE timeline AS FROM 'timeline.parquet'";
  const { seconds } = await run("duckdb", [file, "-c", load], exports);
  return { file, seconds, bytes: statSync(file).size };
}

/** One CLI process answers every query, so that its cache stays warm. */
export async function openDuckDb(file: string): Promise<Peer> {
  // Sorted by time, as ClickHouse's table is, so that a window skips most of it.
  await run("duckdb", [
    file,
    "-c",
    "CREATE TABLE IF NOT EXISTS used AS SELECT period_start::TIMESTAMP AS period_start, period_slot_ms, project_id, user_email, statement_type, reservation_id FROM timeline ORDER BY 1",
  ]);
  const child = spawn("duckdb", ["-readonly", "-bail", "-jsonlines", file], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    name: "DuckDB",
    second: "epoch_us(period_start) // 1000000",
    within: (from, to) =>
      `period_start >= make_timestamp(${from}000000) AND period_start < make_timestamp(${to}000000)`,
    percentiles: (seconds) =>
      PERCENTS.map(
        (percent) =>
          `coalesce(list_reverse_sort(list(slots))[${fromTop(seconds, percent)}], 0) AS p${percent}`,
      ).join(),
    async query(sql) {
      child.stdin.write(`${sql};\n.print end\n`);
      const rows: Cells[] = [];
      for (let line = await lines.next(); line.value !== "end"; line = await lines.next()) {
        if (line.done) throw new Error(`DuckDB refused ${sql}`);
        if (line.value) rows.push(Object.values(JSON.parse(line.value)));
      }
      return rows;
    },
    close: () => child.stdin.end(),
  };
}

export async function openClickHouse(exports: string): Promise<Peer> {
  const session = new Session(fresh("clickhouse"));
  session.query(`CREATE TABLE used (period_start DateTime('UTC'), period_slot_ms Int64,
    project_id LowCardinality(String), user_email LowCardinality(String),
    statement_type LowCardinality(String), reservation_id LowCardinality(String))
    ENGINE MergeTree ORDER BY period_start`);
  const [milliseconds] = await timed(() => {
    session.query(
      `INSERT INTO used SELECT period_start, period_slot_ms, project_id, user_email, statement_type, reservation_id FROM file('${join(exports, "timeline.parquet")}')`,
    );
    session.query("OPTIMIZE TABLE used FINAL");
  });
  console.error(`ClickHouse loaded six columns in ${Math.round(milliseconds / 1000)} s`);
  return {
    name: "ClickHouse",
    second: "toInt64(period_start)",
    within: (from, to) => `period_start >= ${from} AND period_start < ${to}`,
    percentiles: (seconds) =>
      PERCENTS.map(
        (percent) => `arrayReverseSort(groupArray(slots))[${fromTop(seconds, percent)}] AS p${percent}`,
      ).join(),
    query: async (sql) => JSON.parse(session.query(sql, "JSONCompact")).data,
    close: () => session.cleanup(),
  };
}
