// The answer of `plan`, and the page's questions to it.
import { type Answer, type Resource, type Row, useApi } from "../../lib/api.ts";
import { UNKNOWN } from "../../lib/format.ts";
import { type Params, useParams } from "../../lib/url.ts";

export interface BriefPlan extends Answer {
  summary: Row;
  commitments: Row[];
}

/** The advice is absent where there is nothing to plan. */
export interface Plan extends BriefPlan {
  renewals: Row[];
  savings?: Row[];
  frontier?: Row[];
  slowest_jobs?: Row[];
  growth?: Row[];
  commitment_options?: Row[];
  projects?: Row[];
}

export interface ChartedPlan extends BriefPlan {
  reservation: Row;
  series: Row[];
}

const ASKED = ["from", "to", "last", "tz", "commit", "max-delay", "at", "no-fluid", "assume-complete"];

/** The dates and the planner's own options in the URL. A pool is planned whole, so filters do not apply. */
export function usePlanParams(): Params {
  const query = useParams();
  const params: Params = Object.fromEntries(ASKED.map((name) => [name, query.getAll(name)]));
  // The date picker shows 30 days by default, whereas the command would take a year.
  return { ...params, recent: "true" };
}

/** Null `more` waits, so that a slow question can follow a quick one. */
export function usePlan<T extends BriefPlan>(more: Params | null): Resource<T> {
  const params = usePlanParams();
  return useApi<T>("plan", more && { ...params, ...more });
}

const signedPercent = new Intl.NumberFormat("en-US", {
  style: "percent",
  maximumFractionDigits: 1,
  signDisplay: "exceptZero",
});

export function formatError(error: number | null): string {
  return error === null ? UNKNOWN : signedPercent.format(error);
}
