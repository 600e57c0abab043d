import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only, seededRandom } from "../support/expect.ts";
import {
  at,
  BI,
  between,
  changed,
  commitment,
  days,
  ETL,
  job,
  minutes,
  plusSeconds,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const NOON = at("12:00");
const PAYG = 0.06 / 3600;
const TIB = 2 ** 40;

const simulate = (app: Slotwise, ...settings: string[]) =>
  app.answer("simulate", ...days(1), ...settings.flatMap((setting) => ["--set", setting]));

async function rowOf(app: Slotwise, id: string, ...settings: string[]): Promise<Row> {
  return only((await simulate(app, ...settings)).rows, { reservation_id: id });
}

test("settings change when they did, unless they are set", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    timeline(job("early", at("06:00"), steady(100, 100)), job("late", at("18:00"), steady(100, 100))),
    [reservation("etl", 0, 500), reservation("etl", 100, 500, changed(NOON))],
  ]);
  expectRow(await rowOf(app, ETL), {
    used_slot_seconds: 20_000,
    baseline_slot_seconds: 100 * 43_200,
    autoscale_slot_seconds: 10_000,
    cost: (100 * 43_200 + 10_000) * PAYG,
    error: null,
  });
  expectRow(await rowOf(app, ETL, "etl.slot_capacity=50"), {
    baseline_slot_seconds: 50 * 86_400,
    autoscale_slot_seconds: 10_000,
  });
});

test("slots are shared by project, then by job", async (t) => {
  const app = new Slotwise(t);
  const crowd = [1, 2, 3].map((n) => job(`crowd-${n}`, NOON, steady(100, 10), { project_id: "crowd" }));
  await app.load([timeline(job("lone", NOON, steady(100, 10)), ...crowd), [reservation("etl", 0, 400)]]);
  // The lone job gets 50 slots and takes 20 s. The rest share the other 50, then all 100, and end at 40 s.
  const answer = await simulate(app, "etl.autoscale_max_slots=100");
  expectRow(only(answer.rows), { used_slot_seconds: 4000, delay_max_seconds: 30, delayed_jobs: 4 });
  expectRow(only(answer.slowest_jobs as Row[], { job_id: "lone" }), { run_seconds: 10, delay_seconds: 10 });
});

test("late work runs past the window, and work with no slots at all is reported", async (t) => {
  const app = new Slotwise(t);
  await app.load([timeline(job("last", at("23:59:50"), steady(500, 10))), [reservation("etl", 0, 500)]]);
  expectRow(await rowOf(app, ETL, "etl.autoscale_max_slots=50"), {
    used_slot_seconds: 5000,
    autoscale_slot_seconds: 5000,
    delay_max_seconds: 90,
  });
  const starved = await simulate(app, "etl.autoscale_max_slots=0");
  expectRow(only(starved.rows), {
    used_slot_seconds: 0,
    unserved_slot_seconds: 5000,
    delay_max_seconds: null,
  });
  assert.match(starved.notes.join("\n"), /too few slots ever to finish/);
});

test("commitments are lent, added and dropped", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    timeline(job("a", NOON, steady(300, 100))),
    [reservation("etl", 100, 500)],
    [commitment("7", 200)],
  ]);
  const recorded = await simulate(app);
  expectRow(only(recorded.rows, { reservation_id: ETL }), {
    borrowed_slot_seconds: 10_000,
    autoscale_slot_seconds: 10_000,
  });
  expectRow(recorded.summary as Row, { cost: 200 * 24 * 0.048 + 10_000 * PAYG });
  expectRow((await simulate(app, "commitment/7.slot_count=0")).summary as Row, {
    cost: 100 * 24 * 0.06 + 20_000 * PAYG,
  });
  const bought = await simulate(app, "commitment/new.slot_count=100", "commitment/new.plan=THREE_YEAR");
  expectRow(bought.summary as Row, { cost: 200 * 24 * 0.048 + 100 * 24 * 0.036 });
});

test("a scenario file adds a reservation, moves projects and grows the load", async (t) => {
  const app = new Slotwise(t);
  const jobs = [
    job("stays", NOON, steady(50, 100)),
    job("moves", NOON, steady(100, 100), { project_id: "ads" }),
    job("leaves", NOON, steady(200, 100), { project_id: "lab", total_bytes_processed: TIB }),
    job("joins", NOON, steady(25, 100), { project_id: "web", reservation_id: null, total_bytes_billed: TIB }),
  ];
  await app.load([jobs, timeline(...jobs), [reservation("etl", 0, 1000)]]);
  const scenario = app.file(
    `load = 2
     [new_reservations.bi]
     autoscale_max_slots = 500
     [projects]
     ads = "bi"
     web = "bi"
     lab = "none"`,
    "scenario.toml",
  );
  const { rows } = await app.answer("simulate", ...days(1), "--scenario", scenario);
  expectRow(only(rows, { reservation_id: ETL }), { used_slot_seconds: 10_000 });
  expectRow(only(rows, { reservation_id: BI }), {
    used_slot_seconds: 25_000,
    autoscale_slot_seconds: 25_000,
  });
  expectRow(only(rows, { reservation_id: "(on-demand)" }), { cost: 2 * 6.25 });
});

test("scaling modes, fluid scaling from the configuration, and what a lower edition loses", async (t) => {
  const app = new Slotwise(t);
  await app.load([timeline(job("a", NOON, [400])), [reservation("etl", 0, 1000), reservation("bi", 100)]]);
  const capped = ["etl.autoscale_max_slots=0", "etl.max_slots=200"];
  expectRow(await rowOf(app, ETL, ...capped, "etl.scaling_mode=IDLE_SLOTS_ONLY"), {
    borrowed_slot_seconds: 400,
    delay_max_seconds: 3,
  });
  expectRow(await rowOf(app, ETL, ...capped, "etl.scaling_mode=ALL_SLOTS"), {
    autoscale_slot_seconds: 6100,
    delay_max_seconds: 1,
  });
  const standard = await simulate(app, "etl.edition=STANDARD");
  expectRow(only(standard.rows, { reservation_id: ETL }), { cost: (400 * 61 * 0.04) / 3600 });
  assert.match(standard.notes.join("\n"), /etl loses BigQuery ML/);

  app.configure('[replay]\nfluid_reservations = ["etl"]');
  expectRow(await rowOf(app, ETL), { autoscale_slot_seconds: 300 });
  expectRow(await rowOf(app, ETL, "etl.fluid=false"), { autoscale_slot_seconds: 300 * 61 });
});

test("the backtest compares only the time whose charges are stored", async (t) => {
  const app = new Slotwise(t);
  const jobs = [job("a", NOON, steady(100, 100)), job("b", at("12:00", 1), steady(100, 100))];
  await app.load([timeline(...jobs), [reservation("etl", 0, 1000)]], days(2));
  await app.load([minutes("etl", 0, NOON, steady(100, 80))]);
  const answer = await app.answer("simulate", ...days(2));
  expectRow(only(answer.rows), {
    autoscale_slot_seconds: 20_000,
    charged_autoscale_slot_seconds: 8000,
    error: 0.25,
  });
  assert.match(answer.notes.join("\n"), /stored for 24 h of the 2 days/);
});

test("the bill's estimate of autoscaling adds up over adjoining windows", async (t) => {
  const app = new Slotwise(t);
  await app.load([timeline(job("burst", at("23:59:30"), [100])), [reservation("etl", 0, 1000)]], days(2));
  const scaled = async (from: Date, to: Date) =>
    only(await app.report("bill", ...between(from, to)), { kind: "autoscale" }).slot_seconds;
  assert.equal(await scaled(at(), at("23:59:40")), 1000);
  assert.equal(await scaled(at("23:59:40"), at("00:00:10", 1)), 3000);
  assert.equal(await scaled(at("00:00:10", 1), at("00:00", 2)), 2100);
});

test("a reservation with no settings has no cost until it is given some", async (t) => {
  const app = new Slotwise(t);
  await app.load([timeline(job("a", NOON, steady(100, 100)))]);
  const unknown = await simulate(app);
  expectRow(only(unknown.rows), { reservation_id: ETL, used_slot_seconds: 10_000, cost: null });
  expectRow(unknown.summary as Row, { cost: null });
  expectRow(await rowOf(app, ETL, "etl.autoscale_max_slots=100"), { cost: 10_000 * PAYG });
});

test("what BigQuery would refuse is refused, with the reason", async (t) => {
  const app = new Slotwise(t);
  await app.load([timeline(job("a", NOON, [10])), [reservation("etl", 100, 1000)], [commitment("7", 200)]]);
  const refusals: [string, RegExp][] = [
    ["etl.slot_capacity=230", /multiple of 50/],
    ["etl.slot_capacity=-50", /not a whole number/],
    ["etl.slot_capacity=9000000000000000000", /from 0 to/],
    ["etl.edition=STANDARD", /no baseline/],
    ["etl.edition=gold", /edition must be/],
    ["etl.max_slots=500", /go together/],
    ["etl.fluid=maybe", /true or false/],
    ["etl.colour=red", /no option 'colour'/],
    ["nobody.fluid=true", /nobody/],
    ["etl", /NAME\.OPTION=VALUE/],
    ["new/Bad_Name.slot_capacity=50", /lower-case letters/],
    ["new/etl.slot_capacity=50", /already exists/],
    ["commitment/new.slot_count=70", /multiple of 50/],
    ["commitment/8.slot_count=0", /no commitment has the ID/],
    ["project/nobody=etl", /used no slots/],
    ["load=0", /factor above 0/],
  ];
  for (const [setting, reason] of refusals) {
    assert.match(await app.refusal(2, "simulate", ...days(1), "--set", setting), reason);
  }
  expectRow(await rowOf(app, ETL, "etl.slot_capacity=130"), { baseline_slot_seconds: 130 * 86_400 });
});

test("pruned hours are replayed as one stream, at the same cost", async (t) => {
  const app = new Slotwise(t);
  const jobs = [job("a", NOON, steady(30, 120)), job("b", NOON, steady(70, 120))];
  await app.load([jobs, timeline(...jobs), [reservation("etl", 0, 1000)]]);
  await app.run("prune", "--before", "2026-05-10");
  const answer = await simulate(app);
  expectRow(only(answer.rows), { used_slot_seconds: 12_000, autoscale_slot_seconds: 12_000 });
  assert.match(answer.notes.join("\n"), /delays are for the reservation and not for each job/);
  // The first minute is half done when the second joins it. It then gets 25 slots, for 120 s.
  const halved = await simulate(app, "etl.autoscale_max_slots=50");
  expectRow(only(halved.rows), { used_slot_seconds: 12_000, delay_max_seconds: 120, delayed_jobs: null });
  assert.deepEqual(halved.slowest_jobs, []);
  assert.equal((await app.answer("plan", ...days(1))).projects, undefined);
});

test("work that piles up beyond following is still all served", async (t) => {
  const app = new Slotwise(t);
  const jobs = Array.from({ length: 1000 }, (_, n) => job(`j${n}`, NOON, steady(500, 10)));
  await app.load([jobs, [reservation("etl", 0, 50)]]);
  const answer = await simulate(app);
  expectRow(only(answer.rows), {
    used_slot_seconds: 5_000_000,
    autoscale_slot_seconds: 5_000_000,
    delay_max_seconds: null,
  });
  assert.match(answer.notes.join("\n"), /one backlog/);
});

test("the backtest matches an autoscaler that is written apart", async (t) => {
  const app = new Slotwise(t);
  const random = seededRandom(11);
  const demand: number[] = Array(4000).fill(0);
  const jobs = Array.from({ length: 150 }, (_, n) => {
    const start = random(3600);
    const slots = Array.from({ length: 1 + random(30) }, () => random(120));
    for (const [second, used] of slots.entries()) demand[start + second] += used;
    return job(`j${n}`, plusSeconds(NOON, start), slots);
  });
  let [level, secondsHeld] = [0, 0];
  const levels = demand.map((slots) => {
    const need = Math.ceil(Math.max(0, slots - 50) / 50) * 50;
    secondsHeld = need > level ? 0 : secondsHeld + 1;
    if (need > level || secondsHeld > 60) level = need;
    return level;
  });
  await app.load([timeline(...jobs), minutes("etl", 50, NOON, levels)]);
  const charged = levels.reduce((sum, slots) => sum + slots);
  expectRow(await rowOf(app, ETL), { autoscale_slot_seconds: charged, error: 0 });
});

test("a reservation that is created again in another edition is priced in each", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    timeline(...["06:00", "12:30", "18:00"].map((time) => job(time, at(time), steady(100, 100)))),
    [
      reservation("etl", 0, 500),
      reservation("etl", 0, 500, changed(NOON, "DELETE")),
      reservation("etl", 0, 500, { ...changed(at("13:00"), "CREATE"), edition: "STANDARD" }),
    ],
  ]);
  const answer = await simulate(app);
  expectRow(only(answer.rows), { used_slot_seconds: 20_000, cost: (10_000 * (0.06 + 0.04)) / 3600 });
  assert.match(answer.notes.join("\n"), /used 10,000 slot-seconds while no settings/);
});

test("a hold from before the window is billed within it, and the earlier work is not", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    timeline(job("a", at("09:59:30"), [100])),
    minutes("etl", 0, at("09:59:30"), steady(100, 61)),
  ]);
  const window = between(at("10:00"), at("10:05"));
  expectRow(only((await app.answer("simulate", ...window)).rows), {
    used_slot_seconds: 0,
    autoscale_slot_seconds: 3100,
    charged_autoscale_slot_seconds: 3100,
    error: 0,
  });
  expectRow(only((await app.answer("simulate", ...window, "--set", "load=2")).rows), {
    autoscale_slot_seconds: 6200,
  });
});
