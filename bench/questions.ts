// The five questions, asked of Slotwise over HTTP and of the peers in SQL.

import assert from "node:assert/strict";
import { DAY, START } from "./data.ts";
import type { Cells, Peer } from "./peers.ts";
import { median, timed } from "./tools.ts";

type Window = { from: number; to: number };
type Row = Record<string, string | number | null>;

type Question = {
  name: string;
  days: number;
  report: string;
  sql(peer: Peer, window: Window): string;
  /** Slotwise's row in the peers' columns: the keys, then the figures. */
  cells(row: Row): Cells;
  keys: number;
  approximate?: boolean;
};

const rowsOf = (peer: Peer, { from, to }: Window) =>
  `used WHERE ${peer.within(from, to)} AND coalesce(statement_type, '') <> 'SCRIPT' AND period_slot_ms > 0`;
const floored = (seconds: string, step: number) => `(${seconds}) - (${seconds}) % ${step}`;
const secondOf = (time: unknown) => Date.parse(String(time)) / 1000;

function useBy(name: string, days: number, step: number, by: string, column: string, top: boolean): Question {
  const [report, time, total] =
    step === DAY ? ["daily", "day", "slot_days"] : ["hourly", "hour", "slot_hours"];
  return {
    name,
    days,
    report: `${report}?by=${by}${top ? "&top=10" : ""}`,
    keys: 2,
    cells: (row) => [secondOf(row[time]), row[column] ?? "", row[total] ?? null],
    sql(peer, window) {
      const sums = `SELECT ${floored(peer.second, step)} AS period, ${column} AS name, sum(period_slot_ms) / ${step}000 AS total FROM ${rowsOf(peer, window)} GROUP BY period, name`;
      if (!top) return sums;
      // One pass: the ranking is made from the sums, not from the rows again.
      return `SELECT period, CASE WHEN place <= 10 THEN name ELSE '(other)' END AS shown, sum(total) AS sum
        FROM (SELECT *, dense_rank() OVER (ORDER BY whole DESC, name) AS place
              FROM (SELECT *, round(sum(total) OVER (PARTITION BY name), 6) AS whole FROM (${sums})))
        GROUP BY period, shown`;
    },
  };
}

export const QUESTIONS: Question[] = [
  useBy("daily by project, top 10, 180 days", 180, DAY, "project", "project_id", true),
  useBy("daily by reservation, 180 days", 180, DAY, "reservation", "reservation_id", false),
  useBy("hourly by user, top 10, 30 days", 30, 3600, "user", "user_email", true),
  {
    name: "daily per-second peak, 180 days",
    days: 180,
    report: "daily?",
    keys: 1,
    cells: (row) => [secondOf(row.day), row.peak_slots ?? null],
    sql: (peer, window) => `SELECT ${floored(peer.second, DAY)} AS day, max(slots) AS peak
      FROM (SELECT period_start, sum(period_slot_ms) / 1000 AS slots FROM ${rowsOf(peer, window)} GROUP BY period_start) GROUP BY day`,
  },
  {
    name: "percentiles per reservation, 30 days",
    days: 30,
    report: "utilization?",
    keys: 1,
    approximate: true,
    cells: (row) => [row.reservation_id, row.p50_slots, row.p95_slots, row.p99_slots] as Cells,
    sql: (peer, window) => `SELECT reservation_id, ${peer.percentiles(window.to - window.from)}
      FROM (SELECT reservation_id, period_start, sum(period_slot_ms) / 1000 AS slots FROM ${rowsOf(peer, window)}
            AND reservation_id LIKE 'admin%' GROUP BY reservation_id, period_start) GROUP BY reservation_id`,
  },
];

const ROUNDS = 7;

/** No two rounds share a window, and short windows share no day. Round 0 warms up. */
function windowOf(question: Question, round: number): Window {
  if (question.days === 180)
    return { from: START + (round >> 1) * DAY, to: START + (180 - (round & 1)) * DAY };
  const from = START + (round % 6) * 30 * DAY + Math.floor(round / 6) * 11 * DAY;
  return { from, to: from + question.days * DAY };
}

function expectAgreement(question: Question, ours: Cells[], theirs: Cells[], peer: string): void {
  const keyOf = (cells: Cells) =>
    cells
      .slice(0, question.keys)
      .map((cell) => cell ?? "")
      .join("|");
  const expected = new Map(theirs.map((cells) => [keyOf(cells), cells]));
  assert.equal(ours.length, theirs.length, `${question.name}: rows of Slotwise and ${peer}`);
  for (const cells of ours) {
    for (let column = question.keys; column < cells.length; column++) {
      const exact = Number(expected.get(keyOf(cells))?.[column]);
      const slack = question.approximate ? Math.max(0.5, exact * 0.005) : exact * 1e-9;
      assert.ok(
        Math.abs(Number(cells[column]) - exact) <= slack,
        `${question.name}: ${cells} against ${peer}'s ${exact}`,
      );
    }
  }
}

/** The median milliseconds of Slotwise, then of each peer. Throws if an answer differs. */
export async function ask(question: Question, url: string, peers: Peer[]): Promise<number[]> {
  const times: number[][] = [[], ...peers.map(() => [])];
  for (let round = 0; round <= ROUNDS; round++) {
    const window = windowOf(question, round);
    const day = (second: number) => new Date(second * 1000).toISOString().slice(0, 10);
    const address = `${url}/api/v1/reports/${question.report}&from=${day(window.from)}&to=${day(window.to)}`;
    const [ours, answer] = await timed(async () => (await (await fetch(address)).json()) as { rows: Row[] });
    if (round > 0) times[0]?.push(ours);
    for (const [index, peer] of peers.entries()) {
      const [theirs, rows] = await timed(() => peer.query(question.sql(peer, window)));
      expectAgreement(question, answer.rows.map(question.cells), rows, peer.name);
      if (round > 0) times[index + 1]?.push(theirs);
    }
  }
  return times.map(median);
}
