// The answer of `job-load`, arranged for charts.
import { COLORS } from "../../charts/colors.ts";
import { type ChartPeriod, knownSeries, periodsOf, type Series } from "../../charts/series.ts";
import { SLOTS } from "../../charts/slots.ts";
import { type Answer, type Row, textIn } from "../../lib/api.ts";
import { ON_DEMAND } from "../../lib/dimensions.ts";
import { formatPercent } from "../../lib/format.ts";
import { type Period, parseTime, SECOND_MS, windowParams } from "../../lib/time.ts";
import { href } from "../../lib/url.ts";

export interface JobLoad extends Answer {
  step_seconds: number;
  reservation_id: string | null;
}

export function loadPeriods({ rows, step_seconds }: JobLoad): ChartPeriod[] {
  return periodsOf(rows, "time", step_seconds * SECOND_MS);
}

export function slotSeries({ rows, reservation_id }: JobLoad): Series[] {
  const others = reservation_id === null ? "Its project's other on-demand jobs" : "Other jobs";
  return knownSeries(rows, [
    { name: "This job", column: "job_slots", color: COLORS.blue },
    { name: others, column: "other_slots", color: COLORS.grey },
    SLOTS.capacity,
    { ...SLOTS.ceiling, column: "limit_slots" },
    { name: "Time at the ceiling", column: "full_share", kind: "tooltip", format: formatPercent },
  ]);
}

/** The name that picks this job and no other. */
export function fullName({ project_id, location, job_id }: Row): string {
  return project_id ? `${project_id}:${location}.${job_id}` : String(job_id);
}

export function timelineLink(reservation: string | null, period: Period): string {
  return href("/timeline", { ...windowParams(period), reservation: reservation ?? ON_DEMAND });
}

export function timeIn(row: Row, column: string): number | null {
  const text = textIn(row, column);
  return text === null ? null : parseTime(text);
}
