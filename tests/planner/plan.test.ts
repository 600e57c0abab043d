import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only, seededRandom } from "../support/expect.ts";
import {
  at,
  BI,
  between,
  commitment,
  days,
  ETL,
  iso,
  type JobRow,
  job,
  minutes,
  plusSeconds,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { type Answer, Slotwise } from "../support/slotwise.ts";

const MONTH_HOURS = 730;
const TIB = 2 ** 40;

/** A job that uses `slots` evenly between two hours of day 0. */
function block(id: string, slots: number, from: number, to: number, more: Row = {}): JobRow {
  return job(id, at(`${from}:00`), steady(slots, (to - from) * 3600), more);
}

const plan = (app: Slotwise, ...options: string[]) => app.answer("plan", ...days(1), ...options);
const summary = (answer: Answer) => answer.summary as Row;
const table = (answer: Answer, name: string) => answer[name] as Row[];
const notes = (answer: Answer) => answer.notes.join("\n");
const change = async (app: Slotwise, format: string, ...options: string[]) =>
  (await app.run("plan", ...days(1), ...options, "--format", format)).stdout;

test("a slot is committed where it is busy for more than the break-even share", async (t) => {
  const app = new Slotwise(t);
  // 200 slots all day, 100 more for 75% of it, and 300 more for 25%.
  const jobs = [block("base", 200, 0, 24), block("day", 100, 0, 18), block("peak", 300, 6, 12)];
  await app.load([jobs, [reservation("etl", 0, 1000)]]);
  const now = 350 * 0.06 * MONTH_HOURS;
  const oneYear = (200 * 0.048 + 150 * 0.06) * MONTH_HOURS;
  const threeYears = (300 * 0.036 + 75 * 0.06) * MONTH_HOURS;

  const answer = await plan(app, "--commit", "3y", "--max-delay", "0");
  expectRow(only(answer.rows), { slot_capacity: 300, autoscale_max_slots: 700, fluid: false });
  expectRow(only(table(answer, "commitments")), { commitment_plan: "THREE_YEAR", slot_count: 300 });
  expectRow(summary(answer), { monthly_cost_now: now, monthly_cost_planned: threeYears });
  assert.match(notes(answer), /history is too short/);

  const options = table(answer, "commitment_options");
  expectRow(only(options, { kind: "none" }), { monthly_cost: now });
  expectRow(only(options, { kind: "slots", term: "1y" }), { slot_count: 200, monthly_cost: oneYear });
  // Only the 200 slots are spent on in over 80% of the hours.
  expectRow(only(options, { kind: "spend", term: "3y" }), {
    hourly_cost_committed: 200 * 0.048,
    monthly_cost: now - 200 * 0.012 * MONTH_HOURS,
  });
  // At 130% the steps are 260, 390 and 780 slots, of which 0, 100 and 500 are autoscaled.
  expectRow(only(table(answer, "growth"), { load: 1.3 }), {
    monthly_cost_planned: (300 * 0.036 + (100 / 2 + 500 / 4) * 0.06) * MONTH_HOURS,
    meets_limit: true,
  });

  const keep = await plan(app, "--max-delay", "0");
  assert.match(String(summary(keep).recommendation), /^Keep today's settings/);
  assert.doesNotMatch(await change(app, "ddl", "--max-delay", "0"), /ALTER|CREATE/);
});

test("reservations that take turns share one commitment, unless they ignore idle slots", async (t) => {
  const jobs = [block("night", 400, 0, 12), block("day", 400, 12, 24, { reservation_id: BI })];
  for (const [ignore_idle_slots, rate] of [
    [false, 0.048],
    [true, 0.06],
  ] as const) {
    const app = new Slotwise(t);
    await app.load([jobs, ["etl", "bi"].map((name) => reservation(name, 0, 400, { ignore_idle_slots }))]);
    const answer = await plan(app, "--commit", "1y", "--max-delay", "0", "--brief");
    expectRow(summary(answer), { monthly_cost_planned: 400 * rate * MONTH_HOURS });
  }
});

test("a large pool that shares slots finds each baseline, though it tries few moves", async (t) => {
  const app = new Slotwise(t);
  const steadySlots = Array.from({ length: 30 }, (_, n) => 50 * (1 + (n % 7)));
  const name = (n: number) => `r${n + 10}`;
  const jobs = steadySlots.flatMap((slots, n) => {
    const own = { reservation_id: `admin:US.${name(n)}`, project_id: name(n) };
    return [block(`steady-${n}`, slots, 0, 24, own), block(`peak-${n}`, 100, 0, 12, own)];
  });
  // Only the idle one may borrow, so the best baselines can be worked out one by one.
  const pool = steadySlots.map((_, n) =>
    reservation(name(n), 100 * (n % 5), 1000, { ignore_idle_slots: true }),
  );
  await app.load([jobs, [...pool, reservation("spare", 0, 100)]]);
  const answer = await plan(app, "--commit", "1y", "--max-delay", "0", "--brief");
  assert.deepEqual(
    answer.rows.map((row) => row.slot_capacity),
    [...steadySlots, 0],
  );
});

test("uncovered time is not idle time", async (t) => {
  const app = new Slotwise(t);
  await app.load([[block("a", 100, 0, 6)], [reservation("etl", 0, 100)]], between(at(), at("06:00")));
  await app.load([[block("b", 100, 18, 24)]], between(at("18:00"), at("00:00", 1)));
  expectRow(summary(await plan(app, "--commit", "1y", "--brief")), {
    monthly_cost_now: 100 * 0.06 * MONTH_HOURS,
    monthly_cost_planned: 100 * 0.048 * MONTH_HOURS,
    history_days: 0.5,
  });
});

test("a commitment is sunk until it ends, and then only its useful slots are kept", async (t) => {
  const app = new Slotwise(t);
  const end = at("00:00", 300);
  await app.load([
    [block("base", 200, 0, 24)],
    [reservation("etl", 500, 0)],
    [commitment("7", 500, { commitment_end_time: end })],
  ]);
  const sunk = await plan(app);
  expectRow(summary(sunk), { monthly_cost_planned: 500 * 0.048 * MONTH_HOURS, monthly_cost_saved: 0 });
  expectRow(only(table(sunk, "renewals")), {
    capacity_commitment_id: "7",
    deadline: iso(end),
    slots_to_keep: 200,
    monthly_cost_none: 200 * 0.06 * MONTH_HOURS,
    monthly_cost_1y: 200 * 0.048 * MONTH_HOURS,
    monthly_cost_3y: 200 * 0.036 * MONTH_HOURS,
  });

  assert.match(
    notes(sunk),
    /Commitment 7 of 500 slots renews for one year.*Only 200 of them are worth renewing/,
  );

  const later = ["--at", iso(at("00:00", 301))];
  const ended = await plan(app, ...later);
  expectRow(summary(ended), {
    monthly_cost_now: 500 * 0.048 * MONTH_HOURS,
    monthly_cost_planned: 200 * 0.048 * MONTH_HOURS,
  });
  assert.deepEqual(ended.commitments, []);
  assert.match(
    await change(app, "ddl", ...later),
    /renewal_plan = 'NONE'.*ASSERT CURRENT_TIMESTAMP\(\) >= TIMESTAMP '2027-02-28T00:00:00Z'.*slot_count = 200, plan = 'ANNUAL'/s,
  );
  assert.match(
    await change(app, "terraform", ...later),
    /slot_count += 200.*timecmp\(plantimestamp\(\), "2027-02-28T00:00:00Z"\)/s,
  );
  assert.match(
    await change(app, "ddl", ...later, "--commit", "3y"),
    /ALTER CAPACITY `admin.region-us.7`\nSET OPTIONS \(renewal_plan = 'NONE'\);.*CREATE CAPACITY.*slot_count = 200/s,
  );
});

test("the limit holds for each reservation, and simulate agrees with the plan", async (t) => {
  const app = new Slotwise(t);
  const random = seededRandom(3);
  const jobs = Array.from({ length: 300 }, (_, n) =>
    job(`j${n}`, plusSeconds(at(), random(3400)), steady(10 + random(150), 5 + random(60)), {
      reservation_id: n % 2 ? ETL : BI,
      project_id: `p${n % 6}`,
    }),
  );
  const hour = between(at(), at("01:00"));
  await app.load([timeline(...jobs), [reservation("etl", 100, 2000), reservation("bi", 0, 2000)]], hour);
  const limits = ["--max-delay", "50%", "--max-delay", "bi=0"];
  const answer = await app.answer("plan", ...hour, ...limits, "--commit", "3y");
  const settings = answer.rows.flatMap((row) =>
    ["slot_capacity", "autoscale_max_slots", "fluid"].map(
      (name) => `${row.reservation_id}.${name}=${row[name]}`,
    ),
  );
  const { slot_count } = only(table(answer, "commitments"));
  settings.push(`commitment/new.slot_count=${slot_count}`, "commitment/new.plan=THREE_YEAR");
  const replay = await app.answer("simulate", ...hour, ...settings.flatMap((setting) => ["--set", setting]));

  expectRow(summary(answer), { monthly_cost_planned: Number(summary(replay).cost) * MONTH_HOURS });
  expectRow(only(replay.rows, { reservation_id: BI }), { delayed_jobs: 0 });
  const etl = only(replay.rows, { reservation_id: ETL });
  assert.ok(Number(etl.delayed_jobs) > 0 && Number(etl.slowdown_share) <= 0.5, JSON.stringify(etl));
  const saved = table(answer, "savings").reduce((sum, row) => sum + Number(row.monthly_cost_saved), 0);
  expectRow(summary(answer), { monthly_cost_saved: saved });
  expectRow(only(table(answer, "frontier"), { max_delay_share: 0.5 }), {
    monthly_cost: summary(answer).monthly_cost_planned,
  });
  const costs = table(answer, "frontier").map((point) => Number(point.monthly_cost));
  assert.deepEqual(
    costs,
    costs.toSorted((a, b) => b - a),
  );
});

test("sizes stay within what BigQuery allows", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [block("big", 2000, 0, 1), block("capped", 300, 0, 24, { reservation_id: BI })],
    [
      reservation("etl", 0, 1000, { edition: "STANDARD" }),
      reservation("bi", 0, 0, { max_slots: 300, scaling_mode: "ALL_SLOTS" }),
    ],
  ]);
  const answer = await plan(app, "--commit", "1y", "--max-delay", "0", "--brief");
  expectRow(only(answer.rows, { reservation_id: ETL }), { slot_capacity: 0, autoscale_max_slots: 1600 });
  expectRow(only(answer.rows, { reservation_id: BI }), {
    slot_capacity: 300,
    autoscale_max_slots: 0,
    max_slots: 350,
  });
  expectRow(summary(answer), { meets_limit: false });
  assert.match(notes(answer), /limit is not met in admin:US.etl/);
  assert.match(await app.refusal(2, "plan", "--set", "etl.slot_capacity=50"), /no baseline/);
  assert.match(await app.refusal(2, "plan", "--set", "bi.edition=STANDARD"), /simulate takes the rest/);
  assert.match(await app.refusal(2, "plan", "--max-delay", "10"), /percentage/);
  assert.match(await app.refusal(2, "plan", "--commit", "2y"), /none, 1y or 3y/);
});

test("the change buys first, shrinks before it grows and keeps the fluid list", async (t) => {
  const app = new Slotwise(t);
  const burst = job("burst", at("12:00"), [100], { reservation_id: "admin:US.web" });
  const alone = { ignore_idle_slots: true };
  await app.load([
    [block("steady", 300, 0, 24, { reservation_id: BI }), burst],
    [reservation("bi", 0, 100, alone), reservation("etl", 0, 100, alone), reservation("web", 200, 0, alone)],
  ]);
  const options = ["--commit", "1y", "--max-delay", "0", "--set", "web.autoscale_max_slots=100"];
  assert.match(await change(app, "ddl", ...options), /replaces the whole list/);
  app.configure('[replay]\nfluid_reservations = ["etl"]');
  const statements = (await change(app, "ddl", ...options))
    .replaceAll(/^--.*\n/gm, "")
    .trim()
    .split("\n\n");
  assert.deepEqual(statements, [
    "CREATE CAPACITY `admin.region-us.enterprise-2026-11-20`\n" +
      "OPTIONS (slot_count = 300, plan = 'ANNUAL', edition = 'ENTERPRISE');",
    "ALTER RESERVATION `admin.region-us.web`\nSET OPTIONS (slot_capacity = 0, autoscale_max_slots = 100);",
    "ALTER RESERVATION `admin.region-us.bi`\nSET OPTIONS (slot_capacity = 300, autoscale_max_slots = 0);",
    "ALTER PROJECT `admin`\n" +
      "SET OPTIONS (`region-us.preflight_fluid_autoscaling_reservations` = ['etl', 'web']);",
  ]);
  const terraform = await change(app, "terraform", ...options);
  assert.match(
    terraform,
    /"google_bigquery_capacity_commitment" "admin_us_enterprise-2026-11-20" \{[^}]*slot_count += 300/,
  );
  assert.match(
    terraform,
    /"admin_us_bi" \{[^}]*slot_capacity += 300.*?depends_on = \[[^\]]*reservation.admin_us_web/s,
  );
  assert.match(terraform, /^# ALTER PROJECT/m);
  assert.doesNotMatch(await change(app, "ddl", "--no-fluid"), /ALTER PROJECT/);
});

test("names stay text in the change", async (t) => {
  const app = new Slotwise(t);
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Terraform would take it for a template
  const name = "a`\n${b}";
  await app.load([[block("a", 10, 0, 1)], [reservation(name, 500)]]);
  assert.match(await change(app, "ddl"), /^ALTER RESERVATION `admin.region-us.a\\`\\x0a\$\{b\}`$/m);
  assert.match(await change(app, "terraform"), /name += "a`\\u000a\$\$\{b\}"/);
});

test("each project is priced in a reservation and on demand", async (t) => {
  const app = new Slotwise(t);
  const jobs = [
    block("thinks", 100, 0, 6, { project_id: "thinks", total_bytes_processed: TIB }),
    block("scans", 50, 6, 7, { project_id: "scans", total_bytes_processed: 10 * TIB }),
    block("guest", 50, 8, 10, { project_id: "guest", reservation_id: null, total_bytes_billed: 4 * TIB }),
  ];
  await app.load([jobs, [reservation("etl", 0, 500)]]);
  const projects = table(await plan(app, "--max-delay", "0"), "projects");
  const expect = (project_id: string, slotHours: number, tib: number, cheaper: string) =>
    expectRow(only(projects, { project_id }), {
      monthly_cost_reserved: (slotHours * 0.06 * MONTH_HOURS) / 24,
      monthly_cost_on_demand: (tib * 6.25 * MONTH_HOURS) / 24,
      cheaper,
    });
  expect("thinks", 600, 1, "on_demand");
  expect("scans", 50, 10, "reservation");
  expect("guest", 100, 4, "reservation");
});

test("with no reservation, each project is tried in a new one", async (t) => {
  const app = new Slotwise(t);
  const onDemand = (project_id: string, tib: number) => ({
    project_id,
    reservation_id: null,
    total_bytes_billed: tib * TIB,
  });
  await app.load([
    [block("a", 100, 0, 23, onDemand("scans", 100)), block("b", 500, 0, 2, onDemand("thinks", 1))],
  ]);
  const projects = table(await plan(app, "--commit", "1y"), "projects");
  expectRow(only(projects, { project_id: "scans" }), {
    reservation_id: "(new)",
    monthly_cost_reserved: 100 * 0.048 * MONTH_HOURS,
    monthly_cost_on_demand: (625 * MONTH_HOURS) / 24,
    cheaper: "reservation",
  });
  expectRow(only(projects, { project_id: "thinks" }), {
    monthly_cost_reserved: (60 * MONTH_HOURS) / 24,
    cheaper: "on_demand",
  });
});

test("pools of other editions, admin projects and commitments are planned apart", async (t) => {
  const app = new Slotwise(t);
  const ending = (renewal_plan: string) => ({ commitment_end_time: at("00:00", 230), renewal_plan });
  const elsewhere = (reservation_id: string) => ({ reservation_id, project_id: reservation_id });
  await app.load([
    [
      block("a", 300, 0, 24),
      block("b", 200, 0, 6, elsewhere(BI)),
      block("c", 100, 0, 24, elsewhere("admin:US.plus")),
    ],
    [
      reservation("etl", 500, 100),
      reservation("bi", 0, 400, { edition: "STANDARD" }),
      reservation("plus", 200, 0, { edition: "ENTERPRISE_PLUS" }),
    ],
    [
      commitment("ends", 200, ending("NONE")),
      commitment("idle", 100, { project_id: "other", ...ending("ANNUAL") }),
    ],
  ]);
  const options = ["--commit", "1y", "--max-delay", "0"];
  const answer = await plan(app, ...options);
  expectRow(summary(answer), {
    monthly_cost_now: (200 * 0.048 + 300 * 0.06 + 50 * 0.04 + 200 * 0.1 + 100 * 0.048) * MONTH_HOURS,
    monthly_cost_planned: (300 * 0.048 + 50 * 0.04 + 100 * 0.08 + 100 * 0.048) * MONTH_HOURS,
  });
  assert.equal(notes(answer).match(/history is too short/g)?.length, 1);
  assert.match(notes(answer), /ends of 200 slots ends on 2026-12-20 and does not renew/);
  const later = await plan(app, ...options, "--at", "2027-01-01");
  expectRow(only(table(later, "commitments"), { edition: "ENTERPRISE" }), { slot_count: 300 });
  expectRow(summary(later), { monthly_cost_planned: (300 * 0.048 + 50 * 0.04 + 100 * 0.08) * MONTH_HOURS });
});

test("the backtest's error and the time at the old ceiling stand beside the plan", async (t) => {
  const app = new Slotwise(t);
  await app.load([
    [block("full", 1000, 0, 6)],
    [reservation("etl", 0, 1000)],
    minutes("etl", 0, at(), steady(1000, 8 * 3600)),
  ]);
  const answer = await plan(app, "--brief");
  expectRow(only(answer.rows), { backtest_error: -0.25, ceiling_share: 0.25 });
  assert.match(await change(app, "ddl"), /-25.0% off/);
});

test("a region with no price gets sizes but no costs, and an empty store gets no plan", async (t) => {
  const app = new Slotwise(t);
  expectRow(summary(await app.answer("plan")), { monthly_cost_now: null });
  const jobs = [block("a", 100, 0, 24, { reservation_id: "admin:mars-north1.etl" })];
  await app.load([jobs, [reservation("etl", 0, 100)]], [...days(1), "--location", "mars-north1"]);
  const answer = await plan(app, "--commit", "1y");
  expectRow(only(table(answer, "commitments")), { slot_count: 100 });
  expectRow(summary(answer), { monthly_cost_now: null, monthly_cost_planned: null });
  assert.match(notes(answer), /No price is known/);
});

test("a baseline is cut before another is raised, though both reservations shrink", async (t) => {
  const app = new Slotwise(t);
  const alone = { ignore_idle_slots: true };
  // bi is busy all day, so the commitment moves to it from etl, which is all but idle.
  await app.load([
    [block("day", 400, 0, 24, { reservation_id: BI }), block("short", 50, 0, 1)],
    [reservation("bi", 0, 1000, alone), reservation("etl", 400, 1000, alone)],
    [commitment("1", 400)],
  ]);
  const sizes = ["bi.slot_capacity=400", "bi.autoscale_max_slots=0", "etl.slot_capacity=0"];
  const options = [...sizes, "etl.autoscale_max_slots=50"].flatMap((size) => ["--set", size]);
  assert.match(await change(app, "ddl", "--brief", ...options), /us\.etl`.*slot_capacity = 0.*us\.bi`/s);
  const terraform = await change(app, "terraform", "--brief", ...options);
  assert.deepEqual(
    terraform.match(/depends_on = \[[^\]]*\]/g)?.map((list) => list.includes("_etl,")),
    [true],
  );
});
