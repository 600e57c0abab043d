// Random organizations: two hours of changing reservations, commitments and jobs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, seededRandom } from "../support/expect.ts";
import {
  at,
  between,
  changed,
  commitment,
  hashed,
  job,
  labelled,
  minutes,
  plusSeconds,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { loaded, scan, sum } from "./support.ts";

const START = at("09:00");
const LENGTH = 7200;
const NAMES = ["etl", "bi", "ml", "ops"];
const SPEND = `
  [[prices.spend_commitments]]
  location = "US"
  term = "3y"
  hourly_fee = 12
  start = "2026-05-04T09:40:00Z"`;

type Random = (limit: number) => number;
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, i) => make(i));

function organization(random: Random): Row[][] {
  const pick = <T>(choices: T[]) => choices[random(choices.length)];
  const moment = () => plusSeconds(START, random(LENGTH * 1000) / 1000);
  const settings = (name: string, logged: boolean, more: Row = {}) =>
    reservation(name, 50 * random(4), 0, {
      autoscale: { current_slots: logged ? 50 * random(3) : 0, max_slots: 300 },
      ignore_idle_slots: random(4) === 0,
      edition: name === "ops" ? "ENTERPRISE_PLUS" : "ENTERPRISE",
      ...more,
    });
  // The autoscaling of etl is in the timeline, that of ml is estimated, and the others' is logged.
  const levels = times(LENGTH / 90, () => steady(50 * random(4), 90)).flat();
  const changes = NAMES.slice(1).flatMap((name) => [
    settings(name, name !== "ml"),
    ...times(3, () => settings(name, name !== "ml", changed(moment()))),
  ]);
  const commitments = ["ANNUAL", "THREE_YEAR", "FLEX"].flatMap((plan) => [
    commitment(plan, 50 + 50 * random(3), { commitment_plan: plan }),
    commitment(plan, 50, { commitment_plan: plan, ...changed(moment(), pick(["UPDATE", "DELETE"])) }),
  ]);
  const owner = () => ({
    project_id: `p${random(7)}`,
    user_email: `u${random(5)}@example.com`,
    ...hashed(`q${random(9)}`),
    ...(random(3) ? labelled({ team: `t${random(3)}` }) : {}),
  });
  const jobs = times(40, (index) =>
    job(
      `j${index}`,
      plusSeconds(START, random(LENGTH)),
      times(1 + random(240), () => random(300_000) / 1000),
      { reservation_id: `admin:US.${pick(NAMES)}`, ...owner() },
    ),
  );
  const scans = times(5, (index) =>
    scan(`s${index}`, random(64) / 64, owner(), plusSeconds(START, random(LENGTH))),
  );
  return [
    minutes("etl", 50 * random(3), START, levels).slice(480, 720),
    changes,
    commitments,
    [...jobs, ...scans],
    timeline(...jobs),
  ];
}

function totals(rows: Row[], keys: string[], column: string): Row {
  const groups = Map.groupBy(rows, (row) => keys.map((key) => row[key]).join(" "));
  return Object.fromEntries([...groups].map(([name, group]) => [name, sum(group, column)]));
}

/** Equal sums for every group, a missing one being 0. */
function expectSameTotals(found: Row[], expected: Row[], keys: string[]): void {
  for (const column of ["cost", "slot_seconds"]) {
    const [first, second] = [found, expected].map((rows) => totals(rows, keys, column));
    for (const name of Object.keys({ ...first, ...second })) {
      expectRow({ [name]: first[name] ?? 0 }, { [name]: second[name] ?? 0 });
    }
  }
}

for (const seed of [1, 2, 3, 4]) {
  test(`the accounts of organization ${seed} add up`, async (t) => {
    const random = seededRandom(seed);
    // Jobs are read for less than the window, so that some capacity is unmeasured.
    const slotwise = await loaded(t, organization(random), between(START, plusSeconds(START, LENGTH - 600)));
    slotwise.configure(seed % 2 === 0 ? `prices.free_tier = true\n${SPEND}` : "");
    const [from, cut, to] = [random(600), 900 + random(5000), LENGTH - random(300)].map((second) =>
      plusSeconds(START, second),
    );
    const report = (name: string, by: string, window = between(from, to)) =>
      slotwise.report(name, "--by", by, ...window);

    const [bill, waste] = await Promise.all([report("bill", "reservation"), report("waste", "reservation")]);
    assert.ok(waste.every(({ cost, slot_seconds }) => Number(cost) >= 0 && Number(slot_seconds) >= 0));
    const capacity = bill.filter(({ kind }) => kind !== "on_demand");
    expectSameTotals(waste, capacity, ["reservation_id"]);

    for (const [name, item, whole] of [
      ["bill", "kind", bill],
      ["waste", "cause", waste],
    ] as const) {
      const halves = await Promise.all(
        [between(from, cut), between(cut, to)].map((window) => report(name, "reservation", window)),
      );
      expectSameTotals(halves.flat(), whole, ["reservation_id", item]);
    }

    const cents = (amount: unknown) => Math.round(Number(amount) * 100);
    for (const by of ["project", "label:team", "user,query,reservation"]) {
      const { rows, parts: cards } = await slotwise.answer(
        "report",
        "chargeback",
        "--by",
        by,
        ...between(from, to),
      );
      assert.equal(cents(sum(rows)), cents(sum(bill)), by);
      const idle = rows.filter((row) => Object.values(row).includes("(idle)"));
      assert.equal(cents((cards as Row).idle_cost), cents(sum(idle)), by);
      assert.equal(cents(sum(Object.values(cards as Row).map((cost) => ({ cost })))), cents(sum(bill)), by);
      for (const row of rows) {
        const parts = [row.use_cost, row.waste_cost, row.unmeasured_cost ?? 0, row.on_demand_cost].map(cents);
        assert.equal(parts[0] + parts[1] + parts[2] + parts[3], cents(row.cost), JSON.stringify(row));
      }
    }
  });
}

test("pruning the jobs changes no cost", async (t) => {
  const slotwise = await loaded(t, organization(seededRandom(5)));
  const accounts = () =>
    Promise.all(["bill", "waste", "chargeback", "leaks"].map((name) => slotwise.report(name)));
  const before = await accounts();
  await slotwise.run("prune", "--before", "2026-06-01");
  assert.deepEqual(await slotwise.report("jobs"), []);
  assert.deepEqual(await accounts(), before);
});

test("the slots used in a sharing pool are the lesser of demand and capacity, second by second", async (t) => {
  const random = seededRandom(7);
  const baselines = [100, 50, 0];
  const use = baselines.map(() => times(600, () => (random(3) ? random(150) : 0)));
  const slotwise = await loaded(t, [
    [commitment("1", 200)],
    baselines.map((slots, index) => reservation(NAMES[index], slots)),
    timeline(
      ...use.map((slots, i) => job(`j${i}`, START, slots, { reservation_id: `admin:US.${NAMES[i]}` })),
    ),
  ]);
  const used = times(600, (second) => Math.min(200, use[0][second] + use[1][second] + use[2][second]));
  const expected = used.reduce((total, slots) => total + slots);
  expectRow(totals(await slotwise.report("waste"), ["cause"], "slot_seconds"), {
    used: expected,
    idle_commitment: 200 * 86400 - expected,
    idle_baseline: 0,
  });
});
