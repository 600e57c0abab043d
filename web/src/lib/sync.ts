import { useEffect, useState } from "preact/hooks";
import { fetchJson, refresh } from "./api.ts";
import { SECOND_MS } from "./time.ts";

export interface SyncState {
  configured: boolean;
  running: boolean;
  activity?: string | null;
  progress?: number | null;
  last_error: string | null;
  next_sync: string;
  now: string;
  revision: string;
}

const SYNC_URL = "/api/v1/sync";

let shownRevision: string | undefined;

/** Follows the server's syncing, and refreshes the page whenever the store has changed. */
export function useSync() {
  const [state, setState] = useState<SyncState>();
  const [refusal, setRefusal] = useState<string>();
  const [requests, setRequests] = useState(0);
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    const poll = async () => {
      const found = await fetchJson<{ sync: SyncState }>(SYNC_URL).catch(() => undefined);
      if (!isWanted || found?.sync.configured === false) return;
      if (found) {
        if (found.sync.revision !== (shownRevision ?? found.sync.revision)) refresh();
        shownRevision = found.sync.revision;
        setState(found.sync);
      }
      setRefusal(undefined);
      timer = window.setTimeout(poll, (found?.sync.running ? 2 : 20) * SECOND_MS);
    };
    poll();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [requests]);
  const syncNow = () =>
    fetchJson(SYNC_URL, { method: "POST" }).then(
      () => setRequests(requests + 1),
      (error: Error) => setRefusal(error.message),
    );
  return { state, refusal, syncNow };
}
