// What the tests of --detail summary share.

import type { TestContext } from "node:test";
import { check } from "../alerts/scenes.ts";
import { seededRandom } from "../support/expect.ts";
import {
  at,
  BI,
  commitment,
  ETL,
  failing,
  hashed,
  type JobRow,
  job,
  labelled,
  plusSeconds,
  type Row,
  reservation,
  SCRIPT,
  steady,
  timeline,
} from "../support/rows.ts";
import type { Slotwise } from "../support/slotwise.ts";
import { connected } from "./connected.ts";
import type { BigQuery } from "./double.ts";

const RESERVATIONS = [reservation("etl", 100, 300), reservation("bi", 5, 0, { ignore_idle_slots: true })];
const COMMITMENTS = [commitment("7", 100, { commitment_end_time: at("10:30", 30) })];
export const CAPACITY = {
  RESERVATIONS,
  RESERVATION_CHANGES: RESERVATIONS,
  CAPACITY_COMMITMENTS: COMMITMENTS,
  CAPACITY_COMMITMENT_CHANGES: COMMITMENTS,
};

const SETTINGS = `label_keys = ["app"]
notable_jobs = 1
[[teams]]
name = "reds"
labels = ["team=red"]
[[teams]]
name = "raj"
users = ["raj@*"]
`;

/** Keeps one notable job of each kind, so that most jobs are not stored. */
export const summarizing = (t: TestContext, double?: BigQuery, more = "") =>
  connected(t, SETTINGS + more, double);

/** Two jobs fill `bi` for a minute, and neither is the heaviest of its hour. */
export const CROWDED = [
  job("most", at("10:00"), steady(3, 60), { reservation_id: BI }),
  job("rest", at("10:00"), steady(2, 60), { reservation_id: BI }),
  job("heaviest", at("10:30"), steady(4, 60), { reservation_id: BI }),
];

/** Jobs of day 0 that crowd around the ends of two hours, with every trait that totals depend on. */
export function awkwardJobs(seed: number, count = 40): JobRow[] {
  const random = seededRandom(seed);
  const pick = <T>(choices: T[]) => choices[random(choices.length)];
  return Array.from({ length: count }, (_, index) => {
    const start = plusSeconds(pick([at("09:59"), at("10:59"), at("10:14")]), random(90));
    const slots = Array.from({ length: 1 + random(pick([4, 70])) }, () => random(90_000) / 1000);
    const labels = () =>
      pick([
        {},
        labelled({ team: "red", app: 'a"é' }),
        labelled({ app: "dbt" }),
        labelled({ run: `${index}` }),
      ]);
    const child = job(`job${index}`, start, slots, {
      ...pick([
        { reservation_id: ETL, edition: "ENTERPRISE", total_bytes_processed: random(9) * 2 ** 30 },
        { reservation_id: "admin:us.etl", edition: "ENTERPRISE" },
        { reservation_id: BI },
        { reservation_id: null, total_bytes_billed: pick([null, random(50) * 2 ** 34]) },
        { reservation_id: "default-pipeline", job_type: "LOAD", statement_type: null },
      ]),
      queuedSeconds: random(pick([1, 40])),
      priority: pick(["INTERACTIVE", "INTERACTIVE", "BATCH"]),
      destination_table: pick([null, { project_id: "shop", dataset_id: "marts", table_id: "orders" }]),
      project_id: pick(["shop", "ads"]),
      user_email: pick(["kim@example.com", "raj@example.com"]),
      ...labels(),
      ...hashed(pick(["aa", "bb"])),
      ...(random(4) === 0 ? failing(pick(["invalidQuery", "stopped"])) : {}),
    });
    if (random(6) === 0) {
      const end_time = new Date((child.end_time as Date).getTime() + random(1000));
      return [{ ...child, end_time, slotsBySecond: [] }];
    }
    if (random(4) > 0) return [child];
    const script = {
      ...child,
      ...SCRIPT,
      ...labels(),
      ...pick([{}, failing("invalidQuery")]),
      job_id: `script${index}`,
      creation_time: plusSeconds(child.creation_time, -random(100)),
    };
    return [script, { ...child, parent_job_id: script.job_id }];
  }).flat();
}

/** The job views as BigQuery would show them at a moment. Queued seconds name no reservation. */
export function viewsAt(now: Date, jobs: JobRow[]) {
  const created = jobs.filter((row) => row.creation_time < now);
  const unfinished = { end_time: null, error_result: null, total_bytes_billed: null, query_info: null };
  return {
    ...CAPACITY,
    JOBS: created.map((row) => {
      if ((row.end_time as Date) < now) return row;
      return (row.start_time as Date) < now
        ? { ...row, ...unfinished, state: "RUNNING" }
        : { ...row, ...unfinished, state: "PENDING", start_time: null };
    }),
    JOBS_TIMELINE: timeline(...created)
      .filter((row) => (row.period_start as Date) < now)
      .map((row) => (row.state === "PENDING" ? { ...row, reservation_id: null } : row)),
  };
}

/** The alerts of a check, without the jobs that they name, which are the heaviest of those stored. */
export async function alerts(slotwise: Slotwise, ...options: string[]): Promise<Row[]> {
  return (await check(slotwise, ...options)).rows.map(({ job_ids: _, ...alert }) => alert);
}

export async function storedJobs(slotwise: Slotwise): Promise<string[]> {
  const { rows } = await slotwise.answer("sql", "SELECT job_id FROM JOBS ORDER BY job_id");
  return rows.map((row) => String(row.job_id));
}
