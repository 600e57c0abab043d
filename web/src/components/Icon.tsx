import type { IconNode } from "lucide";
import { h } from "preact";

/** Draws an icon of the `lucide` package. It is decoration: give the meaning in words too. */
export function Icon({ of, size = 16 }: { of: IconNode; size?: number }) {
  return (
    <svg class="icon" width={size} height={size} viewBox="0 0 24 24" aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}
