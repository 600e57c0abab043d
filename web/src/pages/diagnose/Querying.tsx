import type { Resource } from "../../lib/api.ts";
import { useStatus } from "../../lib/status.ts";

/** Where BigQuery is configured, opening a job can take as long as a query there. */
export function Querying({ of }: { of: Resource<unknown> }) {
  const isConnected = useStatus()?.sync?.configured;
  if (!isConnected || !of.loading) return null;
  return (
    <p class="muted" role="status">
      Querying BigQuery for whatever the store lacks about this job…
    </p>
  );
}
