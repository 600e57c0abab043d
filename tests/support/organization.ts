// Small random organizations, and their figures worked out from the definitions.

import { seededRandom } from "./expect.ts";
import { at, BI, ETL, failing, hashed, type JobRow, job, labelled, plusSeconds, SCRIPT } from "./rows.ts";

/** Jobs on days 0 to 2, of every kind, some long enough to cross hours and midnights. */
export function randomJobs(seed: number, count = 60): JobRow[] {
  const random = seededRandom(seed);
  const pick = <T>(choices: T[]) => choices[random(choices.length)];
  return Array.from({ length: count }, (_, index) => {
    // Starts crowd around a few moments, so that jobs overlap.
    const start = plusSeconds(pick([at("09:58"), at("23:57"), at("18:27", 1), at("06:10", 2)]), random(400));
    const slots = Array.from({ length: 1 + random(pick([5, 40, 300])) }, () => random(200_000) / 1000);
    const kind = pick([
      { reservation_id: ETL },
      { reservation_id: ETL },
      { reservation_id: BI },
      { reservation_id: null, total_bytes_billed: random(50) * 2 ** 34 },
      { reservation_id: "default-pipeline", job_type: "LOAD", statement_type: null },
    ]);
    const child = job(`job${index}`, start, slots, {
      ...kind,
      queuedSeconds: random(4),
      project_id: pick(["shop", "ads", "ml"]),
      user_email: pick(["kim@example.com", "raj@example.com"]),
      ...pick([{}, labelled({ team: "red" }), labelled({ team: "blue", env: "prod" })]),
      ...hashed(pick(["aa", "bb", "cc"])),
      ...(random(8) === 0 ? failing(pick(["invalidQuery", "stopped"])) : {}),
    });
    if (random(6) > 0) return [child];
    const parent = { ...child, ...SCRIPT, job_id: `script${index}`, query_info: null };
    return [parent, { ...child, parent_job_id: parent.job_id }];
  }).flat();
}

/** The slots in use in each second from `from` up to `to`, without script parents. */
export function slotsBySecond(jobs: JobRow[], from: Date, to: Date): number[] {
  const slotMs: number[] = Array((to.getTime() - from.getTime()) / 1000).fill(0);
  for (const source of jobs.filter((row) => row.statement_type !== "SCRIPT")) {
    const offset = (source.creation_time.getTime() - from.getTime()) / 1000;
    source.slotsBySecond.forEach((slots, second) => {
      if (offset + second in slotMs) slotMs[offset + second] += Math.round((slots ?? 0) * 1000);
    });
  }
  return slotMs.map((used) => used / 1000);
}

export const total = (numbers: number[]) => numbers.reduce((sum, value) => sum + value, 0);
export const highest = (numbers: number[]) => numbers.reduce((most, value) => Math.max(most, value), 0);
