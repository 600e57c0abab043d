// The benchmark's organizations, made once and kept in the work directory.

import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { type Cost, fresh, run, SLOTWISE, WORK } from "./tools.ts";

export const DAY = 86400;
export const START = Date.UTC(2026, 0, 5) / 1000;

export const MILLION = {
  jobs: 1_000_000,
  start_second: START,
  seconds: 180 * DAY,
  projects: 200,
  users: 1500,
  reservations: 12,
  long_jobs: 0,
  first_job: 0,
  seed: 1,
};
export type Shape = typeof MILLION;

async function madeOnce(name: string, sql: () => Promise<string>): Promise<string> {
  const folder = join(WORK, name);
  if (existsSync(folder)) return folder;
  const statements = await sql();
  console.error(`making ${name}`);
  const draft = fresh("draft");
  await run("duckdb", ["-bail", "-c", statements], draft);
  renameSync(draft, folder);
  return folder;
}

/** The folder that holds its exports. */
export function exportsOf(shape: Shape): Promise<string> {
  const settings = Object.entries(shape).map(([name, value]) => `SET VARIABLE ${name} = ${value};`);
  const sql = readFileSync(join(import.meta.dirname, "organization.sql"), "utf8");
  return madeOnce(`exports-${Object.values(shape).join("-")}`, async () => settings.join("") + sql);
}

/** Ten copies of the million jobs, each with IDs of its own and 67 minutes after the one before. */
export function tenfoldExports(): Promise<string> {
  const times = {
    jobs: ["creation_time", "start_time", "end_time"],
    timeline: ["period_start", "job_creation_time", "job_start_time", "job_end_time"],
  };
  return madeOnce("exports-tenfold", async () => {
    const source = await exportsOf(MILLION);
    let sql = `SET TimeZone = 'UTC'; COPY (FROM '${source}/reservations.parquet') TO 'reservations.parquet';`;
    for (let copy = 0; copy < 10; copy++) {
      for (const [file, columns] of Object.entries(times)) {
        const changed = [
          ...columns.map(
            (column) => `make_timestamp(epoch_us(${column}) + ${copy * 67 * 60e6}) AS ${column}`,
          ),
          ...["job_id", "parent_job_id"].map((column) => `${column} || '${copy}' AS ${column}`),
        ];
        sql += `COPY (SELECT * REPLACE (${changed}) FROM '${source}/${file}.parquet') TO '${file}-${copy}.parquet' (COMPRESSION zstd);`;
      }
    }
    return sql;
  });
}

export async function importInto(store: string, exports: Promise<string>): Promise<Cost> {
  return run(SLOTWISE, ["import", await exports, "--location", "US", "--store", store]);
}
