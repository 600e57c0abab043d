import { CalendarDays, Clock, Gauge, type IconNode, ListChecks, TriangleAlert } from "lucide";
import type { ComponentType } from "preact";
import { Daily } from "./Daily.tsx";
import { Errors } from "./Errors.tsx";
import { Hourly } from "./Hourly.tsx";
import { Jobs } from "./Jobs.tsx";
import { Reservations } from "./Reservations.tsx";

export interface Page {
  path: string;
  title: string;
  description: string;
  view: ComponentType;
  /** A page without an icon is reached by links only, not from the navigation. */
  icon?: IconNode;
  section?: "Capacity" | "Workload" | "Money";
}

/** In the navigation's order. The first is also served at `/`. */
export const PAGES: Page[] = [
  {
    path: "/daily",
    title: "Daily utilization",
    description: "What the organization uses each day, against what it has bought.",
    view: Daily,
    icon: CalendarDays,
    section: "Capacity",
  },
  {
    path: "/hourly",
    title: "Hourly utilization",
    description: "When in the day and the week the slots are needed.",
    view: Hourly,
    icon: Clock,
    section: "Capacity",
  },
  {
    path: "/reservations",
    title: "Reservations",
    description: "Which reservations are over- or under-used, and how they are set up.",
    view: Reservations,
    icon: Gauge,
    section: "Capacity",
  },
  {
    path: "/jobs",
    title: "Job execution",
    description: "Every job, with its times, state, bytes and slots.",
    view: Jobs,
    icon: ListChecks,
    section: "Workload",
  },
  {
    path: "/errors",
    title: "Job errors",
    description: "What fails, where, and why.",
    view: Errors,
    icon: TriangleAlert,
    section: "Workload",
  },
];
