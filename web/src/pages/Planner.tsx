import { useEffect, useState } from "preact/hooks";
import { Card, Columns } from "../components/Card.tsx";
import type { Column } from "../components/columns.tsx";
import { type Option, Segmented } from "../components/controls.tsx";
import { CsvLink } from "../components/DataTable.tsx";
import { Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { StatCard, StatRow } from "../components/StatCard.tsx";
import { Table } from "../components/Table.tsx";
import { numberIn, type Row, textIn } from "../lib/api.ts";
import { formatMoney, formatNumber, formatPercent } from "../lib/format.ts";
import { FILTERS, setParams, useChoice, useParams } from "../lib/url.ts";
import { Advice, Projects, Savings } from "./planner/Advice.tsx";
import { Frontier } from "./planner/Frontier.tsx";
import { type BriefPlan, formatError, type Plan, usePlan } from "./planner/plan.ts";
import { TheChange } from "./planner/TheChange.tsx";
import { type Adjustments, Tuner } from "./planner/Tuner.tsx";

const COMMITS: [Option, ...Option[]] = [
  { value: "none", label: "No purchase" },
  { value: "1y", label: "1 year" },
  { value: "3y", label: "3 years" },
];

/** A planned value, after today's if they differ. */
function changeColumn(key: string, label: string): Column {
  const shown = (value: Row[string]) => {
    if (typeof value === "boolean") return value ? "On" : "Off";
    return formatNumber(typeof value === "number" ? value : null);
  };
  return {
    key,
    label,
    render: (row) =>
      row[key] === row[`${key}_now`] ? (
        shown(row[key])
      ) : (
        <>
          <span class="muted">{shown(row[`${key}_now`])} → </span>
          <b>{shown(row[key])}</b>
        </>
      ),
  };
}

function settingColumns(rows: Row[]): (Column | string)[] {
  return [
    "reservation_id",
    changeColumn("slot_capacity", "Baseline"),
    changeColumn("autoscale_max_slots", "Autoscale maximum"),
    ...(rows.some((row) => row.max_slots !== null) ? [changeColumn("max_slots", "Maximum slots")] : []),
    changeColumn("fluid", "Fluid scaling"),
    { key: "slowdown_share", label: "Slowdown" },
    { key: "delay_max_seconds", label: "Longest delay" },
    { key: "ceiling_share", label: "Was at its ceiling" },
    { key: "backtest_error", render: (row) => formatError(numberIn(row, "backtest_error")) },
  ];
}

function Figures({ summary }: { summary: Row }) {
  const error = numberIn(summary, "backtest_error");
  return (
    <StatRow>
      <StatCard
        label="Today"
        value={formatMoney(numberIn(summary, "monthly_cost_now"))}
        detail="a month, replayed"
      />
      <StatCard
        label="Planned"
        value={formatMoney(numberIn(summary, "monthly_cost_planned"))}
        detail={`from ${formatNumber(numberIn(summary, "history_days"))} days of history`}
      />
      <StatCard
        label="Delay limit"
        value={formatPercent(numberIn(summary, "max_delay_share"))}
        detail={summary.meets_limit ? "for 95% of jobs in each reservation" : "not met: see the notes"}
      />
      <StatCard
        label="Backtest error"
        value={formatError(error)}
        detail={error === null ? "no charges to compare with" : "replayed against charged autoscaling"}
      />
    </StatRow>
  );
}

/** The warnings come first among the notes. The rest are folded away. */
function PlanNotes({ plan }: { plan?: BriefPlan }) {
  if (!plan) return null;
  const warnings = numberIn(plan.summary, "warnings") ?? 0;
  return (
    <>
      <Notes of={[plan.notes.slice(0, warnings)]} />
      <details class="plan-basis">
        <summary>What this plan rests on</summary>
        <Notes of={[plan.notes.slice(warnings)]} />
      </details>
    </>
  );
}

function Options() {
  const params = useParams();
  return (
    <>
      <label class="inline">
        <input
          type="checkbox"
          checked={!params.has("no-fluid")}
          onChange={(event) => setParams({ "no-fluid": event.currentTarget.checked ? null : "true" })}
        />
        Allow fluid scaling
      </label>
      <Segmented
        label="Commitment to consider"
        options={COMMITS}
        value={useChoice("commit", COMMITS).value}
        onChange={(commit) => setParams({ commit })}
      />
    </>
  );
}

export function Planner() {
  const params = useParams();
  const brief = usePlan({ brief: "true" });
  const rows = brief.data?.rows ?? [];
  const plan = usePlan<Plan>(brief.loading || brief.error ? null : {});
  const [adjustments, setAdjustments] = useState<Adjustments>({});
  useEffect(() => setAdjustments((old) => (Object.keys(old).length > 0 ? {} : old)), [brief.url]);
  return (
    <>
      <Card
        title="Recommendation"
        description={
          FILTERS.some((name) => params.has(name)) && "Pools are planned whole, so only the dates apply."
        }
        actions={<Options />}
      >
        <Loaded of={brief}>
          {({ summary }) => (
            <>
              <p class="recommendation">{textIn(summary, "recommendation")}</p>
              {rows.length > 0 && <Figures summary={summary} />}
              {rows.length > 0 && (
                <Table rows={rows} columns={settingColumns(rows)} footer={<CsvLink of={brief} />} />
              )}
            </>
          )}
        </Loaded>
        {brief.error?.includes("--assume-complete") && (
          <button type="button" class="button" onClick={() => setParams({ "assume-complete": "true" })}>
            Plan as if the other projects ran nothing
          </button>
        )}
      </Card>
      <PlanNotes plan={(plan.loading ? undefined : plan.data) ?? brief.data} />
      {rows.length > 0 && (
        <>
          <Columns>
            <Card
              title="Cost against delay"
              description="The monthly cost of the best plan under each limit. Pick one."
            >
              <Loaded of={plan} height={220}>
                {({ frontier = [] }) => (
                  <Frontier
                    points={frontier}
                    picked={numberIn(brief.data?.summary, "max_delay_share")}
                    onPick={(limit) => setParams({ "max-delay": limit })}
                  />
                )}
              </Loaded>
            </Card>
            <Savings plan={plan} />
          </Columns>
          <Tuner rows={rows} adjustments={adjustments} onChange={setAdjustments} />
          <TheChange adjustments={adjustments} />
          <Advice plan={plan} />{" "}
        </>
      )}
      {brief.data && <Projects plan={plan} />}
    </>
  );
}
