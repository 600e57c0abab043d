// What use can be split and filtered by: each one's `by` value, result column and filter parameter.
import { type Row, textIn } from "./api.ts";
import { shortReservation } from "./format.ts";
import { type Filter, type Params, setParams } from "./url.ts";

export interface Dimension {
  by: string;
  column: string;
  label: string;
  filter: Filter | "state" | "reason" | "statement-type";
  /** What a null key is called. */
  none?: string;
  /** What the filter calls a null key, if it can select it. */
  noneFilter?: string;
  /** What the filter wants before the key. */
  prefix?: string;
}

/** What the reservation filter calls the jobs that ran in none, and those in Google's free pool. */
export const ON_DEMAND = "(on-demand)";
export const PIPELINE_POOL = "default-pipeline";

export const DIMENSIONS = {
  location: { by: "location", column: "location", label: "Location", filter: "location" },
  edition: { by: "edition", column: "edition", label: "Edition", filter: "edition" },
  project: { by: "project", column: "project_id", label: "Project", filter: "project" },
  reservation: {
    by: "reservation",
    column: "reservation_id",
    label: "Reservation",
    filter: "reservation",
    none: "On-demand",
    noneFilter: ON_DEMAND,
  },
  user: { by: "user", column: "user_email", label: "User", filter: "user" },
  jobType: { by: "job_type", column: "job_type", label: "Job type", filter: "job-type" },
  team: { by: "team", column: "team", label: "Team", filter: "team" },
  state: { by: "state", column: "state", label: "State", filter: "state" },
  reason: { by: "reason", column: "reason", label: "Reason", filter: "reason" },
  statementType: {
    by: "statement_type",
    column: "statement_type",
    label: "Statement type",
    filter: "statement-type",
  },
} satisfies Record<string, Dimension>;

export function labelDimension(key: string): Dimension {
  return {
    by: `label:${key}`,
    column: "label",
    label: key,
    filter: "label",
    none: "(no label)",
    prefix: `${key}=`,
  };
}

export function groupName(dimension: Dimension, key: string | null, allKeys: unknown[]): string {
  if (key === null) return dimension.none ?? "(none)";
  return dimension === DIMENSIONS.reservation ? shortReservation(key, allKeys) : key;
}

/** False for no key and for groups that the server makes up, such as "(other)": no filter selects them. */
export function isFilterable(key: string | null): key is string {
  return key !== null && !/^\((other|idle|waste|unassigned|invoice difference)\)$/.test(key);
}

/** The filters that select a row of a report split by these dimensions. */
export function filtersOf(row: Row, dimensions: Dimension[]): Params {
  return Object.fromEntries(
    dimensions.flatMap(({ column, filter, noneFilter = null, prefix = "" }) => {
      const key = textIn(row, column) ?? noneFilter;
      return isFilterable(key) ? [[filter, prefix + key]] : [];
    }),
  );
}

/** A click handler that filters by one group, where a filter can select it. */
export function filterBy(dimension: Dimension, group: string | null): (() => void) | undefined {
  const key = group ?? dimension.noneFilter ?? null;
  if (!isFilterable(key)) return undefined;
  const { filter, prefix } = dimension;
  if (!prefix) return () => setParams({ [filter]: key });
  return () => {
    // Filters on other label keys stay: dropping them would widen the selection.
    const others = new URLSearchParams(location.search)
      .getAll(filter)
      .filter((pair) => !pair.startsWith(prefix));
    setParams({ [filter]: [...others, prefix + key] });
  };
}
