import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { card, settled, tableRows, withPage } from "./browser.ts";
import { FOUR_DAYS, serveOrganization } from "./organization.ts";

const url = await serveOrganization();

async function firstCells(table: Locator): Promise<string[]> {
  await settled(table.page());
  return (await tableRows(table)).map(([first]) => first);
}

test("reservations show a verdict in words for 7 and 30 days, then their settings", () =>
  withPage(`${url}/reservations?${FOUR_DAYS}`, async (page) => {
    const etl = (await tableRows(card(page, "Reservation utilization"))).find(([name]) => name === "etl");
    // 18 slot-days over the four days that were read, on 2,000 slots.
    const window = ["4.5", "2,000", "0.2%Under"];
    assert.deepEqual(etl, ["etl", "2,000", ...window, ...window]);
    assert.deepEqual((await firstCells(card(page, "Current reservations"))).sort(), ["bi", "etl"]);
    assert.deepEqual(await firstCells(card(page, "Commitments")), ["c1"]);
    assert.match(await card(page, "Changes").innerText(), /bi.*\b50\b.*1,?000/s);
    await page.getByLabel("Assignee type").selectOption("FOLDER");
    assert.deepEqual(await firstCells(card(page, "Assignments")), ["123"]);
  }));

test("the server pages, sorts and searches the jobs", () =>
  withPage(`${url}/jobs?${FOUR_DAYS}`, async (page) => {
    const jobs = card(page, "Jobs").filter({ has: page.getByRole("table") });
    assert.equal((await firstCells(jobs))[0], "lost");
    await jobs.getByRole("button", { name: "Next page" }).click();
    assert.equal((await firstCells(jobs)).at(-1), "nightly");
    assert.match(await jobs.innerText(), /21–30 of 30/);
    await jobs.getByRole("button", { name: "Slot time" }).click();
    assert.deepEqual((await firstCells(jobs)).slice(0, 3), ["nightly", "report", "adhoc"]);
    await jobs.getByRole("searchbox").fill("typo");
    await page.waitForURL(/search=typo/);
    assert.deepEqual((await firstCells(jobs)).sort(), ["typo-1", "typo-2"]);
    assert.match(
      (await jobs.getByRole("link", { name: "typo-1" }).getAttribute("href")) ?? "",
      /^\/job\?.*job=typo-1&job-project=shop$/,
    );
  }));

test("a click on an error count shows its jobs and their messages", () =>
  withPage(`${url}/errors?${FOUR_DAYS}`, async (page) => {
    assert.match(await card(page, "Error rate").innerText(), /10%/);
    assert.deepEqual(await firstCells(card(page, "By reason")), ["invalidQuery", "notFound"]);
    await card(page, "By reason").getByRole("link", { name: "2", exact: true }).click();
    const jobs = card(page, "Jobs").filter({ has: page.getByRole("table") });
    assert.deepEqual(await firstCells(jobs), ["typo-2", "typo-1"]);
    assert.match(await jobs.innerText(), /no: invalidQuery/);
  }));

test("a refused request shows the server's reason", () =>
  withPage(
    `${url}/jobs?${FOUR_DAYS}&sort=colour`,
    async (page) => assert.match(await page.getByRole("alert").innerText(), /colour/),
    { expectedErrors: /status of 400/ },
  ));

test("an address with an unknown zone says so", () =>
  withPage(`${url}/daily?tz=Mars/Olympus`, async (page) => {
    assert.match(await page.getByRole("main").innerText(), /Mars\/Olympus, which is not a time zone/);
  }));
