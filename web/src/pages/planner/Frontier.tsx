import { useMemo } from "preact/hooks";
import { COLORS } from "../../charts/colors.ts";
import { AXIS_TEXT, Plot, type PlotOption } from "../../charts/Plot.tsx";
import { numberIn, type Row } from "../../lib/api.ts";
import { formatCompactMoney, formatMoney, formatNumber, formatPercent } from "../../lib/format.ts";

const MARGIN_PX = { left: 64, right: 0, top: 12, bottom: 48 };
const HEIGHT_PX = 220;

function frontierOption(points: Row[], picked: number | null): PlotOption {
  return {
    grid: { ...MARGIN_PX, outerBoundsMode: "none" },
    xAxis: { type: "category", show: false, data: points.map((point) => String(point.max_delay_share)) },
    yAxis: {
      type: "value",
      scale: true,
      splitNumber: 3,
      axisLabel: { ...AXIS_TEXT, formatter: (value: number) => formatCompactMoney(value) },
      splitLine: { lineStyle: { color: "var(--border)" } },
    },
    series: {
      type: "line",
      silent: true,
      color: COLORS.blue,
      symbol: "circle",
      data: points.map((point) => ({
        value: numberIn(point, "monthly_cost"),
        symbolSize: point.max_delay_share === picked ? 13 : 7,
      })),
    },
  };
}

interface FrontierProps {
  points: Row[];
  /** The delay limit in force, where 1 is 100%. */
  picked: number | null;
  onPick: (limit: string) => void;
}

/** The cheapest plan under each delay limit. A button lies over each point. */
export function Frontier({ points, picked, onPick }: FrontierProps) {
  const option = useMemo(() => () => frontierOption(points, picked), [points, picked]);
  return (
    <div class="frontier">
      <Plot option={option} height={HEIGHT_PX} />
      <div class="frontier-points" style={{ left: `${MARGIN_PX.left}px` }}>
        {points.map((point) => {
          const limit = numberIn(point, "max_delay_share") ?? 0;
          return (
            <button
              key={limit}
              type="button"
              aria-pressed={limit === picked}
              title={`${formatMoney(numberIn(point, "monthly_cost"))} a month. Jobs delayed: ${formatNumber(numberIn(point, "delayed_jobs"))}`}
              onClick={() => onPick(`${limit * 100}%`)}
            >
              <b>{limit === 0 ? "No delay" : formatPercent(limit)}</b>{" "}
              <span class="muted">{formatCompactMoney(numberIn(point, "monthly_cost"))}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}
