import {
  Activity,
  ArrowLeftRight,
  CalendarDays,
  Clock,
  Gauge,
  type IconNode,
  LayoutDashboard,
  ListChecks,
  Receipt,
  Repeat,
  SlidersHorizontal,
  TriangleAlert,
  Wallet,
} from "lucide";
import type { ComponentType } from "preact";
import { Chargeback } from "./Chargeback.tsx";
import { Compare } from "./Compare.tsx";
import { Cost } from "./Cost.tsx";
import { Daily } from "./Daily.tsx";
import { Errors } from "./Errors.tsx";
import { Hourly } from "./Hourly.tsx";
import { Job } from "./Job.tsx";
import { Jobs } from "./Jobs.tsx";
import { Overview } from "./Overview.tsx";
import { Planner } from "./Planner.tsx";
import { Queries } from "./Queries.tsx";
import { Reservations } from "./Reservations.tsx";
import { Timeline } from "./Timeline.tsx";

export interface Page {
  path: string;
  title: string;
  description: string;
  view: ComponentType;
  /** A page without an icon is reached by links only, not from the navigation. */
  icon?: IconNode;
  /** It shows given jobs, so the filter bar does not apply. */
  unfiltered?: boolean;
  section?: "Capacity" | "Workload" | "Money";
}

/** In the navigation's order. The first is also served at `/`. */
export const PAGES: Page[] = [
  {
    path: "/overview",
    title: "Overview",
    description: "How the organization is doing, and what needs attention.",
    view: Overview,
    icon: LayoutDashboard,
  },
  {
    path: "/timeline",
    title: "Timeline",
    description: "Each reservation's use against its capacity, from months down to seconds.",
    view: Timeline,
    icon: Activity,
    section: "Capacity",
  },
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
  {
    path: "/queries",
    title: "Queries",
    description: "Which repeated queries use the slots, and which have become slower or heavier.",
    view: Queries,
    icon: Repeat,
    section: "Workload",
  },
  {
    path: "/compare",
    title: "Compare jobs",
    description: "Two runs side by side, with what went on around each.",
    view: Compare,
    icon: ArrowLeftRight,
    section: "Workload",
    unfiltered: true,
  },
  {
    path: "/job",
    title: "Job",
    description: "What it did, what it got, and why it took as long as it did.",
    view: Job,
    unfiltered: true,
  },
  {
    path: "/cost",
    title: "Cost",
    description: "What BigQuery charges, how much of it is waste, and why it changed.",
    view: Cost,
    icon: Wallet,
    section: "Money",
  },
  {
    path: "/chargeback",
    title: "Chargeback",
    description: "Who pays: the bill shared among teams, projects and users, to the cent.",
    view: Chargeback,
    icon: Receipt,
    section: "Money",
  },
  {
    path: "/planner",
    title: "Planner",
    description: "How many slots each reservation should have, from a replay of its history.",
    view: Planner,
    icon: SlidersHorizontal,
    section: "Money",
  },
];
