import { X } from "lucide";
import { Card, Columns } from "../components/Card.tsx";
import { type Column, cell, changeColumn, filterColumn } from "../components/columns.tsx";
import { type Option, ParamSearch, ParamSelect, Segmented } from "../components/controls.tsx";
import { CsvLink, DataTable, useServerPaging } from "../components/DataTable.tsx";
import { Icon } from "../components/Icon.tsx";
import { Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { type Metric, Summary } from "../components/StatCard.tsx";
import { Table } from "../components/Table.tsx";
import { type Resource, type Row, useReport } from "../lib/api.ts";
import { DIMENSIONS, type Dimension } from "../lib/dimensions.ts";
import { sentenceCase, UNKNOWN } from "../lib/format.ts";
import { useStatus } from "../lib/status.ts";
import { formatTime, parseTime, zoned } from "../lib/time.ts";
import { setParams, useChoice, useParams } from "../lib/url.ts";

const METRICS: Metric[] = [
  { metric: "jobs", label: "Jobs" },
  { metric: "projects", label: "Projects" },
  { metric: "users", label: "Users" },
  { metric: "avg_slots", label: "Mean slots" },
  { metric: "bytes_processed", label: "Bytes processed" },
  { metric: "avg_run_seconds", label: "Mean duration", lowerIsBetter: true },
];

const STATES = ["PENDING", "RUNNING", "DONE", "FAILED"].map((value) => ({
  value,
  label: sentenceCase(value),
}));
const LIST_FILTERS = ["search", "state", "reason", "statement-type"];
const ERROR_COLUMNS: Column[] = [
  { key: "error_reason", label: "Reason" },
  { key: "error_message", label: "Message", wrap: true },
];

// A script has no reservation of its own, which does not make it on-demand.
const RESERVATION_COLUMN: Column = {
  key: "reservation_id",
  render: (row, rows) =>
    row.statement_type === "SCRIPT" && !row.reservation_id
      ? UNKNOWN
      : cell(filterColumn(DIMENSIONS.reservation), row, rows),
};

const CREATED: Column = {
  key: "creation_time",
  render: (job) => {
    const time = parseTime(String(job.creation_time));
    return formatTime(time, zoned(time).year === zoned(Date.now()).year ? "second" : "full");
  },
};

const JOB: Column = { key: "job_id", elastic: true };
const USER: Column = { ...filterColumn(DIMENSIONS.user), elastic: true };
const FIGURES = ["queue_seconds", "run_seconds", "avg_slots", "total_slot_ms", "total_bytes_processed"];
const MAIN_COLUMNS = [JOB, "state", CREATED, USER, RESERVATION_COLUMN, ...FIGURES];
const FAILURE_COLUMNS = [JOB, CREATED, USER, ...ERROR_COLUMNS];
const ALL_COLUMNS = [
  "job_id",
  "state",
  "creation_time",
  ...[DIMENSIONS.user, DIMENSIONS.project].map((dimension) => filterColumn(dimension)),
  RESERVATION_COLUMN,
  ...FIGURES,
  filterColumn(DIMENSIONS.jobType),
  "statement_type",
  "start_time",
  "end_time",
  "avg_slots_since_creation",
  "labels",
  ...ERROR_COLUMNS.map((column) => ({ ...column, wrap: false })),
];

const COLUMN_SETS: [Option, Option] = [
  { value: "", label: "Main" },
  { value: "all", label: "All columns" },
];

/** Offers the jobs that are stored from before the dates of the list. */
function OlderJobs({ jobs }: { jobs: Resource }) {
  const first = useStatus()?.store.data_from;
  const shown = jobs.data?.window;
  if (!first || !shown || parseTime(first) >= parseTime(shown.from)) return null;
  return (
    <button type="button" class="link-button" onClick={() => setParams({ from: first, last: null })}>
      Include older jobs
    </button>
  );
}

/** The summary's `job_type:QUERY` or `state:DONE` metrics as a table. */
function Counts({ summary, dimension }: { summary: Resource; dimension: Dimension }) {
  const prefix = `${dimension.by}:`;
  const countsIn = (rows: Row[]) =>
    rows
      .filter(({ metric }) => String(metric).startsWith(prefix))
      .map((row) => ({ ...row, [dimension.column]: String(row.metric).slice(prefix.length) }));
  return (
    <Card title={`Jobs by ${dimension.label.toLowerCase()}`}>
      <Loaded of={summary}>
        {({ rows }) => (
          <Table
            rows={countsIn(rows)}
            sort="-value"
            footer={<CsvLink of={summary} />}
            columns={[
              filterColumn(dimension),
              { key: "value", label: "Jobs" },
              { key: "previous", label: "Period before" },
              changeColumn("change", rows.some(({ prorated }) => prorated) ? "Change in rate" : "Change"),
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

/** A filter that only a link from the errors page sets. */
function Chip({ dimension: { filter, label } }: { dimension: Dimension }) {
  const value = useParams().get(filter);
  if (value === null) return null;
  return (
    <button
      type="button"
      class="button active"
      title="Remove this filter"
      onClick={() => setParams({ [filter]: null })}
    >
      {label}: <b>{value}</b>
      <Icon of={X} size={13} />
    </button>
  );
}

export function Jobs() {
  const params = useParams();
  const paging = useServerPaging("-creation_time", 20);
  const summary = useReport("job-summary");
  const jobs = useReport("jobs", {
    ...paging,
    ...Object.fromEntries(LIST_FILTERS.map((name) => [name, params.get(name)])),
  });
  const columnSet = useChoice("columns", COLUMN_SETS).value;
  const fewColumns = params.get("state") === "FAILED" ? FAILURE_COLUMNS : MAIN_COLUMNS;
  const actions = (
    <>
      <Chip dimension={DIMENSIONS.reason} />
      <Chip dimension={DIMENSIONS.statementType} />
      <ParamSearch name="search" label="Search by job ID or label" />
      <ParamSelect name="state" label="State" any="Any state" options={STATES} />
      <Segmented
        label="Columns"
        options={COLUMN_SETS}
        value={columnSet}
        onChange={(columns) => setParams({ columns, offset: paging.offset || null })}
      />
    </>
  );
  return (
    <>
      <Summary report={summary} metrics={METRICS} />
      <Notes of={[summary, jobs]} />
      <Card
        title="Jobs"
        description={
          <>
            Created within these dates. Scripts add to no total. <OlderJobs jobs={jobs} />
          </>
        }
        actions={actions}
      >
        <DataTable
          report={jobs}
          paging={paging}
          columns={columnSet === "all" ? ALL_COLUMNS : fewColumns}
          empty="No job matches these dates and filters."
        />
      </Card>
      <Columns>
        <Counts summary={summary} dimension={DIMENSIONS.jobType} />
        <Counts summary={summary} dimension={DIMENSIONS.state} />
      </Columns>
    </>
  );
}
