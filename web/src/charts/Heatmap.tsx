import { numberIn, type Row } from "../lib/api.ts";
import { formatCompact, formatNumber, UNKNOWN } from "../lib/format.ts";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, "0"));

function Cell({ when, slots, most }: { when: string; slots: number | null; most: number }) {
  if (slots === null) {
    return (
      <td class="gap" title={`${when}: no data`}>
        {UNKNOWN}
      </td>
    );
  }
  const heat = most > 0 ? slots / most : 0;
  return (
    <td
      class={heat > 0.7 ? "hot" : undefined}
      style={{ "--heat": heat }}
      title={`${when}: ${formatNumber(slots)} slots`}
    >
      {formatCompact(Number(slots.toFixed(most < 10 ? 1 : 0)))}
    </td>
  );
}

/** The `heatmap` report. It is a table, so its numbers can be read without colour or a pointer. */
export function Heatmap({ rows }: { rows: Row[] }) {
  const slots = new Map(rows.map((row) => [`${row.weekday} ${row.hour_of_day}`, numberIn(row, "avg_slots")]));
  const most = Math.max(0, ...[...slots.values()].map((value) => value ?? 0));
  return (
    <div class="heatmap">
      <table>
        <thead>
          <tr>
            <th scope="col">Hour</th>
            {HOURS.map((hour) => (
              <th key={hour} scope="col">
                {hour}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {WEEKDAYS.map((weekday, day) => (
            <tr key={weekday}>
              <th scope="row">{weekday}</th>
              {HOURS.map((hour, at) => (
                <Cell
                  key={hour}
                  when={`${weekday} ${hour}:00`}
                  slots={slots.get(`${day + 1} ${at}`) ?? null}
                  most={most}
                />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div class="legend">
        <span class="inline">
          0 <span class="heat-scale" /> {formatNumber(most)} mean slots
        </span>
      </div>
    </div>
  );
}
