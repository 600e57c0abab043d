import { type Formatter, formatPercent } from "../lib/format.ts";
import { formatPeriod } from "../lib/time.ts";
import { Swatch } from "./Legend.tsx";
import type { ChartPeriod, Series } from "./series.ts";

interface TooltipProps {
  period: ChartPeriod;
  index: number;
  series: Series[];
  pointed?: Series;
  remarks: string[];
  format: Formatter;
  /** Where the period's middle is, from 0 to 1. */
  position: number;
}

export function Tooltip({ period, index, series, pointed, remarks, format, position }: TooltipProps) {
  const { coverage = 1 } = period;
  const side = position < 0.5 ? { left: `${100 * position}%` } : { right: `${100 * (1 - position)}%` };
  return (
    <div class="chart-tooltip" role="tooltip" aria-live="polite" style={side}>
      <strong>{formatPeriod(period)}</strong>
      {series.map((one) => (
        <div key={one.name} class={one === pointed ? "pointed" : undefined}>
          <Swatch series={one} />
          <span class="clipped">{one.name}</span>
          <b>{(one.format ?? format)(one.values[index] ?? null)}</b>
        </div>
      ))}
      {coverage === 0 && <p>No data was read for this period.</p>}
      {coverage > 0 && coverage < 1 && <p>Data covers {formatPercent(coverage)} of this period.</p>}
      {remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
    </div>
  );
}
