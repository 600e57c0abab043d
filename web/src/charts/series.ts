// Arranges a report's rows for `Chart`.
import { numberIn, type Row, textIn } from "../lib/api.ts";
import { type Dimension, filterBy, groupName } from "../lib/dimensions.ts";
import type { Formatter } from "../lib/format.ts";
import { type Period, parseTime, zoned } from "../lib/time.ts";
import { groupColors } from "./colors.ts";

export interface ChartPeriod extends Period {
  /** The share of it that was read. Below 1 it is hatched. */
  coverage?: number;
}

export interface Series {
  name: string;
  /** One for each period; null is unknown. */
  values: (number | null)[];
  /** Stacked (the default), a see-through area, a line through the periods, a level held over each, or only in the tooltip. */
  kind?: "stack" | "area" | "line" | "step" | "tooltip";
  color?: string;
  dashed?: boolean;
  /** For the tooltip, where it differs from the chart's. */
  format?: Formatter;
  /** Called on a click on the stacked series. */
  onPick?: (period: Period) => void;
}

function startOf(row: Row, timeColumn: string): number {
  return parseTime(textIn(row, timeColumn) ?? "");
}

/** A period for each row, lasting `step`: milliseconds, or a calendar day of 23 to 25 hours. */
export function periodsOf(rows: Row[], timeColumn: string, step: number | "day"): ChartPeriod[] {
  return rows.map((row) => {
    const from = startOf(row, timeColumn);
    const to = step === "day" ? zoned(from).add({ days: 1 }).startOfDay().epochMilliseconds : from + step;
    return { from, to, coverage: numberIn(row, "coverage") ?? undefined };
  });
}

export type ColumnSeries = Omit<Series, "values"> & { column: string };

/** The series of which anything is known. */
export function knownSeries(rows: Row[], styles: ColumnSeries[]): Series[] {
  return styles
    .map(({ column, ...style }) => ({ ...style, values: rows.map((row) => numberIn(row, column)) }))
    .filter(({ values }) => values.some((value) => value !== null));
}

/** Values from rows that leave out empty periods: those are `absent` where read and unknown in a gap. */
export function alignedValues(
  periods: ChartPeriod[],
  rows: Row[],
  columns: { time: string; value: string },
  absent: number | null = 0,
): (number | null)[] {
  const byStart = new Map(rows.map((row) => [startOf(row, columns.time), row]));
  return periods.map(({ from, coverage }) => {
    const row = byStart.get(from);
    if (row) return numberIn(row, columns.value);
    return coverage === 0 ? null : absent;
  });
}

/** A stacked series for each of `keys`, from a report split by `dimension`. A click filters by it. */
export function splitSeries(
  periods: ChartPeriod[],
  rows: Row[],
  split: { time: string; value: string; dimension: Dimension; keys?: (string | null)[] },
): Series[] {
  const groups = Map.groupBy(rows, (row) => textIn(row, split.dimension.column));
  const keys = [...new Set([...(split.keys ?? []), ...groups.keys()])];
  const colorOf = groupColors(keys);
  return keys.map((key) => ({
    name: groupName(split.dimension, key, keys),
    values: alignedValues(periods, groups.get(key) ?? [], split),
    color: colorOf(key),
    onPick: filterBy(split.dimension, key),
  }));
}
