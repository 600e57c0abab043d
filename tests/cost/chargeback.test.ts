import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  at,
  BI,
  between,
  commitment,
  days,
  job,
  labelled,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { loaded, scan, sum } from "./support.ts";

const HOUR = between(at("10:00"), at("11:00"));

describe("one busy reservation, one unused and an on-demand query", () => {
  const slotwise = new Slotwise({ after });
  const chargeback = (...options: string[]) => slotwise.report("chargeback", ...options);
  before(() =>
    slotwise.load([
      [reservation("etl", 100), reservation("bi", 50)],
      [
        job("a", at("10:00"), steady(100, 1800), labelled({ team: "o'reilly" })),
        job("b", at("12:00"), steady(100, 600), { project_id: "fin_a", user_email: "Lee@Fin.example" }),
        scan("c", 2, { project_id: "finxb" }),
      ],
    ]),
  );

  test("use, waste and on-demand stand apart, and what nobody used is (idle)", async () => {
    const rows = await chargeback("--by", "project");
    expectSums(rows, "project_id", "cost", { shop: 108, fin_a: 36, finxb: 12.5, "(idle)": 72 });
    expectRow(only(rows, { project_id: "shop" }), { slot_hours: 50, use_cost: 3, waste_cost: 105 });
    expectRow(only(rows, { project_id: "finxb" }), { on_demand_cost: 12.5, waste_cost: 0 });
  });

  test("waste can be a row of its own", async () => {
    expectSums(await chargeback("--by", "project", "--separate-waste"), "project_id", "cost", {
      shop: 3,
      fin_a: 1,
      finxb: 12.5,
      "(waste)": 140,
      "(idle)": 72,
    });
  });

  test("filters apply after sharing, in the bill too", async () => {
    expectSums(await chargeback("--by", "project", "--project", "fin_a"), "project_id", "cost", {
      fin_a: 36,
    });
    expectSums(await chargeback("--by", "user", "--reservation", "bi"), "user_email", "cost", {
      "(idle)": 72,
    });
    expectSums(await slotwise.report("bill", "--project", "fin_a"), "kind", "cost", { baseline: 36 });
  });

  test("labels, and the largest groups", async () => {
    expectSums(await chargeback("--by", "label:team"), "label", "cost", {
      "o'reilly": 108,
      null: 48.5,
      "(idle)": 72,
    });
    expectSums(await chargeback("--by", "project", "--top", "1"), "project_id", "cost", {
      shop: 108,
      "(other)": 48.5,
      "(idle)": 72,
    });
  });

  test("the invoice's difference is a row, and the CSV says what it is of", async () => {
    const options = ["report", "chargeback", ...days(1), "--by", "project", "--invoice-total", "220.10"];
    const { rows } = await slotwise.answer(...options);
    expectRow(rows.at(-1), { project_id: "(invoice difference)", cost: -8.4 });
    const lines = (await slotwise.run(...options, "--format", "csv")).stdout.trim().split(/\r?\n/);
    assert.match(lines[0], /^project_id,.*,cost,share,currency,at_least,from,to$/);
    assert.match(lines[1], /^shop,.*,USD,false,2026-05-04T00:00:00Z,2026-05-05T00:00:00Z$/);
    assert.match(await slotwise.refusal(2, ...options, "--project", "shop"), /whole bill/);
  });

  test("a job belongs to the first team that names it", async () => {
    slotwise.configure(`
      [[teams]]
      name = "Kim's"
      labels = ["team=o'r*"]
      [[teams]]
      name = "Finance"
      projects = ["fin_*", "shop"]`);
    expectSums(await chargeback(), "team", "cost", {
      "Kim's": 108,
      Finance: 36,
      "(unmapped)": 12.5,
      "(idle)": 72,
    });
    expectSums(await chargeback("--by", "project", "--team", "(unmapped)"), "project_id", "cost", {
      finxb: 12.5,
    });
    slotwise.configure('[[teams]]\nname = "Finance"\nusers = ["*@fin.EXAMPLE"]');
    expectSums(await chargeback("--team", "Finance"), "team", "cost", { Finance: 36 });
  });
});

test("a borrower pays the lender's rate, with the pool's discount in it", async (t) => {
  // Half of the 200 slots are committed, so each costs $0.054 an hour.
  const slotwise = await loaded(t, [
    [commitment("1", 100)],
    [reservation("etl", 200), reservation("bi", 0)],
    [
      job("own", at("10:00"), steady(10, 3600)),
      job("guest", at("10:00"), steady(50, 3600), { reservation_id: BI, project_id: "lab" }),
    ],
  ]);
  const rows = await slotwise.report("chargeback", ...HOUR);
  expectSums(rows, "project_id", "cost", { lab: 2.7, shop: 8.1 });
  expectSums(rows, "project_id", "use_cost", { lab: 2.4, shop: 0.48 });
});

test("a commitment beyond the baselines is paid by its borrowers, and the rest is (idle)", async (t) => {
  const slotwise = await loaded(t, [
    [commitment("1", 100)],
    [reservation("etl", 0)],
    [job("a", at("10:00"), steady(25, 3600))],
  ]);
  expectSums(await slotwise.report("chargeback", ...HOUR), "project_id", "cost", {
    shop: 1.2,
    "(idle)": 3.6,
  });
});

test("the cents left over go to the largest remainders", async (t) => {
  // $6 in elevenths: 54.55, 163.64 and 381.82 cents.
  const jobs = [1, 3, 7].map((slots) => job(`j${slots}`, at("10:00"), [slots], { project_id: `p${slots}` }));
  const slotwise = await loaded(t, [[reservation("etl", 100)], timeline(...jobs)]);
  const rows = await slotwise.report("chargeback", ...HOUR);
  expectSums(rows, "project_id", "cost", { p1: 0.54, p3: 1.64, p7: 3.82 });
  expectRow({ parts: sum(rows, "use_cost") + sum(rows, "waste_cost") }, { parts: 6 });
});
