// The URL is the dashboard's only state. Its parameters carry the API's names.
import { useWindowEvent } from "./events.ts";

/** Changes to a query string: a list repeats the parameter, and null, undefined or "" removes it. */
export type Params = Record<string, string | number | readonly string[] | null | undefined>;

export const FILTERS = [
  "location",
  "edition",
  "project",
  "reservation",
  "user",
  "job-type",
  "label",
  "team",
] as const;
export type Filter = (typeof FILTERS)[number];

const SHARED = ["from", "to", "last", "tz", ...FILTERS];

export function withQuery(path: string, base: Params, changes: Params = {}): string {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries({ ...base, ...changes })) {
    for (const value of [values ?? []].flat()) {
      if (value !== "") query.append(name, String(value));
    }
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

function currentParams(names?: string[]): Params {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries((names ?? [...query.keys()]).map((name) => [name, query.getAll(name)]));
}

/** A link to `path` that keeps the filter bar's dates, zone and filters. */
export function href(path: string, params: Params = {}): string {
  return withQuery(path, currentParams(SHARED), params);
}

export function navigate(url: string): void {
  const { pathname, search } = location;
  if (url === pathname + search) return;
  history.pushState(null, "", url);
  if (location.pathname !== pathname) scrollTo(0, 0);
  dispatchEvent(new Event("popstate"));
}

/** Changes this page's parameters. Any change returns a paged table to its first page. */
export function setParams(changes: Params): void {
  navigate(withQuery(location.pathname, currentParams(), { offset: null, ...changes }));
}

/** The URL's parameters; the component is redrawn when the URL changes. */
export function useParams(): URLSearchParams {
  useWindowEvent("popstate");
  return new URLSearchParams(location.search);
}

/** The option that the URL names, or else the first. */
export function useChoice<T extends { value: string }>(name: string, options: readonly [T, ...T[]]): T {
  const chosen = useParams().get(name);
  return options.find(({ value }) => value === chosen) ?? options[0];
}

/** Follows a plain click on a link to another page without reloading, so that links are plain `<a>`. */
export function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || modified || link.hash || link.hasAttribute("download") || link.origin !== origin) return;
  event.preventDefault();
  navigate(link.pathname + link.search);
}
