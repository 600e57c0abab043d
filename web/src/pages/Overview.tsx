import { Chart } from "../charts/Chart.tsx";
import { type ColumnSeries, knownSeries } from "../charts/series.ts";
import { SLOTS } from "../charts/slots.ts";
import { Card } from "../components/Card.tsx";
import type { Column } from "../components/columns.tsx";
import { DataTable } from "../components/DataTable.tsx";
import { Loaded } from "../components/Loaded.tsx";
import { Notes, notesBeyond } from "../components/Notes.tsx";
import { type Metric, Summary } from "../components/StatCard.tsx";
import { numberIn, type Row, textIn, useReport } from "../lib/api.ts";
import { shortReservation } from "../lib/format.ts";
import { DAY_MS, parsePeriod } from "../lib/time.ts";
import { href } from "../lib/url.ts";
import { Attention } from "./diagnose/Attention.tsx";
import { SlowRuns } from "./diagnose/SlowRuns.tsx";
import { Saving } from "./planner/Saving.tsx";
import { Gauge } from "./reservations/Utilization.tsx";
import { DAILY, type Grain, HOURLY } from "./use/grain.ts";

const LONGEST_HOURLY_MS = 8 * DAY_MS;

const METRICS: Metric[] = [
  { metric: "avg_slots", label: "Mean slots" },
  { metric: "jobs", label: "Jobs" },
  { metric: "bytes_processed", label: "Bytes processed" },
  { metric: "avg_run_seconds", label: "Mean duration", lowerIsBetter: true },
  { metric: "error_rate", label: "Error rate", lowerIsBetter: true },
];

const USE: ColumnSeries[] = [
  SLOTS.reserved,
  SLOTS.onDemand,
  SLOTS.capacity,
  SLOTS.committed,
  { ...SLOTS.peak, kind: "tooltip" },
];

const timelineOf = (row: Row) => href("/timeline", { reservation: textIn(row, "reservation_id") });

const VERDICTS: Column[] = [
  {
    key: "reservation_id",
    render: (row, rows) => (
      <a class="clipped" href={timelineOf(row)}>
        {shortReservation(
          String(row.reservation_id),
          rows.map((other) => other.reservation_id),
        )}
      </a>
    ),
  },
  { key: "avg_slots", label: "Mean use" },
  {
    key: "utilization",
    render: (row) => <Gauge ratio={numberIn(row, "utilization")} verdict={textIn(row, "verdict")} />,
  },
];

function Use({ grain }: { grain: Grain }) {
  const report = useReport(grain.report, { capacity: "true" });
  return (
    <Loaded of={report} height={310}>
      {({ rows }) => (
        <Chart
          label="Use against capacity"
          unit={`Mean slots each ${grain.time}`}
          periods={grain.periods(rows)}
          series={knownSeries(rows, USE)}
          height={250}
        />
      )}
    </Loaded>
  );
}

export function Overview() {
  const summary = useReport("job-summary");
  const attention = useReport("attention");
  const utilization = useReport("utilization");
  const span = summary.data?.window && parsePeriod(summary.data.window);
  const grain = span && span.to - span.from <= LONGEST_HOURLY_MS ? HOURLY : DAILY;
  return (
    <>
      <Summary report={summary} metrics={METRICS} />
      <Saving ready={!summary.loading && !attention.loading && !utilization.loading} />
      <Notes of={[attention]} />
      <div class="overview">
        <Attention report={attention} />
        <div class="stack">
          <Card title="Use against capacity">
            <Use key={grain.step} grain={grain} />
          </Card>
          <Card title="Reservations" description="Mean use over mean capacity. Open one for its timeline.">
            <Notes of={[attention.loading ? [] : notesBeyond(utilization, attention)]} />
            <DataTable
              report={utilization}
              sort="-avg_slots"
              rowLink={timelineOf}
              columns={VERDICTS}
              empty="No reservation is stored for these dates and filters."
            />
          </Card>
        </div>
      </div>
      <SlowRuns />
    </>
  );
}
