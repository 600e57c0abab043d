import { Info } from "lucide";
import type { Resource } from "../lib/api.ts";
import { Icon } from "./Icon.tsx";

/** What the server says about these answers, such as estimates and gaps, each note once. */
export function Notes({ of }: { of: Resource<{ notes: string[] }>[] }) {
  const notes = [...new Set(of.flatMap(({ data }) => data?.notes ?? []))];
  if (notes.length === 0) return null;
  return (
    <ul class="notes" aria-label="Notes">
      {notes.map((note) => (
        <li key={note}>
          <Icon of={Info} size={14} />
          {note}
        </li>
      ))}
    </ul>
  );
}
