// Moves the timeline's window, from whole seconds up to half a year.
import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide";
import { useRef } from "preact/hooks";
import { Icon } from "../../components/Icon.tsx";
import { DAY_MS, HOUR_MS, MINUTE_MS, type Period, SECOND_MS, zoomTo } from "../../lib/time.ts";

const SHORTEST_MS = 10 * SECOND_MS;
const LONGEST_MS = 180 * DAY_MS;
const WHEEL_PAUSE_MS = 120;
const WHEEL_PX_TO_DOUBLE = 120;

function rounded({ from, to }: Period): Period {
  const unit = [HOUR_MS, MINUTE_MS].find((length) => to - from >= 48 * length) ?? SECOND_MS;
  return { from: Math.round(from / unit) * unit, to: Math.round(to / unit) * unit };
}

/** `factor` times as long, with the point at `pivot` (from 0 to 1) staying where it is. */
export function scaled({ from, to }: Period, factor: number, pivot = 0.5): Period {
  const length = Math.max(SHORTEST_MS, Math.min((to - from) * factor, Math.max(LONGEST_MS, to - from)));
  const start = from + pivot * (to - from - length);
  return rounded({ from: start, to: start + length });
}

function shifted({ from, to }: Period, share: number): Period {
  return rounded({ from: from + share * (to - from), to: to + share * (to - from) });
}

export function ZoomButtons({ period }: { period: Period }) {
  const moves = [
    { label: "Earlier", icon: ChevronLeft, to: shifted(period, -0.5) },
    { label: "Zoom out", icon: ZoomOut, to: scaled(period, 3) },
    { label: "Zoom in", icon: ZoomIn, to: scaled(period, 1 / 3) },
    { label: "Later", icon: ChevronRight, to: shifted(period, 0.5) },
  ];
  return (
    <span class="inline">
      {moves.map(({ label, icon, to }) => (
        <button
          key={label}
          type="button"
          class="icon-button"
          title={label}
          aria-label={label}
          onClick={() => zoomTo(to)}
        >
          <Icon of={icon} />
        </button>
      ))}
    </span>
  );
}

/** A wheel handler for charts: with Ctrl, which a pinch also sends, it zooms about the pointer. */
export function useWheelZoom(period: Period): (event: WheelEvent) => void {
  const gesture = useRef<{ pixels: number; timer?: ReturnType<typeof setTimeout> }>({ pixels: 0 }).current;
  return (event) => {
    const plot = event.target instanceof Element ? event.target.closest(".chart-input") : null;
    if (!plot || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    const { left, width } = plot.getBoundingClientRect();
    gesture.pixels += event.deltaY;
    clearTimeout(gesture.timer);
    gesture.timer = setTimeout(() => {
      zoomTo(scaled(period, 2 ** (gesture.pixels / WHEEL_PX_TO_DOUBLE), (event.clientX - left) / width));
      gesture.pixels = 0;
    }, WHEEL_PAUSE_MS);
  };
}
