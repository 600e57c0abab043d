import { ChevronDown, X } from "lucide";
import { useState } from "preact/hooks";
import { Icon } from "../components/Icon.tsx";
import { Loaded } from "../components/Loaded.tsx";
import { type Row, textIn, useReport } from "../lib/api.ts";
import { DIMENSIONS, type Dimension } from "../lib/dimensions.ts";
import { sentenceCase, shortReservation } from "../lib/format.ts";
import { type Filter, setParams, useParams } from "../lib/url.ts";
import { Popover } from "./Popover.tsx";

const MAX_SUGGESTIONS = 100;

/** The values in use under the other filters, heaviest first. */
function Choices({ filter, chosen }: { filter: Filter; chosen: string[] }) {
  const [typed, setTyped] = useState("");
  const [pinned] = useState(chosen);
  const dimension = Object.values<Dimension>(DIMENSIONS).find((candidate) => candidate.filter === filter);
  const report = useReport(dimension ? "breakdown" : "labels", { by: dimension?.by, [filter]: null });
  const suggestion = (row: Row) =>
    dimension ? (textIn(row, dimension.column) ?? dimension.noneFilter) : `${row.key}=${row.value}`;
  const text = typed.trim();
  const matches = (rows: Row[]) =>
    [...new Set([...pinned, ...rows.flatMap((row) => suggestion(row) ?? []), ...chosen])]
      .filter((value) => value.toLowerCase().includes(text.toLowerCase()))
      .slice(0, MAX_SUGGESTIONS);
  const toggle = (value: string) =>
    setParams({
      [filter]: chosen.includes(value) ? chosen.filter((one) => one !== value) : [...chosen, value],
    });
  const addTyped = (event: Event) => {
    event.preventDefault();
    const found = matches(report.data?.rows ?? []);
    if (text) toggle(found.length === 1 ? (found[0] ?? text) : text);
    setTyped("");
  };
  return (
    <form class="choices" onSubmit={addTyped}>
      <input
        type="search"
        aria-label={`Find a ${sentenceCase(filter).toLowerCase()}`}
        placeholder={dimension ? "Search, or type and press Enter" : "Search, or type key=value"}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Loaded of={report} height={96}>
        {({ rows }) => (
          <div class="menu">
            {matches(rows).map((value) => (
              <label key={value} title={value}>
                <input type="checkbox" checked={chosen.includes(value)} onChange={() => toggle(value)} />
                <span class="clipped">{value}</span>
              </label>
            ))}
            {matches(rows).length === 0 && <p class="muted">No match in this period.</p>}
          </div>
        )}
      </Loaded>
    </form>
  );
}

export function FilterMenu({ filter }: { filter: Filter }) {
  const chosen = useParams().getAll(filter);
  const label = sentenceCase(filter);
  const [first] = chosen;
  const button =
    first === undefined ? (
      <>
        {label}
        <Icon of={ChevronDown} size={14} />
      </>
    ) : (
      <>
        {label}: <b class="clipped">{filter === "reservation" ? shortReservation(first) : first}</b>
        {chosen.length > 1 && <b>+{chosen.length - 1}</b>}
      </>
    );
  return (
    <div class="filter">
      <Popover label={label} button={button} active={first !== undefined}>
        {() => <Choices filter={filter} chosen={chosen} />}
      </Popover>
      {first !== undefined && (
        <button
          type="button"
          class="button active remove"
          aria-label={`Remove the ${label.toLowerCase()} filter`}
          onClick={() => setParams({ [filter]: null })}
        >
          <Icon of={X} size={13} />
        </button>
      )}
    </div>
  );
}
