import { Card } from "../components/Card.tsx";
import { type Column, cell, filterColumn, meterColumn } from "../components/columns.tsx";
import { ParamSelect, Segmented } from "../components/controls.tsx";
import { CsvLink, DataTable } from "../components/DataTable.tsx";
import { useLabelKey } from "../components/LabelKey.tsx";
import { Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { StatCard, StatRow } from "../components/StatCard.tsx";
import { type Resource, useReport } from "../lib/api.ts";
import { DIMENSIONS, type Dimension } from "../lib/dimensions.ts";
import { formatMoney } from "../lib/format.ts";
import { useStatus } from "../lib/status.ts";
import { setParams, useParams } from "../lib/url.ts";
import { type CostAnswer, formatTotal, InvoiceMonth, queryColumn } from "./cost/money.tsx";

interface ChargebackAnswer extends CostAnswer {
  parts: Record<
    "use_cost" | "waste_cost" | "unmeasured_cost" | "on_demand_cost" | "idle_cost",
    number | null
  >;
}

const { team, project, user, reservation } = DIMENSIONS;
const SPLITS = [team, project, user, reservation];
const OPTIONS = [
  ...SPLITS.map(({ by, label }) => ({ value: by, label })),
  { value: "label", label: "Label" },
  { value: "query", label: "Query" },
];

function Totals({ total, parts }: ChargebackAnswer) {
  return (
    <StatRow>
      <StatCard label="Bill" value={formatTotal(total)} detail="The shares add up to it" />
      <StatCard label="Slots used" value={formatMoney(parts.use_cost)} detail="At each reservation's rate" />
      <StatCard label="Waste" value={formatMoney(parts.waste_cost)} detail="In reservations that were used" />
      {parts.unmeasured_cost !== 0 && (
        <StatCard
          label="Unmeasured"
          value={formatMoney(parts.unmeasured_cost)}
          detail="While jobs were not read"
        />
      )}
      <StatCard
        label="On-demand"
        value={formatMoney(parts.on_demand_cost)}
        detail="By each job's bytes billed"
      />
      <StatCard label="Idle" value={formatMoney(parts.idle_cost)} detail="Waste that no job carries" />
    </StatRow>
  );
}

function InvoiceTotal() {
  return (
    <label class="inline muted">
      Invoice total
      <input
        type="number"
        min="0"
        step="0.01"
        style={{ width: "124px" }}
        placeholder="to reconcile"
        defaultValue={useParams().get("invoice-total") ?? ""}
        onChange={(event) => setParams({ "invoice-total": event.currentTarget.value })}
      />
    </label>
  );
}

function Shares({ report, group }: { report: Resource<ChargebackAnswer>; group: Column }) {
  const hasUnmeasured = report.data?.rows.some((row) => "unmeasured_cost" in row);
  return (
    <DataTable
      report={report}
      pageSize={20}
      empty="Nothing was charged within these dates and filters."
      columns={[
        group,
        { key: "cost", label: "To charge", render: (row) => <strong>{cell({ key: "cost" }, row)}</strong> },
        meterColumn("share"),
        { key: "use_cost", label: "Slots used", group: "Made up of" },
        { key: "waste_cost", label: "Waste", group: "Made up of" },
        ...(hasUnmeasured ? [{ key: "unmeasured_cost", label: "Unmeasured", group: "Made up of" }] : []),
        { key: "on_demand_cost", label: "On-demand", group: "Made up of" },
        { key: "slot_hours", group: "Use" },
        { key: "bytes_billed", label: "Billed", group: "Use" },
      ]}
    />
  );
}

export function Chargeback() {
  const params = useParams();
  const hasTeams = useStatus()?.money.has_teams;
  const by = params.get("by") ?? (hasTeams ? team.by : project.by);
  const label = useLabelKey(by === "label");
  const dimension: Dimension | undefined =
    by === "label" ? label.dimension : SPLITS.find((split) => split.by === by);
  const lacksLabel = by === "label" && !label.dimension;
  const report = useReport<ChargebackAnswer>("chargeback", {
    by: lacksLabel ? project.by : (dimension?.by ?? by),
    "separate-waste": params.get("separate-waste"),
    "invoice-total": params.get("invoice-total"),
  });
  const actions = (
    <>
      <CsvLink of={report} label="CSV for finance" />
      <InvoiceMonth />
    </>
  );
  return (
    <>
      {report.error === undefined && (
        <Loaded of={report} height={102}>
          {(answer) => <Totals {...answer} />}
        </Loaded>
      )}
      <Notes of={[report]} />
      <Card
        title="Who pays"
        description="Each reservation's cost, shared by slot time. Borrowers pay the lender's rate."
        actions={actions}
      >
        <div class="toolbar">
          <Segmented
            label="Share by"
            options={OPTIONS}
            value={by}
            onChange={(value) => setParams({ by: value })}
          />
          {label.picker}
          <ParamSelect
            name="separate-waste"
            label="Waste"
            any="Share the waste"
            options={[{ value: "true", label: "Keep waste apart" }]}
          />
          <InvoiceTotal />
        </div>
        {lacksLabel ? (
          label.placeholder
        ) : (
          <Shares report={report} group={dimension ? filterColumn(dimension) : queryColumn()} />
        )}
        {by === team.by && !hasTeams && (
          <p class="muted">
            Add [[teams]] rules to the configuration to map projects, users and labels to teams.
          </p>
        )}
      </Card>
    </>
  );
}
