// A query that usually takes 10 seconds at 100 slots, and what can happen to one of its runs.
import { at, hashed, type JobRow, job, type Row, reservation, steady, timeline } from "../support/rows.ts";
import { type Answer, Slotwise } from "../support/slotwise.ts";

export const GIB = 2 ** 30;
export const NOON = at("12:00");

export type Explained = Answer & { competitors: Row[]; summary: Row };

export function run(id: string, start: Date, slots: number[], more: Row = {}): JobRow {
  return job(id, start, slots, { ...hashed("nightly"), total_bytes_processed: GIB, ...more });
}

/** One run each hour from 01:00 to 05:00. */
export function usualRuns(make = (id: string, start: Date) => run(id, start, steady(100, 10))): JobRow[] {
  return [1, 2, 3, 4, 5].map((hour) => make(`usual-${hour}`, at(`${hour}:00`)));
}

/** A plan of one stage that lasts for `seconds`. */
export function plan(start: Date, seconds: number, stage: Row = {}): Row {
  const defaults = {
    id: 0,
    name: "S00: Join",
    start_ms: start.getTime(),
    end_ms: start.getTime() + seconds * 1000,
    compute_ms_avg: 1000,
    compute_ms_max: 1500,
    shuffle_output_bytes: 8 * GIB,
    shuffle_output_bytes_spilled: 0,
  };
  return { job_stages: [{ ...defaults, ...stage }] };
}

/** A store of these jobs and their timeline, by default in a reservation of 200 slots. */
export async function storeOf(
  owner: ConstructorParameters<typeof Slotwise>[0],
  jobs: JobRow[],
  capacity = [reservation("etl", 200)],
  window?: string[],
): Promise<Slotwise> {
  const slotwise = new Slotwise(owner);
  const views = [jobs, timeline(...jobs), capacity].filter((rows) => rows.length > 0);
  await slotwise.load(views, window);
  return slotwise;
}

export async function explain(slotwise: Slotwise, ...words: string[]): Promise<Explained> {
  return (await slotwise.answer("explain", ...words)) as Explained;
}

export const causes = ({ rows }: Explained) => rows.map(({ cause }) => cause);
export const competitors = (found: Explained) => found.competitors.map(({ job_id }) => job_id);
export const evidence = ({ rows }: Explained) => String(rows[0]?.evidence);
