import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { Slotwise } from "../support/slotwise.ts";
import { card, settled, tableRows, withPage } from "./browser.ts";

const { url } = await new Slotwise({ after }).serve("demo");

const STORIES = {
  vat_return: "Capacity lowered",
  revenue_recognition: "Lost idle slots",
  sessionize: "More work",
  match_customers: "Spill",
  product_affinity: "Skew",
  daily_scorecard: "Queued",
};

async function assertFinished(page: Page, title: string): Promise<void> {
  await settled(page);
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), title);
  assert.deepEqual(await page.getByRole("alert").allInnerTexts(), [], title);
  const shown = await page.getByRole("main").innerText();
  assert.match(shown, /made up/);
  assert.doesNotMatch(shown, /\b(NaN|undefined|Invalid Date)\b/, title);
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    `${title} is too wide`,
  );
  assert.deepEqual(
    await page.locator(".table:not(:has(.csv)) thead").allInnerTexts(),
    [],
    `${title} lacks a CSV`,
  );
}

async function open(page: Page, title: string): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name: title }).press("Enter");
  await assertFinished(page, title);
}

// One visit serves every check, because the overview's search for a plan is the dearest part of each.
test("a visit to the demo", (t) =>
  withPage(url, async (page) => {
    await t.test("the overview names each story's cause, and links the jobs in its sentences", async () => {
      const slowRuns = card(page, "Slow runs, and why");
      const rows = await tableRows(slowRuns);
      for (const [task, cause] of Object.entries(STORIES)) {
        assert.equal(rows.find(([name]) => name.endsWith(task))?.[2], cause, task);
      }
      await slowRuns
        .getByRole("row", { name: /revenue_recognition/ })
        .locator(".prose a")
        .press("Enter");
      await assertFinished(page, "Job");
      assert.match(await page.getByRole("heading", { level: 2 }).first().innerText(), /backfill/);
      assert.equal(await page.evaluate(() => document.activeElement?.id), "content");
    });

    await t.test("coming back to the overview shows the saving without a new search", async () => {
      const asked: string[] = [];
      page.on("request", (request) => asked.push(new URL(request.url()).pathname));
      await open(page, "Overview");
      assert.match(await card(page, "Saving").innerText(), /to save \$/);
      assert.ok(asked.length > 0 && !asked.includes("/api/v1/plan"));
    });

    await t.test("the runaway job leads to the report that it slowed", async () => {
      await page.getByRole("link", { name: /slot-hours in one run/ }).click();
      await page.getByRole("link", { name: "Who else ran then" }).click();
      await page.getByRole("link", { name: /revenue_summary/ }).click();
      await assertFinished(page, "Job");
      assert.match(await card(page, "Why it took this long").innerText(), /Contention/);
    });

    await t.test("every page draws at laptop width and says that the data is made up", async () => {
      const [, ...others] = await page.getByRole("navigation").getByRole("link").allInnerTexts();
      assert.ok(others.length >= 5);
      for (const title of others) await open(page, title);
    });

    await t.test("the main columns of the jobs need no sideways scrolling", async () => {
      await open(page, "Job execution");
      const table = page.locator(".table-scroll").first();
      assert.ok(await table.evaluate((box) => box.scrollWidth <= box.clientWidth));
    });
  }));
