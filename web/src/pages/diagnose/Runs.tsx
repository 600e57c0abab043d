import { jobHref } from "../../components/Job.tsx";
import { numberIn, type Row, textIn } from "../../lib/api.ts";
import { formatSeconds } from "../../lib/format.ts";
import { formatTime } from "../../lib/time.ts";
import { timeIn } from "./load.ts";

const seconds = (run: Row, column: string) => numberIn(run, column) ?? 0;
const created = (run: Row | undefined) => formatTime(timeIn(run ?? {}, "creation_time") ?? 0, "minute");

/** A bar for each run, oldest first, that links to it. */
export function RunBars({ runs, current }: { runs: Row[]; current: Row }) {
  const longest = Math.max(...runs.map((run) => seconds(run, "queue_seconds") + seconds(run, "run_seconds")));
  const height = (run: Row, column: string) => ({ height: `${(100 * seconds(run, column)) / longest}%` });
  return (
    <figure class="runs" aria-label="Duration of each run">
      <div class="chart-units">
        <span>Longest: {formatSeconds(longest)}</span>
        <span>Click a run to open it</span>
      </div>
      <div class="run-bars">
        {runs.map((run) => {
          const label = `${created(run)}: queued ${formatSeconds(numberIn(run, "queue_seconds"))}, ran ${formatSeconds(numberIn(run, "run_seconds"))}`;
          return (
            <a
              key={run.job_id}
              href={jobHref(String(run.job_id), textIn(run, "project_id"))}
              class={run.error_reason ? "failed" : undefined}
              title={label}
              aria-label={label}
              aria-current={run.job_id === current.job_id}
              tabIndex={-1}
            >
              <span class="ran" style={height(run, "run_seconds")} />
              <span class="queued" style={height(run, "queue_seconds")} />
            </a>
          );
        })}
      </div>
      <figcaption class="muted">
        <span>{created(runs[0])}</span>
        <span class="toolbar">
          {["This job", "Other runs", "Queued", "Failed"].map((name) => (
            <span key={name} class="inline">
              <span class="swatch" data-run={name} />
              {name}
            </span>
          ))}
        </span>
        <span>{created(runs.at(-1))}</span>
      </figcaption>
    </figure>
  );
}
