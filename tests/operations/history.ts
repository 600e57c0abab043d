// Two small histories whose totals tell which of them a store holds.

import { at, between, days, job, jsonLines, plusSeconds, steady, timeline } from "../support/rows.ts";
import type { Slotwise } from "../support/slotwise.ts";

/** One job and one slot-day, on day 0. */
export const FIRST = { jobs: 1, slotSeconds: 86_400 };
export const importFirst = (slotwise: Slotwise) =>
  slotwise.load([[job("first", at("10:00"), steady(864, 100))]]);

/** 2,880 more jobs and ten more slot-days, on day 1. */
export const BOTH = { jobs: 2881, slotSeconds: 950_400 };
const secondJobs = () =>
  Array.from({ length: 2880 }, (_, n) => job(`job-${n}`, plusSeconds(at("00:00", 1), n * 30), steady(60, 5)));

/** The words of the command that imports them. */
export function secondImport(slotwise: Slotwise): string[] {
  const jobs = secondJobs();
  const files = [jobs, timeline(...jobs)].map((rows) => slotwise.file(jsonLines(rows)));
  return ["import", ...files, "--location", "US", ...between(at("00:00", 1), at("00:00", 2))];
}

/** The count comes from the facts and the use from the rollups. */
export async function totals(slotwise: Slotwise) {
  const [count, daily] = await Promise.all([
    slotwise.answer("sql", "SELECT count(*) AS jobs FROM JOBS"),
    slotwise.report("daily", ...days(2)),
  ]);
  return {
    jobs: count.rows[0]?.jobs,
    slotSeconds: Math.round(daily.reduce((sum, day) => sum + Number(day.slot_days), 0) * 86_400),
  };
}
