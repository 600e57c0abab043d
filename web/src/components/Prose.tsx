import { type Row, textIn } from "../lib/api.ts";
import { formatTime, parseTime } from "../lib/time.ts";
import { JobLink } from "./Job.tsx";

const CODE_TIME_OR_WORD = /(`[^`]+`|\d{4}-\d\d-\d\dT[\d:.]+Z|[\w%-]+)/;

/** A sentence from the server, with its times in the chosen zone and a link for each of `jobs` that it names. */
export function Prose({ text, jobs = [] }: { text: string; jobs?: Row[] }) {
  const parts = text.split(CODE_TIME_OR_WORD).map((part) => {
    const job = jobs.find(({ job_id }) => job_id === part);
    if (job) return <JobLink job={part} project={textIn(job, "project_id")} />;
    if (/^`.+`$/.test(part)) return <code>{part.slice(1, -1)}</code>;
    return /^[\d-]+T\d\d:.*Z$/.test(part) ? formatTime(parseTime(part)) : part;
  });
  return <span class="prose">{parts}</span>;
}
