import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import {
  at,
  between,
  changed,
  commitment,
  days,
  job,
  plusSeconds,
  type Row,
  reservation,
  steady,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const renewals = async (app: Slotwise, ...options: string[]) =>
  (await app.answer("plan", ...options)).renewals as Row[];

test("commitments are not each let go because the other is there", async (t) => {
  const app = new Slotwise(t);
  const ending = (day: number) => ({ renewal_plan: "ANNUAL", commitment_end_time: at("00:00", day) });
  await app.load([
    [job("steady", at(), steady(700, 86_400))],
    [reservation("etl", 1000)],
    [commitment("a-late", 500, ending(330)), commitment("b-early", 500, ending(320))],
  ]);
  const rows = await renewals(app, ...days(1));
  assert.deepEqual(
    rows.map((row) => [row.capacity_commitment_id, row.slots_to_keep]),
    [
      ["b-early", 200],
      ["a-late", 500],
    ],
  );
  expectRow(rows[1], {
    monthly_cost_none: 730 * (200 * 0.048 + 500 * 0.06),
    monthly_cost_1y: 730 * 700 * 0.048,
  });
});

test("a job that never ends is not given fewer slots than it uses", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [job("continuous", at(), steady(700, 86_400))],
    [reservation("etl", 0, 1000), reservation("bi", 0, 1000)],
  ]);
  const plan = await app.answer("plan", "--commit", "3y", "--max-delay", "10%");
  expectRow(only(plan.commitments as Row[]), { slot_count: 700 });
  expectRow(plan.summary as Row, { monthly_cost_planned: 730 * 700 * 0.036 });
});

// The dates of Google's page on commitments.
for (const [bought, today, deadline] of [
  ["2019-10-05T18:00:00Z", "2020-01-10T00:00:00Z", "2020-10-04T18:00:00Z"],
  ["2022-12-13T00:00:00Z", "2024-01-10T00:00:00Z", "2024-12-12T00:00:00Z"],
] as const) {
  test(`a year is 365 days, so a commitment of ${bought} next ends at ${deadline}`, async (t) => {
    const app = new Slotwise(t);
    app.now = new Date(today);
    const created = changed(new Date(bought), "CREATE");
    const yesterday = plusSeconds(app.now, -86_400);
    await app.load(
      [[job("a", yesterday, [10])], [reservation("etl", 100, 0, created)], [commitment("1", 100, created)]],
      between(yesterday, app.now),
    );
    expectRow(only(await renewals(app)), { deadline });
  });
}

test("a flex commitment is said to be cancellable, with the cost without it", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [job("steady", at(), steady(100, 86_400))],
    [reservation("etl", 100)],
    [commitment("1", 500, { commitment_plan: "FLEX" })],
  ]);
  const plan = await app.answer("plan", ...days(1));
  assert.match(plan.notes.join("\n"), /Commitment 1 of 500 slots is FLEX, so it can be cancelled/);
  expectRow(only(plan.renewals as Row[]), { monthly_cost_none: 730 * 100 * 0.06 });
});
