// What ECharts draws of a time series. Everything interactive is laid over it by `Chart`.
import type { BarSeriesOption, LineSeriesOption } from "echarts/charts";
import type { Formatter } from "../lib/format.ts";
import { formatTime, HOUR_MS, isManyMonths, overlaps, type Period, SECOND_MS } from "../lib/time.ts";
import { AXIS_TEXT, type PlotOption } from "./Plot.tsx";
import type { Series } from "./series.ts";
import { tickLabel, timeTicks } from "./ticks.ts";

/** Fixed, so that charts above one another share their time axis. */
export const MARGIN_PX = { left: 52, right: 12, top: 8, bottom: 24 };
const MIN_BAR_PX = 7;
const MIN_VISIBLE_PX = 2;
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

/** `periodPx` is the room for a bar. Without enough, stacks are drawn as unbroken areas. */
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
    return { ...line, z: 3, lineStyle: { width: 0.6 }, areaStyle: { opacity: 0.1 }, data: levels() };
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

/** Dots for values between two gaps, where their periods are too narrow to be seen. */
function loneValues({ color, values }: Series, periods: Period[]): LineSeriesOption {
  const isKnown = (at: number) => typeof values[at] === "number";
  const data = periods.flatMap((period, at) =>
    values[at] && !isKnown(at - 1) && !isKnown(at + 1) ? [[middleOf(period), values[at]]] : [],
  );
  return {
    type: "line",
    silent: true,
    color,
    symbol: "circle",
    symbolSize: 6,
    lineStyle: { width: 0 },
    data,
  };
}

function timeAxis(span: Period, periodMs: number, plotPx: number): PlotOption["xAxis"] {
  const daily = periodMs >= SHORTEST_DAY_MS;
  const ticks = timeTicks(span, plotPx / TICK_SPACING_PX, daily ? SHORTEST_DAY_MS : periodMs);
  // A day's name stands under its bar; a clock time stands where it begins.
  const customValues = daily ? ticks.map((tick) => tick + 12 * HOUR_MS) : ticks;
  const formatter = (tick: number) => {
    if (isManyMonths(span)) return formatTime(tick, "month");
    return daily ? formatTime(tick, "shortDay") : tickLabel(tick);
  };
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

/** Only what lies within `view`, cut off at its edges, so that the value axis fits what is seen. */
function within(view: Period, periods: Period[], series: Series[]): [Period[], Series[]] {
  const seen = periods.map((period) => overlaps(period, view));
  return [
    periods
      .filter((_, at) => seen[at])
      .map(({ from, to }) => ({ from: Math.max(from, view.from), to: Math.min(to, view.to) })),
    series.map((one) => ({ ...one, values: one.values.filter((_, at) => seen[at]) })),
  ];
}

interface Frame {
  widthPx: number;
  heightPx: number;
  reach?: number;
  view?: Period;
}

export function timeSeriesOption(
  allPeriods: Period[],
  allSeries: Series[],
  format: Formatter,
  { widthPx, heightPx, reach, view }: Frame,
): PlotOption {
  const plotPx = widthPx - MARGIN_PX.left - MARGIN_PX.right;
  const span = view ?? spanOf(allPeriods);
  const [periods, series] = within(span, allPeriods, allSeries);
  // A view moves freely over its periods, so neither bars nor ticks keep to them.
  const periodMs = view ? SECOND_MS : (span.to - span.from) / periods.length;
  const periodPx = view ? 0 : plotPx / periods.length;
  const drawn = series.filter(({ kind }) => kind !== "tooltip");
  return {
    grid: { ...MARGIN_PX, outerBoundsMode: "none" },
    xAxis: timeAxis(span, periodMs, plotPx),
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
      ...drawn.map((one) => draw(one, periods, periodPx)),
      ...(plotPx / periods.length < MIN_VISIBLE_PX
        ? drawn.filter(({ dashed }) => !dashed).map((one) => loneValues(one, periods))
        : []),
      // An unseen point, unlike a fixed maximum, leaves the axis its round numbers.
      { type: "line", showSymbol: false, data: reach ? [[span.from, reach]] : [] },
    ],
  };
}
