// What ECharts draws of a time series. Everything interactive is laid over it by `Chart`.
import type { BarSeriesOption, LineSeriesOption } from "echarts/charts";
import type { Formatter } from "../lib/format.ts";
import { formatTime, HOUR_MS, type Period } from "../lib/time.ts";
import { AXIS_TEXT, type PlotOption } from "./Plot.tsx";
import type { Series } from "./series.ts";
import { tickLabel, timeTicks } from "./ticks.ts";

/** Fixed, so that charts above one another share their time axis. */
export const MARGIN_PX = { left: 52, right: 12, top: 8, bottom: 24 };
const MIN_BAR_PX = 7;
const MAX_BAR_PX = 96;
const TICK_SPACING_PX = 80;
const VALUE_TICK_SPACING_PX = 52;
const SHORTEST_DAY_MS = 23 * HOUR_MS;

export function spanOf(periods: Period[]): Period {
  return { from: periods[0]?.from ?? 0, to: periods.at(-1)?.to ?? 0 };
}

export function middleOf({ from, to }: Period): number {
  return (from + to) / 2;
}

export function isStacked({ kind = "stack" }: Series): boolean {
  return kind === "stack";
}

/** The highest point that these series draw. */
export function highestOf(series: Series[]): number {
  const stacked = series.filter(isStacked);
  const totals = stacked[0]?.values.map((_, at) =>
    stacked.reduce((sum, { values }) => sum + (values[at] ?? 0), 0),
  );
  const lines = series
    .filter(({ kind }) => kind !== "tooltip")
    .flatMap(({ values }) => values.map((value) => value ?? 0));
  return Math.max(0, ...(totals ?? []), ...lines);
}

function draw(series: Series, periods: Period[], periodPx: number): BarSeriesOption | LineSeriesOption {
  const { color, values } = series;
  const dense = periodPx < MIN_BAR_PX;
  const atMiddles = () => periods.map((period, at) => [middleOf(period), values[at] ?? null]);
  const levels = () =>
    periods.flatMap(({ from, to }, at) => [from, to].map((time) => [time, values[at] ?? null]));
  const line = {
    type: "line",
    silent: true,
    color,
    showSymbol: false,
    emphasis: { disabled: true },
  } as const;
  if (series.kind === "area") {
    return { ...line, z: 3, lineStyle: { width: 0 }, areaStyle: { opacity: 0.28 }, data: levels() };
  }
  if (!isStacked(series)) {
    const lineStyle = {
      width: dense && series.kind === "line" && !series.dashed ? 1 : 1.5,
      type: series.dashed ? [5, 4] : ("solid" as const),
    };
    const held = series.kind === "step" || periods.length === 1;
    // Dots keep a value between two gaps in view.
    const dots = { showSymbol: !held && !dense && !series.dashed, symbol: "circle", symbolSize: 4 };
    return { ...line, ...dots, z: 4, lineStyle, data: held ? levels() : atMiddles() };
  }
  if (dense) {
    return { ...line, stack: "areas", lineStyle: { width: 0 }, areaStyle: { opacity: 1 }, data: levels() };
  }
  const barWidth = Math.min(periodPx * 0.76, MAX_BAR_PX);
  return { type: "bar", silent: true, color, stack: "bars", barWidth, data: atMiddles() };
}

function timeAxis(periods: Period[], plotPx: number): PlotOption["xAxis"] {
  const span = spanOf(periods);
  const periodMs = (span.to - span.from) / periods.length;
  const daily = periodMs >= SHORTEST_DAY_MS;
  const ticks = timeTicks(span, plotPx / TICK_SPACING_PX, daily ? SHORTEST_DAY_MS : periodMs);
  // A day's name stands under its bar; a clock time stands where it begins.
  const customValues = daily ? ticks.map((tick) => tick + 12 * HOUR_MS) : ticks;
  const formatter = (tick: number) => (daily ? formatTime(tick, "shortDay") : tickLabel(tick));
  return {
    type: "time",
    min: span.from,
    max: span.to,
    containShape: false,
    axisLine: { lineStyle: { color: "var(--border-strong)" } },
    axisTick: { show: !daily, customValues, length: 4 },
    axisLabel: { ...AXIS_TEXT, customValues, formatter },
  };
}

export function timeSeriesOption(
  periods: Period[],
  series: Series[],
  format: Formatter,
  { widthPx, heightPx, reach }: { widthPx: number; heightPx: number; reach?: number },
): PlotOption {
  const plotPx = widthPx - MARGIN_PX.left - MARGIN_PX.right;
  return {
    grid: { ...MARGIN_PX, outerBoundsMode: "none" },
    xAxis: timeAxis(periods, plotPx),
    yAxis: {
      type: "value",
      splitNumber: Math.round(heightPx / VALUE_TICK_SPACING_PX),
      minInterval: series.every(({ values }) => values.every((value) => Number.isInteger(value ?? 0)))
        ? 1
        : 0,
      axisLabel: { ...AXIS_TEXT, formatter: (value: number) => format(value) },
      splitLine: { lineStyle: { color: "var(--border)" } },
    },
    series: [
      ...series
        .filter(({ kind }) => kind !== "tooltip")
        .map((one) => draw(one, periods, plotPx / periods.length)),
      // An unseen point, unlike a fixed maximum, leaves the axis its round numbers.
      { type: "line", showSymbol: false, data: reach ? [[spanOf(periods).from, reach]] : [] },
    ],
  };
}
