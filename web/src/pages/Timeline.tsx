import { X } from "lucide";
import { Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Chart, type Marker } from "../charts/Chart.tsx";
import { COLORS } from "../charts/colors.ts";
import { periodsOf } from "../charts/series.ts";
import { Card } from "../components/Card.tsx";
import { CsvLink } from "../components/DataTable.tsx";
import { Icon } from "../components/Icon.tsx";
import { Empty, Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { type Answer, numberIn, type Row, textIn, useReport } from "../lib/api.ts";
import { DIMENSIONS, groupName } from "../lib/dimensions.ts";
import { formatSeconds, sentenceCase } from "../lib/format.ts";
import { type Period, parsePeriod, SECOND_MS, windowParams } from "../lib/time.ts";
import { setParams, useParams } from "../lib/url.ts";
import { Culprits } from "./diagnose/Culprits.tsx";
import { type ColumnSeries, knownSeries, timeIn } from "./diagnose/load.ts";
import { scaled, useWheelZoom, ZoomButtons } from "./diagnose/zoom.tsx";

interface Steps extends Answer {
  window: { from: string; to: string };
  step_seconds: number;
}

const POINTS = 400;
const SHOWN_AT_FIRST = 6;
const ON_DEMAND = "(on-demand)";
const UNPICKED = { pick: null, "pick-from": null, "pick-to": null };

const pale = (color: string, percent: number) => `color-mix(in srgb, ${color} ${percent}%, var(--surface))`;

const SLOTS: ColumnSeries[] = [
  { name: "Baseline", column: "baseline_slots", color: pale(COLORS.slate, 40) },
  { name: "Borrowed", column: "borrowed_slots", color: pale(COLORS.green, 70) },
  { name: "Autoscaled", column: "autoscale_slots", color: pale(COLORS.violet, 55) },
  {
    name: "Ceiling without borrowing",
    column: "ceiling_slots",
    color: COLORS.red,
    kind: "step",
    dashed: true,
  },
  { name: "Per-second peak", column: "peak_slots", color: COLORS.sky, kind: "area" },
  { name: "Mean use", column: "avg_slots", color: COLORS.ink, kind: "line" },
];

const JOBS: ColumnSeries[] = [
  { name: "Running", column: "running_jobs", color: COLORS.teal },
  { name: "Queued", column: "pending_jobs", color: COLORS.amber },
];

/** The busiest first, and after them the slots that are in no reservation. */
function byReservation(rows: Row[]): [string | null, Row[]][] {
  const rank = ([id, own]: [string | null, Row[]]) =>
    id?.includes(":") ? own.reduce((sum, row) => sum + (numberIn(row, "avg_slots") ?? 0), 0) : -1;
  return [...Map.groupBy(rows, (row) => textIn(row, "reservation_id"))].toSorted((a, b) => rank(b) - rank(a));
}

function markersOf(changes: Row[], reservation: string): Marker[] {
  return changes
    .filter((change) => change.reservation_id === reservation)
    .map((change) => ({
      time: timeIn(change, "change_timestamp") ?? 0,
      label: `${sentenceCase(String(change.kind))} changed: ${change.change}`,
    }));
}

/** The stretch that was dragged over, which the URL keeps. */
function usePick(): { reservation: string; period: Period } | undefined {
  const params = useParams();
  const reservation = params.get("pick");
  const [from = Number.NaN, to = Number.NaN] = ["from", "to"].map((end) =>
    Date.parse(params.get(`pick-${end}`) ?? ""),
  );
  return reservation && from < to ? { reservation, period: { from, to } } : undefined;
}

interface ReservationProps {
  id: string;
  name: string;
  rows: Row[];
  steps: Steps;
  markers: Marker[];
  picked?: Period;
}

function ReservationCharts({ id, name, rows, steps, markers, picked }: ReservationProps) {
  const window = parsePeriod(steps.window);
  const { periods, slots, jobs } = useMemo(
    () => ({
      periods: periodsOf(
        rows.map((row) => ({ ...row, coverage: row.avg_slots === null ? 0 : 1 })),
        "time",
        steps.step_seconds * SECOND_MS,
      ),
      slots: knownSeries(rows, SLOTS),
      jobs: knownSeries(rows, JOBS),
    }),
    [rows, steps],
  );
  const onSelect = ({ from, to }: Period) =>
    setParams({ pick: id, "pick-from": new Date(from).toISOString(), "pick-to": new Date(to).toISOString() });
  const shared = { periods, onSelect, highlight: picked };
  return (
    <Card title={name} actions={<ZoomButtons period={window} />}>
      <div class="stack" onWheel={useWheelZoom(window)}>
        <Chart
          {...shared}
          label={`Slots of ${name}`}
          unit="Slots"
          series={slots}
          markers={markers}
          height={200}
        />
        <Chart {...shared} label={`Jobs of ${name}`} unit="Most jobs at once" series={jobs} height={90} />
      </div>
    </Card>
  );
}

function PickActions({ period }: { period: Period }) {
  return (
    <>
      <button type="button" class="button" onClick={() => setParams(windowParams(scaled(period, 1.5)))}>
        Zoom to this
      </button>
      <button type="button" class="icon-button" aria-label="Close" onClick={() => setParams(UNPICKED)}>
        <Icon of={X} />
      </button>
    </>
  );
}

function Reservations({ steps, changes }: { steps: Steps; changes: Row[] }) {
  const [showAll, setShowAll] = useState(false);
  const pick = usePick();
  const window = parsePeriod(steps.window);
  const groups = useMemo(() => byReservation(steps.rows), [steps]);
  if (groups.length === 0) return <Empty />;
  const ids = groups.map(([id]) => id);
  const inView = pick && pick.period.from < window.to && window.from < pick.period.to;
  return (
    <div class="stack">
      {groups.map(([key, rows], place) => {
        const id = key ?? ON_DEMAND;
        const picked = inView && pick.reservation === id ? pick.period : undefined;
        if (place >= SHOWN_AT_FIRST && !showAll && !picked) return null;
        return (
          <Fragment key={id}>
            <ReservationCharts
              id={id}
              name={groupName(DIMENSIONS.reservation, key, ids)}
              rows={rows}
              steps={steps}
              markers={markersOf(changes, id)}
              picked={
                picked && { from: Math.max(picked.from, window.from), to: Math.min(picked.to, window.to) }
              }
            />
            {(picked || groups.length === 1) && (
              <Culprits
                reservation={id}
                period={picked ?? window}
                actions={picked && <PickActions period={picked} />}
              />
            )}
          </Fragment>
        );
      })}
      {groups.length > SHOWN_AT_FIRST && !showAll && (
        <button type="button" class="button" onClick={() => setShowAll(true)}>
          Show all {groups.length}
        </button>
      )}
    </div>
  );
}

export function Timeline() {
  const timeline = useReport<Steps>("timeline", { points: POINTS });
  const changes = useReport("changes");
  return (
    <>
      <Notes of={[timeline]} />
      <p class="hint muted">
        <span>
          Drag over a spike to see who made it. Pinch, or hold Ctrl and scroll, to zoom. Diamonds mark changed
          settings.
          {timeline.data && ` Each point is ${formatSeconds(timeline.data.step_seconds)}.`}
        </span>
        <CsvLink of={timeline} />
      </p>
      <Loaded of={timeline} height={420}>
        {(steps) => <Reservations steps={steps} changes={changes.data?.rows ?? []} />}
      </Loaded>
    </>
  );
}
