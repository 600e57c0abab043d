import { Chart } from "../charts/Chart.tsx";
import { COLORS, MAX_GROUPS } from "../charts/colors.ts";
import { alignedValues, type ChartPeriod, type Series, splitSeries } from "../charts/series.ts";
import { Card, Columns } from "../components/Card.tsx";
import { cell } from "../components/columns.tsx";
import { CsvLink, DataTable } from "../components/DataTable.tsx";
import { both, Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { type Metric, Summary } from "../components/StatCard.tsx";
import { type Row, useReport } from "../lib/api.ts";
import { DIMENSIONS, type Dimension, filtersOf } from "../lib/dimensions.ts";
import { formatPercent } from "../lib/format.ts";
import { DAY_MS, parsePeriod, windowParams } from "../lib/time.ts";
import { href, navigate, type Params } from "../lib/url.ts";
import { DAILY, type Grain, HOURLY } from "./use/grain.ts";

const { project, user, jobType, reason, statementType } = DIMENSIONS;

const METRICS: Metric[] = [
  { metric: "errors", label: "Errors", lowerIsBetter: true },
  { metric: "error_rate", label: "Error rate", lowerIsBetter: true },
  { metric: "jobs", label: "Jobs" },
];
const NO_ERRORS = "No job failed within these dates and filters.";
const LONGEST_HOURLY_MS = 4 * DAY_MS;

function failedJobs(filters: Params): string {
  return href("/jobs", { ...filters, state: "FAILED" });
}

function reasonSeries(periods: ChartPeriod[], rows: Row[]): Series[] {
  const failures = rows.filter(({ errors }) => errors);
  return splitSeries(periods, failures, { time: "time", value: "errors", dimension: reason }).map(
    (series) => ({
      ...series,
      onPick:
        series.onPick && ((period) => navigate(failedJobs({ ...windowParams(period), reason: series.name }))),
    }),
  );
}

function OverTime({ grain }: { grain: Grain }) {
  const axis = useReport(grain.report);
  const totals = useReport("errors", { step: grain.step });
  const reasons = useReport("errors", { step: grain.step, by: reason.by, top: MAX_GROUPS });
  return (
    <Card
      title="Errors over time"
      description="By reason. Click a bar to see its jobs and their messages."
      actions={<CsvLink of={reasons} />}
    >
      <Loaded of={both(axis, both(totals, reasons))} height={420}>
        {([{ rows }, [total, byReason]]) => {
          const periods = grain.periods(rows);
          const rates = alignedValues(periods, total.rows, { time: "time", value: "error_rate" }, null);
          return (
            <>
              <Chart
                label="Errors by reason"
                unit={`Errors per ${grain.time}`}
                periods={periods}
                series={reasonSeries(periods, byReason.rows)}
                height={200}
              />
              <Chart
                label="Error rate"
                unit="Share of finished jobs"
                periods={periods}
                series={[{ name: "Error rate", values: rates, kind: "step", color: COLORS.red }]}
                format={formatPercent}
                height={110}
              />
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function ErrorTable({ title, by }: { title: string; by: Dimension[] }) {
  const report = useReport("errors", { by: by.map((dimension) => dimension.by).join(",") });
  const link = (row: Row) => failedJobs(filtersOf(row, by));
  const errors = { key: "errors" };
  return (
    <Card title={title}>
      <DataTable
        report={report}
        keep={(row) => row.errors !== 0}
        sort="-errors"
        pageSize={6}
        rowLink={link}
        empty={NO_ERRORS}
        columns={[
          ...by.map(({ column, label }) => ({ key: column, label })),
          {
            ...errors,
            render: (row) => (
              <a href={link(row)} title="Show these jobs">
                {cell(errors, row)}
              </a>
            ),
          },
          "error_rate",
        ]}
      />
    </Card>
  );
}

export function Errors() {
  const summary = useReport("job-summary");
  const latest = useReport("jobs", { state: "FAILED", sort: "-creation_time", limit: 5 });
  const span = summary.data?.window && parsePeriod(summary.data.window);
  const grain = span && span.to - span.from <= LONGEST_HOURLY_MS ? HOURLY : DAILY;
  return (
    <>
      <Summary report={summary} metrics={METRICS} />
      <Notes of={[summary, latest]} />
      <OverTime key={grain.step} grain={grain} />
      <Columns>
        <ErrorTable title="By project" by={[project]} />
        <ErrorTable title="By reason" by={[reason]} />
      </Columns>
      <ErrorTable title="By reason and user" by={[reason, user]} />
      <ErrorTable
        title="By project, job type, statement type and reason"
        by={[project, jobType, statementType, reason]}
      />
      <Card title="Latest failures" actions={<a href={failedJobs({})}>All failed jobs</a>}>
        <DataTable
          report={latest}
          empty={NO_ERRORS}
          columns={[
            "job_id",
            "creation_time",
            "project_id",
            { key: "error_message", label: "Message", wrap: true },
          ]}
        />
      </Card>
    </>
  );
}
