import { Chart } from "../../charts/Chart.tsx";
import { alignedValues, periodsOf } from "../../charts/series.ts";
import { Card } from "../../components/Card.tsx";
import { CsvLink, DataTable } from "../../components/DataTable.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import { numberIn, type Resource, type Row, useReport } from "../../lib/api.ts";
import { formatBytes, formatMoney, formatNumber } from "../../lib/format.ts";
import { useStatus } from "../../lib/status.ts";
import { type CostAnswer, InvoiceMonth, itemColumn, KINDS, SplitBar } from "./money.tsx";

function DailyChart({ rows }: { rows: Row[] }) {
  const byKind = Map.groupBy(rows, ({ kind }) => kind);
  const currency = useStatus()?.money.currency;
  // The bytes billed are unknown just where no job was read.
  const days = (byKind.get("on_demand") ?? []).map((row) => ({
    ...row,
    coverage: row.bytes_billed === null ? 0 : 1,
  }));
  const periods = periodsOf(days, "day", "day");
  const series = Object.entries(KINDS).map(([kind, { label, color }]) => ({
    name: label,
    color,
    format: formatMoney,
    values: alignedValues(periods, byKind.get(kind) ?? [], { time: "day", value: "cost" }),
  }));
  return (
    <Chart
      label="Cost by day and kind"
      unit={`${currency} per day`}
      periods={periods}
      series={series}
      height={230}
    />
  );
}

export function DailyBill() {
  const daily = useReport("bill", { by: "day" });
  const actions = (
    <>
      <CsvLink of={daily} />
      <InvoiceMonth />
    </>
  );
  return (
    <Card
      title="Cost by day"
      description="BigQuery charges for capacity held, used or not."
      actions={actions}
    >
      <Loaded of={daily} height={290}>
        {({ rows }) => <DailyChart rows={rows} />}
      </Loaded>
    </Card>
  );
}

function quantityOf(row: Row): string {
  if (row.kind === "on_demand") return formatBytes(numberIn(row, "bytes_billed"));
  return `${formatNumber(numberIn(row, "slot_hours"))} slot-hours`;
}

export function BillByKind({ bill }: { bill: Resource<CostAnswer> }) {
  return (
    <Card title="The bill" description="What was charged, by kind.">
      <SplitBar rows={bill.data?.rows} by="kind" items={KINDS} />
      <DataTable
        report={bill}
        columns={[
          itemColumn("kind", "Kind", KINDS),
          { key: "slot_hours", label: "Quantity", render: quantityOf },
          "cost",
        ]}
      />
    </Card>
  );
}
