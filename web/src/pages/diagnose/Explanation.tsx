import { Badge, Meter, type Tone } from "../../components/Badge.tsx";
import { type Column, meterColumn } from "../../components/columns.tsx";
import { CsvLink } from "../../components/DataTable.tsx";
import { Prose } from "../../components/Prose.tsx";
import { Table } from "../../components/Table.tsx";
import { type Answer, numberIn, type Resource, type Row } from "../../lib/api.ts";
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
export const HOLDER_COLUMNS = [
  { key: "job_id", elastic: true },
  { ...QUERY_NAME, elastic: true },
  "user_email",
  "avg_slots",
  meterColumn("share"),
];

function styleOf({ cause }: Row): { label: string; tone: Tone } {
  return CAUSES[String(cause)] ?? { label: "No cause", tone: "neutral" };
}

export function CauseBadge({ row }: { row: Row }) {
  const { label, tone } = styleOf(row);
  return <Badge tone={tone}>{label}</Badge>;
}

interface CausesProps {
  answer: Explained;
  /** Those that the evidence may name, besides the competitors. */
  jobs?: Row[];
}

function Cause({ row, answer, jobs = [] }: CausesProps & { row: Row }) {
  const longest = numberIn(answer.rows[0], "delay_seconds");
  const seconds = numberIn(row, "delay_seconds");
  return (
    <li>
      <div>
        <CauseBadge row={row} />
      </div>
      <p>
        <Prose text={String(row.evidence)} jobs={[...answer.competitors, ...jobs]} />
      </p>
      {seconds !== null && (
        <div class="cause-delay" title="The delay that this cause accounts for">
          <b>+{formatSeconds(seconds)}</b>
          {!answer.summary.job_id && <small class="muted">summed over jobs</small>}
          <Meter ratio={longest ? seconds / longest : null} tone={styleOf(row).tone} />
        </div>
      )}
    </li>
  );
}

export function Causes({ answer, jobs }: CausesProps) {
  return (
    <ol class="causes" aria-label="Causes">
      {answer.rows.map((row) => (
        <Cause key={row.cause} row={row} answer={answer} jobs={jobs} />
      ))}
    </ol>
  );
}

export function Competitors({ explained }: { explained: Resource<Explained> }) {
  const rows = explained.data?.competitors ?? [];
  if (rows.length === 0) return null;
  return (
    <>
      <h3 class="subheading">Jobs that held the slots</h3>
      <Table
        rows={rows}
        pageSize={5}
        columns={HOLDER_COLUMNS.toSpliced(3, 0, "reservation_id")}
        footer={<CsvLink of={explained} section="competitors" />}
      />
    </>
  );
}
