// The kinds of slots that several pages draw, so that each looks the same everywhere.
import { COLORS } from "./colors.ts";
import type { ColumnSeries } from "./series.ts";

export const SLOTS = {
  reserved: { name: "Reserved", column: "reserved_slots", color: COLORS.blue },
  onDemand: { name: "On-demand", column: "on_demand_slots", color: COLORS.slate },
  pipeline: { name: "Free pipeline pool", column: "pipeline_slots", color: COLORS.teal },
  baseline: { name: "Baseline", column: "baseline_slots", color: COLORS.sky },
  borrowed: { name: "Borrowed", column: "borrowed_slots", color: COLORS.green },
  autoscaled: { name: "Autoscaled", column: "autoscale_slots", color: COLORS.violet },
  committed: { name: "Committed", column: "committed_slots", color: COLORS.ink, kind: "step" },
  capacity: { name: "Baseline and autoscaled", column: "capacity_slots", color: COLORS.violet, kind: "step" },
  ceiling: {
    name: "Ceiling without borrowing",
    column: "ceiling_slots",
    color: COLORS.red,
    kind: "step",
    dashed: true,
  },
  mean: { name: "Mean use", column: "avg_slots", color: COLORS.ink, kind: "line" },
  peak: { name: "Per-second peak", column: "peak_slots", color: COLORS.amber, kind: "line" },
} satisfies Record<string, ColumnSeries>;

/** A reservation's slots by where they came from, pale enough to draw its use over. */
export const HELD_SLOTS: ColumnSeries[] = [SLOTS.baseline, SLOTS.borrowed, SLOTS.autoscaled].map(
  (series) => ({
    ...series,
    color: `color-mix(in srgb, ${series.color} 55%, var(--surface))`,
  }),
);
