import { Chart } from "../charts/Chart.tsx";
import { COLORS } from "../charts/colors.ts";
import { knownSeries, periodsOf } from "../charts/series.ts";
import { Badge } from "../components/Badge.tsx";
import { Card, Columns } from "../components/Card.tsx";
import { type Column, changeColumn, meterColumn } from "../components/columns.tsx";
import { DataTable, useServerPaging } from "../components/DataTable.tsx";
import { Empty, Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { QueryLink, queryHref } from "../components/Query.tsx";
import { StatCard, StatRow } from "../components/StatCard.tsx";
import { numberIn, type Resource, type Row, textIn, useReport } from "../lib/api.ts";
import { formatSeconds, formatterFor, sentenceCase } from "../lib/format.ts";
import { href, useParams } from "../lib/url.ts";

const link = (query: Row) => queryHref(textIn(query, "query_hash"));

function Regression({ query }: { query: Row }) {
  const regression = textIn(query, "regression");
  return regression && <Badge tone="bad">{sentenceCase(regression)}</Badge>;
}

const NAME: Column = {
  key: "name",
  label: "Query",
  render: (query) => <QueryLink hash={String(query.query_hash)} name={textIn(query, "name")} />,
};

function trendColumn(key: string, label: string, regression: string): Column {
  return changeColumn(key, label, (query) => textIn(query, "regression")?.includes(regression));
}

const TRENDS = [
  trendColumn("run_time_change", "Run time", "slower"),
  trendColumn("slot_time_change", "Slot time", "heavier"),
].map((column) => ({ ...column, group: "Trend" }));

const RUN_TIMES = [
  { key: "p50_run_seconds", label: "Median", group: "Run time" },
  { key: "p95_run_seconds", label: "p95", group: "Run time" },
];

const FIGURES = [
  { column: "runs", label: "Runs" },
  { column: "slot_hours", label: "Slot-hours" },
  { column: "cost", label: "Cost" },
  { column: "p50_run_seconds", label: "Median run time", trend: "run_time_change" },
  { column: "p95_run_seconds", label: "p95 run time" },
  { column: "p50_slot_ms", label: "Median slot time", trend: "slot_time_change" },
  { column: "p50_bytes_processed", label: "Median processed" },
];

function Ranking() {
  const paging = useServerPaging("-slot_hours", 20);
  const all = useReport("queries", { ...paging });
  const regressed = useReport("queries", { regressed: "true", "without-cost": "true" });
  return (
    <>
      <Notes of={[all]} />
      <Card
        title="Slower or heavier"
        description="Their latest runs take at least 50% more than their first ones within these dates."
      >
        <DataTable
          report={regressed}
          pageSize={5}
          rowLink={link}
          empty="No query has become slower or heavier within these dates."
          columns={[
            NAME,
            { key: "regression", label: "Became", render: (query) => <Regression query={query} /> },
            "runs",
            "slot_hours",
            ...TRENDS,
          ]}
        />
      </Card>
      <Card
        title="Queries by slot time"
        description="Runs that differ only in their literals are one query, named by its labels or its tables."
      >
        <DataTable
          report={all}
          paging={paging}
          rowLink={link}
          empty="No job within these dates and filters has a query hash."
          columns={[NAME, "runs", "slot_hours", "cost", meterColumn("share"), ...RUN_TIMES, ...TRENDS]}
        />
      </Card>
    </>
  );
}

function History({ history }: { history: Resource }) {
  return (
    <Card title="Day by day">
      <Loaded of={history} height={250}>
        {({ rows }) => (
          <Columns>
            <Chart
              label="Run time by day"
              unit="Run time"
              periods={periodsOf(rows, "time", "day")}
              format={formatSeconds}
              height={200}
              series={knownSeries(rows, [
                { name: "Median", column: "p50_run_seconds", color: COLORS.blue },
                { name: "p95", column: "p95_run_seconds", color: COLORS.amber, kind: "line" },
                { name: "Runs", column: "runs", kind: "tooltip", format: formatterFor("runs") },
              ])}
            />
            <Chart
              label="Slot time by day"
              unit="Slot-hours of a run"
              periods={periodsOf(rows, "time", "day")}
              height={200}
              series={knownSeries(rows, [
                { name: "Median", column: "p50_slot_hours", color: COLORS.teal },
                {
                  name: "Processed",
                  column: "p50_bytes_processed",
                  kind: "tooltip",
                  format: formatterFor("bytes"),
                },
              ])}
            />
          </Columns>
        )}
      </Loaded>
    </Card>
  );
}

function Summary({ query }: { query: Row }) {
  return (
    <div class="stack">
      <div class="subject">
        <div>
          <h2>
            {query.name ?? "Unnamed query"} <Regression query={query} />
          </h2>
          <p class="job-link muted">{query.query_hash}</p>
        </div>
        <a class="button" href={href("/queries")}>
          All queries
        </a>
      </div>
      <StatRow>
        {FIGURES.map(({ column, label, trend }) => (
          <StatCard
            key={column}
            label={label}
            value={formatterFor(column)(numberIn(query, column))}
            change={trend ? numberIn(query, trend) : null}
            detail={trend && query[trend] !== null && "lately"}
          />
        ))}
      </StatRow>
    </div>
  );
}

function OneQuery({ hash }: { hash: string }) {
  const paging = useServerPaging("-creation_time", 10);
  const summary = useReport("queries", { query: hash });
  const history = useReport("query-history", { query: hash });
  const runs = useReport("jobs", { ...paging, query: hash });
  return (
    <>
      <Loaded of={summary}>
        {({ rows: [query] }) =>
          query ? (
            <Summary query={query} />
          ) : (
            <Empty>This query did not run within these dates and filters.</Empty>
          )
        }
      </Loaded>
      <Notes of={[summary]} />
      <History history={history} />
      <Card title="Runs" description="Open one to see why it took as long as it did.">
        <DataTable
          report={runs}
          paging={paging}
          columns={[
            "job_id",
            "creation_time",
            "queue_seconds",
            "run_seconds",
            "total_slot_ms",
            "avg_slots",
            "total_bytes_processed",
            "reservation_id",
          ]}
        />
      </Card>
    </>
  );
}

export function Queries() {
  const hash = useParams().get("query");
  return hash ? <OneQuery hash={hash} /> : <Ranking />;
}
