import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Answer } from "./api.ts";

export interface Status extends Answer {
  now: string;
  money: { currency: string; has_teams: boolean };
  sync?: { configured: boolean; last_error: string | null };
  store: {
    empty: boolean;
    demo: boolean;
    jobs: number;
    size_bytes: number;
    data_from: string | null;
    data_to: string | null;
  };
}

export const StatusContext = createContext<Status | undefined>(undefined);

/** The answer of `/api/v1/status`, fetched once for the whole page. */
export function useStatus(): Status | undefined {
  return useContext(StatusContext);
}
