import { useStatus } from "../lib/status.ts";
import { formatTime, parseTime } from "../lib/time.ts";

/** How recent the stored data is. */
export function Freshness() {
  const end = useStatus()?.store.data_to;
  return end ? <span class="muted">Data to {formatTime(parseTime(end), "minute")}</span> : null;
}
