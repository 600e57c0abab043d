import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import { at, BI, between, changed, days, job, type Row, reservation, steady } from "../support/rows.ts";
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

test("nothing is bought for the baseline of a very new reservation", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [from("00:00", 24, 100), from("23:00", 1, 400, inBi)],
    [reservation("etl", 0, 500), reservation("bi", 400, 0, changed(at("23:00"), "CREATE"))],
  ]);
  const plan = await app.answer("plan", ...days(1), "--commit", "3y");
  expectRow(only(plan.commitments as Row[]), { slot_count: 100 });
  expectRow(plan.summary as Row, { monthly_cost_planned: 730 * (100 * 0.036 + 400 * 0.06) });
  expectRow(only(plan.commitment_options as Row[], { kind: "spend", term: "1y" }), {
    hourly_cost_committed: 100 * 0.054,
  });
});

for (const [use, first, history_days, warns] of [
  ["daily for ten days", 20, 10, false],
  ["at the month's end", 28, 30, true],
] as const) {
  test(`a reservation known only from a snapshot, and used ${use}`, async (t) => {
    const app = new Slotwise(t);
    const { change_timestamp: _, action: __, ...snapshot } = reservation("etl", 0, 500);
    const jobs = Array.from({ length: 30 - first }, (_day, n) =>
      job(`j${n}`, at("00:00", first + n), steady(100, 3600)),
    );
    await app.load([jobs, [snapshot]], days(30));
    const plan = await app.answer("plan", ...days(30), "--brief");
    const monthly_cost_now = ((100 * jobs.length) / 24 / history_days) * SLOT_MONTH;
    expectRow(plan.summary as Row, { history_days, monthly_cost_now });
    assert.equal(/creation of admin:US.etl is not on record/.test(plan.notes.join("\n")), warns);
  });
}

test("a load that has fallen is warned of", async (t) => {
  const app = new Slotwise(t);
  const jobs = Array.from({ length: 28 }, (_, day) =>
    job(`j${day}`, at("00:00", day), steady(day < 21 ? 500 : 100, 600)),
  );
  await app.load([jobs, [reservation("etl", 0, 500)]], days(28));
  assert.match((await app.answer("plan", "--brief")).notes.join("\n"), /last 7 days.* 75% below the mean/);
});

test("a plan starts with the slots that the time before leaves held", async (t) => {
  const app = new Slotwise(t);
  await app.load([[job("burst", at("11:59:59"), [600])], [reservation("etl", 0, 1000)]]);
  const plan = await app.answer("plan", ...between(at("12:00"), at("13:00")), "--brief");
  expectRow(plan.summary as Row, { monthly_cost_now: (600 / 60) * SLOT_MONTH, monthly_cost_planned: 0 });
});
