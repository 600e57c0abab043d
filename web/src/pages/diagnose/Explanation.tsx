import { Badge, Meter, type Tone } from "../../components/Badge.tsx";
import { type Column, meterColumn } from "../../components/columns.tsx";
import { Table } from "../../components/Table.tsx";
import { type Answer, numberIn, type Row, textIn } from "../../lib/api.ts";
import { formatSeconds } from "../../lib/format.ts";

export interface Explained extends Answer {
  competitors: Row[];
  summary: Row;
}

const CAUSES: Record<string, { label: string; tone: Tone }> = {
  queued: { label: "Queued", tone: "warn" },
  contention: { label: "Contention", tone: "bad" },
  capacity_lowered: { label: "Capacity lowered", tone: "bad" },
  lost_idle_slots: { label: "Lost idle slots", tone: "bad" },
  more_work: { label: "More work", tone: "warn" },
  spill: { label: "Spill", tone: "warn" },
  skew: { label: "Skew", tone: "warn" },
};

export const QUERY_NAME: Column = { key: "name", label: "Query" };

/** The columns of a list of the jobs that held some slots. */
export const HOLDER_COLUMNS = ["job_id", QUERY_NAME, "user_email", "avg_slots", meterColumn("share")];

function Cause({ row, longest }: { row: Row; longest: number | null }) {
  const { label, tone } = CAUSES[textIn(row, "cause") ?? ""] ?? { label: "No cause", tone: "neutral" };
  const seconds = numberIn(row, "delay_seconds");
  return (
    <li>
      <div>
        <Badge tone={tone}>{label}</Badge>
      </div>
      <p>{row.evidence}</p>
      {seconds !== null && (
        <div class="cause-delay" title="The delay that this cause accounts for">
          <b>+{formatSeconds(seconds)}</b>
          <Meter ratio={longest ? seconds / longest : null} tone={tone} />
        </div>
      )}
    </li>
  );
}

export function Causes({ rows }: { rows: Row[] }) {
  return (
    <ol class="causes" aria-label="Causes">
      {rows.map((row) => (
        <Cause key={row.cause} row={row} longest={numberIn(rows[0], "delay_seconds")} />
      ))}
    </ol>
  );
}

export function Competitors({ rows }: { rows: Row[] }) {
  if (rows.length === 0) return null;
  return (
    <>
      <h3 class="subheading">Jobs that held the slots</h3>
      <Table rows={rows} pageSize={5} columns={HOLDER_COLUMNS.toSpliced(3, 0, "reservation_id")} />
    </>
  );
}
