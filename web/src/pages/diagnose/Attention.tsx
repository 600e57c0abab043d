import {
  CalendarClock,
  ChevronRight,
  Flame,
  Gauge,
  Hourglass,
  type IconNode,
  PiggyBank,
  TrendingUp,
  TriangleAlert,
} from "lucide";
import { Card } from "../../components/Card.tsx";
import { Icon } from "../../components/Icon.tsx";
import { jobHref } from "../../components/Job.tsx";
import { Empty, Loaded } from "../../components/Loaded.tsx";
import { Prose } from "../../components/Prose.tsx";
import { type Resource, type Row, textIn } from "../../lib/api.ts";
import { windowParams } from "../../lib/time.ts";
import { href } from "../../lib/url.ts";
import { timeIn } from "./load.ts";
import { widened } from "./zoom.tsx";

const ICONS: Record<string, IconNode> = {
  saturation: Gauge,
  runaway_job: Flame,
  long_queue: Hourglass,
  error_spike: TriangleAlert,
  regression: TrendingUp,
  renewal: CalendarClock,
};
const TONES: Record<string, string> = { high: "bad", medium: "warn" };

/** Where a finding's evidence is. A stretch of time is shown with what came before and after it. */
function evidenceLink(finding: Row): string {
  if (finding.page === "job") return jobHref(String(finding.job_id), textIn(finding, "project_id"));
  const [from, to] = [timeIn(finding, "from_time"), timeIn(finding, "to_time")];
  const reservation = textIn(finding, "reservation_id");
  return href(`/${finding.page}`, {
    ...(from !== null && to !== null && windowParams(widened({ from, to }, 3))),
    ...(reservation && { reservation }),
    ...(finding.page === "timeline" && {
      pick: reservation,
      "pick-from": textIn(finding, "from_time"),
      "pick-to": textIn(finding, "to_time"),
    }),
    query: textIn(finding, "query_hash"),
  });
}

function Finding({ finding }: { finding: Row }) {
  return (
    <li>
      <a href={evidenceLink(finding)} class={TONES[String(finding.severity)] ?? "info"}>
        <span class="finding-icon">
          <Icon of={ICONS[String(finding.kind)] ?? PiggyBank} />
        </span>
        <span>
          <span class="visually-hidden">Priority {finding.severity}: </span>
          <b>{finding.title}</b>
          <span class="muted">
            <Prose text={String(finding.evidence)} />
          </span>
        </span>
        <Icon of={ChevronRight} />
      </a>
    </li>
  );
}

export function Attention({ report }: { report: Resource }) {
  return (
    <Card title="Needs attention" description="Most urgent first. Each opens its evidence.">
      <Loaded of={report} height={320}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty>Nothing stands out within these dates and filters.</Empty>
          ) : (
            <ol class="findings">
              {rows.map((finding, place) => (
                <Finding key={place} finding={finding} />
              ))}
            </ol>
          )
        }
      </Loaded>
    </Card>
  );
}
