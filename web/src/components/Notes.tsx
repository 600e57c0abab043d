import { Info } from "lucide";
import type { Resource, Row } from "../lib/api.ts";
import { Icon } from "./Icon.tsx";
import { Prose } from "./Prose.tsx";

type Noted = Resource<{ notes: string[] }>;

/** The notes of one answer that another lacks. */
export function notesBeyond(one: Noted, other: Noted): string[] {
  return one.data?.notes.filter((note) => !other.data?.notes.includes(note)) ?? [];
}

/** What the server says about these answers, such as estimates and gaps, each note once. */
export function Notes({ of, jobs }: { of: (Noted | string[])[]; jobs?: Row[] }) {
  const notes = [...new Set(of.flatMap((one) => (Array.isArray(one) ? one : (one.data?.notes ?? []))))];
  if (notes.length === 0) return null;
  return (
    <ul class="notes" aria-label="Notes">
      {notes.map((note) => (
        <li key={note}>
          <Icon of={Info} size={14} />
          <Prose text={note} jobs={jobs} />
        </li>
      ))}
    </ul>
  );
}
