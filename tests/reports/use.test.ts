import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  at,
  BI,
  between,
  changed,
  commitment,
  days,
  ETL,
  failing,
  hashed,
  iso,
  job,
  jsonLines,
  labelled,
  reservation,
  SCRIPT,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

test("a day splits into reserved, on-demand and free use, against its commitments", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = [
    job("reserved", at("08:00"), steady(864, 200)),
    job("on-demand", at("08:01"), steady(432, 100), { reservation_id: null }),
    job("load", at("12:00"), steady(216, 100), { reservation_id: "default-pipeline" }),
  ];
  await slotwise.load([
    timeline(...jobs),
    [commitment("1", 300), commitment("2", 100, { edition: "ENTERPRISE_PLUS" })],
  ]);
  expectRow(only(await slotwise.report("daily")), {
    day: "2026-05-04",
    slot_days: 2.75,
    reserved_slots: 2,
    on_demand_slots: 0.5,
    pipeline_slots: 0.25,
    peak_slots: 1296,
    committed_slots: 400,
  });
  expectRow(only(await slotwise.report("daily", "--edition", "enterprise_plus")), { committed_slots: 100 });
});

test("commitments that were never read are unknown, not zero", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("08:00"), [1])]]);
  expectRow(only(await slotwise.report("daily")), { committed_slots: null });
});

test("the trend is the least-squares line", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load(
    [[1, 2, 6].map((slots, day) => job(`j${day}`, at("08:00", day), steady(864 * slots, 100)))],
    days(3),
  );
  assert.deepEqual(
    (await slotwise.report("daily", ...days(3))).map((row) => row.trend_slots),
    [0.5, 3, 5.5],
  );
});

test("a mean leaves out uncovered time and the use that falls in it", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("05:00"), steady(12, 7200))]], between(at(), at("06:00")));
  const rows = await slotwise.report("daily", ...days(2));
  expectRow(rows[0], { slot_days: 1, avg_slots: 2, coverage: 0.25 });
  expectRow(rows[1], { slot_days: null, avg_slots: null, peak_slots: null, coverage: 0 });
  expectRow(only(await slotwise.report("daily", "--by", "project")), { avg_slots: 2 });
  expectRow(only(await slotwise.report("timeline", "--step", "1d")), { avg_slots: 2 });
});

test("a location that was not read is unknown beside one that was", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("05:00"), steady(864, 100))]], days(2));
  const european = job("b", at("05:00", 1), steady(864, 200), { reservation_id: "admin:eu.etl" });
  await slotwise.run(
    "import",
    slotwise.file(jsonLines([european])),
    ...between(at("00:00", 1), at("00:00", 2)),
  );
  const answer = await slotwise.answer("report", "breakdown", "--by", "reservation", ...days(2));
  expectSums(answer.rows, "reservation_id", "avg_slots", { [ETL]: 0.5, "admin:EU.etl": 2 });
  assert.match(answer.notes.join(), /EU covers less/);
  expectRow(only(await slotwise.report("daily", "--location", "EU")), { avg_slots: null });
  assert.match(
    await slotwise.refusal(2, "report", "daily", "--reservation", "etl"),
    /admin:EU\.etl, admin:US\.etl/,
  );
});

test("a job's own samples shape its estimate, and a note gives the estimated share", async (t) => {
  const slotwise = new Slotwise(t);
  const samples = [
    { elapsed_ms: 3000, total_slot_ms: 90_000 },
    { elapsed_ms: 1000, total_slot_ms: 70_000 },
  ];
  const recorded = job("recorded", at("09:00"), [300], { reservation_id: BI });
  await slotwise.load([
    [job("sampled", at("08:00"), steady(20, 5), { timeline: samples }), recorded],
    timeline(recorded),
  ]);
  const seconds = await slotwise.report("job-timeline", "--job", "sampled");
  assert.deepEqual(
    seconds.map((row) => row.period_slot_ms),
    [70_000, 10_000, 10_000, 5000, 5000],
  );
  assert.match((await slotwise.answer("report", "daily")).notes.join(), /25% of this use is estimated/);
});

test("children inherit their script's labels, whichever comes first", async (t) => {
  const parent = job("s", at("08:00"), [10_800], { ...SCRIPT, ...labelled({ team: "red" }) });
  const children = [
    job("plain", at("08:00"), [3600], { parent_job_id: "s" }),
    job("own", at("08:00"), [7200], { parent_job_id: "s", ...labelled({ team: "blue" }) }),
  ];
  for (const files of [
    [[parent], children],
    [children, [parent]],
  ]) {
    const slotwise = new Slotwise(t);
    for (const rows of files) await slotwise.load([rows]);
    expectSums(await slotwise.report("hourly", "--by", "label:team"), "label", "slot_hours", {
      red: 1,
      blue: 2,
    });
  }
});

test("labels pass through a script within a script, in any order", async (t) => {
  const outer = job("outer", at("08:00"), [3600], { ...SCRIPT, ...labelled({ team: "red" }) });
  const inner = job("inner", at("08:00"), [3600], { ...SCRIPT, parent_job_id: "outer" });
  const child = job("child", at("08:00"), [3600], { parent_job_id: "inner" });
  for (const files of [[[child, inner, outer]], [[child, inner], [outer]], [[outer], [child], [inner]]]) {
    const slotwise = new Slotwise(t);
    for (const rows of files) await slotwise.load([rows]);
    expectSums(await slotwise.report("hourly", "--by", "label:team"), "label", "slot_hours", { red: 1 });
  }
});

test("an export without projects names the same jobs as one with them", async (t) => {
  const whole = job("a", at("08:00"), [3600, 7200]);
  const bare = timeline({ ...whole, project_id: undefined });
  for (const files of [
    [bare, [whole]],
    [[whole], bare],
  ]) {
    const slotwise = new Slotwise(t);
    for (const rows of files) await slotwise.load([rows]);
    expectSums(await slotwise.report("hourly", "--by", "project"), "project_id", "slot_hours", { shop: 3 });
    expectRow(only(await slotwise.report("daily")), { peak_slots: 7200 });
  }
});

test("use takes the edition that its reservation had at the time", async (t) => {
  const slotwise = new Slotwise(t);
  const history = [
    reservation("etl", 100),
    reservation("etl", 100, 0, changed(at("12:00"), "DELETE")),
    reservation("etl", 0, 100, { ...changed(at("12:01"), "CREATE"), edition: "STANDARD" }),
  ];
  await slotwise.load([history, [job("a", at("08:00"), [3600]), job("b", at("13:00"), [7200])]]);
  expectSums(await slotwise.report("breakdown", "--by", "edition"), "edition", "slot_hours", {
    ENTERPRISE: 1,
    STANDARD: 2,
  });
  expectRow(only(await slotwise.report("pools"), { edition: "STANDARD" }), {
    baseline_slots: 0,
    peak_slots: 7200,
  });
});

test("the heatmap is in local time", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("02:00"), steady(36, 100))]]);
  const rows = await slotwise.report("heatmap", "--tz", "America/New_York");
  expectRow(only(rows, { weekday: 7, hour_of_day: 22 }), { avg_slots: 1 });
  expectRow(only(rows, { weekday: 3, hour_of_day: 0 }), { avg_slots: null });
});

test("the summary compares with the period before", async (t) => {
  const slotwise = new Slotwise(t);
  const today = [
    job("b", at("08:00", 1), [86_400]),
    job("c", at("09:00", 1), [172_800], { project_id: "ads" }),
  ];
  await slotwise.load([[job("a", at("08:00"), [172_800]), ...today]], days(2));
  const rows = await slotwise.report("use-summary", "--last", "1d");
  expectRow(only(rows, { metric: "slot_days" }), { value: 3, previous: 2, change: 0.5 });
  expectRow(only(rows, { metric: "projects" }), { value: 2, previous: 1, change: 1 });
});

test("the default window is the last 30 days of stored data", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("08:00"), [1])]], days(45));
  const answer = await slotwise.answer("report", "daily");
  assert.deepEqual(answer.window, { from: iso(at("00:00", 15)), to: iso(at("00:00", 45)) });
});

test("wrong options are named", async (t) => {
  const slotwise = new Slotwise(t);
  for (const [message, ...options] of [
    ["'soon' is not a day", "--from", "soon"],
    ["later than --from", "--from", "2026-05-02", "--to", "2026-05-01"],
    ["'Mars/Base' is not a time zone", "--tz", "Mars/Base"],
    ["'colour' is not one of", "--by", "colour"],
    ["not KEY=VALUE", "--label", "team"],
    ["no reservation is named 'nope'", "--reservation", "nope"],
    ["more than 1,000,000 periods", "--from", "1990-01-01", "--to", "2200-01-01"],
  ]) {
    assert.ok((await slotwise.refusal(2, "report", "hourly", ...options)).includes(message), message);
  }
});

test("--top keeps the largest over the whole window, and sums the rest in each period", async (t) => {
  const slotwise = new Slotwise(t);
  const used = (project_id: string, clock: string, slotHours: number) =>
    job(project_id + clock, at(clock), [3600 * slotHours], { project_id });
  await slotwise.load([
    [
      used("big", "08:00", 1),
      used("big", "09:00", 9),
      used("mid", "08:00", 4),
      used("low", "08:00", 2),
      used("low", "10:00", 1),
    ],
  ]);
  const rows = await slotwise.report("hourly", "--by", "project", "--top", "1");
  assert.deepEqual(
    rows.map((row) => [row.hour, row.project_id, row.slot_hours]),
    [
      [iso(at("08:00")), "big", 1],
      [iso(at("08:00")), "(other)", 6],
      [iso(at("09:00")), "big", 9],
      [iso(at("10:00")), "(other)", 1],
    ],
  );
});

test("use splits by the reason for which its jobs failed", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = [job("good", at("09:00"), [3600]), job("bad", at("09:00"), [3600, 7200], failing("timeout"))];
  await slotwise.load([jobs, timeline(...jobs)]);
  const byReason = async (...span: string[]) =>
    (await slotwise.report("hourly", "--by", "reason", ...span)).map((row) => [row.reason, row.slot_hours]);
  assert.deepEqual(await byReason(), [
    ["timeout", 3],
    [null, 1],
  ]);
  assert.deepEqual(await byReason(...between(at("09:00:01"), at("09:00:05"))), [["timeout", 2]]);
  assert.match(await slotwise.refusal(2, "report", "chargeback", "--by", "reason"), /not shared by reason/);
});

test("--top sums the lighter queries", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([
    [1, 5, 2].map((hours) => job(`j${hours}`, at("09:00"), [3600 * hours], hashed(`q${hours}`))),
  ]);
  const rows = await slotwise.report("queries", "--top", "1");
  assert.deepEqual(
    rows.map((row) => [row.query_hash, row.runs, row.slot_hours]),
    [
      ["q5", 1, 5],
      ["(other)", 2, 3],
    ],
  );
});

test("percentiles are exact on a day of many levels", async (t) => {
  const slotwise = new Slotwise(t);
  const ramp = Array.from({ length: 5000 }, (_, second) => 10_001 + second);
  await slotwise.load([timeline(job("ramp", at("09:00"), ramp))]);
  // Ranks 82,080 and 85,536 of 86,400, after 81,400 idle seconds.
  expectRow(only(await slotwise.report("utilization")), { p95_slots: 10_680, p99_slots: 14_136 });
});
