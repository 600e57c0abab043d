// Rows of BigQuery's views, small enough to work out by hand.

export type Row = Record<string, unknown>;
export type JobRow = Row & { creation_time: Date; slotsBySecond: (number | null)[] };

export const ETL = "admin:US.etl";
export const BI = "admin:US.bi";

/** A time in UTC. Day 0 is Monday 4 May 2026. */
export function at(clock = "00:00", day = 0): Date {
  const [hour, minute, second = 0] = clock.split(":").map(Number);
  return new Date(Date.UTC(2026, 4, 4 + day, hour, minute, second));
}

export const plusSeconds = (time: Date, seconds: number) => new Date(time.getTime() + seconds * 1000);
export const iso = (time: Date) => time.toISOString().replace(".000Z", "Z");
export const between = (from: Date, to: Date) => ["--from", iso(from), "--to", iso(to)];
export const days = (count: number) => between(at(), at("00:00", count));
export const steady = (slots: number, seconds: number): number[] => Array(seconds).fill(slots);

/** A finished query in `etl` that used `slots[i]` slots in its i-th second. */
export function job(id: string, start: Date, slots: number[], more: Row = {}): JobRow {
  const { queuedSeconds = 0, ...columns } = more as Row & { queuedSeconds?: number };
  return {
    job_id: id,
    project_id: "shop",
    user_email: "kim@example.com",
    job_type: "QUERY",
    statement_type: "SELECT",
    state: "DONE",
    reservation_id: ETL,
    creation_time: plusSeconds(start, -queuedSeconds),
    start_time: start,
    end_time: plusSeconds(start, slots.length),
    total_slot_ms: Math.round(slots.reduce((sum, used) => sum + used, 0) * 1000),
    total_bytes_processed: 0,
    total_bytes_billed: 0,
    slotsBySecond: [...Array(queuedSeconds).fill(null), ...slots],
    ...columns,
  };
}

export const SCRIPT = { statement_type: "SCRIPT", reservation_id: null };
export const failing = (reason: string) => ({ error_result: { reason, message: `no: ${reason}` } });
export const labelled = (labels: Record<string, string>) => ({
  labels: Object.entries(labels).map(([key, value]) => ({ key, value })),
});
export const hashed = (hash: string) => ({
  query_info: { query_hashes: { normalized_literals: hash } },
});

/** The JOBS_TIMELINE rows of these jobs. */
export function timeline(...jobs: JobRow[]): Row[] {
  return jobs.flatMap((source) =>
    source.slotsBySecond.map((slots, second) => ({
      period_start: plusSeconds(source.creation_time, second),
      period_slot_ms: Math.round((slots ?? 0) * 1000),
      state: slots === null ? "PENDING" : "RUNNING",
      job_id: source.job_id,
      project_id: source.project_id,
      user_email: source.user_email,
      job_type: source.job_type,
      statement_type: source.statement_type,
      reservation_id: source.reservation_id,
      parent_job_id: source.parent_job_id,
      job_creation_time: source.creation_time,
      job_start_time: source.start_time,
      job_end_time: source.end_time,
    })),
  );
}

const created = { change_timestamp: at("00:00", -40), action: "CREATE", project_id: "admin" };
export const changed = (time: Date, action = "UPDATE") => ({ change_timestamp: time, action });

/** A row of RESERVATION_CHANGES. */
export function reservation(name: string, baseline: number, autoscaleMax = 0, more: Row = {}): Row {
  return {
    ...created,
    reservation_name: name,
    slot_capacity: baseline,
    autoscale: { current_slots: 0, max_slots: autoscaleMax },
    ignore_idle_slots: false,
    edition: "ENTERPRISE",
    ...more,
  };
}

/** A row of CAPACITY_COMMITMENT_CHANGES. */
export function commitment(id: string, slots: number, more: Row = {}): Row {
  return {
    ...created,
    capacity_commitment_id: id,
    slot_count: slots,
    commitment_plan: "ANNUAL",
    state: "ACTIVE",
    edition: "ENTERPRISE",
    ...more,
  };
}

/** A row of ASSIGNMENT_CHANGES. */
export function assignment(id: string, name: string, project: string, more: Row = {}): Row {
  return {
    ...created,
    assignment_id: id,
    reservation_name: name,
    assignee_id: project,
    assignee_type: "PROJECT",
    job_type: "QUERY",
    state: "ACTIVE",
    ...more,
  };
}

/** Day 0 of RESERVATIONS_TIMELINE, with `levels[i]` slots autoscaled i seconds after `start`. */
export function minutes(name: string, baseline: number, start = at(), levels: number[] = []): Row[] {
  const offset = (start.getTime() - at().getTime()) / 1000;
  return Array.from({ length: 1440 }, (_, minute) => {
    const details = Array.from({ length: 60 }, (_unused, second) => ({
      start_time: plusSeconds(at(), minute * 60 + second),
      autoscale_current_slots: levels[minute * 60 + second - offset] ?? 0,
      slots_assigned: baseline,
    }));
    const charged = details.reduce((sum, second) => sum + second.autoscale_current_slots, 0);
    return {
      period_start: plusSeconds(at(), minute * 60),
      project_id: "admin",
      reservation_name: name,
      reservation_id: `admin:US.${name}`,
      edition: "ENTERPRISE",
      ignore_idle_slots: false,
      slot_capacity: baseline,
      autoscale: { current_slots: 0, max_slots: levels.length > 0 ? 1000 : 0 },
      period_autoscale_slot_seconds: charged,
      per_second_details: charged > 0 ? details : [],
    };
  });
}

export function jsonLines(rows: Row[]): string {
  return rows.map(({ slotsBySecond: _, ...row }) => `${JSON.stringify(row)}\n`).join("");
}
