import { Chart } from "../../charts/Chart.tsx";
import { COLORS } from "../../charts/colors.ts";
import { type Series, valuesOf } from "../../charts/series.ts";
import { Card } from "../../components/Card.tsx";
import { both, Loaded } from "../../components/Loaded.tsx";
import { type Resource, type Row, textIn, useReport } from "../../lib/api.ts";
import { ON_DEMAND, PIPELINE_POOL } from "../../lib/dimensions.ts";
import { setParams } from "../../lib/url.ts";
import type { Grain } from "./grain.ts";

type Plotted = Omit<Series, "values"> & { column: string };

const COMMITTED: Plotted = { name: "Committed", column: "committed_slots", color: COLORS.ink, kind: "step" };
const PEAK: Plotted = { name: "Per-second peak", column: "peak_slots", color: COLORS.amber, kind: "line" };

function means(grain: Grain, byReservation: Row[]): Plotted[] {
  const pick = (reservation: string | string[]) => () => setParams({ reservation });
  const reserved = byReservation
    .flatMap((row) => textIn(row, "reservation_id") ?? [])
    .filter((id) => id !== PIPELINE_POOL);
  return [
    { name: "Reserved", column: "reserved_slots", color: COLORS.blue, onPick: pick(reserved) },
    { name: "On-demand", column: "on_demand_slots", color: COLORS.slate, onPick: pick(ON_DEMAND) },
    { name: "Free pipeline pool", column: "pipeline_slots", color: COLORS.teal, onPick: pick(PIPELINE_POOL) },
    COMMITTED,
    { ...PEAK, kind: "tooltip" },
    { name: "Trend", column: "trend_slots", color: COLORS.pink, kind: "line", dashed: true },
    { name: grain.totalLabel, column: grain.total, kind: "tooltip" },
  ];
}

/** Use by how it is paid for. Peaks have their own axis: at many times the mean, they would flatten it. */
export function UseChart({ report, grain }: { report: Resource; grain: Grain }) {
  const reservations = useReport("breakdown", { by: "reservation" });
  return (
    <Card
      title="Use against commitments"
      description={`A whole ${grain.time}'s mean slots are its ${grain.totalLabel.toLowerCase()}. Only reserved use draws on commitments.`}
    >
      <Loaded of={both(report, reservations)} height={450}>
        {([{ rows }, byReservation]) => {
          const periods = grain.periods(rows);
          const withValues = ({ column, ...style }: Plotted) => ({
            ...style,
            values: valuesOf(rows, column),
          });
          return (
            <>
              <Chart
                label={`Use by ${grain.time}`}
                unit="Mean slots"
                periods={periods}
                series={means(grain, byReservation.rows).map(withValues)}
                height={230}
              />
              <Chart
                label={`Peak by ${grain.time}`}
                unit="Peak slots"
                periods={periods}
                series={[PEAK, COMMITTED].map(withValues)}
                height={110}
              />
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
