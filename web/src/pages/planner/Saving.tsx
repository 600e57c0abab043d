import { PiggyBank } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../../components/Icon.tsx";
import { fetchJson, numberIn, textIn } from "../../lib/api.ts";
import { HOUR_MS } from "../../lib/time.ts";
import { href, withQuery } from "../../lib/url.ts";
import { type BriefPlan, formatError, usePlanParams } from "./plan.ts";

interface Search {
  url: string;
  started: number;
  request: AbortController;
  finished: Promise<unknown>;
  plan?: BriefPlan;
  error?: string;
}

/** A search is dear and a sync barely moves its result, so the latest outlives the page and serves for an hour. */
let latest: Search | undefined;

function searchFor(url: string): Search {
  if (latest?.url === url && !latest.error && Date.now() - latest.started < HOUR_MS) return latest;
  latest?.request.abort();
  const request = new AbortController();
  const finished = fetchJson<BriefPlan>(url, { signal: request.signal }).then(
    (plan) => Object.assign(search, { plan }),
    (error: Error) => Object.assign(search, { error: error.message }),
  );
  const search: Search = { url, started: Date.now(), request, finished };
  latest = search;
  return search;
}

function useSearch(ready: boolean): Partial<Search> {
  const url = withQuery("/api/v1/plan", usePlanParams(), { brief: "true" });
  const [, redraw] = useState({});
  useEffect(() => {
    if (ready) searchFor(url).finished.then(() => redraw({}));
  }, [url, ready]);
  return latest?.url === url ? latest : {};
}

/** The planner's recommendation in one line. It is asked for only once `ready`, so that it delays nothing. */
export function Saving({ ready }: { ready: boolean }) {
  const { plan, error } = useSearch(ready);
  if (plan?.rows.length === 0) return null;
  const backtest = numberIn(plan?.summary, "backtest_error");
  const trust =
    backtest === null ? "The replay's error is not measured." : `Backtest error: ${formatError(backtest)}.`;
  return (
    <section class={`saving ${plan ? "good" : "neutral"}`} aria-label="Saving" aria-busy={!plan && !error}>
      <Icon of={PiggyBank} />
      <span>
        <strong>{textIn(plan?.summary, "recommendation")}</strong>{" "}
        <span class="muted">{plan ? trust : (error ?? "Looking for cheaper settings…")}</span>
      </span>
      <a href={href("/planner")}>Open the planner</a>
    </section>
  );
}
