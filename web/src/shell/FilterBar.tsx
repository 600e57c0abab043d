import { Select } from "../components/controls.tsx";
import { timeZone } from "../lib/time.ts";
import { FILTERS, setParams, useParams } from "../lib/url.ts";
import { DatePicker } from "./DatePicker.tsx";
import { FilterMenu } from "./FilterMenu.tsx";

const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const ZONES = [...new Set(["UTC", OWN_ZONE, ...Intl.supportedValuesOf("timeZone")])].map((zone) => ({
  value: zone,
  label: zone.replaceAll("_", " "),
}));
const RESETTABLE = ["from", "to", "last", ...FILTERS];

export function FilterBar() {
  const params = useParams();
  return (
    <search class="filter-bar" aria-label="Filters">
      <DatePicker />
      <Select label="Time zone" options={ZONES} value={timeZone()} onChange={(tz) => setParams({ tz })} />
      <span class="divider" />
      {/* Teams exist only where the configuration defines them, so that filter shows once it is set. */}
      {FILTERS.filter((filter) => filter !== "team" || params.has(filter)).map((filter) => (
        <FilterMenu key={filter} filter={filter} />
      ))}
      {RESETTABLE.some((name) => params.has(name)) && (
        <button
          type="button"
          class="link-button"
          onClick={() => setParams(Object.fromEntries(RESETTABLE.map((name) => [name, null])))}
        >
          Reset
        </button>
      )}
    </search>
  );
}
