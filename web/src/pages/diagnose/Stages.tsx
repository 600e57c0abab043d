import { COLORS } from "../../charts/colors.ts";
import { Badge } from "../../components/Badge.tsx";
import type { Column } from "../../components/columns.tsx";
import { CsvLink } from "../../components/DataTable.tsx";
import { Table } from "../../components/Table.tsx";
import { numberIn, type Resource, type Row } from "../../lib/api.ts";
import { formatBytes, formatCompact, formatMilliseconds, UNKNOWN } from "../../lib/format.ts";
import type { Period } from "../../lib/time.ts";
import { timeIn } from "./load.ts";

const PHASES = [
  { name: "Wait", column: "avg_wait_ms", color: COLORS.amber },
  { name: "Read", column: "avg_read_ms", color: COLORS.teal },
  { name: "Compute", column: "avg_compute_ms", color: COLORS.blue },
  { name: "Write", column: "avg_write_ms", color: COLORS.violet },
];

function StageBar({ stage, span }: { stage: Row; span: Period }) {
  const [from, to] = [timeIn(stage, "start_time"), timeIn(stage, "end_time")];
  if (from === null) return <span class="muted">{UNKNOWN}</span>;
  const percent = (milliseconds: number) => `${(100 * milliseconds) / Math.max(1, span.to - span.from)}%`;
  const title = [
    ...PHASES.map(({ name, column }) => `${name}: ${formatMilliseconds(numberIn(stage, column))}`),
    `Slowest worker's compute: ${formatMilliseconds(numberIn(stage, "max_compute_ms"))}`,
  ].join("\n");
  return (
    <div class="gantt" role="img" title={title} aria-label={title}>
      <div style={{ left: percent(from - span.from), width: percent((to ?? span.to) - from) }}>
        {PHASES.map(({ column, color }) => (
          <span key={column} style={{ flexGrow: numberIn(stage, column) ?? 0, background: color }} />
        ))}
      </div>
    </div>
  );
}

const NAME: Column = {
  key: "name",
  label: "Stage",
  render: (stage) => (
    <span class="inline">
      {stage.name}
      {stage.skewed && <Badge tone="warn">Skewed</Badge>}
    </span>
  ),
};

const SPILLED: Column = {
  key: "spilled_bytes",
  label: "Spilled",
  render: (stage) => (
    <span class={stage.spilled_bytes ? "marked" : "muted"}>
      {formatBytes(numberIn(stage, "spilled_bytes"))}
    </span>
  ),
};

const RECORDS: Column = {
  key: "records_read",
  label: "Rows in → out",
  render: (stage) =>
    ["records_read", "records_written"].map((column) => formatCompact(numberIn(stage, column))).join(" → "),
};

/** A Gantt chart of a plan, as a table. Each bar is split as its average worker's time was. */
export function Stages({ stages, job, report }: { stages: Row[]; job: Row; report: Resource }) {
  const times = [job, ...stages].flatMap((row) =>
    ["start_time", "end_time"].flatMap((column) => timeIn(row, column) ?? []),
  );
  const span = { from: Math.min(...times), to: Math.max(...times) };
  const bar: Column = {
    key: "start_time",
    label: `From 0 to ${formatMilliseconds(span.to - span.from)}`,
    render: (stage) => <StageBar stage={stage} span={span} />,
  };
  return (
    <div class="stages">
      <Table
        rows={stages}
        pageSize={25}
        empty="No plan is stored for this job."
        columns={[
          NAME,
          bar,
          "run_seconds",
          "total_slot_ms",
          { key: "shuffle_bytes", label: "Shuffled" },
          SPILLED,
          RECORDS,
        ]}
        footer={
          <>
            {PHASES.map(({ name, color }) => (
              <span key={name} class="inline">
                <span class="swatch" style={{ color }} />
                {name}
              </span>
            ))}
            <CsvLink of={report} section="stages" />
          </>
        }
      />
    </div>
  );
}
