import { Chart } from "../../charts/Chart.tsx";
import { groupColors, MAX_GROUPS } from "../../charts/colors.ts";
import { splitSeries } from "../../charts/series.ts";
import { Card } from "../../components/Card.tsx";
import { filterColumn, meterColumn } from "../../components/columns.tsx";
import { Segmented } from "../../components/controls.tsx";
import { DataTable } from "../../components/DataTable.tsx";
import { useLabelKey } from "../../components/LabelKey.tsx";
import { both, Empty, Loaded } from "../../components/Loaded.tsx";
import { type Resource, textIn, useReport } from "../../lib/api.ts";
import { DIMENSIONS, type Dimension } from "../../lib/dimensions.ts";
import { setParams, useParams } from "../../lib/url.ts";
import type { Grain } from "./grain.ts";

const { reservation, project, user, jobType, location, edition } = DIMENSIONS;
const SPLITS = [reservation, project, user, jobType, location, edition];
const OPTIONS = [
  ...SPLITS.map(({ by, label }) => ({ value: by, label })),
  { value: "label", label: "Label" },
];

interface BreakdownProps {
  grain: Grain;
  /** The report without a split, which has the idle periods and the gaps. */
  whole: Resource;
}

function Split({ grain, whole, dimension }: BreakdownProps & { dimension: Dimension }) {
  const { by, column } = dimension;
  const overTime = useReport(grain.report, { by, top: MAX_GROUPS });
  const totals = useReport("breakdown", { by });
  const drawn = new Set(overTime.data?.rows.map((row) => textIn(row, column)));
  const keys = totals.data?.rows.map((row) => textIn(row, column)).filter((key) => drawn.has(key)) ?? [];
  if (totals.data?.rows.length === 0) return <Empty />;
  return (
    <>
      <Loaded of={both(both(whole, overTime), totals)} height={290}>
        {([[axis, { rows }]]) => {
          const periods = grain.periods(axis.rows);
          return (
            <Chart
              label={`Use by ${dimension.label.toLowerCase()}`}
              unit="Mean slots"
              periods={periods}
              series={splitSeries(periods, rows, { time: grain.time, value: "avg_slots", dimension, keys })}
              height={230}
            />
          );
        }}
      </Loaded>
      <DataTable
        report={totals}
        columns={[filterColumn(dimension, groupColors(keys)), grain.total, "avg_slots", meterColumn("share")]}
      />
    </>
  );
}

export function Breakdown(props: BreakdownProps) {
  const params = useParams();
  const by = params.get("by") ?? reservation.by;
  const label = useLabelKey(by === "label");
  const dimension =
    by === "label" ? label.dimension : (SPLITS.find((split) => split.by === by) ?? reservation);
  const actions = (
    <>
      {label.picker}
      <Segmented
        label="Break down by"
        options={OPTIONS}
        value={by}
        onChange={(value) => setParams({ by: value })}
      />
    </>
  );
  return (
    <Card title="Breakdown" description="Click a series or a name to filter by it." actions={actions}>
      {dimension ? <Split key={dimension.by} {...props} dimension={dimension} /> : label.placeholder}
    </Card>
  );
}
