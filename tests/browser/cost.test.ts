import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { scan } from "../cost/support.ts";
import { at, changed, days, hashed, job, labelled, minutes, reservation, steady } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { address, card, settled, tableRows, withPage } from "./browser.ts";

const slotwise = new Slotwise({ after });
const DAY_ZERO = "from=2026-05-04&to=2026-05-05";
let url: string;

// A dollar is two euros, so the day costs €288 of baseline, €12 of autoscale and €25 on demand.
before(async () => {
  slotwise.now = at("00:00", 1);
  slotwise.configure(`
    prices = { currency = "EUR", exchange_rate = 2 }
    teams = [{ name = "Sales", projects = ["shop"] }]`);
  await slotwise.load(
    [
      minutes("etl", 100, at("10:00"), steady(600, 600)),
      [reservation("etl", 50), reservation("etl", 100, 1000, changed(at()))],
      [
        job("burst", at("10:00"), steady(700, 360), {
          ...hashed("abc"),
          ...labelled({ node_id: "model_shop_orders" }),
        }),
        job("calm", at("12:00"), steady(100, 840), { project_id: "lab", ...hashed("def") }),
        scan("leak", 2, { project_id: "<b>stray</b>" }),
      ],
    ],
    days(1),
  );
  ({ url } = await slotwise.serve());
});

test("the Cost page shows the bill, its waste and why it changed, in the configured currency", () =>
  withPage(`${url}/cost?${DAY_ZERO}`, async (page) => {
    assert.match(await card(page, "Bill").innerText(), /€325\.00/);
    assert.deepEqual(await tableRows(card(page, "The bill")), [
      ["Commitments", "0 slot-hours", "€0.00"],
      ["Baseline", "2,400 slot-hours", "€288.00"],
      ["Autoscale", "100 slot-hours", "€12.00"],
      ["On-demand", "2 TiB", "€25.00"],
    ]);
    assert.deepEqual(await tableRows(card(page, "Waste by reservation")), [
      ["etl", "€11.20", "€0.00", "€284.00", "€0.00", "€4.80"],
    ]);
    const [burst] = await tableRows(card(page, "Bursts that cost the most hold"));
    assert.match(burst.join("|"), /orders.*€4\.80$/);
    assert.equal((await tableRows(card(page, "Projects that leak to on-demand")))[0][0], "<b>stray</b>");

    const why = card(page, "Why did it change?");
    assert.deepEqual((await tableRows(why))[0].slice(0, 4), ["Baseline", "€144.00", "€288.00", "+€144.00"]);
    await why.getByRole("button", { name: "Reservation", exact: true }).click();
    await settled(page);
    assert.deepEqual((await tableRows(why))[0].slice(0, 4), ["etl", "€144.00", "€300.00", "+€156.00"]);
    assert.equal((await tableRows(card(page, "Settings that changed"))).length, 1);
    const link = await card(page, "Settings that changed")
      .getByRole("link", { name: "Download CSV" })
      .getAttribute("href");
    assert.match(await (await fetch(String(link))).text(), /^.*change_timestamp.*\n.*slot_capacity.*\n$/);
    assert.match(await card(page, "Cost by day").innerText(), /EUR per day/);
  }));

test("the Chargeback page shares by team, keeps waste apart and reconciles with an invoice", () =>
  withPage(`${url}/chargeback?${DAY_ZERO}`, async (page) => {
    const shares = card(page, "Who pays");
    const charges = async () => {
      await settled(page);
      return (await tableRows(shares)).map((row) => `${row[0]} ${row[1]}`);
    };
    assert.deepEqual(await charges(), ["Sales €225.00", "(unmapped) €100.00"]);

    await shares.getByRole("button", { name: "Project", exact: true }).click();
    await shares.getByLabel("Waste", { exact: true }).selectOption("true");
    await shares.getByLabel("Invoice total").fill("330");
    await page.keyboard.press("Enter");
    assert.deepEqual(await charges(), [
      "<b>stray</b> €25.00",
      "shop €8.40",
      "lab €2.80",
      "(waste) €288.80",
      "(invoice difference) €5.00",
    ]);

    const link = await shares.getByRole("link", { name: "Download CSV for finance" }).getAttribute("href");
    assert.match(await (await fetch(String(link))).text(), /\(invoice difference\),.*,5,.*,EUR,/);

    await shares.getByLabel("Invoice month").selectOption("2026-05");
    assert.match(await address(page), /from=2026-05-01&to=2026-06-01.*tz=America%2FLos_Angeles/);
  }));
