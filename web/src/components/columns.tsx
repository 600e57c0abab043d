// How a table heads and shows an API column, decided by the column's name.
import type { ComponentChildren } from "preact";
import { numberIn, type Row, textIn } from "../lib/api.ts";
import { type Dimension, filterBy, groupName } from "../lib/dimensions.ts";
import { formatPercent, formatterFor, sentenceCase, shortReservation, UNKNOWN } from "../lib/format.ts";
import { formatTime, parseTime } from "../lib/time.ts";
import { Meter, Verdict } from "./Badge.tsx";
import { JobLink, JobState } from "./Job.tsx";
import { Change } from "./StatCard.tsx";

export interface Column {
  key: string;
  label?: string;
  /** A heading over neighbouring columns that share it. */
  group?: string;
  /** Long text wraps instead of being cut short. */
  wrap?: boolean;
  /** Cut as short as it must be for the table to fit. */
  elastic?: boolean;
  render?: (row: Row, rows: Row[]) => ComponentChildren;
}

const LABELS: Record<string, string> = {
  avg_capacity: "Mean capacity",
  avg_slots: "Mean slots",
  avg_slots_since_creation: "Mean slots since creation",
  change_timestamp: "Time",
  committed_slots: "Committed",
  creation_time: "Created",
  end_time: "Ended",
  job_id: "Job",
  project_id: "Project",
  queue_seconds: "Queued",
  reservation_id: "Reservation",
  run_seconds: "Ran",
  slot_capacity: "Baseline slots",
  slot_days: "Slot-days",
  slot_hours: "Slot-hours",
  start_time: "Started",
  total_bytes_processed: "Processed",
  total_slot_ms: "Slot time",
  user_email: "User",
};

export function columnLabel({ key, label }: Column): string {
  return label ?? LABELS[key] ?? sentenceCase(key);
}

function Clipped({ text, title = text }: { text: string; title?: string }) {
  return (
    <span class="clipped" title={title}>
      {text}
    </span>
  );
}

function textCell({ key, wrap }: Column, text: string, row: Row, rows: Row[]): ComponentChildren {
  if (/(^|_)job_id$/.test(key)) return <JobLink job={text} project={textIn(row, "project_id")} />;
  if (key === "reservation_id")
    return (
      <Clipped
        text={shortReservation(
          text,
          rows.map((other) => other[key]),
        )}
        title={text}
      />
    );
  if (key === "state") return <JobState job={row} />;
  if (key === "day") return formatTime(parseTime(text), "weekday");
  if (key === "hour") return formatTime(parseTime(text), "minute");
  if (/(^|_)(time|timestamp)$/.test(key)) return formatTime(parseTime(text));
  if (/^(kind|action|assignee_type)$/.test(key)) return sentenceCase(text);
  return wrap ? text : <Clipped text={text} />;
}

export function cell(column: Column, row: Row, rows: Row[] = []): ComponentChildren {
  if (column.render) return column.render(row, rows);
  const value = row[column.key] ?? null;
  if (column.key === "verdict") return <Verdict verdict={textIn(row, "verdict")} />;
  if (value === null) return <span class="muted">{UNKNOWN}</span>;
  if (typeof value === "number") return formatterFor(column.key)(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return textCell(column, value, row, rows);
}

/** A dimension's key; a click filters by it. */
export function filterColumn(dimension: Dimension, colorOf?: (key: string | null) => string): Column {
  return {
    key: dimension.column,
    label: dimension.label,
    render: (row, rows) => {
      const key = textIn(row, dimension.column);
      const onClick = filterBy(dimension, key);
      const name = groupName(
        dimension,
        key,
        rows.map((other) => other[dimension.column]),
      );
      return (
        <span class="inline">
          {colorOf && <span class="swatch" style={{ color: colorOf(key) }} />}
          {onClick ? (
            <button
              type="button"
              class="text-button clipped"
              title={`Filter by ${key ?? name}`}
              onClick={onClick}
            >
              {name}
            </button>
          ) : (
            <span class="muted">{name}</span>
          )}
        </span>
      );
    },
  };
}

/** A ratio as a bar and a percentage. */
export function meterColumn(key: string, label?: string): Column {
  return {
    key,
    label,
    render: (row) => {
      const ratio = numberIn(row, key);
      return (
        <span class="inline">
          <Meter ratio={ratio} />
          <span class="meter-value">{formatPercent(ratio)}</span>
        </span>
      );
    },
  };
}

/** A rise or a fall, coloured where `lowerIsBetter` says so of the row. */
export function changeColumn(
  key: string,
  label: string,
  lowerIsBetter?: (row: Row) => boolean | undefined,
): Column {
  return {
    key,
    label,
    render: (row) => {
      const change = numberIn(row, key);
      return change === null ? (
        cell({ key }, row)
      ) : (
        <Change change={change} lowerIsBetter={lowerIsBetter?.(row)} />
      );
    },
  };
}
