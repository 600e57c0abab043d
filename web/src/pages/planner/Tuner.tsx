import { useEffect, useState } from "preact/hooks";
import { Chart } from "../../charts/Chart.tsx";
import { type ChartPeriod, knownSeries } from "../../charts/series.ts";
import { HELD_SLOTS, SLOTS } from "../../charts/slots.ts";
import { Badge } from "../../components/Badge.tsx";
import { Card } from "../../components/Card.tsx";
import { Select } from "../../components/controls.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import { StatCard, StatRow } from "../../components/StatCard.tsx";
import { numberIn, type Row, textIn } from "../../lib/api.ts";
import {
  formatMoney,
  formatNumber,
  formatPercent,
  formatSeconds,
  shortReservation,
} from "../../lib/format.ts";
import { parseTime } from "../../lib/time.ts";
import { setParams, useParams } from "../../lib/url.ts";
import { type ChartedPlan, usePlan } from "./plan.ts";

const SLOT_STEP = 50;

/** Values that overrule the plan's, by `RESERVATION.OPTION`. */
export type Adjustments = Record<string, number | boolean>;

export function asOptions(adjustments: Adjustments): string[] {
  return Object.entries(adjustments).map(([key, value]) => `${key}=${value}`);
}

interface SliderProps {
  label: string;
  value: number;
  least?: number;
  most: number;
  today: number | null;
  onChange: (value: number) => void;
}

function Slider({ label, value, least = 0, most, today, onChange }: SliderProps) {
  return (
    <label class="slider">
      <span>
        {label} <b>{formatNumber(value)}</b> <span class="muted">today {formatNumber(today)}</span>
      </span>
      <input
        type="range"
        aria-label={label}
        min={least}
        max={most}
        step={SLOT_STEP}
        value={value}
        disabled={most <= least}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

function CapacityChart({ series, reservation }: ChartedPlan) {
  const periods: ChartPeriod[] = series.map((row) => ({
    from: parseTime(String(row.time)),
    to: parseTime(String(row.end_time)),
    coverage: numberIn(row, "coverage") ?? undefined,
  }));
  const size = numberIn(reservation, "size_slots") ?? 0;
  // A size far above all demand would flatten the rest.
  const showsSize = size <= 2 * (numberIn(reservation, "useful_size_slots") ?? 0);
  const lines = [
    ...knownSeries(series, [...HELD_SLOTS, { ...SLOTS.peak, name: "Peak demand", kind: "area" }, SLOTS.mean]),
    ...(showsSize ? [{ ...SLOTS.ceiling, name: "Size", values: series.map(() => size) }] : []),
  ];
  return <Chart label="Capacity over demand" unit="Slots" periods={periods} series={lines} />;
}

function Outcome({ plan }: { plan: ChartedPlan }) {
  const { summary, reservation } = plan;
  const row = plan.rows.find((one) => one.reservation_id === reservation.reservation_id);
  return (
    <StatRow>
      <StatCard
        label="Monthly cost"
        value={formatMoney(numberIn(summary, "monthly_cost_planned"))}
        detail={`${formatMoney(numberIn(summary, "monthly_cost_now"))} today, for all reservations`}
      />
      <StatCard
        label="Slowdown"
        value={formatPercent(numberIn(row, "slowdown_share"))}
        detail={
          reservation.meets_limit ? (
            <Badge tone="good">Within the limit</Badge>
          ) : (
            <Badge tone="bad">Over the limit</Badge>
          )
        }
      />
      <StatCard
        label="Longest delay"
        value={formatSeconds(numberIn(row, "delay_max_seconds"))}
        detail={`Jobs delayed: ${formatNumber(numberIn(reservation, "delayed_jobs"))}`}
      />
    </StatRow>
  );
}

interface TunerProps {
  /** The plan's rows, without adjustments. */
  rows: Row[];
  adjustments: Adjustments;
  onChange: (adjustments: Adjustments) => void;
}

function Controls({
  row,
  ranges,
  adjustments,
  onChange,
}: Omit<TunerProps, "rows"> & { row: Row; ranges?: Row }) {
  const key = (option: string) => `${row.reservation_id}.${option}`;
  const slots = (option: string) => Number(adjustments[key(option)] ?? row[option]);
  const slider = (option: string, range: string) => ({
    value: slots(option),
    most: Math.max(numberIn(ranges, range) ?? 0, Number(row[option]), numberIn(row, `${option}_now`) ?? 0),
    today: numberIn(row, `${option}_now`),
    onChange: (value: number) => onChange({ ...adjustments, [key(option)]: value }),
  });
  return (
    <div class="sliders">
      <Slider label="Baseline" {...slider("slot_capacity", "useful_baseline_slots")} />
      {row.max_slots === null ? (
        <Slider label="Autoscale maximum" {...slider("autoscale_max_slots", "useful_size_slots")} />
      ) : (
        <Slider label="Maximum slots" least={SLOT_STEP} {...slider("max_slots", "useful_size_slots")} />
      )}
      <label class="inline">
        <input
          type="checkbox"
          checked={Boolean(adjustments[key("fluid")] ?? row.fluid)}
          onChange={(event) => onChange({ ...adjustments, [key("fluid")]: event.currentTarget.checked })}
        />
        Fluid scaling
      </label>
    </div>
  );
}

/** Sliders for one reservation. One question is in flight at a time, so a drag never queues up stale ones. */
export function Tuner({ rows, adjustments, onChange }: TunerProps) {
  const ids = rows.map((row) => String(row.reservation_id));
  const chosen = useParams().get("tune");
  const row = rows.find((one) => one.reservation_id === chosen) ?? rows[0] ?? {};
  const id = String(row.reservation_id);
  const [asked, setAsked] = useState(adjustments);
  const plan = usePlan<ChartedPlan>({ brief: "true", chart: id, set: asOptions(asked) });
  useEffect(() => {
    if (!plan.loading) setAsked(adjustments);
  }, [plan.loading, adjustments]);
  const [lastGood, setLastGood] = useState(plan.data);
  useEffect(() => setLastGood((before) => plan.data ?? before), [plan.data]);
  const ranges = textIn(lastGood?.reservation, "reservation_id") === id ? lastGood?.reservation : undefined;
  return (
    <Card
      title="Try other sizes"
      description="Each move replays the history job by job."
      actions={
        <>
          {asOptions(adjustments).length > 0 && (
            <button type="button" class="link-button" onClick={() => onChange({})}>
              Back to the plan
            </button>
          )}
          <Select
            label="Reservation to size"
            options={ids.map((value) => ({ value, label: shortReservation(value, ids) }))}
            value={id}
            onChange={(tune) => setParams({ tune })}
          />
        </>
      }
    >
      <Controls row={row} ranges={ranges} adjustments={adjustments} onChange={onChange} />
      <Loaded of={{ ...plan, loading: plan.loading || asked !== adjustments }} height={420}>
        {(data) => (
          <>
            <Outcome plan={data} />
            <CapacityChart {...data} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
