import { Badge, Meter, type Tone } from "../../components/Badge.tsx";
import { type Column, meterColumn } from "../../components/columns.tsx";
import { JobLink } from "../../components/Job.tsx";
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

function styleOf({ cause }: Row): { label: string; tone: Tone } {
  return CAUSES[String(cause)] ?? { label: "No cause", tone: "neutral" };
}

export function CauseBadge({ row }: { row: Row }) {
  const { label, tone } = styleOf(row);
  return <Badge tone={tone}>{label}</Badge>;
}

/** The sentence, with a link for each competitor that it names. */
function Evidence({ text, jobs }: { text: string; jobs: Row[] }) {
  const words = text.split(/([\w%-]+)/).map((word) => {
    const job = jobs.find(({ job_id }) => job_id === word);
    return job ? <JobLink job={word} project={textIn(job, "project_id")} /> : word;
  });
  return <p>{words}</p>;
}

function Cause({ row, answer }: { row: Row; answer: Explained }) {
  const longest = numberIn(answer.rows[0], "delay_seconds");
  const seconds = numberIn(row, "delay_seconds");
  return (
    <li>
      <div>
        <CauseBadge row={row} />
      </div>
      <Evidence text={String(row.evidence)} jobs={answer.competitors} />
      {seconds !== null && (
        <div class="cause-delay" title="The delay that this cause accounts for">
          <b>+{formatSeconds(seconds)}</b>
          <Meter ratio={longest ? seconds / longest : null} tone={styleOf(row).tone} />
        </div>
      )}
    </li>
  );
}

export function Causes({ answer }: { answer: Explained }) {
  return (
    <ol class="causes" aria-label="Causes">
      {answer.rows.map((row) => (
        <Cause key={row.cause} row={row} answer={answer} />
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
