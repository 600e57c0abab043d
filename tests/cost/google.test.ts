// The figures of Google's pages on slots, commitments and monitoring reservations.
import { test } from "node:test";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  at,
  between,
  changed,
  commitment,
  failing,
  job,
  type Row,
  reservation,
  SCRIPT,
  steady,
  timeline,
} from "../support/rows.ts";
import { DAY, loaded, scan, sum, TRIFLE } from "./support.ts";

test("baselines beyond the commitment are pay-as-you-go", async (t) => {
  const slotwise = await loaded(t, [
    [commitment("1", 800)],
    [reservation("etl", 500), reservation("bi", 500)],
  ]);
  expectSums(await slotwise.report("bill"), "kind", "slot_seconds", {
    commitment: 800 * DAY,
    baseline: 200 * DAY,
  });
});

test("the baseline turns pay-as-you-go when its commitment ends unrenewed", async (t) => {
  const ending = { renewal_plan: "NONE", commitment_end_time: at("06:00") };
  const slotwise = await loaded(t, [[commitment("1", 100, ending)], [reservation("etl", 100)]]);
  expectSums(await slotwise.report("bill"), "kind", "cost", { commitment: 28.8, baseline: 108 });
});

test("splitting or renewing a commitment leaves its cost as it was", async (t) => {
  const slotwise = await loaded(t, [
    [
      commitment("1", 1000, { renewal_plan: "ANNUAL", commitment_end_time: at("12:00") }),
      commitment("1", 700, changed(at("06:00"))),
      commitment("2", 300, changed(at("06:00"), "CREATE")),
      commitment("1", 700, { ...changed(at("12:00")), commitment_end_time: at("12:00", 365) }),
    ],
  ]);
  expectSums(await slotwise.report("bill"), "kind", "cost", { commitment: 1152 });
});

test("flat-rate plans cost $4 an hour, and $2,000 and $1,700 a month, for 100 slots", async (t) => {
  const flat = (plan: string, more: Row = {}) =>
    commitment(plan, 100, { commitment_plan: plan, is_flat_rate: true, edition: null, ...more });
  const slotwise = await loaded(t, [
    [
      flat("FLEX", changed(at("18:00:00"), "CREATE")),
      flat("FLEX", changed(at("18:01:00"), "DELETE")),
      flat("MONTHLY_FLAT_RATE"),
      flat("ANNUAL"),
    ],
  ]);
  expectSums(await slotwise.report("bill", "--by", "plan"), "commitment_plan", "cost", {
    FLEX: 4 / 60,
    MONTHLY_FLAT_RATE: (2000 * 24) / 730,
    ANNUAL: (1700 * 24) / 730,
  });
});

test("a flat-rate commitment that ends leaves baselines, or becomes an Enterprise one", async (t) => {
  const noon = at("12:00");
  const flat = { commitment_plan: "ANNUAL_FLAT_RATE", is_flat_rate: true };
  const slotwise = await loaded(t, [
    [
      commitment("ends", 200, flat),
      commitment("ends", 200, { ...flat, ...changed(noon, "DELETE") }),
      commitment("renews", 100, { ...flat, project_id: "admin2" }),
      commitment("renews", 100, { ...changed(noon), is_flat_rate: false, project_id: "admin2" }),
    ],
    [reservation("etl", 100), reservation("system-created-Enterprise", 100, 0, changed(noon, "CREATE"))],
  ]);
  expectSums(await slotwise.report("bill", "--by", "plan"), "commitment_plan", "cost", {
    ANNUAL_FLAT_RATE: (3 * 1700 * 12) / 730,
    ANNUAL: 57.6,
    null: 144,
  });
});

const july = (time: string) => new Date(`2023-07-${time}Z`);
const WEEK = between(july("20T07:00:00"), july("28T07:00:00"));

/** The example's changes. `fractions` adds milliseconds that its page does not print. */
function julyChanges(fractions: boolean) {
  const when = (clock: string, milliseconds: number, action: string) =>
    changed(new Date(july(`27T${clock}`).getTime() + (fractions ? milliseconds : 0)), action);
  const scaled = (name: string, slots: number, change: Row) =>
    reservation(name, 300, 0, { ...change, autoscale: { current_slots: slots, max_slots: 200 } });
  return {
    commitments: [
      commitment("12954109101902401697", 100, changed(july("20T19:30:27"), "CREATE")),
      commitment("11445583810276646822", 100, {
        commitment_plan: "FLEX",
        ...when("22:29:21", 300, "CREATE"),
      }),
      commitment("7341455530498381779", 100, {
        commitment_plan: "MONTHLY",
        ...when("23:10:06", 200, "CREATE"),
      }),
    ],
    reservations: [
      scaled("res1", 0, when("22:24:15", 100, "CREATE")),
      scaled("res1", 180, when("22:25:21", 200, "UPDATE")),
      scaled("res1", 100, when("22:39:14", 400, "UPDATE")),
      scaled("res2", 0, when("22:40:20", 100, "CREATE")),
      scaled("res2", 120, when("22:54:18", 200, "UPDATE")),
      scaled("res1", 0, when("22:55:23", 300, "UPDATE")),
    ],
  };
}

test("slot-seconds under commitments, by plan", async (t) => {
  const moved = commitment("7341455530498381779", 100, {
    commitment_plan: "FLEX",
    ...changed(july("27T23:11:06")),
  });
  const slotwise = await loaded(t, [[...julyChanges(false).commitments, moved]], WEEK);
  expectSums(await slotwise.report("bill", ...WEEK, "--by", "plan"), "commitment_plan", "slot_seconds", {
    ANNUAL: 64_617_300,
    MONTHLY: 6_000,
    FLEX: 5_877_300,
  });
});

for (const [fractions, expected] of [
  [false, 13_043_580],
  [true, 13_045_560],
] as const) {
  test(`slot-seconds outside commitments, ${fractions ? "each stretch rounded up" : "as printed"}`, async (t) => {
    const slotwise = await loaded(t, Object.values(julyChanges(fractions)), WEEK);
    const rows = await slotwise.report("bill", ...WEEK);
    const outside = rows.filter(({ kind }) => kind === "baseline" || kind === "autoscale");
    expectRow({ slot_seconds: sum(outside, "slot_seconds") }, { slot_seconds: expected });
  });
}

test("a commitment held for 60.5 seconds is charged for 61", async (t) => {
  const flex = (time: string, action: string) =>
    commitment("1", 100, { commitment_plan: "FLEX", ...changed(july(time), action) });
  const slotwise = await loaded(
    t,
    [[flex("21T18:00:00.2", "CREATE"), flex("21T18:01:00.7", "DELETE")]],
    WEEK,
  );
  expectSums(await slotwise.report("bill", ...WEEK), "kind", "slot_seconds", { commitment: 6100 });
});

test("slots are slot-milliseconds over the length of time", async (t) => {
  const sample = job("sample", at("10:00"), [11.131, 49.978, 9.038, 17.237]);
  const steadyJob = job("steady", at("11:00"), steady(17, 10), { project_id: "lab" });
  const slotwise = await loaded(t, [[reservation("etl", 100)], timeline(sample, steadyJob)]);
  expectRow(only(await slotwise.report("waste"), { cause: "used" }), { slot_seconds: 87.384 + 170 });
  expectRow(only(await slotwise.report("bill"), { kind: "baseline" }), { slot_seconds: 8_640_000 });
});

test("a TiB on demand, by what the job was", async (t) => {
  const one = (id: string, more: Row = {}) => scan(id, 1, { project_id: id, ...more });
  const slotwise = await loaded(t, [
    [
      one("select"),
      one("model", { statement_type: "CREATE_MODEL" }),
      one("script", SCRIPT),
      one("failed", failing("invalidQuery")),
      one("stopped", failing("stopped")),
      TRIFLE,
    ],
  ]);
  expectSums(await slotwise.report("chargeback"), "project_id", "cost", {
    select: 6.25,
    model: 312.5,
    stopped: 6.25,
  });
});
