// Moves the timeline's window, from the whole history down to single seconds.
import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../components/Icon.tsx";
import { useStatus } from "../../lib/status.ts";
import { HOUR_MS, MINUTE_MS, type Period, parseTime, SECOND_MS, zoomTo } from "../../lib/time.ts";

const SHORTEST_MS = 10 * SECOND_MS;
const GESTURE_PAUSE_MS = 150;
const WHEEL_PX_TO_DOUBLE = 120;

function rounded({ from, to }: Period): Period {
  const unit = [HOUR_MS, MINUTE_MS].find((length) => to - from >= 96 * length) ?? SECOND_MS;
  return { from: Math.round(from / unit) * unit, to: Math.round(to / unit) * unit };
}

/** `factor` times as long, with the point at `pivot` (from 0 to 1) staying where it is. */
function scaled({ from, to }: Period, factor: number, pivot = 0.5): Period {
  const length = Math.max(SHORTEST_MS, (to - from) * factor);
  const start = from + pivot * (to - from - length);
  return { from: start, to: start + length };
}

function shifted({ from, to }: Period, share: number): Period {
  return { from: from + share * (to - from), to: to + share * (to - from) };
}

/** The period with some of the time before and after it. */
export function widened(period: Period, factor: number): Period {
  return rounded(scaled(period, factor));
}

/** Slides a period, and shortens it if it must, to lie within the bounds. */
function keptWithin(bounds: Period, { from, to }: Period): Period {
  const length = Math.min(to - from, bounds.to - bounds.from);
  const start = Math.max(bounds.from, Math.min(from, bounds.to - length));
  return { from: start, to: start + length };
}

type Move = (view: Period) => Period;

const STEPS = [
  { label: "Earlier", key: ",", icon: ChevronLeft, move: (view: Period) => shifted(view, -0.5) },
  { label: "Zoom out", key: "-", icon: ZoomOut, move: (view: Period) => scaled(view, 3) },
  { label: "Zoom in", key: "+", icon: ZoomIn, move: (view: Period) => scaled(view, 1 / 3) },
  { label: "Later", key: ".", icon: ChevronRight, move: (view: Period) => shifted(view, 0.5) },
];

export function ZoomButtons({ onMove }: { onMove: (move: Move) => void }) {
  return (
    <span class="inline">
      {STEPS.map(({ label, key, icon, move }) => (
        <button
          key={label}
          type="button"
          class="icon-button"
          title={`${label} (${key})`}
          aria-label={label}
          onClick={() => onMove(move)}
        >
          <Icon of={icon} />
        </button>
      ))}
    </span>
  );
}

/** A view that moves at once. It becomes the dashboard's dates, which asks for data, when it comes to rest. */
export function useMovingView(window: Period): [Period, (move: Move) => void] {
  const store = useStatus()?.store;
  const [moved, setMoved] = useState<Period>();
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const latest = useRef<Period | undefined>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const bounds = {
    from: Math.min(window.from, store?.data_from ? parseTime(store.data_from) : Infinity),
    to: Math.max(window.to, store?.data_to ? parseTime(store.data_to) : 0),
  };
  const onMove = (move: Move) => {
    const view = keptWithin(bounds, move(latest.current ?? window));
    latest.current = view;
    setMoved(view);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      zoomTo(rounded(view));
      latest.current = undefined;
      setMoved(undefined);
    }, GESTURE_PAUSE_MS);
  };
  return [moved ?? window, onMove];
}

const plotOf = ({ target }: Event) => (target instanceof Element ? target.closest(".chart-input") : null);

/** For an element around charts. Ctrl with the wheel, which a pinch also sends, zooms; Shift pans. */
export function gestures(onMove: (move: Move) => void) {
  const pan = (plot: Element, pixels: number) => onMove((view) => shifted(view, pixels / plot.clientWidth));
  return {
    onWheel: (event: WheelEvent) => {
      const plot = plotOf(event);
      const zooms = event.ctrlKey || event.metaKey;
      if (!plot || !(zooms || event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))) return;
      event.preventDefault();
      if (!zooms) return pan(plot, event.deltaX || event.deltaY);
      const pivot = (event.clientX - plot.getBoundingClientRect().left) / plot.clientWidth;
      onMove((view) => scaled(view, 2 ** (event.deltaY / WHEEL_PX_TO_DOUBLE), pivot));
    },
    // Keeps the chart from starting a selection.
    onPointerDownCapture: (event: PointerEvent) => event.shiftKey && event.preventDefault(),
    onPointerMove: (event: PointerEvent) => {
      const plot = plotOf(event);
      if (plot && event.shiftKey && event.buttons === 1) pan(plot, -event.movementX);
    },
    onKeyDown: (event: KeyboardEvent) => {
      const step = STEPS.find(({ key }) => key === event.key);
      if (step && !event.ctrlKey && !event.metaKey) onMove(step.move);
    },
  };
}
