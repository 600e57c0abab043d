import { Card } from "../components/Card.tsx";
import { DataTable } from "../components/DataTable.tsx";
import { Notes } from "../components/Notes.tsx";
import { type Resource, type Row, useReport } from "../lib/api.ts";
import { useParams } from "../lib/url.ts";
import { Assignments, useAssignments } from "./reservations/Assignments.tsx";
import { CHANGE_COLUMNS } from "./reservations/changes.ts";
import { Utilization } from "./reservations/Utilization.tsx";

const LEADING = [
  { key: "reservation_id" },
  { key: "edition" },
  { key: "slot_capacity" },
  { key: "autoscale_current_slots", label: "Autoscaled now" },
  { key: "autoscale_max_slots", label: "Autoscale limit" },
  { key: "ignore_idle_slots" },
  { key: "target_job_concurrency", label: "Target concurrency" },
  { key: "project_id", label: "Admin project" },
];

/** Every column of the answer, the most read first. */
function settingColumns(row: Row = {}) {
  return [...LEADING, ...Object.keys(row).filter((name) => !LEADING.some(({ key }) => key === name))];
}

/** The week's notes that the month lacks, saying which of the two windows they are about. */
function weekOnlyNotes(week: Resource, month: Resource): Resource<{ notes: string[] }> {
  const own = week.data?.notes.filter((note) => !month.data?.notes.includes(note)) ?? [];
  return { ...week, data: { notes: own.map((note) => `Last 7 days: ${note}`) } };
}

export function Reservations() {
  const week = useReport("utilization", { from: null, last: "7d" });
  // With no end chosen, the default window is the 30 days that the other pages show.
  const month = useReport("utilization", { from: null, last: useParams().has("to") ? "30d" : null });
  const settings = useReport("reservations");
  const assignments = useAssignments();
  const commitments = useReport("commitments");
  const changes = useReport("changes");
  return (
    <>
      <Notes of={[month, weekOnlyNotes(week, month), settings, assignments, commitments, changes]} />
      <Utilization week={week} month={month} />
      <Card
        title="Current reservations"
        description="Every column of the RESERVATIONS view; scroll sideways for more."
      >
        <DataTable
          report={settings}
          columns={settingColumns(settings.data?.rows[0])}
          empty="No current reservation is stored for these filters."
        />
      </Card>
      <Assignments report={assignments} />
      <Card title="Commitments">
        <DataTable
          report={commitments}
          empty="No current commitment is stored for these filters."
          columns={[
            { key: "capacity_commitment_id", label: "Commitment" },
            "edition",
            { key: "commitment_plan", label: "Plan" },
            { key: "slot_count", label: "Slots" },
            { key: "commitment_end_time", label: "Ends" },
            { key: "renewal_plan", label: "Renews as" },
          ]}
        />
      </Card>
      <Card
        title="Changes"
        description="To reservations, assignments and commitments: all of them, until you choose dates."
      >
        <DataTable
          report={changes}
          sort="-change_timestamp"
          empty="No change is stored for these dates and filters."
          columns={CHANGE_COLUMNS}
        />
      </Card>
    </>
  );
}
