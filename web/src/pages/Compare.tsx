import { Chart } from "../charts/Chart.tsx";
import { COLORS } from "../charts/colors.ts";
import { highestOf } from "../charts/option.ts";
import type { Series } from "../charts/series.ts";
import { type ColumnSeries, knownSeries } from "../charts/series.ts";
import { SLOTS } from "../charts/slots.ts";
import { Card, Columns } from "../components/Card.tsx";
import { type Column, meterColumn } from "../components/columns.tsx";
import { ParamSearch } from "../components/controls.tsx";
import { CsvLink } from "../components/DataTable.tsx";
import { both, Empty, Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { Table } from "../components/Table.tsx";
import { type Answer, numberIn, type Resource, type Row, useApi } from "../lib/api.ts";
import { formatNumber, formatSeconds, formatterFor } from "../lib/format.ts";
import { navigate, useParams } from "../lib/url.ts";
import { QUERY_NAME } from "./diagnose/Explanation.tsx";
import { Facts } from "./diagnose/Facts.tsx";
import { fullName, type JobLoad, loadPeriods, slotSeries, timelineLink } from "./diagnose/load.ts";
import { Querying } from "./diagnose/Querying.tsx";

interface Comparison extends Answer {
  jobs: Row[];
  stages: Row[];
}

const SIDES = [
  { key: "first", label: "First job" },
  { key: "second", label: "Second job" },
];

const METRICS: Record<string, string> = {
  queue_seconds: "Time in the queue",
  run_seconds: "Run time",
  total_slot_ms: "Slot time",
  avg_slots: "Mean slots",
  total_bytes_processed: "Bytes processed",
  shuffle_bytes: "Bytes shuffled",
  spilled_bytes: "Bytes spilled",
  other_jobs_slots: "Slots of other jobs in the reservation",
  reservation_limit_slots: "The reservation's ceiling without borrowing",
  reservation_full_share: "Time that the reservation was full",
};

const FIGURE_COLUMNS: Column[] = [
  { key: "metric", label: "Figure", render: ({ metric }) => METRICS[String(metric)] ?? metric },
  ...SIDES.map(({ key, label }) => ({
    key,
    label,
    render: (row: Row) => formatterFor(String(row.metric))(numberIn(row, key)),
  })),
  {
    key: "times",
    label: "First against second",
    render: (row) => {
      const times = numberIn(row, "times");
      const fromNothing = row.first ? "More" : "Less";
      if (row.differs) return <span class="marked">{times ? `${formatNumber(times)}×` : fromNothing}</span>;
      return <span class="muted">{row.first === null || row.second === null ? "Unknown" : "Similar"}</span>;
    },
  },
];

const STAGE_COLUMNS: Column[] = [
  { key: "name", label: "Stage" },
  ...SIDES.flatMap(({ key, label }): Column[] => [
    {
      key: `${key}_seconds`,
      label: "Ran",
      group: label,
      render: (row) => (
        <span class={row.differs ? "marked" : undefined}>
          {formatSeconds(numberIn(row, `${key}_seconds`))}
        </span>
      ),
    },
    { ...meterColumn(`${key}_share`, "Share of stage time"), group: label },
  ]),
];

const columns = (styles: ColumnSeries[]) => (load: JobLoad) => knownSeries(load.rows, styles);

const CHARTS: { title: string; unit: string; series: (load: JobLoad) => Series[] }[] = [
  { title: "Use against the reservation's capacity", unit: "Slots", series: slotSeries },
  {
    title: "The project's use against its fair share",
    unit: "Slots",
    series: columns([
      { name: "The job's project", column: "project_slots", color: COLORS.blue },
      { name: "Fair share of each project", column: "fair_share_slots", color: COLORS.pink, kind: "step" },
    ]),
  },
  {
    title: "The project's jobs, and the projects that shared the reservation",
    unit: "Jobs and projects",
    series: columns([
      { name: "Running", column: "project_running_jobs", color: COLORS.teal },
      { name: "Queued", column: "project_pending_jobs", color: COLORS.amber },
      { name: "Active projects", column: "active_projects", color: COLORS.ink, kind: "step" },
    ]),
  },
  {
    title: "Use against the organization's capacity in this location",
    unit: "Slots",
    series: columns([
      { name: "All reservations", column: "organization_slots", color: COLORS.blue },
      { ...SLOTS.capacity, column: "organization_capacity_slots" },
    ]),
  },
];

function LoadCharts({ jobs: [first = {}, second = {}] }: { jobs: Row[] }) {
  const firstLoad = useApi<JobLoad>("job-load", { job: fullName(first), points: 200 });
  const secondLoad = useApi<JobLoad>("job-load", { job: fullName(second), points: 200 });
  return (
    <>
      {CHARTS.map(({ title, unit, series }) => (
        <Card key={title} title={title}>
          <Loaded of={both(firstLoad, secondLoad)} height={200}>
            {(loads) => (
              <Columns>
                {loads.map((load, side) => (
                  <Chart
                    key={side}
                    label={`${title}: ${SIDES[side]?.label}`}
                    unit={`${SIDES[side]?.label}: ${unit.toLowerCase()}`}
                    periods={loadPeriods(load)}
                    series={series(load)}
                    reach={Math.max(...loads.map(series).map(highestOf))}
                    height={150}
                    onSelect={(period) => navigate(timelineLink(load.reservation_id, period))}
                  />
                ))}
              </Columns>
            )}
          </Loaded>
        </Card>
      ))}
      <Notes of={[firstLoad, secondLoad]} />
    </>
  );
}

function SideBySide({ report, answer }: { report: Resource; answer: Comparison }) {
  return (
    <div class="stack">
      <Notes of={[report]} jobs={answer.jobs} />
      <Columns>
        {answer.jobs.map((job, side) => (
          <Card key={side} title={SIDES[side]?.label ?? ""}>
            <Facts
              row={job}
              columns={[
                { key: "job_id", wrap: true },
                { ...QUERY_NAME, wrap: true },
                "creation_time",
                "state",
                "reservation_id",
                "user_email",
              ]}
            />
          </Card>
        ))}
      </Columns>
      <Card title="Differences" description="A difference of a quarter or more is marked.">
        <Table rows={answer.rows} columns={FIGURE_COLUMNS} footer={<CsvLink of={report} />} />
      </Card>
      <Card title="Stages">
        <Table
          rows={answer.stages}
          columns={STAGE_COLUMNS}
          pageSize={25}
          empty="Neither plan is stored."
          footer={<CsvLink of={report} section="stages" />}
        />
      </Card>
      <LoadCharts jobs={answer.jobs} />
    </div>
  );
}

export function Compare() {
  const params = useParams();
  const first = params.get("first");
  const report = useApi<Comparison>("compare", first ? { job: [first, params.get("second") ?? ""] } : null);
  return (
    <>
      <div class="columns job-inputs">
        <ParamSearch name="first" label="The first job's ID" />
        <ParamSearch name="second" label="The second job's ID, or none for a typical run" />
      </div>
      {first && <Querying of={report} />}
      {first ? (
        <Loaded of={report} height={400}>
          {(answer) => <SideBySide report={report} answer={answer} />}
        </Loaded>
      ) : (
        <Empty>Paste a job's ID, or open a job and choose “Compare with a typical run”.</Empty>
      )}
    </>
  );
}
