import type { ComponentChildren } from "preact";
import { Card, Columns } from "../../components/Card.tsx";
import { filterColumn, meterColumn } from "../../components/columns.tsx";
import { DataTable } from "../../components/DataTable.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import { Notes } from "../../components/Notes.tsx";
import { useApi, useReport } from "../../lib/api.ts";
import { DIMENSIONS, type Dimension } from "../../lib/dimensions.ts";
import { useStatus } from "../../lib/status.ts";
import { DAY_MS, formatPeriod, type Period, timeZone, windowParams } from "../../lib/time.ts";
import type { Params } from "../../lib/url.ts";
import { Causes, type Explained, HOLDER_COLUMNS } from "./Explanation.tsx";

import { Querying } from "./Querying.tsx";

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

interface CulpritsProps {
  /** As the reservation filter spells it. */
  reservation: string;
  period: Period;
  /** What to do with a period that the user picked; absent for the whole window. */
  actions?: ComponentChildren;
}

/** The jobs, projects and users behind a stretch of a reservation's use, and what was unusual in it. */
export function Culprits({ reservation, period, actions }: CulpritsProps) {
  const within = { ...windowParams(period), reservation };
  const isExplained = reservation.includes(":") && period.to - period.from <= LONGEST_EXPLAINED_MS;
  const hasSummaries = useStatus()?.rows.some((row) => row.scope === "summary");
  // A query costs money, so only a pick starts one, and never panning or zooming.
  const fetches = isExplained && hasSummaries && Boolean(actions);
  const explained = useApi<Explained>(
    "explain",
    isExplained ? { ...within, tz: timeZone(), offline: fetches ? null : "true" } : null,
  );
  const jobs = useReport("top-jobs", fetches && explained.loading ? null : within);
  return (
    <>
      <Card title="Who used the slots" description={formatPeriod(period)} actions={actions}>
        {fetches && <Querying of={explained} about="this period" />}
        {isExplained && (
          <Loaded of={explained} height={60}>
            {(answer) => <Causes answer={answer} jobs={jobs.data?.rows} />}
          </Loaded>
        )}
        <Notes of={isExplained ? [explained] : [jobs]} />
        <DataTable
          report={jobs}
          pageSize={5}
          columns={HOLDER_COLUMNS}
          empty="No stored job used slots then."
        />
      </Card>
      <Columns>
        <Largest title="Projects" by={DIMENSIONS.project} within={within} />
        <Largest title="Users" by={DIMENSIONS.user} within={within} />
      </Columns>
    </>
  );
}
