// A plan sizes today's reservations for the work that today's assignments would send them.
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import {
  assignment,
  at,
  BI,
  changed,
  days,
  ETL,
  job,
  type Row,
  reservation,
  steady,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const SLOT_MONTH = 730 * 0.06;
const alone = { ignore_idle_slots: true };
const BOTH = [reservation("etl", 0, 500, alone), reservation("bi", 0, 500, alone)];

/** A job for each hour from `from` to `to`, which count from day 0. */
function hours(from: number, to: number, slots: number, reservation_id: string | null, more: Row = {}) {
  return Array.from({ length: to - from }, (_, n) =>
    job(`${from + n}-${reservation_id}-${JSON.stringify(more)}`, at(`${from + n}:00`), steady(slots, 3600), {
      reservation_id,
      ...more,
    }),
  );
}

function moved(id: string, from: string, to: string, time: Date, more: Row = {}): Row[] {
  return [
    assignment(id, from, "shop", more),
    assignment(id, from, "shop", { ...more, ...changed(time, "DELETE") }),
    assignment(`${id}-new`, to, "shop", { ...more, ...changed(time, "CREATE") }),
  ];
}

/** Steady load is all committed, so the baselines show where the plan puts it. */
async function planned(app: Slotwise, dayCount = 1) {
  const plan = await app.answer("plan", ...days(dayCount), "--commit", "1y", "--max-delay", "0");
  const name = (row: Row) => String(row.reservation_id).replace("admin:US.", "");
  const baselines = Object.fromEntries(plan.rows.map((row) => [name(row), row.slot_capacity]));
  return { plan, baselines, summary: plan.summary as Row, notes: plan.notes.join("\n") };
}

async function loaded(t: TestContext, views: Row[][], dayCount = 1) {
  const app = new Slotwise(t);
  await app.load(views, days(dayCount));
  return app;
}

test("work follows its project out of a reservation that was deleted an hour ago", async (t) => {
  const app = await loaded(t, [
    [
      ...hours(0, 23, 200, BI),
      ...hours(23, 24, 200, ETL),
      // It has run nothing since, and follows the other.
      ...hours(0, 23, 100, BI, { project_id: "lab" }),
    ],
    [...BOTH, reservation("bi", 0, 500, changed(at("23:00"), "DELETE"))],
  ]);
  const { baselines, summary, notes } = await planned(app);
  assert.deepEqual(baselines, { etl: 300 });
  expectRow(summary, { monthly_cost_now: (200 + (100 * 23) / 24) * SLOT_MONTH, history_days: 1 });
  assert.match(notes, /shop from bi to etl, lab from bi to etl/);
});

test("a reservation that was replaced after the last job hands on its history", async (t) => {
  const renamed = at("00:00", 5);
  const app = await loaded(t, [
    hours(0, 24, 200, BI),
    [
      reservation("bi", 0, 500),
      reservation("bi", 0, 500, changed(renamed, "DELETE")),
      reservation("reports", 0, 500, changed(renamed, "CREATE")),
    ],
  ]);
  const { baselines, notes } = await planned(app);
  assert.deepEqual(baselines, { reports: 200 });
  assert.doesNotMatch(notes, /too new/);
});

test("a deleted reservation whose work did not go on is left out", async (t) => {
  const app = await loaded(t, [
    [...hours(0, 12, 200, BI, { project_id: "lab" }), ...hours(0, 24, 100, ETL)],
    [...BOTH, reservation("bi", 0, 500, changed(at("12:00"), "DELETE"))],
  ]);
  const { baselines, notes } = await planned(app);
  assert.deepEqual(baselines, { etl: 100 });
  assert.match(notes, /bi is left out/);
});

test("an assignment moves the jobs that followed it, and no others", async (t) => {
  const app = await loaded(t, [
    [
      ...hours(0, 12, 200, BI),
      ...hours(12, 24, 200, ETL),
      ...hours(0, 24, 50, BI, { job_type: "LOAD" }),
      ...hours(0, 24, 100, "admin:US.named"),
    ],
    [...BOTH, reservation("named", 0, 500, alone)],
    [...moved("1", "bi", "etl", at("12:00")), assignment("2", "bi", "shop", { job_type: "PIPELINE" })],
  ]);
  assert.deepEqual((await planned(app)).baselines, { bi: 50, etl: 200, named: 100 });
});

test("an assignment that changed after the last job counts", async (t) => {
  const app = await loaded(t, [hours(0, 24, 200, BI), BOTH, moved("1", "bi", "etl", at("00:00", 9))]);
  assert.deepEqual((await planned(app)).baselines, { bi: 0, etl: 200 });
});

test("queries come from on-demand, and loads from the free pool", async (t) => {
  const assigned = changed(at("22:00"), "CREATE");
  const load = { job_type: "LOAD" };
  const app = await loaded(t, [
    [
      ...hours(0, 22, 200, null, { total_bytes_billed: 2 ** 40 }),
      ...hours(22, 24, 200, ETL),
      ...hours(0, 22, 50, "default-pipeline", load),
      ...hours(22, 24, 50, ETL, load),
    ],
    [reservation("etl", 0, 500, assigned)],
    [
      assignment("1", "etl", "shop", assigned),
      assignment("2", "etl", "shop", { ...assigned, job_type: "PIPELINE" }),
    ],
  ]);
  const { plan, baselines, summary } = await planned(app);
  assert.deepEqual(baselines, { etl: 250 });
  expectRow(summary, { monthly_cost_now: 250 * SLOT_MONTH, history_days: 1 });
  expectRow(only(plan.projects as Row[]), {
    billed_now: "reservation",
    monthly_cost_on_demand: (22 * 6.25 * 730) / 24,
  });
});

for (const [how, changes] of [
  ["is assigned to none", moved("1", "etl", "none", at("23:00"))],
  ["loses its assignment", moved("1", "etl", "none", at("23:00")).slice(0, 2)],
] as const) {
  test(`nothing is bought for a project that ${how}`, async (t) => {
    const app = await loaded(t, [hours(0, 23, 200, ETL), BOTH, [...changes]]);
    const { plan, summary } = await planned(app);
    expectRow(summary, { monthly_cost_now: 0 });
    expectRow(only(plan.projects as Row[]), { billed_now: "on_demand" });
  });
}

test("without assignments, a project that has left for good is followed through each move", async (t) => {
  const jobs = [...hours(0, 24, 100, null), ...hours(24, 192, 100, BI), ...hours(192, 216, 100, ETL)];
  assert.deepEqual((await planned(await loaded(t, [jobs, BOTH], 9), 9)).baselines, { bi: 0, etl: 100 });
});

test("jobs overrule an assignment that none of them follows any more", async (t) => {
  const views = [
    [...hours(0, 24, 100, BI), ...hours(24, 192, 100, ETL)],
    BOTH,
    [assignment("1", "bi", "shop")],
  ];
  assert.deepEqual((await planned(await loaded(t, views, 8), 8)).baselines, { bi: 0, etl: 100 });
});

test("a weekend elsewhere is no move", async (t) => {
  const jobs = [...hours(0, 120, 100, ETL), ...hours(120, 168, 100, null)];
  const { summary } = await planned(await loaded(t, [jobs, BOTH], 7), 7);
  expectRow(summary, { monthly_cost_now: (100 * SLOT_MONTH * 5) / 7 });
});

test("a project that was moved and moved back is whole again", async (t) => {
  const app = await loaded(t, [
    [...hours(0, 8, 100, ETL), ...hours(8, 24, 100, BI)],
    BOTH,
    [
      ...moved("1", "etl", "bi", at("08:00")),
      assignment("1-new", "bi", "shop", changed(at("00:00", 1), "DELETE")),
      assignment("2", "etl", "shop", changed(at("00:00", 1), "CREATE")),
    ],
  ]);
  assert.deepEqual((await planned(app)).baselines, { bi: 0, etl: 100 });
});

test("a project that takes turns, or tries another reservation once, stays where it ran", async (t) => {
  const turns = [0, 24, 48].flatMap((day) => [
    ...hours(day, day + 22, 100, ETL),
    ...hours(day + 22, day + 24, 100, BI),
  ]);
  const lab = { project_id: "lab" };
  const trial = [...hours(0, 71, 50, ETL, lab), ...hours(71, 72, 50, BI, lab)];
  const { baselines, notes } = await planned(await loaded(t, [[...turns, ...trial], BOTH], 3), 3);
  assert.deepEqual(baselines, { bi: 0, etl: 150 });
  assert.doesNotMatch(notes, /would run today/);
});

test("pruned hours move by each project's share of them", async (t) => {
  const app = await loaded(t, [
    [...hours(0, 24, 200, BI), ...hours(0, 24, 100, BI, { project_id: "lab" })],
    BOTH,
    moved("1", "bi", "etl", at("00:00", 9)),
  ]);
  await app.run("prune", "--before", "2026-06-01");
  const { baselines, notes } = await planned(app);
  assert.match(notes, /stored without its jobs/);
  assert.deepEqual(baselines, { bi: 100, etl: 200 });
});
