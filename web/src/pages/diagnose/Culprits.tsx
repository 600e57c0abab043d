import type { ComponentChildren } from "preact";
import { Card, Columns } from "../../components/Card.tsx";
import { filterColumn, meterColumn } from "../../components/columns.tsx";
import { DataTable } from "../../components/DataTable.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import { Notes } from "../../components/Notes.tsx";
import { type Row, useApi, useReport } from "../../lib/api.ts";
import { DIMENSIONS, type Dimension } from "../../lib/dimensions.ts";
import { DAY_MS, formatPeriod, type Period, timeZone, windowParams } from "../../lib/time.ts";
import type { Params } from "../../lib/url.ts";
import { Causes, type Explained, HOLDER_COLUMNS } from "./Explanation.tsx";

const LONGEST_EXPLAINED_MS = 7 * DAY_MS;

function Largest({ title, by, within }: { title: string; by: Dimension; within: Params }) {
  const report = useReport("breakdown", { ...within, by: by.by });
  return (
    <Card title={title}>
      <DataTable
        report={report}
        pageSize={5}
        columns={[filterColumn(by), "avg_slots", meterColumn("share")]}
      />
    </Card>
  );
}

function Verdict({ within, jobs }: { within: Params; jobs?: Row[] }) {
  const explained = useApi<Explained>("explain", { ...within, tz: timeZone() });
  return (
    <Loaded of={explained} height={60}>
      {(answer) => (
        <>
          <Causes answer={answer} jobs={jobs} />
          <Notes of={[explained]} />
        </>
      )}
    </Loaded>
  );
}

interface CulpritsProps {
  /** As the reservation filter spells it. */
  reservation: string;
  period: Period;
  actions?: ComponentChildren;
}

/** The jobs, projects and users behind a stretch of a reservation's use, and what was unusual in it. */
export function Culprits({ reservation, period, actions }: CulpritsProps) {
  const within = { ...windowParams(period), reservation };
  const jobs = useReport("top-jobs", within);
  const hasCapacity = reservation.includes(":");
  return (
    <>
      <Card title="Who used the slots" description={formatPeriod(period)} actions={actions}>
        {hasCapacity && period.to - period.from <= LONGEST_EXPLAINED_MS && (
          <Verdict within={within} jobs={jobs.data?.rows} />
        )}
        <DataTable report={jobs} pageSize={5} columns={HOLDER_COLUMNS} empty="No job used slots then." />
      </Card>
      <Columns>
        <Largest title="Projects" by={DIMENSIONS.project} within={within} />
        <Largest title="Users" by={DIMENSIONS.user} within={within} />
      </Columns>
    </>
  );
}
