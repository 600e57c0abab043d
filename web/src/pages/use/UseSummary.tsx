import { type Metric, Summary } from "../../components/StatCard.tsx";
import type { Resource } from "../../lib/api.ts";

const METRICS: Metric[] = [
  { metric: "slot_days", label: "Slot-days" },
  { metric: "avg_slots", label: "Mean slots" },
  { metric: "peak_slots", label: "Peak slots" },
  { metric: "projects", label: "Projects" },
  { metric: "reservations", label: "Reservations" },
  { metric: "users", label: "Users" },
];

export function UseSummary({ report }: { report: Resource }) {
  return <Summary report={report} metrics={METRICS} />;
}
