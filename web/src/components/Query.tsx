import { href } from "../lib/url.ts";

export function queryHref(hash: string | null): string {
  return href("/queries", { query: hash });
}

/** One task may run several queries, so the start of the hash tells them apart. */
export function QueryLink({ hash, name }: { hash: string; name: string | null }) {
  return (
    <span class="inline">
      <a class="clipped" href={queryHref(hash)} title={name ?? hash}>
        {name ?? hash}
      </a>
      {name && <code class="muted">{hash.slice(0, 6)}</code>}
    </span>
  );
}
