import { ArrowDownRight, ArrowUpRight } from "lucide";
import type { ComponentChildren } from "preact";
import { numberIn, type Resource, type Row } from "../lib/api.ts";
import { formatPercent, formatterFor } from "../lib/format.ts";
import { Icon } from "./Icon.tsx";
import { Loaded } from "./Loaded.tsx";

interface ChangeProps {
  /** 0.1 is a tenth more. */
  change: number | null;
  /** Colours a rise red and a fall green. Most figures are neither good nor bad. */
  lowerIsBetter?: boolean;
}

export function Change({ change, lowerIsBetter }: ChangeProps) {
  if (change === null) return null;
  if (change === 0) return <span class="change">No change</span>;
  const rose = change > 0;
  const tone = rose ? "bad" : "good";
  return (
    <span class={`change ${lowerIsBetter ? tone : ""}`}>
      <Icon of={rose ? ArrowUpRight : ArrowDownRight} size={13} />
      <span class="visually-hidden">{rose ? "Up " : "Down "}</span>
      {formatPercent(Math.abs(change))}
    </span>
  );
}

interface StatCardProps extends Partial<ChangeProps> {
  label: string;
  value: ComponentChildren;
  detail?: ComponentChildren;
}

export function StatCard({ label, value, detail, change = null, lowerIsBetter }: StatCardProps) {
  return (
    <section class="stat" aria-label={label}>
      <div class="stat-label">{label}</div>
      <div class="stat-value">{value}</div>
      <div class="stat-detail">
        <Change change={change} lowerIsBetter={lowerIsBetter} />
        {detail}
      </div>
    </section>
  );
}

export function StatRow({ children }: { children: ComponentChildren }) {
  return <div class="stats">{children}</div>;
}

export interface Metric {
  metric: string;
  label: string;
  lowerIsBetter?: boolean;
}

/** A prorated change is not the ratio of the two totals, so the earlier total would mislead beside it. */
function comparison(row: Row | undefined, previous: string): string {
  if (numberIn(row, "previous") === null) return "No earlier period";
  return row?.prorated && row.change !== null ? "vs earlier rate" : `was ${previous}`;
}

function MetricCard({ metric, row, ...card }: Metric & { row?: Row }) {
  const format = formatterFor(metric);
  const previous = format(numberIn(row, "previous"));
  return (
    <StatCard
      {...card}
      value={format(numberIn(row, "value"))}
      change={numberIn(row, "change")}
      detail={<span title={`The period just before this one: ${previous}`}>{comparison(row, previous)}</span>}
    />
  );
}

/** A card for each metric of a report whose rows are `{metric, value, previous, change}`. */
export function Summary({ report, metrics }: { report: Resource; metrics: Metric[] }) {
  return (
    <Loaded of={report} height={102}>
      {({ rows }) => (
        <StatRow>
          {metrics.map((card) => (
            <MetricCard key={card.metric} {...card} row={rows.find(({ metric }) => metric === card.metric)} />
          ))}
        </StatRow>
      )}
    </Loaded>
  );
}
