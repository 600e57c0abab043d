import { Chart } from "../../charts/Chart.tsx";
import { COLORS } from "../../charts/colors.ts";
import { type Series, valuesOf } from "../../charts/series.ts";
import { Card } from "../../components/Card.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import type { Resource, Row } from "../../lib/api.ts";
import type { Grain } from "./grain.ts";

function seriesOf(rows: Row[], grain: Grain): Series[] {
  const series: (Omit<Series, "values"> & { column: string })[] = [
    { name: "Reserved", column: "reserved_slots", color: COLORS.blue },
    { name: "On-demand", column: "on_demand_slots", color: COLORS.slate },
    { name: "Free pipeline pool", column: "pipeline_slots", color: COLORS.teal },
    { name: "Committed", column: "committed_slots", color: COLORS.ink, kind: "step" },
    { name: "Per-second peak", column: "peak_slots", color: COLORS.amber, kind: "line" },
    { name: "Trend", column: "trend_slots", color: COLORS.pink, kind: "line", dashed: true },
    { name: grain.totalLabel, column: grain.total, kind: "tooltip" },
  ];
  return series.map(({ column, ...style }) => ({ ...style, values: valuesOf(rows, column) }));
}

/** Use by how it is paid for, against commitments. */
export function UseChart({ report, grain }: { report: Resource; grain: Grain }) {
  return (
    <Card
      title="Use against commitments"
      description={`Mean slots each ${grain.time}, which over a whole ${grain.time} are its ${grain.totalLabel.toLowerCase()}. Only reserved use draws on commitments.`}
    >
      <Loaded of={report} height={340}>
        {({ rows }) => (
          <Chart
            label={`Use by ${grain.time}`}
            unit="Slots"
            periods={grain.periods(rows)}
            series={seriesOf(rows, grain)}
            height={280}
          />
        )}
      </Loaded>
    </Card>
  );
}
