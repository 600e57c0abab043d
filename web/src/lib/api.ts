import { useLayoutEffect, useState } from "preact/hooks";
import { useWindowEvent } from "./events.ts";
import { href, type Params, useParams, withQuery } from "./url.ts";

export type Value = string | number | boolean | null;
export type Row = Record<string, Value | undefined>;

export interface Answer {
  rows: Row[];
  notes: string[];
  window?: { from: string; to: string };
  total_rows?: number;
}

export interface Resource<T = Answer> {
  url: string;
  /** While `loading`, this is still the previous answer, so that the page does not flicker. */
  data?: T;
  error?: string;
  loading: boolean;
}

const REFRESH = "slotwise:refresh";

/** Asks again for everything on the page. */
export function refresh(): void {
  dispatchEvent(new Event(REFRESH));
}

/** The body of a good response, which is text for a format such as DDL; otherwise throws the server's message. */
export async function fetchJson<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The Slotwise server did not answer. Check that it is still running.");
  });
  const isText = response.headers.get("Content-Type")?.startsWith("text/");
  if (response.ok) return isText ? (response.text() as Promise<T>) : response.json();
  const body = await response.json().catch(() => ({}));
  throw new Error(body.error ?? `The server answered with status ${response.status}.`);
}

/** Fetches `url` whenever it changes; null fetches nothing and stays loading. */
export function useUrl<T>(url: string | null): Resource<T> {
  const refreshes = useWindowEvent(REFRESH);
  const [result, setResult] = useState<{ url?: string; data?: T; error?: string }>({});
  // A plain effect would hold the request back until the page had been painted.
  useLayoutEffect(() => {
    if (url === null) return;
    const request = new AbortController();
    const settle = (outcome: { data: T } | { error: string }) => {
      if (!request.signal.aborted) setResult({ url, ...outcome });
    };
    fetchJson<T>(url, { signal: request.signal }).then(
      (data) => settle({ data }),
      (error: Error) => settle({ error: error.message }),
    );
    return () => request.abort();
  }, [url, refreshes]);
  const loading = result.url !== url;
  return { url: url ?? "", data: result.data, error: loading ? undefined : result.error, loading };
}

/** `GET /api/v1/PATH` with exactly these parameters. Null parameters wait. */
export function useApi<T = Answer>(path: string, params: Params | null = {}): Resource<T> {
  return useUrl(params && withQuery(`/api/v1/${path}`, params));
}

/** A report under the filter bar's dates, zone and filters, which `params` can add to or override. */
export function useReport<T = Answer>(name: string, params: Params | null = {}): Resource<T> {
  useParams();
  return useUrl(params && href(`/api/v1/reports/${name}`, params));
}

export function numberIn(row: Row | undefined, column: string): number | null {
  const value = row?.[column];
  return typeof value === "number" ? value : null;
}

export function textIn(row: Row | undefined, column: string): string | null {
  const value = row?.[column];
  return value === null || value === undefined ? null : String(value);
}
