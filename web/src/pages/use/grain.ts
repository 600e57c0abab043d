import { periodsOf } from "../../charts/series.ts";
import type { Row } from "../../lib/api.ts";
import { HOUR_MS } from "../../lib/time.ts";

/** What differs between the `daily` and `hourly` reports. */
export const DAILY = {
  report: "daily",
  time: "day",
  step: "1d",
  total: "slot_days",
  totalLabel: "Slot-days",
  periods: (rows: Row[]) => periodsOf(rows, "day", "day"),
};
export type Grain = typeof DAILY;

export const HOURLY: Grain = {
  report: "hourly",
  time: "hour",
  step: "1h",
  total: "slot_hours",
  totalLabel: "Slot-hours",
  periods: (rows) => periodsOf(rows, "hour", HOUR_MS),
};
