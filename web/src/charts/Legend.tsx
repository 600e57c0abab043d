import type { Series } from "./series.ts";

export function Swatch({ series: { kind = "stack", dashed, color } }: { series: Series }) {
  return <span class={`swatch ${kind} ${dashed ? "dashed" : ""}`} style={{ color }} />;
}

interface LegendProps {
  series: Series[];
  hidden: string[];
  hasGaps: boolean;
  onChange: (hidden: string[]) => void;
}

export function Legend({ series, hidden, hasGaps, onChange }: LegendProps) {
  return (
    <div class="legend">
      {series
        .filter(({ kind }) => kind !== "tooltip")
        .map((one) => {
          const shown = !hidden.includes(one.name);
          return (
            <button
              key={one.name}
              type="button"
              aria-pressed={shown}
              title={`${shown ? "Hide" : "Show"} ${one.name}`}
              onClick={() =>
                onChange(shown ? [...hidden, one.name] : hidden.filter((name) => name !== one.name))
              }
            >
              <Swatch series={one} />
              <span class="clipped">{one.name}</span>
            </button>
          );
        })}
      {hasGaps && (
        <span class="inline">
          <span class="swatch gap" />
          No data
        </span>
      )}
    </div>
  );
}
