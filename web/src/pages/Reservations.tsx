import { Card } from "../components/Card.tsx";
import { DataTable } from "../components/DataTable.tsx";
import { Notes, notesBeyond } from "../components/Notes.tsx";
import { type Row, useReport } from "../lib/api.ts";
import { FILTERS, useParams } from "../lib/url.ts";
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

function NothingStored() {
  return (
    <Card
      title="No reservation is stored"
      description="If the organization has any, export their views and import them, or connect to BigQuery."
    >
      <pre>{"slotwise export-sql --help\nslotwise import FILE..."}</pre>
    </Card>
  );
}

export function Reservations() {
  const params = useParams();
  const week = useReport("utilization", { from: null, last: "7d" });
  // With no end chosen, the default window is the 30 days that the other pages show.
  const month = useReport("utilization", { from: null, last: params.has("to") ? "30d" : null });
  const settings = useReport("reservations");
  const assignments = useAssignments();
  const commitments = useReport("commitments");
  const changes = useReport("changes");
  const isBare = [month, settings, commitments, changes].every(({ data }) => data?.rows.length === 0);
  if (isBare && !FILTERS.some((name) => params.has(name))) return <NothingStored />;
  const weekNotes = notesBeyond(week, month).map((note) => `Last 7 days: ${note}`);
  return (
    <>
      <Notes of={[month, weekNotes, settings, assignments, commitments, changes]} />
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
