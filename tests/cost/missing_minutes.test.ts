// RESERVATIONS_TIMELINE has no row while a reservation does not exist, nor, after 180 days, while
// nothing changes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, expectSums, only } from "../support/expect.ts";
import { at, BI, between, changed, days, ETL, minutes, reservation, steady } from "../support/rows.ts";
import type { Slotwise } from "../support/slotwise.ts";
import { expectNote, loaded, TRIFLE } from "./support.ts";

const [etl, bi] = [minutes("etl", 100), minutes("bi", 50)];

/** An hour of `etl` costs $6, and one of `bi` $3. */
async function expectCosts(slotwise: Slotwise, costs: Record<string, number>) {
  expectSums(await slotwise.report("bill", "--by", "reservation"), "reservation_id", "cost", costs);
}

test("a reservation is not billed between its deletion and its next creation", async (t) => {
  const twoLives = [...etl.slice(0, 360), ...etl.slice(1080)];
  await expectCosts(await loaded(t, [twoLives, [TRIFLE]]), { [ETL]: 72 });

  const briefLives = [...etl.slice(30, 50), ...etl.slice(1390, 1410)];
  const slotwise = await loaded(t, [briefLives, bi, [TRIFLE]]);
  await expectCosts(slotwise, { [ETL]: 4, [BI]: 72 });
  expectRow(only(await slotwise.report("utilization"), { reservation_id: ETL }), {
    avg_capacity: (100 * 40) / 1440,
    current_capacity: 0,
  });
});

test("each admin project's timeline speaks only for itself", async (t) => {
  const other = bi.map((row) => ({ ...row, project_id: "other", reservation_id: "other:US.bi" }));
  const [night, evening] = [etl.slice(0, 360), etl.slice(1080)];
  const deleted = await loaded(t, [[...night, ...evening], other, [TRIFLE]]);
  await expectCosts(deleted, { [ETL]: 72, "other:US.bi": 72 });

  const unread = await loaded(t, [other, [TRIFLE]]);
  await unread.load([night, evening], []);
  await expectCosts(unread, { [ETL]: 144, "other:US.bi": 72 });
});

test("the timeline tells of lives that the changes have forgotten or not yet seen", async (t) => {
  const lives = [...etl.slice(0, 60), ...etl.slice(600, 660)];
  const slotwise = await loaded(t, [lives, bi, [TRIFLE]]);
  const creation = reservation("etl", 100, 0, changed(at("10:00"), "CREATE"));
  await slotwise.load([[creation]], between(at(), at("10:30")));
  await expectCosts(slotwise, { [ETL]: 12, [BI]: 72 });
});

test("settings hold through minutes that were not read, or that had no change", async (t) => {
  const unread = await loaded(t, [etl.slice(0, 360), [TRIFLE]], between(at(), at("06:00")));
  await unread.load([etl.slice(1080)], between(at("18:00"), at("24:00")));
  await expectCosts(unread, { [ETL]: 144 });
  expectNote(await unread.answer("report", "bill", ...days(1)), /no rows of admin:US.etl.*taken to hold/);

  const onlyChanges = [etl[0], { ...etl[720], slot_capacity: 300 }, bi[0]];
  await expectCosts(await loaded(t, [onlyChanges, [TRIFLE]]), { [ETL]: 72 + 216, [BI]: 72 });

  const ragged = await loaded(t, [etl.slice(0, 1438), bi, [TRIFLE]]);
  await expectCosts(ragged, { [ETL]: 144, [BI]: 72 });
  assert.doesNotMatch((await ragged.answer("report", "bill", ...days(1))).notes.join(), /taken to hold/);
});

test("autoscaling stays in its own minutes when a life or the coverage ends within a quarter", async (t) => {
  const levels = [...steady(600, 60), ...steady(0, 780), ...steady(50, 60)];
  const scaled = minutes("etl", 0, at("10:00"), levels);
  const reborn = await loaded(t, [[...scaled.slice(0, 602), ...scaled.slice(612)], bi, [TRIFLE]]);
  expectRow(only(await reborn.report("bill"), { kind: "autoscale" }), { slot_seconds: 650 * 60 });

  const partlyRead = await loaded(t, [scaled, [TRIFLE]], between(at(), at("10:05")));
  expectRow(only(await partlyRead.report("utilization")), { avg_capacity: 600 / 605 });
});
