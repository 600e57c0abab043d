import assert from "node:assert/strict";
import { test } from "node:test";
import { at, job, reservation, steady } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { address, card, settled, tableRows, withPage } from "./browser.ts";

test("the planner recommends, follows its sliders and gives the change", async (t) => {
  const app = new Slotwise(t);
  // 200 slots all day and 400 more for an hour, on a baseline of 600.
  const jobs = [job("base", at(), steady(200, 86_400)), job("peak", at("12:00"), steady(400, 3600))];
  await app.load([jobs, [reservation("etl", 600)]]);
  const { url } = await app.serve();
  const permissions = ["clipboard-read", "clipboard-write"];
  await withPage(
    url,
    async (page) => {
      // 600 slots cost $26,280 a month, and the 216⅔ that are used cost $9,490.
      assert.match(await card(page, "Saving").innerText(), /Resize etl to save \$16,790\.00 a month/);
      await page.getByRole("link", { name: "Open the planner" }).click();
      await page.getByRole("button", { name: /^No delay/ }).click();
      await page.getByRole("button", { name: "1 year" }).click();
      await settled(page);
      assert.match(await address(page), /max-delay=0%25/);
      const recommendation = card(page, "Recommendation");
      assert.match(
        await recommendation.innerText(),
        /Commit to 200 slots for one year and resize etl to save \$18,542\.00/,
      );
      assert.deepEqual((await tableRows(recommendation))[0]?.slice(0, 3), ["etl", "600 → 200", "0 → 400"]);

      assert.ok(await page.getByText("The history is too short").isVisible());
      assert.ok(await page.getByText("This is the best plan found").isHidden());

      await page.getByRole("slider", { name: "Baseline" }).fill("300");
      await settled(page);
      // 300 committed slots, and 300 autoscaled for an hour a day.
      assert.match(await card(page, "Monthly cost").innerText(), /\$11,059\.50/);
      await page.getByRole("slider", { name: "Autoscale maximum" }).fill("100");
      await settled(page);
      // The peak job gets the 200 slots that the other leaves, so it takes two hours.
      assert.match(await card(page, "Longest delay").innerText(), /1 h/);
      assert.match(await card(page, "Slowdown").innerText(), /Over the limit/);
      assert.ok(await page.getByRole("figure", { name: "Capacity over demand" }).isVisible());

      await page.getByRole("button", { name: "Copy" }).click();
      await page.getByRole("button", { name: "Copied" }).waitFor();
      const copied = await page.evaluate(() => navigator.clipboard.readText());
      assert.match(copied, /slot_count = 300.*slot_capacity = 300, autoscale_max_slots = 100/s);
      await page.getByRole("button", { name: "Terraform" }).click();
      await settled(page);
      assert.match(await card(page, "The change").innerText(), /resource "google_bigquery_reservation"/);
    },
    { permissions },
  );
});
