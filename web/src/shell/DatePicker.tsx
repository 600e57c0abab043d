import { Calendar, ChevronDown } from "lucide";
import { useState } from "preact/hooks";
import { Icon } from "../components/Icon.tsx";
import { useStatus } from "../lib/status.ts";
import { DAY_MS, formatPeriod, formatTime, parsePeriod, parseTime, zoned, zoomTo } from "../lib/time.ts";
import { setParams, useParams } from "../lib/url.ts";
import { Popover } from "./Popover.tsx";

const DEFAULT_DAYS = 30;
/** By the value of `last`. Without one, the server takes whole days up to the end of the data. */
const PRESETS = new Map([
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ...[3, 7, 14, DEFAULT_DAYS, 90, 180].map((days): [string, string] => [
    days === DEFAULT_DAYS ? "" : `${days}d`,
    `Last ${days} days`,
  ]),
]);

function currentPreset(params: URLSearchParams): string | null {
  return params.has("from") || params.has("to") ? null : (params.get("last") ?? "");
}

function describeWindow(params: URLSearchParams): string {
  const [from, to, preset] = [params.get("from"), params.get("to"), currentPreset(params)];
  if (preset === `${DEFAULT_DAYS}d`) return `Last ${24 * DEFAULT_DAYS} hours`;
  if (preset !== null) return PRESETS.get(preset) ?? `Last ${preset}`;
  if (from && to) return formatPeriod(parsePeriod({ from, to }));
  if (from) return `Since ${formatTime(parseTime(from), "dayAndMinute")}`;
  return `${params.get("last") ?? `${DEFAULT_DAYS}d`} to ${formatTime(parseTime(to ?? ""), "minute")}`;
}

function wallClock(instant: number): string {
  return zoned(instant).toPlainDateTime().toString({ smallestUnit: "minute" });
}

function TimeInput({
  label,
  value,
  onInput,
}: {
  label: string;
  value: string;
  onInput: (value: string) => void;
}) {
  return (
    <label>
      {label}
      <input
        type="datetime-local"
        required
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

function CustomRange({ onDone }: { onDone: () => void }) {
  const params = useParams();
  const store = useStatus()?.store;
  const end = parseTime(params.get("to") ?? store?.data_to ?? new Date().toISOString());
  const start = params.get("from");
  const [from, setFrom] = useState(wallClock(start ? parseTime(start) : end - DEFAULT_DAYS * DAY_MS));
  const [to, setTo] = useState(wallClock(end));
  const apply = (event: Event) => {
    event.preventDefault();
    zoomTo(parsePeriod({ from, to }));
    onDone();
  };
  return (
    <form onSubmit={apply}>
      <TimeInput label="From" value={from} onInput={setFrom} />
      <TimeInput label="To (excluded)" value={to} onInput={setTo} />
      <button type="submit" class="button primary" disabled={from >= to}>
        Apply
      </button>
      {store?.data_to && (
        <p class="muted">
          “Last” counts back from the end of stored data, {formatTime(parseTime(store.data_to))}. The last{" "}
          {DEFAULT_DAYS} days begin at midnight.
        </p>
      )}
    </form>
  );
}

export function DatePicker() {
  const params = useParams();
  const preset = currentPreset(params);
  const store = useStatus()?.store;
  const button = (
    <>
      <Icon of={Calendar} size={14} />
      {describeWindow(params)}
      <Icon of={ChevronDown} size={14} />
    </>
  );
  return (
    <Popover label="Dates" button={button} active={preset === null}>
      {(close) => (
        <div class="dates">
          <div class="menu">
            {[...PRESETS].map(([last, label]) => (
              <button
                key={last}
                type="button"
                aria-pressed={last === preset}
                onClick={() => {
                  setParams({ last, from: null, to: null });
                  close();
                }}
              >
                {label}
              </button>
            ))}
            {store?.data_from && (
              <button
                type="button"
                onClick={() => {
                  setParams({ from: store.data_from, to: store.data_to, last: null });
                  close();
                }}
              >
                All stored data
              </button>
            )}
          </div>
          <CustomRange onDone={close} />
        </div>
      )}
    </Popover>
  );
}
