// The capacity timeline is the same however its rows are ordered, repeated and split.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only, seededRandom } from "../support/expect.ts";
import { at, between, minutes, plusSeconds, type Row } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const START = at("23:00");
const MINUTES = 1600; // over two midnights
const WINDOW = between(START, plusSeconds(START, MINUTES * 60));

/** One reservation whose baseline changes now and then, at times within a minute. */
function randomTimeline(name: string, random: (limit: number) => number) {
  const baselines = [100];
  while (baselines.length < MINUTES * 60) {
    const mayChange = baselines.length % 60 === 0 || baselines.length % 60 === 17;
    baselines.push(mayChange && random(90) === 0 ? 50 * random(4) : (baselines.at(-1) ?? 0));
  }
  const template = minutes(name, 0)[0];
  const rows = Array.from({ length: MINUTES }, (_, minute): Row => {
    const seconds = baselines.slice(minute * 60, (minute + 1) * 60);
    const start = plusSeconds(START, minute * 60);
    const details = seconds.map((slots, second) => ({
      start_time: plusSeconds(start, second),
      autoscale_current_slots: 0,
      slots_assigned: slots,
    }));
    const changes = seconds[0] !== seconds[59];
    return {
      ...template,
      period_start: start,
      slot_capacity: seconds[59],
      per_second_details: changes ? details : [],
    };
  });
  return { rows, slotSeconds: baselines.reduce((sum, slots) => sum + slots) };
}

for (const seed of [1, 2, 3]) {
  test(`shuffled, repeated and overlapping minutes count once, seed ${seed}`, async (t) => {
    const random = seededRandom(seed);
    const [etl, bi] = [randomTimeline("etl", random), randomTimeline("bi", random)];
    const rows = [...etl.rows, ...bi.rows];
    const shuffled = (some: Row[]) =>
      some
        .map((row) => ({ row, place: random(1e6) }))
        .sort((a, b) => a.place - b.place)
        .map(({ row }) => row);
    const early = rows.filter((row) => (row.period_start as Date) < at("09:00", 1) && random(3) > 0);
    const repeats = rows.filter(() => random(5) === 0);

    const slotwise = new Slotwise(t);
    const load = async (files: Row[][]) =>
      only(JSON.parse((await slotwise.load(files, [...WINDOW, "--format", "json"])).stdout).rows);
    expectRow(await load([shuffled(early)]), { added: early.length, updated: 0, known: 0 });
    expectRow(await load([shuffled([...rows, ...repeats]), repeats]), {
      added: rows.length - early.length,
      updated: 0,
      known: early.length + 2 * repeats.length,
    });

    const stored = await slotwise.answer("sql", "SELECT count(*) AS minutes FROM RESERVATIONS_TIMELINE");
    assert.deepEqual(stored.rows, [{ minutes: rows.length }]);
    const report = await slotwise.report("utilization", ...WINDOW);
    for (const [name, { slotSeconds }] of Object.entries({ etl, bi })) {
      const row = only(report, { reservation_id: `admin:US.${name}` });
      expectRow(row, { avg_capacity: slotSeconds / (MINUTES * 60) });
    }
  });
}

test("of two rows for one minute the later wins, and keeps what only the earlier told", async (t) => {
  const slotwise = new Slotwise(t);
  const [first] = minutes("etl", 100);
  await slotwise.load([[{ ...first }, { ...first, slot_capacity: 200, edition: null }]]);
  const { rows } = await slotwise.answer("sql", "SELECT slot_capacity, edition FROM RESERVATIONS_TIMELINE");
  assert.deepEqual(rows, [{ slot_capacity: 200, edition: "ENTERPRISE" }]);
});

test("a bad row after many minutes leaves none of them", async (t) => {
  const slotwise = new Slotwise(t);
  const rows = ["a", "b", "c", "d"].flatMap((name) => minutes(name, 100));
  await assert.rejects(slotwise.load([[...rows, { ...rows[0], slot_capacity: -1 }]]), /row 5761.*negative/);
  assert.deepEqual((await slotwise.answer("sql", "FROM RESERVATIONS_TIMELINE")).rows, []);
});

test("a minute that a spreadsheet leaves a millisecond early is still that minute", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[{ ...minutes("etl", 100)[0], period_start: plusSeconds(at("10:00"), -0.001) }]]);
  const { rows } = await slotwise.answer("sql", "SELECT period_start FROM RESERVATIONS_TIMELINE");
  assert.deepEqual(rows, [{ period_start: "2026-05-04T10:00:00Z" }]);
});
