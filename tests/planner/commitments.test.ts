import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import {
  at,
  BI,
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

test("the slots to keep are for the term that a commitment renews as", async (t) => {
  const app = new Slotwise(t);
  const ending = { renewal_plan: "THREE_YEAR", commitment_end_time: at("00:00", 220) };
  // The second 200 slots are busy for 75% of the time: enough for three years, but not for one.
  const jobs = [job("steady", at(), steady(200, 86_400)), job("most", at(), steady(200, 64_800))];
  await app.load([jobs, [reservation("etl", 500)], [commitment("1", 500, ending)]]);
  const plan = await app.answer("plan", ...days(1), "--max-delay", "0");
  expectRow(only(plan.renewals as Row[]), {
    slots_to_keep: 400,
    slots_to_keep_1y: 200,
    monthly_cost_saved: 730 * 100 * 0.036,
  });
  assert.match(String(plan.notes[0]), /Only 400 of them .* a further \$2,628.00 a month/);
  // The others are that use is estimated, and that the fluid-scaling list is unknown.
  expectRow(plan.summary as Row, { warnings: 3 });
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

test("flat-rate slots are cancelled once they may be, after the baselines that they cover", async (t) => {
  const app = new Slotwise(t);
  const recent = changed(plusSeconds(at("00:00", 200), -86_400), "CREATE");
  await app.load([
    [job("steady", at(), steady(300, 86_400))],
    [reservation("etl", 900)],
    [
      commitment("new", 100, { commitment_plan: "MONTHLY", ...recent }),
      commitment("old", 500, { commitment_plan: "MONTHLY" }),
      commitment("flex", 300, { commitment_plan: "FLEX" }),
    ],
  ]);
  const plan = await app.answer("plan", ...days(1));
  // 100 slots cost $2,000 a month, or $4 an hour.
  expectRow(plan.summary as Row, { monthly_cost_now: 12_000 + 730 * 12, monthly_cost_planned: 6000 });
  assert.match(String((plan.summary as Row).recommendation), /^Cancel 600 flat-rate slots/);
  assert.deepEqual(
    Object.fromEntries(
      (plan.renewals as Row[]).map((row) => [row.capacity_commitment_id, row.slots_to_keep]),
    ),
    { new: 100, old: 200, flex: 0 },
  );
  const { stdout } = await app.run("plan", ...days(1), "--format", "ddl");
  assert.match(stdout, /ALTER RESERVATION.*^DROP CAPACITY `admin.region-us.flex`;/ms);
  assert.match(stdout, /Split 300 slots off commitment old/);
});

const spendCommitment = (hourlyFee: number) =>
  `[[prices.spend_commitments]]\nlocation = "US"\nterm = "1y"\nhourly_fee = ${hourlyFee}\nstart = 2026-03-01\n`;

test("slots that a spend-based commitment pays for are not bought again", async (t) => {
  const app = new Slotwise(t);
  await app.load([[job("steady", at(), steady(700, 86_400))], [reservation("etl", 0, 1000)]]);
  app.configure(spendCommitment(300 * 0.054));
  const plan = await app.answer("plan", ...days(1), "--commit", "3y");
  expectRow(only(plan.commitments as Row[]), { slot_count: 400 });
  expectRow(plan.summary as Row, {
    monthly_cost_now: 730 * (300 * 0.054 + 400 * 0.06),
    monthly_cost_planned: 730 * (300 * 0.054 + 400 * 0.036),
  });
  expectRow(only(plan.commitment_options as Row[], { kind: "spend", term: "1y" }), {
    hourly_cost_committed: 400 * 0.054,
    monthly_cost: 730 * 700 * 0.054,
  });
  const replay = await app.answer("simulate", ...days(1));
  expectRow(replay.summary as Row, { cost: 24 * (300 * 0.054 + 400 * 0.06) });
});

test("pools share a spend-based commitment by the hour, and its fee is never saved", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [
      job("half", at(), steady(100, 43_200)),
      job("plus", at(), steady(100, 86_400), { reservation_id: BI, project_id: "lab" }),
    ],
    [reservation("etl", 500), reservation("bi", 0, 500, { edition: "ENTERPRISE_PLUS" })],
  ]);
  // It pays for $12 an hour. Today takes $30 + $10; the plan $16 for half the day, then $10.
  app.configure(spendCommitment(10.8));
  const plan = await app.answer("plan", ...days(1), "--max-delay", "0");
  expectRow(plan.summary as Row, {
    monthly_cost_now: 730 * (10.8 + 28),
    monthly_cost_planned: 730 * (10.8 + 2),
  });
  const lean = ["--set", "etl.slot_capacity=0", "--set", "etl.autoscale_max_slots=100"];
  const replay = await app.answer("simulate", ...days(1), ...lean);
  expectRow(replay.summary as Row, { cost: 24 * (10.8 + 2) });
  expectRow(only(replay.rows, { reservation_id: "(unassigned)" }), { cost: 12 * 1.8 });
});
