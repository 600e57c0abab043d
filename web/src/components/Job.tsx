import { type Row, textIn } from "../lib/api.ts";
import { sentenceCase, UNKNOWN } from "../lib/format.ts";
import { href } from "../lib/url.ts";
import { Badge, type Tone } from "./Badge.tsx";

export function jobHref(job: string, project?: string | null): string {
  return href("/job", { job, "job-project": project });
}

export function JobLink({ job, project }: { job: string; project?: string | null }) {
  return (
    <a class="job-link" title={job} href={jobHref(job, project)}>
      {job}
    </a>
  );
}

const STATE_TONES: Record<string, Tone> = { DONE: "good", RUNNING: "info", PENDING: "warn", FAILED: "bad" };

/** BigQuery calls a failed job DONE too; only its error tells them apart. */
export function JobState({ job }: { job: Row }) {
  const state = textIn(job, "error_reason") ? "FAILED" : textIn(job, "state");
  return state ? <Badge tone={STATE_TONES[state] ?? "neutral"}>{sentenceCase(state)}</Badge> : UNKNOWN;
}
