import { Chart } from "../../charts/Chart.tsx";
import { COLORS } from "../../charts/colors.ts";
import { type ColumnSeries, knownSeries } from "../../charts/series.ts";
import { SLOTS } from "../../charts/slots.ts";
import { Card } from "../../components/Card.tsx";
import { both, Loaded } from "../../components/Loaded.tsx";
import { type Resource, type Row, textIn, useReport } from "../../lib/api.ts";
import { ON_DEMAND, PIPELINE_POOL } from "../../lib/dimensions.ts";
import { setParams } from "../../lib/url.ts";
import type { Grain } from "./grain.ts";

function means(grain: Grain, byReservation: Row[]): ColumnSeries[] {
  const pick = (reservation: string | string[]) => () => setParams({ reservation });
  const reserved = byReservation
    .flatMap((row) => textIn(row, "reservation_id") ?? [])
    .filter((id) => id !== PIPELINE_POOL);
  return [
    { ...SLOTS.reserved, onPick: pick(reserved) },
    { ...SLOTS.onDemand, onPick: pick(ON_DEMAND) },
    { ...SLOTS.pipeline, onPick: pick(PIPELINE_POOL) },
    SLOTS.committed,
    { ...SLOTS.peak, kind: "tooltip" },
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
          return (
            <>
              <Chart
                label={`Use by ${grain.time}`}
                unit="Mean slots"
                periods={periods}
                series={knownSeries(rows, means(grain, byReservation.rows))}
                height={230}
              />
              <Chart
                label={`Peak by ${grain.time}`}
                unit="Peak slots"
                periods={periods}
                series={knownSeries(rows, [SLOTS.peak, SLOTS.committed])}
                height={110}
              />
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
