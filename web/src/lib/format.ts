// Numbers for people. Every formatter shows an unknown value as a dash, never as zero.

export type Formatter = (value: number | null) => string;

export const UNKNOWN = "–";

function known(format: (value: number) => string): Formatter {
  return (value) => (value === null ? UNKNOWN : format(value));
}

function intl(options: Intl.NumberFormatOptions): (value: number) => string {
  return new Intl.NumberFormat("en-US", { signDisplay: "negative", ...options }).format;
}

const whole = intl({ maximumFractionDigits: 0 });
const tenths = intl({ maximumFractionDigits: 1 });
const hundredths = intl({ maximumFractionDigits: 2 });
const wholePercent = intl({ style: "percent" });
const tenthsPercent = intl({ style: "percent", maximumFractionDigits: 1 });

function readable(value: number): string {
  const size = Math.abs(value);
  if (value > 0 && value < 0.005) return "<0.01";
  if (size >= 100) return whole(value);
  return size >= 1 ? tenths(value) : hundredths(value);
}

function scaledBytes(value: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  const power = Math.max(0, Math.floor(Math.log2(Math.abs(value)) / 10));
  return `${readable(value / 1024 ** power)} ${units[power]}`;
}

function spelledSeconds(seconds: number): string {
  if (seconds < 0) return `-${spelledSeconds(-seconds)}`;
  if (seconds < 59.95) return `${readable(seconds)} s`;
  const pair = (total: number, perLarge: number, large: string, small: string) =>
    `${whole(Math.floor(total / perLarge))} ${large}${total % perLarge ? ` ${total % perLarge} ${small}` : ""}`;
  if (Math.round(seconds) < 3600) return pair(Math.round(seconds), 60, "min", "s");
  const minutes = Math.round(seconds / 60);
  return minutes < 48 * 60 ? pair(minutes, 60, "h", "min") : pair(Math.round(seconds / 3600), 24, "d", "h");
}

/** Slots, counts and other plain amounts: decimals only while they matter. */
export const formatNumber = known(readable);
/** For axes: 1.2K, 3M. */
export const formatCompact = known(intl({ notation: "compact", maximumSignificantDigits: 3 }));
export const formatBytes = known(scaledBytes);
export const formatSeconds = known(spelledSeconds);
export const formatMilliseconds = known((milliseconds) => spelledSeconds(milliseconds / 1000));

let currency = "USD";
/** Every amount from the server is in its configured currency. */
export function setCurrency(code: string): void {
  currency = code;
}
export const formatMoney = known((amount) => intl({ style: "currency", currency })(amount));
/** For axes: $35.25K. */
export const formatCompactMoney = known((amount) =>
  intl({ style: "currency", currency, notation: "compact", maximumSignificantDigits: 4 })(amount),
);
/** A ratio, where 1 is 100%. Neither a little nor nearly all is rounded to none or all. */
export const formatPercent = known((ratio) => {
  if (ratio > 0 && ratio < 0.0005) return "<0.1%";
  if (ratio >= 0.9995 && ratio < 1) return ">99.9%";
  return Math.abs(ratio) < 0.1 || (ratio > 0.99 && ratio < 1) ? tenthsPercent(ratio) : wholePercent(ratio);
});

const BY_COLUMN: [RegExp, Formatter][] = [
  [/(^|_)(share|rate|ratio|utilization|coverage|change)$/, formatPercent],
  [/(^|_)(cost|saving)(_|$)/, formatMoney],
  [/(^|_)bytes(_|$)/, formatBytes],
  [/slot_seconds$/, formatNumber],
  [/_seconds$/, formatSeconds],
  [/_ms$/, formatMilliseconds],
  [/_number$/, known(String)],
];

/** The formatter that an API column's name calls for. */
export function formatterFor(column: string): Formatter {
  return BY_COLUMN.find(([pattern]) => pattern.test(column))?.[1] ?? formatNumber;
}

/** `etl` for `admin:US.etl`, unless another of the `others` shown with it has that name too. */
export function shortReservation(id: string, others: unknown[] = []): string {
  const name = id.slice(id.lastIndexOf(".") + 1);
  return others.some((other) => other !== id && String(other).endsWith(`.${name}`)) ? id : name;
}

/** `Enterprise plus` for `ENTERPRISE_PLUS`, and `Slot days` for `slot_days`. */
export function sentenceCase(name: string): string {
  const words = name.replaceAll(/[_-]/g, " ").toLowerCase();
  return (words.charAt(0).toUpperCase() + words.slice(1)).replaceAll(/\b(id|ddl|ml)\b/gi, (word) =>
    word.toUpperCase(),
  );
}
