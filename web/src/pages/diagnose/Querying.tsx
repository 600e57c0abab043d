import type { Resource } from "../../lib/api.ts";
import { useStatus } from "../../lib/status.ts";

/** Where BigQuery is configured, opening a job or a period can take as long as a query there. */
export function Querying({ of, about = "this job" }: { of: Resource<unknown>; about?: string }) {
  const isConnected = useStatus()?.sync?.configured;
  if (!isConnected || !of.loading) return null;
  return (
    <p class="muted" role="status">
      Querying BigQuery for whatever the store lacks about {about}…
    </p>
  );
}
