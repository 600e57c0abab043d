// ECharts places ticks only in UTC or the browser's zone, so the time axis brings its own.
import { DAY_MS, formatTime, isMidnight, MINUTE_MS, type Period, SECOND_MS, zoned } from "../lib/time.ts";

const STEPS_MS = [
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * MINUTE_MS),
  ...[1, 2, 3, 7, 14, 28, 91, 182].map((days) => days * DAY_MS),
];

/** At most about `count` instants that are round on the zone's clock, at least `minStepMs` apart. */
export function timeTicks({ from, to }: Period, count: number, minStepMs: number): number[] {
  const wanted = Math.max((to - from) / count, minStepMs);
  const stepMs = STEPS_MS.find((step) => step >= wanted) ?? Math.ceil(wanted / DAY_MS) * DAY_MS;
  const start = zoned(from);
  const midnight = start.startOfDay().toPlainDateTime();
  const skipped = Math.floor(start.toPlainDateTime().since(midnight).total("milliseconds") / stepMs);
  const ticks: number[] = [];
  for (let steps = skipped; ; steps++) {
    const clock = midnight.add({ milliseconds: steps * stepMs });
    const tick = clock.toZonedDateTime(start.timeZoneId).epochMilliseconds;
    if (tick >= to) return ticks;
    if (tick >= from) ticks.push(tick);
  }
}

export function tickLabel(instant: number): string {
  if (isMidnight(instant)) return formatTime(instant, "shortDay");
  return formatTime(instant, instant % MINUTE_MS === 0 ? "clock" : "clockSeconds");
}
