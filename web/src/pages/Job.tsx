import { ArrowLeftRight } from "lucide";
import { useState } from "preact/hooks";
import { Chart } from "../charts/Chart.tsx";
import { spanOf } from "../charts/option.ts";
import { Card } from "../components/Card.tsx";
import type { Column } from "../components/columns.tsx";
import { CsvLink } from "../components/DataTable.tsx";
import { Icon } from "../components/Icon.tsx";
import { JobState } from "../components/Job.tsx";
import { Empty, Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { queryHref } from "../components/Query.tsx";
import { StatCard, StatRow } from "../components/StatCard.tsx";
import { Table } from "../components/Table.tsx";
import { type Answer, numberIn, type Resource, type Row, textIn, useApi } from "../lib/api.ts";
import { formatSeconds, formatterFor, shortReservation } from "../lib/format.ts";
import { type Period, timeZone, windowParams } from "../lib/time.ts";
import { href, useParams } from "../lib/url.ts";
import { Causes, Competitors, type Explained, QUERY_NAME } from "./diagnose/Explanation.tsx";
import { Facts } from "./diagnose/Facts.tsx";
import { fullName, type JobLoad, loadPeriods, slotSeries, timelineLink } from "./diagnose/load.ts";
import { Querying } from "./diagnose/Querying.tsx";
import { RunBars } from "./diagnose/Runs.tsx";
import { Stages } from "./diagnose/Stages.tsx";

interface JobDetail extends Answer {
  details: Row;
  stages: Row[];
  children: Row[];
  runs: Row[];
}

const FIGURES = [
  { column: "queue_seconds", label: "Queued" },
  { column: "run_seconds", label: "Ran" },
  { column: "total_slot_ms", label: "Slot time" },
  { column: "avg_slots", label: "Mean slots" },
  { column: "total_bytes_processed", label: "Processed" },
];

const FACTS: (string | Column)[] = [
  "project_id",
  "user_email",
  {
    key: "reservation_id",
    render: (job) =>
      job.reservation_id ?? (job.statement_type === "SCRIPT" || job.cache_hit ? "None" : "On-demand"),
  },
  "location",
  "job_type",
  "statement_type",
  "priority",
  "cache_hit",
  "creation_time",
  "start_time",
  "end_time",
  { key: "parent_job_id", label: "Script" },
  { key: "total_bytes_billed", label: "Billed" },
  { key: "shuffle_bytes", label: "Shuffled" },
  { key: "spilled_bytes", label: "Spilled" },
  { key: "contention_share", label: "Time with work waiting for slots" },
  { key: "query_hash", wrap: true },
  { key: "labels", wrap: true },
  { key: "destination_table", label: "Writes", wrap: true },
  { key: "referenced_tables", label: "Reads", wrap: true },
];

const RUN_COLUMNS = ["state", "creation_time", ...FIGURES.map(({ column }) => column)];

function Heading({ job, canCompare }: { job: Row; canCompare: boolean }) {
  return (
    <div class="subject">
      <div>
        <h2>
          {job.name ?? job.job_id} <JobState job={job} />
        </h2>
        <p class="job-link muted">{fullName(job)}</p>
      </div>
      {canCompare && (
        <a class="button" href={href("/compare", { first: fullName(job) })}>
          <Icon of={ArrowLeftRight} size={14} />
          Compare with a typical run
        </a>
      )}
    </div>
  );
}

function Figures({ job, summary }: { job: Row; summary?: Row }) {
  return (
    <StatRow>
      {FIGURES.map(({ column, label }) => {
        const format = formatterFor(column);
        const usual = numberIn(summary, `usual_${column}`);
        return (
          <StatCard
            key={column}
            label={label}
            value={format(numberIn(job, column))}
            detail={usual !== null && `usually ${format(usual)}`}
          />
        );
      })}
    </StatRow>
  );
}

interface SlotsProps {
  load: Resource<JobLoad>;
  zoomed: boolean;
  onZoom: (period: Period | undefined) => void;
}

function Slots({ load, zoomed, onZoom }: SlotsProps) {
  const { reservation_id: reservation = null, step_seconds = null } = load.data ?? {};
  const beside = reservation ? `, under the other jobs of ${shortReservation(reservation)}` : "";
  const actions = load.data && (
    <>
      {zoomed && (
        <button type="button" class="link-button" onClick={() => onZoom(undefined)}>
          Whole run
        </button>
      )}
      <a href={timelineLink(reservation, spanOf(loadPeriods(load.data)))}>Who else ran then</a>
      <CsvLink of={load} />
    </>
  );
  return (
    <Card
      title="Slots"
      description={`What the job got${beside}. Each point is ${formatSeconds(step_seconds)}.`}
      actions={actions}
    >
      <Loaded of={load} height={290}>
        {(data) =>
          data.rows.some((row) => row.job_slots || row.other_slots) ? (
            <Chart
              label="The job's slots"
              unit="Slots"
              periods={loadPeriods(data)}
              series={slotSeries(data)}
              height={230}
              onSelect={onZoom}
            />
          ) : (
            <Empty>No use of slots is stored for this time.</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

function OtherRuns({ job, runs, report }: { job: Row; runs: Row[]; report: Resource }) {
  if (runs.length < 2) return null;
  const compare: Column = {
    key: "location",
    label: "Compare",
    render: (run) =>
      run.job_id !== job.job_id && (
        <a href={href("/compare", { first: fullName(job), second: fullName(run) })}>Compare</a>
      ),
  };
  const hash = textIn(job, "query_hash");
  return (
    <Card
      title="Other runs"
      description="The runs of the same query that are nearest in time."
      actions={hash && <a href={queryHref(hash)}>The query's history</a>}
    >
      <RunBars runs={runs} current={job} />
      <Table
        rows={runs}
        sort="-creation_time"
        pageSize={5}
        columns={["job_id", ...RUN_COLUMNS, compare]}
        footer={<CsvLink of={report} section="runs" />}
      />
    </Card>
  );
}

function Details({ detail, report }: { detail: JobDetail; report: Resource }) {
  const { rows, details, stages, children, runs } = detail;
  const job = { ...rows[0], ...details };
  const explained = useApi<Explained>("explain", { job: fullName(job) });
  const [zoom, setZoom] = useState<Period>();
  const load = useApi<JobLoad>("job-load", {
    job: fullName(job),
    tz: timeZone(),
    ...(zoom && windowParams(zoom)),
  });
  return (
    <div class="stack">
      <Heading job={job} canCompare={Boolean(explained.data?.summary.typical_job_id)} />
      {job.error_reason && (
        <p class="failure">
          <b>{job.error_reason}</b> {job.error_message}
        </p>
      )}
      <Figures job={job} summary={explained.data?.summary} />
      <Card title="Why it took this long">
        <Loaded of={explained} height={70}>
          {(answer) => (
            <>
              <Causes answer={answer} jobs={children} />
              <Competitors explained={explained} />
            </>
          )}
        </Loaded>
      </Card>
      <Notes of={[explained, load, report]} />
      <Slots load={load} zoomed={zoom !== undefined} onZoom={setZoom} />
      {job.statement_type === "SCRIPT" ? (
        <Card title="Statements" description="A script's slots and bytes are those of its statements.">
          <Table
            rows={children}
            columns={["job_id", QUERY_NAME, ...RUN_COLUMNS]}
            empty="None of its statements is stored."
            footer={<CsvLink of={report} section="children" />}
          />
        </Card>
      ) : (
        <Card
          title="Stages"
          description="When each stage ran. Its colours show how its average worker spent the time."
        >
          <Stages stages={stages} job={job} report={report} />
        </Card>
      )}
      <OtherRuns job={job} runs={runs} report={report} />
      <Card title="Details">
        <Facts row={job} columns={FACTS} />
        {job.query && <pre class="query-text">{job.query}</pre>}
      </Card>
    </div>
  );
}

export function Job() {
  const params = useParams();
  const job = params.get("job");
  const detail = useApi<JobDetail>("job", job ? { job, project: params.get("job-project") } : null);
  if (!job) {
    return (
      <Empty>
        Choose a job from <a href={href("/jobs")}>the list of jobs</a>.
      </Empty>
    );
  }
  return (
    <>
      <Querying of={detail} />
      <Loaded of={detail} height={400}>
        {(data) => <Details key={fullName(data.rows[0] ?? {})} detail={data} report={detail} />}
      </Loaded>
    </>
  );
}
