// Colours are CSS variables, which the SVG renderer passes through, so charts follow the theme by themselves.
import { isFilterable } from "../lib/dimensions.ts";

export const COLORS = {
  blue: "var(--blue)",
  teal: "var(--teal)",
  amber: "var(--amber)",
  violet: "var(--violet)",
  pink: "var(--pink)",
  sky: "var(--sky)",
  green: "var(--green)",
  brown: "var(--brown)",
  red: "var(--red)",
  grey: "var(--grey)",
  slate: "var(--slate)",
  ink: "var(--text)",
};

const { red, grey, slate, ink, ...hues } = COLORS;
const PALETTE = Object.values(hues);

/** How many groups one chart can tell apart. */
export const MAX_GROUPS = PALETTE.length;

const remembered = new Map<string, string>();

/** Colours for one chart's groups. Each keeps the colour it had before, unless a neighbour has it. */
export function groupColors(keys: (string | null)[]): (key: string | null) => string {
  const named = [...new Set(keys.filter(isFilterable))];
  const newLast = named.toSorted((a, b) => Number(remembered.has(b)) - Number(remembered.has(a)));
  const colors = new Map<string | null, string>();
  const free = new Set(PALETTE);
  for (const key of newLast) {
    const color =
      [remembered.get(key), ...free].find((candidate) => candidate && free.has(candidate)) ?? grey;
    free.delete(color);
    colors.set(key, color);
    remembered.set(key, color);
  }
  return (key) => colors.get(key) ?? (key === null ? slate : grey);
}
