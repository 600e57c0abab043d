import { RefreshCw } from "lucide";
import { Badge, Meter } from "../components/Badge.tsx";
import { Icon } from "../components/Icon.tsx";
import { formatSeconds } from "../lib/format.ts";
import { useStatus } from "../lib/status.ts";
import { type SyncState, useSync } from "../lib/sync.ts";
import { formatTime, MINUTE_MS, parseTime, SECOND_MS } from "../lib/time.ts";

function Outcome({ state }: { state: SyncState }) {
  if (state.running) {
    return (
      <span class="muted" title={state.activity ?? undefined}>
        Syncing <Meter ratio={state.progress ?? 0} />
      </span>
    );
  }
  if (!state.last_error) return null;
  return (
    <Badge tone="bad" title={state.last_error}>
      The last sync failed
    </Badge>
  );
}

/** How recent the stored data is and, where BigQuery is configured, a button to sync now. */
export function Freshness() {
  const end = useStatus()?.store.data_to;
  const { state, refusal, syncNow } = useSync();
  const ageMs = end && state ? parseTime(state.now) - parseTime(end) : 0;
  const age =
    ageMs >= 2 * MINUTE_MS &&
    ` (${formatSeconds(Math.floor(ageMs / MINUTE_MS) * (MINUTE_MS / SECOND_MS))} ago)`;
  return (
    <>
      {end && (
        <span class="muted">
          Data to {formatTime(parseTime(end), "dayAndMinute")}
          {age}
        </span>
      )}
      {state && (
        <>
          <span role="status">{refusal ?? <Outcome state={state} />}</span>
          <button
            type="button"
            class="button"
            disabled={state.running}
            title={`The next scheduled sync is at ${formatTime(parseTime(state.next_sync), "minute")}`}
            onClick={syncNow}
          >
            <Icon of={RefreshCw} size={14} /> Sync now
          </button>
        </>
      )}
    </>
  );
}
