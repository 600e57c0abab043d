import { useState } from "preact/hooks";
import type { Period } from "../lib/time.ts";
import { spanOf } from "./option.ts";

export interface Cursor {
  index: number;
  /** The period at which a selection began. */
  anchor?: number;
  /** Where the button went down, to tell a click from a drag. */
  downXPx?: number;
  /** The pointer's distance from the top of the plot; absent for the keyboard. */
  yPx?: number;
}

const MIN_DRAG_PX = 5;

function indexUnder(event: PointerEvent, box: DOMRect, periods: Period[], { from, to }: Period): number {
  const instant = from + ((to - from) * (event.clientX - box.left)) / box.width;
  return Math.max(
    0,
    periods.findLastIndex((period) => period.from <= instant),
  );
}

/** The period under the pointer or the keyboard's cursor, and the handlers that move it and select. */
export function useCursor(
  periods: Period[],
  span: Period,
  onSelect: (period: Period) => void,
  onClick: (at: Cursor) => void,
) {
  const [cursor, setCursor] = useState<Cursor | null>(null);
  const between = (a: number, b: number) => spanOf(periods.slice(Math.min(a, b), Math.max(a, b) + 1));
  const locate = (event: PointerEvent): Cursor => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    return { index: indexUnder(event, box, periods, span), yPx: event.clientY - box.top };
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const last = periods.length - 1;
    const { index = -1, anchor } = cursor ?? {};
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key];
    if (target !== undefined) {
      event.preventDefault();
      const selecting = event.shiftKey && cursor !== null;
      setCursor({
        index: Math.max(0, Math.min(last, target)),
        anchor: selecting ? (anchor ?? index) : undefined,
      });
    } else if (event.key === "Enter" || event.key === "Escape") {
      if (event.key === "Enter" && cursor) onSelect(between(anchor ?? index, index));
      setCursor(null);
    }
  };
  const handlers = {
    onKeyDown,
    onBlur: () => setCursor(null),
    onPointerLeave: () => setCursor(null),
    onPointerMove: (event: PointerEvent) => {
      const at = locate(event);
      setCursor((before) => ({ ...before, ...at }));
    },
    onPointerDown: (event: PointerEvent) => {
      if (event.button !== 0 || event.defaultPrevented) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      const at = locate(event);
      setCursor({ ...at, anchor: at.index, downXPx: event.clientX });
    },
    onPointerUp: (event: PointerEvent) => {
      if (cursor?.anchor === undefined || cursor.downXPx === undefined) return;
      const at = locate(event);
      if (Math.abs(event.clientX - cursor.downXPx) < MIN_DRAG_PX) onClick(at);
      else onSelect(between(cursor.anchor, at.index));
      setCursor(null);
    },
  };
  const selection = cursor?.anchor === undefined ? undefined : between(cursor.anchor, cursor.index);
  return { cursor, selection, handlers };
}
