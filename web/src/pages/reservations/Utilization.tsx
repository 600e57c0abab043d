import { Meter, VERDICTS, Verdict, verdictStyle } from "../../components/Badge.tsx";
import { Card } from "../../components/Card.tsx";
import { type Column, filterColumn } from "../../components/columns.tsx";
import { CsvLink } from "../../components/DataTable.tsx";
import { both, Loaded } from "../../components/Loaded.tsx";
import { Table } from "../../components/Table.tsx";
import { numberIn, type Resource, type Row, textIn } from "../../lib/api.ts";
import { DIMENSIONS } from "../../lib/dimensions.ts";
import { formatPercent } from "../../lib/format.ts";

const WINDOWS = [
  { prefix: "week_", group: "Last 7 days" },
  { prefix: "month_", group: "Last 30 days" },
];

function prefixed(prefix: string, row: Row = {}): Row {
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [prefix + column, value]));
}

/** The month has every reservation that the week has. */
function sideBySide(week: Row[], month: Row[]): Row[] {
  const weekById = new Map(week.map((row) => [row.reservation_id, row]));
  return month.map((row) => ({
    ...row,
    ...prefixed("week_", weekById.get(row.reservation_id)),
    ...prefixed("month_", row),
  }));
}

function inBothWindows(columns: (prefix: string) => Column[]): Column[] {
  return WINDOWS.flatMap(({ prefix, group }) =>
    columns(prefix).map((column) => ({ ...column, group, key: prefix + column.key })),
  );
}

export function Gauge({ ratio, verdict }: { ratio: number | null; verdict: string | null }) {
  return (
    <span class="inline gauge">
      <Meter ratio={ratio} tone={verdictStyle(verdict).tone} />
      <b class="meter-value">{formatPercent(ratio)}</b>
      <span>
        <Verdict verdict={verdict} />
      </span>
    </span>
  );
}

const UTILIZATION = [
  { key: "current_capacity", label: "Capacity now" },
  ...inBothWindows((prefix) => [
    { key: "avg_slots", label: "Mean use" },
    { key: "avg_capacity", label: "Mean capacity" },
    {
      key: "utilization",
      label: "Utilization",
      render: (row) => (
        <Gauge ratio={numberIn(row, `${prefix}utilization`)} verdict={textIn(row, `${prefix}verdict`)} />
      ),
    },
  ]),
];

const PERCENTILES = inBothWindows(() => [
  { key: "p50_slots", label: "Median" },
  { key: "p95_slots", label: "p95" },
  { key: "p99_slots", label: "p99" },
  { key: "peak_slots", label: "Peak" },
  { key: "ceiling_share", label: "At ceiling" },
]);

interface Windows {
  week: Resource;
  month: Resource;
}

function Comparison({ week, month, columns }: Windows & { columns: Column[] }) {
  return (
    <Loaded of={both(week, month)} height={260}>
      {([inWeek, inMonth]) => (
        <Table
          rows={sideBySide(inWeek.rows, inMonth.rows)}
          columns={[filterColumn(DIMENSIONS.reservation), ...columns]}
          sort="-month_avg_slots"
          pageSize={20}
          empty="No reservation matches these filters."
          footer={
            <>
              <CsvLink of={week} label="7-day CSV" />
              <CsvLink of={month} label="30-day CSV" />
            </>
          }
        />
      )}
    </Loaded>
  );
}

export function Utilization(windows: Windows) {
  return (
    <>
      <Card
        title="Reservation utilization"
        description="Mean use over mean capacity (baseline plus autoscaled), in slots, up to the end of the chosen dates. "
      >
        <Comparison {...windows} columns={UTILIZATION} />
        <ul class="verdict-key">
          {Object.entries(VERDICTS).map(([verdict, { meaning }]) => (
            <li key={verdict}>
              <span>
                <Verdict verdict={verdict} />
              </span>
              {meaning}
            </li>
          ))}
        </ul>
      </Card>
      <Card
        title="Slots needed"
        description="Percentiles of the slots in use each second, idle seconds included."
      >
        <Comparison {...windows} columns={PERCENTILES} />
      </Card>
    </>
  );
}
