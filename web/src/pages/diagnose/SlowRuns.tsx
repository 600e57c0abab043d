import { Card } from "../../components/Card.tsx";
import type { Column } from "../../components/columns.tsx";
import { DataTable } from "../../components/DataTable.tsx";
import { jobHref } from "../../components/Job.tsx";
import { Prose } from "../../components/Prose.tsx";
import { type Answer, type Row, textIn, useReport } from "../../lib/api.ts";
import { CauseBadge, QUERY_NAME } from "./Explanation.tsx";

const link = (run: Row) => jobHref(String(run.job_id), textIn(run, "project_id"));

const COLUMNS: (string | Column)[] = [
  {
    ...QUERY_NAME,
    render: (run) => (
      <a class="clipped" href={link(run)} title={String(run.job_id)}>
        {run.name ?? run.job_id}
      </a>
    ),
  },
  "creation_time",
  { key: "cause", render: (run) => <CauseBadge row={run} /> },
];

export function SlowRuns() {
  const report = useReport<Answer & { competitors: Row[] }>("slow-runs");
  const evidence: Column = {
    key: "evidence",
    wrap: true,
    render: (run) => <Prose text={String(run.evidence)} jobs={report.data?.competitors} />,
  };
  return (
    <Card
      title="Slow runs, and why"
      description="The runs that stand out most from other runs of the same query."
    >
      <DataTable
        report={report}
        columns={[...COLUMNS, evidence]}
        rowLink={link}
        empty="No run took much longer than its query usually does."
      />
    </Card>
  );
}
