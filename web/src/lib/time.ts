// Instants are epoch milliseconds. They are shown in the filter bar's zone, never the browser's.
import { Temporal } from "temporal-polyfill";
import { type Params, setParams } from "./url.ts";

/** A stretch of time; `to` is excluded. */
export interface Period {
  from: number;
  to: number;
}

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function overlaps(a: Period, b: Period): boolean {
  return a.from < b.to && b.from < a.to;
}

export function timeZone(): string {
  return new URLSearchParams(location.search).get("tz") ?? "UTC";
}

export function zoned(instant: number): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.round(instant)).toZonedDateTimeISO(timeZone());
}

/** Reads an RFC 3339 time, or a day or wall-clock time in the chosen zone. */
export function parseTime(text: string): number {
  return /T.*[Z+-]/i.test(text)
    ? Date.parse(text)
    : Temporal.PlainDateTime.from(text).toZonedDateTime(timeZone()).epochMilliseconds;
}

export function parsePeriod({ from, to }: { from: string; to: string }): Period {
  return { from: parseTime(from), to: parseTime(to) };
}

const STYLES = {
  dayAndMinute: { dateStyle: "medium", timeStyle: "short" },
  month: { month: "short", year: "numeric" },
  shortDay: { month: "short", day: "numeric" },
  day: { month: "short", day: "numeric", year: "numeric" },
  weekday: { weekday: "short", month: "short", day: "numeric", year: "numeric" },
  clock: { hour: "2-digit", minute: "2-digit" },
  clockSeconds: { hour: "2-digit", minute: "2-digit", second: "2-digit" },
  minute: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" },
  second: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit" },
  full: { dateStyle: "medium", timeStyle: "medium" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;
type TimeStyle = keyof typeof STYLES;

// Making a format takes far longer than using one, and a zooming chart labels its axis on every frame.
const formats = new Map<string, Intl.DateTimeFormat>();

export function formatTime(instant: number, style: TimeStyle = "full"): string {
  const key = `${style} ${timeZone()}`;
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat("en-US", { ...STYLES[style], hourCycle: "h23", timeZone: timeZone() });
  formats.set(key, format);
  return format.format(instant);
}

export function isMidnight(instant: number): boolean {
  return zoned(instant).startOfDay().epochMilliseconds === instant;
}

function isWholeDays({ from, to }: Period): boolean {
  return isMidnight(from) && isMidnight(to);
}

/** So long that a date within it needs its year. */
export function isManyMonths({ from, to }: Period): boolean {
  return to - from > 300 * DAY_MS;
}

export function formatPeriod(period: Period): string {
  const { from, to } = period;
  const oneDay = formatTime(from, "day") === formatTime(to - 1, "day");
  if (isManyMonths(period)) return `${formatTime(from, "day")} – ${formatTime(to - 1, "day")}`;
  if (isWholeDays(period)) {
    return oneDay
      ? formatTime(from, "weekday")
      : `${formatTime(from, "shortDay")} – ${formatTime(to - 1, "day")}`;
  }
  const wholeMinutes = from % MINUTE_MS === 0 && to % MINUTE_MS === 0;
  const [dated, clock]: [TimeStyle, TimeStyle] =
    wholeMinutes || to - from > DAY_MS ? ["minute", "clock"] : ["second", "clockSeconds"];
  return `${formatTime(from, dated)} – ${formatTime(to, oneDay ? clock : dated)}`;
}

/** The parameters that select a period: days where it is whole days, else times. */
export function windowParams(period: Period): Params {
  const wholeDays = isWholeDays(period);
  const write = (instant: number) =>
    wholeDays ? zoned(instant).toPlainDate().toString() : zoned(instant).toInstant().toString();
  return { from: write(period.from), to: write(period.to), last: null };
}

export function zoomTo(period: Period): void {
  setParams(windowParams(period));
}
