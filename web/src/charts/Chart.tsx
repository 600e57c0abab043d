import type { ECharts } from "echarts/core";
import { useMemo, useRef, useState } from "preact/hooks";
import { Empty } from "../components/Loaded.tsx";
import { type Formatter, formatCompact, formatNumber } from "../lib/format.ts";
import { overlaps, type Period, timeZone, zoomTo } from "../lib/time.ts";
import { Legend } from "./Legend.tsx";
import { isStacked, MARGIN_PX, middleOf, spanOf, timeSeriesOption } from "./option.ts";
import { Plot } from "./Plot.tsx";
import type { ChartPeriod, Series } from "./series.ts";
import { Tooltip } from "./Tooltip.tsx";
import { type Cursor, useCursor } from "./useCursor.ts";

export interface Marker {
  time: number;
  /** Shown in the tooltip of the period that it falls in. */
  label: string;
}

interface ChartProps {
  /** The chart's name for screen readers and tests. */
  label: string;
  /** Written over the value axis. */
  unit: string;
  /** Oldest first, with none left out. */
  periods: ChartPeriod[];
  series: Series[];
  /** For the axis and the tooltip; by default, plain numbers. */
  format?: Formatter;
  height?: number;
  markers?: Marker[];
  highlight?: Period;
  /** The value axis reaches at least this far, so that charts side by side can share a scale. */
  reach?: number;
  /** The time to show, where it is not that of the periods: what they leave of it is still loading. */
  view?: Period;
  /** Called after a drag; by default it zooms the whole dashboard. */
  onSelect?: (period: Period) => void;
}

/** Neighbouring periods that were not fully read, joined where they are alike. */
function gapsIn(periods: ChartPeriod[]): (Period & { partial: boolean })[] {
  const gaps: (Period & { partial: boolean })[] = [];
  for (const { from, to, coverage = 1 } of periods) {
    if (coverage >= 1) continue;
    const last = gaps.at(-1);
    const partial = coverage > 0;
    if (last?.to === from && last.partial === partial) last.to = to;
    else gaps.push({ from, to, partial });
  }
  return gaps;
}

function stackedAt(series: Series[], { index, yPx }: Cursor, plot: ECharts | null): Series | undefined {
  if (yPx === undefined || !plot?.getOption()) return undefined;
  let remaining = plot.convertFromPixel({ yAxisIndex: 0 }, yPx + MARGIN_PX.top);
  return series.filter(isStacked).find(({ values }) => {
    remaining -= values[index] ?? 0;
    return remaining < 0;
  });
}

const INSET = `${MARGIN_PX.top}px ${MARGIN_PX.right}px ${MARGIN_PX.bottom}px ${MARGIN_PX.left}px`;
const KEYS_HELP = "Arrow keys read the values, Shift with them selects, and Enter zooms.";

/** A time series. A drag zooms, a click picks a stacked series, and time that was not read is hatched. */
export function Chart({ periods, series, format, markers = [], onSelect = zoomTo, ...props }: ChartProps) {
  const { height = 260, reach, view } = props;
  const plot = useRef<ECharts | null>(null);
  const [hidden, setHidden] = useState<string[]>([]);
  const shown = useMemo(() => series.filter(({ name }) => !hidden.includes(name)), [series, hidden]);
  // A page makes its series anew whenever any of its answers arrives. Comparing is far cheaper than drawing.
  const content = useMemo(() => JSON.stringify([timeZone(), periods, shown]), [periods, shown]);
  const option = useMemo(
    () => (widthPx: number) =>
      timeSeriesOption(periods, shown, format ?? formatCompact, { widthPx, heightPx: height, reach, view }),
    [content, format, height, reach, view?.from, view?.to],
  );
  const loaded = spanOf(periods);
  const span = view ?? loaded;
  const { cursor, selection, handlers } = useCursor(periods, span, onSelect, (at) => {
    const period = periods[at.index];
    if (period) stackedAt(shown, at, plot.current)?.onPick?.(period);
  });
  if (periods.length === 0) return <Empty />;

  const position = (instant: number) =>
    Math.max(0, Math.min(1, (instant - span.from) / (span.to - span.from)));
  const band = (kind: string, { from, to }: Period) =>
    overlaps({ from, to }, span) && (
      <div
        class={`band ${kind}`}
        style={{ left: `${100 * position(from)}%`, right: `${100 * (1 - position(to))}%` }}
      />
    );
  const markersIn = ({ from, to }: Period) => markers.filter(({ time }) => from <= time && time < to);
  const gaps = gapsIn(periods);
  const period = cursor && periods[cursor.index];
  const pointed = cursor ? stackedAt(shown, cursor, plot.current) : undefined;
  return (
    <figure class="chart" aria-label={props.label}>
      <div class="chart-units">
        <span>{props.unit}</span>
        <span>
          Drag to {onSelect === zoomTo ? "zoom" : "select"} · {timeZone()}
        </span>
      </div>
      <div class="chart-body">
        <div class="chart-layer" style={{ inset: INSET }}>
          {gaps.map((gap) => band(gap.partial ? "gap partial" : "gap", gap))}
          {band("loading", { from: -Infinity, to: loaded.from })}
          {band("loading", { from: loaded.to, to: Infinity })}
          {period && band("hover", period)}
        </div>
        <Plot
          option={option}
          height={height}
          onReady={(chart) => {
            plot.current = chart;
          }}
        />
        <div
          class={`chart-layer chart-input ${pointed?.onPick ? "pickable" : ""}`}
          style={{ inset: INSET }}
          role="application"
          aria-label={`${props.label}. ${KEYS_HELP}`}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move a cursor through the chart
          tabIndex={0}
          {...handlers}
        >
          {markersIn(span).map(({ time }) => band("marker", { from: time, to: time + 1 }))}
          {props.highlight && band("selection", props.highlight)}
          {selection && band("selection", selection)}
          {cursor && period && (
            <Tooltip
              period={period}
              index={cursor.index}
              series={shown}
              pointed={pointed}
              remarks={markersIn(period).map(({ label }) => label)}
              format={format ?? formatNumber}
              position={position(middleOf(period))}
            />
          )}
        </div>
      </div>
      <Legend series={series} hidden={hidden} hasGaps={gaps.length > 0} onChange={setHidden} />
    </figure>
  );
}
