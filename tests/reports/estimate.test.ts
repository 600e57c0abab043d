// Autoscaling that no view records, worked out by hand. A rise is held for 61 seconds.
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import { at, BI, between, changed, ETL, job, type Row, reservation, timeline } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const HELD = 61;
const ALONE = { ignore_idle_slots: true };
const BORROWS = { ignore_idle_slots: false };
const burst = (id: string, slots: number, start = at("10:00")) =>
  job(`in-${id}`, start, [slots], { reservation_id: id });

for (const [name, reservations, jobs, expected] of [
  [
    "idle slots come before autoscaled ones",
    [reservation("etl", 100, 1000, BORROWS), reservation("bi", 200, 0, ALONE)],
    [burst(ETL, 420), burst(BI, 50)],
    { [ETL]: 200 * HELD },
  ],
  [
    "two borrowers share the idle slots",
    [reservation("etl", 0, 1000, BORROWS), reservation("bi", 0, 1000, BORROWS), reservation("ml", 200)],
    [burst(ETL, 400), burst(BI, 150)],
    { [ETL]: 300 * HELD, [BI]: 50 * HELD },
  ],
  [
    "a lower maximum cuts a hold short",
    [
      reservation("etl", 0, 1000, ALONE),
      reservation("etl", 0, 100, { ...ALONE, ...changed(at("10:00:20")) }),
    ],
    [burst(ETL, 400)],
    { [ETL]: 400 * 20 + 100 * (HELD - 20) },
  ],
] as [string, Row[], ReturnType<typeof job>[], Record<string, number>][]) {
  test(name, async (t) => {
    const slotwise = new Slotwise(t);
    await slotwise.load([reservations, timeline(...jobs)]);
    const rows = await slotwise.report("timeline", ...between(at("10:00"), at("11:00")), "--step", "1h");
    for (const [reservation_id, slotSeconds] of Object.entries(expected)) {
      expectRow(only(rows, { reservation_id }), { autoscale_slots: slotSeconds / 3600 });
    }
  });
}

test("a hold lasts past midnight, into a day without use", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[reservation("etl", 0, 1000)], timeline(burst(ETL, 70, at("23:59:50")))]);
  const rows = await slotwise.report("bill", ...between(at("00:00", 1), at("00:00", 2)));
  expectRow(only(rows, { kind: "autoscale" }), { slot_seconds: 100 * (HELD - 10) });
});
