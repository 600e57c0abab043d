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

/** The folder that holds its exports. */
export async function exportsOf(shape: Shape): Promise<string> {
  const folder = join(WORK, `exports-${Object.values(shape).join("-")}`);
  if (existsSync(folder)) return folder;
  console.error(`making ${shape.jobs} jobs`);
  const draft = fresh("draft");
  const settings = Object.entries(shape).map(([name, value]) => `SET VARIABLE ${name} = ${value};`);
  const sql = readFileSync(join(import.meta.dirname, "organization.sql"), "utf8");
  await run("duckdb", ["-bail", "-c", settings.join("") + sql], draft);
  renameSync(draft, folder);
  return folder;
}

export async function importInto(store: string, shape: Shape): Promise<Cost> {
  return run(SLOTWISE, ["import", await exportsOf(shape), "--location", "US", "--store", store]);
}
