// A Slotwise that is configured to read from a double of its own.

import type { TestContext } from "node:test";
import type { JobRow } from "../support/rows.ts";
import { assignment, at, BI, commitment, iso, job, reservation, steady, timeline } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { BigQuery, type Call, type Fault, type Method } from "./double.ts";

export const jobViews = (...jobs: JobRow[]) => ({ JOBS: jobs, JOBS_TIMELINE: timeline(...jobs) });

/** On day 0: 600 slot-seconds in etl and 150 in bi. */
export const SMALL = {
  ...jobViews(
    job("morning", at("08:00"), steady(10, 20)),
    job("noon", at("12:00"), steady(40, 10)),
    job("evening", at("21:00"), steady(30, 5), { reservation_id: BI, project_id: "lab" }),
  ),
  RESERVATIONS: [reservation("etl", 100), reservation("bi", 50)],
  RESERVATION_CHANGES: [reservation("etl", 100), reservation("bi", 50)],
  CAPACITY_COMMITMENTS: [commitment("12954109101902401697", 100)],
  ASSIGNMENTS: [assignment("1", "etl", "shop")],
};

/** The clock stands at the end of day 0, and sync starts from its beginning. */
export async function connected(t: TestContext, settings = "", double?: BigQuery) {
  const bigquery = double ?? (await BigQuery.start(t));
  const slotwise = new Slotwise(t);
  slotwise.now = at("00:00", 1);
  slotwise.env.GOOGLE_APPLICATION_CREDENTIALS = slotwise.file(bigquery.userCredentials(), "credentials.json");
  const usual = {
    project: '"ops"',
    admin_projects: '["admin"]',
    from: `"${iso(at())}"`,
    endpoint: `"${bigquery.url}"`,
  };
  const lines = Object.entries(usual).filter(([key]) => !new RegExp(`^${key} =`, "m").test(settings));
  slotwise.configure(`[bigquery]\n${lines.map((line) => line.join(" = ")).join("\n")}\n${settings}`);
  return { bigquery, slotwise };
}

export const readsJobs = ({ sql }: { sql: string }) => sql.includes("packed AS");

/** Gives these faults, one each, to the first calls of `method` that read jobs. */
export function inTurn(method: Method, faults: Fault[]): (call: Call) => Fault | undefined {
  return (call) => (call.method === method && readsJobs(call) ? faults.shift() : undefined);
}

/** Straight from the facts, so that it holds whatever the coverage. */
export async function slotSeconds(slotwise: Slotwise): Promise<number> {
  const { rows } = await slotwise.answer(
    "sql",
    "SELECT coalesce(sum(period_slot_ms), 0) / 1000 AS used FROM JOBS_TIMELINE",
  );
  return Number(rows[0].used);
}

export async function until(condition: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 120_000; !(await condition()); ) {
    if (Date.now() > deadline) throw new Error(`never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}
