import { Select } from "../components/controls.tsx";
import { useStatus } from "../lib/status.ts";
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
  const hasTeams = useStatus()?.money.has_teams;
  return (
    <search class="filter-bar" aria-label="Filters">
      <DatePicker />
      <Select label="Time zone" options={ZONES} value={timeZone()} onChange={(tz) => setParams({ tz })} />
      <span class="divider" />

      {FILTERS.filter((filter) => filter !== "team" || hasTeams || params.has(filter)).map((filter) => (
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
