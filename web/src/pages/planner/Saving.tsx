import { PiggyBank } from "lucide";
import { Icon } from "../../components/Icon.tsx";
import { numberIn, textIn } from "../../lib/api.ts";
import { href } from "../../lib/url.ts";
import { formatError, usePlan } from "./plan.ts";

/** The planner's recommendation in one line. It is asked for only once `ready`, and is absent until known. */
export function Saving({ ready }: { ready: boolean }) {
  const plan = usePlan(ready ? { brief: "true" } : null);
  const summary = plan.loading ? undefined : plan.data?.summary;
  if (plan.data?.rows.length === 0) return null;
  const error = numberIn(summary, "backtest_error");
  return (
    <section class="saving" aria-label="Saving" aria-busy={plan.loading}>
      <Icon of={PiggyBank} />
      <span>
        <strong>{textIn(summary, "recommendation")}</strong>{" "}
        <span class="muted">
          {plan.loading && "Looking for cheaper settings…"}
          {plan.error}
          {summary &&
            (error === null
              ? "The replay's error is not measured."
              : `Backtest error: ${formatError(error)}.`)}
        </span>
      </span>
      <a href={href("/planner")}>Open the planner</a>
    </section>
  );
}
