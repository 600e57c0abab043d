import { Card } from "../../components/Card.tsx";
import { changeColumn } from "../../components/columns.tsx";
import { Segmented, Select } from "../../components/controls.tsx";
import { CsvLink } from "../../components/DataTable.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import { Table } from "../../components/Table.tsx";
import { numberIn, type Resource, type Row, textIn, useReport } from "../../lib/api.ts";
import { formatMoney, shortReservation } from "../../lib/format.ts";
import { formatPeriod, parsePeriod } from "../../lib/time.ts";
import { setParams, useParams } from "../../lib/url.ts";
import { CHANGE_COLUMNS } from "../reservations/changes.ts";
import {
  type CostAnswer,
  formatTotal,
  KINDS,
  queryColumn,
  type Total,
  useChosenMonth,
  useInvoiceMonths,
} from "./money.tsx";

export interface ChangeAnswer extends CostAnswer {
  against: Total & { from: string; to: string; coverage: number; change: number | null };
  changes: Row[];
  usual_splits: string;
}

/** The chosen dates against the period before, or the month in the URL.  */
export function useCostChange(by: string): Resource<ChangeAnswer> {
  const month = useChosenMonth();
  const against = { "against-month": useParams().get("against-month") };
  const window = month ? { month, from: null, to: null } : {};
  return useReport("cost-change", { ...window, ...against, by });
}

function splitLabel(by: string): string {
  return by.startsWith("label:")
    ? `Label ${by.slice("label:".length)}`
    : by.charAt(0).toUpperCase() + by.slice(1);
}

function nameOf(row: Row, rows: Row[]): string {
  const name = textIn(row, "name");
  if (name === null) return "(none)";
  if (row.by === "kind") return KINDS[name]?.label ?? name;
  const names = rows.map((other) => other.name);
  return row.by === "reservation" ? shortReservation(name, names) : name;
}

function signedDifference(row: Row): string {
  const difference = numberIn(row, "cost_difference");
  return `${difference !== null && difference >= 0.005 ? "+" : ""}${formatMoney(difference)}`;
}

function Moves({ report, split }: { report: Resource<ChangeAnswer>; split: string }) {
  return (
    <Loaded of={report} height={220}>
      {({ rows }) => (
        <Table
          rows={rows}
          empty="Nothing was charged in either period."
          footer={<CsvLink of={report} />}
          columns={[
            split === "query"
              ? queryColumn("name")
              : {
                  key: "name",
                  label: splitLabel(split),
                  render: (row, shown) => <span class="clipped">{nameOf(row, shown)}</span>,
                },
            { key: "cost_before", label: "Before" },
            { key: "cost", label: "Now" },
            { key: "cost_difference", label: "Difference", render: signedDifference },
            changeColumn("change", "Change", () => true),
          ]}
        />
      )}
    </Loaded>
  );
}

/** Sharing the cost among jobs takes far longer than the bill, so a split is asked for when it is chosen. */
function ChosenMoves({ split }: { split: string }) {
  return <Moves report={useCostChange(split)} split={split} />;
}

function Splits({ byKind, splits }: { byKind: Resource<ChangeAnswer>; splits: string[] }) {
  const asked = useParams().get("split") ?? "";
  const split = splits.includes(asked) ? asked : "kind";
  return (
    <>
      <div class="toolbar">
        <Segmented
          label="Split the difference by"
          options={splits.map((by) => ({ value: by, label: splitLabel(by) }))}
          value={split}
          onChange={(by) => setParams({ split: by })}
        />
      </div>
      {split === "kind" ? <Moves report={byKind} split={split} /> : <ChosenMoves key={split} split={split} />}
    </>
  );
}

function comparison({ total, against }: ChangeAnswer): string {
  const unread = against.coverage < 1 ? ". Its jobs were not all read, so rises are overstated" : "";
  return `${formatTotal(total)}, against ${formatTotal(against)} for ${formatPeriod(parsePeriod(against))}${unread}.`;
}

export function WhyChanged({ report }: { report: Resource<ChangeAnswer> }) {
  const against = (
    <Select
      label="Compare with"
      options={[{ value: "", label: "The period before" }, ...useInvoiceMonths()]}
      value={useParams().get("against-month") ?? ""}
      onChange={(month) => setParams({ "against-month": month })}
    />
  );
  return (
    <>
      <Card title="Why did it change?" description={report.data && comparison(report.data)} actions={against}>
        <Loaded of={report} height={260}>
          {(answer) => <Splits byKind={report} splits={answer.usual_splits.split(",")} />}
        </Loaded>
      </Card>
      {report.data && report.data.changes.length > 0 && (
        <Card
          title="Settings that changed"
          description="From the start of the earlier period to the end of the later."
        >
          <Table
            rows={report.data.changes}
            pageSize={5}
            columns={CHANGE_COLUMNS}
            footer={<CsvLink of={report} section="changes" />}
          />
        </Card>
      )}
    </>
  );
}
