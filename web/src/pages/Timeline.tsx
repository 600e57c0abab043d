import { X } from "lucide";
import { Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Chart, type Marker } from "../charts/Chart.tsx";
import { COLORS } from "../charts/colors.ts";
import { type ColumnSeries, knownSeries, periodsOf } from "../charts/series.ts";
import { HELD_SLOTS, SLOTS } from "../charts/slots.ts";
import { Verdict } from "../components/Badge.tsx";
import { Card } from "../components/Card.tsx";
import { CsvLink } from "../components/DataTable.tsx";
import { Icon } from "../components/Icon.tsx";
import { both, Empty, Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { type Answer, numberIn, type Row, textIn, useReport } from "../lib/api.ts";
import { DIMENSIONS, groupName, ON_DEMAND } from "../lib/dimensions.ts";
import { formatPercent, formatSeconds, sentenceCase } from "../lib/format.ts";
import { overlaps, type Period, parsePeriod, SECOND_MS, windowParams } from "../lib/time.ts";
import { setParams, useParams } from "../lib/url.ts";
import { Culprits } from "./diagnose/Culprits.tsx";
import { timeIn } from "./diagnose/load.ts";
import { gestures, useMovingView, widened, ZoomButtons } from "./diagnose/zoom.tsx";

interface Steps extends Answer {
  window: { from: string; to: string };
  step_seconds: number;
}

const POINTS = 400;
const SHOWN_AT_FIRST = 6;
const UNPICKED = { pick: null, "pick-from": null, "pick-to": null };

const USE: ColumnSeries[] = [...HELD_SLOTS, SLOTS.ceiling, { ...SLOTS.peak, kind: "area" }, SLOTS.mean];

const JOBS: ColumnSeries[] = [
  { name: "Running", column: "running_jobs", color: COLORS.teal },
  { name: "Queued", column: "pending_jobs", color: COLORS.amber },
];

/**
 * The starved first, then the busiest, then slots in no reservation.
 * It goes by the last 30 days, so that zooming never moves a chart from under the pointer.
 */
function byReservation(rows: Row[], recent: Row[]) {
  const groups = [...Map.groupBy(rows, (row) => textIn(row, "reservation_id"))].map(([key, rows]) => ({
    key,
    rows,
    recent: recent.find((row) => row.reservation_id === key),
  }));
  const starved = (row?: Row) => Number(row?.verdict === "over");
  const use = (row?: Row) => numberIn(row, "avg_slots") ?? -1;
  return groups.toSorted((a, b) => starved(b.recent) - starved(a.recent) || use(b.recent) - use(a.recent));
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
  recent?: Row;
  steps: Steps;
  window: Period;
  markers: Marker[];
  picked?: Period;
}

function ReservationCharts({ id, name, rows, recent, steps, window, markers, picked }: ReservationProps) {
  const [view, onMove] = useMovingView(window);
  const { periods, slots, jobs } = useMemo(
    () => ({
      periods: periodsOf(
        rows.map((row) => ({ ...row, coverage: row.avg_slots === null ? 0 : 1 })),
        "time",
        steps.step_seconds * SECOND_MS,
      ),
      slots: knownSeries(rows, USE),
      jobs: knownSeries(rows, JOBS),
    }),
    [rows, steps],
  );
  const onSelect = ({ from, to }: Period) =>
    setParams({ pick: id, "pick-from": new Date(from).toISOString(), "pick-to": new Date(to).toISOString() });
  const shared = { periods, view, onSelect, highlight: picked };
  const actions = (
    <>
      {recent?.verdict && (
        <span class="inline muted">
          {formatPercent(numberIn(recent, "utilization"))} utilized in the last 30 days
          <Verdict verdict={textIn(recent, "verdict")} />
        </span>
      )}
      <ZoomButtons onMove={onMove} />
    </>
  );
  return (
    <Card title={name} actions={actions}>
      <div class="stack" {...gestures(onMove)}>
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
      <button type="button" class="button" onClick={() => setParams(windowParams(widened(period, 1.5)))}>
        Zoom to this
      </button>
      <button type="button" class="icon-button" aria-label="Close" onClick={() => setParams(UNPICKED)}>
        <Icon of={X} />
      </button>
    </>
  );
}

/** The chosen dates, which are ahead of the answer's while it loads. */
function useWindow(steps: Steps): Period {
  const params = useParams();
  return parsePeriod({
    from: params.get("from") ?? steps.window.from,
    to: params.get("to") ?? steps.window.to,
  });
}

function Reservations({ steps, recent, changes }: { steps: Steps; recent: Row[]; changes: Row[] }) {
  const [showAll, setShowAll] = useState(false);
  const pick = usePick();
  const window = useWindow(steps);
  const groups = useMemo(() => byReservation(steps.rows, recent), [steps, recent]);
  if (groups.length === 0) return <Empty />;
  const ids = groups.map(({ key }) => key);
  const inView = pick && overlaps(pick.period, window);
  return (
    <div class="stack timeline">
      {groups.map(({ key, ...group }, place) => {
        const id = key ?? ON_DEMAND;
        const picked = inView && pick.reservation === id ? pick.period : undefined;
        if (place >= SHOWN_AT_FIRST && !showAll && !picked) return null;
        return (
          <Fragment key={id}>
            <ReservationCharts
              id={id}
              name={groupName(DIMENSIONS.reservation, key, ids)}
              {...group}
              steps={steps}
              window={window}
              markers={markersOf(changes, id)}
              picked={picked}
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
  const recent = useReport("utilization", { from: null, to: null, last: null });
  return (
    <>
      <Notes of={[timeline]} />
      <p class="hint muted">
        <span>
          Drag over a spike to see who made it. Ctrl and scroll, or pinch, to zoom; Shift and drag to pan. ◆
          marks a changed setting.
          {timeline.data && ` Each point is ${formatSeconds(timeline.data.step_seconds)}.`}
        </span>
        <CsvLink of={timeline} />
      </p>
      <Loaded of={both(timeline, recent)} height={420}>
        {([steps, { rows }]) => (
          <Reservations steps={steps} recent={rows} changes={changes.data?.rows ?? []} />
        )}
      </Loaded>
    </>
  );
}
