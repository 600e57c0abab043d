import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import { at, BI, changed, days, ETL, job, type Row, reservation, steady } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const SLOT_MONTH = 730 * 0.06;
const from = (time: string, hours: number, slots: number, more: Row = {}) =>
  job(`from-${time}`, at(time), steady(slots, hours * 3600), more);
const inBi = { reservation_id: BI, project_id: "lab" };

for (const action of ["CREATE", "UPDATE"]) {
  test(`time before a first record (${action}) and a first job is not idle time`, async (t) => {
    const app = new Slotwise(t);
    await app.load([
      [
        from("16:00", 8, 300),
        job("scan", at("17:00"), [0], { total_bytes_billed: 2 ** 40, total_bytes_processed: 2 ** 40 }),
      ],
      [reservation("etl", 300, 0, changed(at("16:00"), action))],
    ]);
    const plan = await app.answer("plan", ...days(1), "--commit", "1y");
    expectRow(plan.summary as Row, {
      monthly_cost_now: 300 * SLOT_MONTH,
      monthly_cost_planned: 730 * 300 * 0.048,
      history_days: 1 / 3,
    });
    expectRow(only(plan.commitments as Row[]), { slot_count: 300 });
    expectRow(only(plan.projects as Row[]), { monthly_cost_on_demand: (6.25 * 730) / 8 });
    assert.match(plan.notes.join("\n"), /rests on the .* since/);
  });
}

test("jobs before the first record show that the reservation existed", async (t) => {
  const app = new Slotwise(t);
  await app.load([[from("00:00", 6, 100)], [reservation("etl", 0, 500, changed(at("12:00"), "UPDATE"))]]);
  const plan = await app.answer("plan", ...days(1));
  expectRow(plan.summary as Row, { monthly_cost_now: 25 * SLOT_MONTH, history_days: 1 });
});

test("a pool is planned over the time in which all its reservations existed", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [from("00:00", 24, 100), from("12:00", 12, 200, inBi)],
    [reservation("etl", 0, 500), reservation("bi", 0, 500, changed(at("12:00"), "CREATE"))],
  ]);
  const plan = await app.answer("plan", ...days(1), "--commit", "1y");
  expectRow(plan.summary as Row, { monthly_cost_now: 300 * SLOT_MONTH });
  expectRow(only(plan.commitments as Row[]), { slot_count: 300 });
});

test("a very new reservation is left alone, costed over its life, and lends nothing before it", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [from("00:00", 24, 100), from("23:00", 1, 200, inBi)],
    [reservation("etl", 0, 500), reservation("bi", 50, 500, changed(at("23:00"), "CREATE"))],
  ]);
  const plan = await app.answer("plan", ...days(1));
  expectRow(plan.summary as Row, {
    monthly_cost_now: 300 * SLOT_MONTH,
    monthly_cost_planned: 300 * SLOT_MONTH,
    history_days: 1,
  });
  expectRow(only(plan.rows, { reservation_id: BI }), { slot_capacity: 50, autoscale_max_slots: 500 });
  assert.match(plan.notes.join("\n"), /bi is too new to plan/);
});

test("work taken over from a deleted reservation is not thinned out", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [from("00:00", 12, 200, { reservation_id: BI }), from("12:00", 12, 200, { reservation_id: ETL })],
    [
      reservation("etl", 0, 500),
      reservation("bi", 0, 500),
      reservation("bi", 0, 500, changed(at("12:00"), "DELETE")),
    ],
  ]);
  expectRow((await app.answer("plan", ...days(1))).summary as Row, { monthly_cost_now: 200 * SLOT_MONTH });
});
