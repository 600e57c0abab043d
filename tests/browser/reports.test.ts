import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { address, card, chartPoint, dragOver, settled, tableRows, withPage } from "./browser.ts";
import { FOUR_DAYS, MARKUP, serveOrganization } from "./organization.ts";

const url = await serveOrganization();
const DAILY = `${url}/daily?${FOUR_DAYS}`;

const dailyChart = (page: Page) => page.getByRole("figure", { name: "Use by day" });
const param = async (page: Page, name: string) => new URL(await address(page)).searchParams.get(name);

async function slotDays(page: Page): Promise<string> {
  await settled(page);
  return card(page, "Slot-days").locator(".stat-value").innerText();
}

async function tooltipAt(chart: Locator, across: number): Promise<string> {
  await chart.page().mouse.move(...(await chartPoint(chart, across, 0.5)));
  await settled(chart.page());
  return (await chart.getByRole("tooltip").innerText()).replaceAll(/\s+/g, " ");
}

test("the daily chart tells use, idle time and a gap apart", () =>
  withPage(DAILY, async (page) => {
    const chart = dailyChart(page);
    assert.match(
      await tooltipAt(chart, 0.1),
      /May 4.* Reserved 12 On-demand 0 .*Committed 500 Per-second peak 1,440/,
    );
    assert.match(await tooltipAt(chart, 0.4), /May 5.* Reserved 0 /);
    assert.match(await tooltipAt(chart, 0.6), /May 6.* Reserved – .*No data was read/);
    assert.match(await tooltipAt(chart, 0.9), /May 7.* Reserved 0 On-demand 1 /);
    assert.equal(await chart.locator(".band.gap").count(), 1);
    assert.deepEqual((await tableRows(card(page, "Heaviest days")))[0].slice(0, 2), [
      "Mon, May 4, 2026",
      "12",
    ]);
  }));

test("a card compares with the period before", () =>
  withPage(`${url}/daily?from=2026-05-04&to=2026-05-05`, async (page) => {
    assert.match(await card(page, "Slot-days").innerText(), /12\s+Up\s+50%\s+was 8/);
  }));

test("periods that were read unequally are compared by their rates", () =>
  withPage(DAILY, async (page) => {
    // 13 slot-days in three days, against 8 in one.
    assert.match(await card(page, "Slot-days").innerText(), /13\s+Down\s+46%\s+vs earlier rate/);
  }));

test("reserved and on-demand use can each be picked", () =>
  withPage(DAILY, async (page) => {
    const chart = dailyChart(page);
    await chart.getByRole("button", { name: "Committed" }).click();
    await page.mouse.click(...(await chartPoint(chart, 0.875, 0.03)));
    assert.equal(await slotDays(page), "1");
    await page.goBack();
    await settled(page);
    await page.mouse.click(...(await chartPoint(chart, 0.125, 0.3)));
    assert.equal(await slotDays(page), "12");
  }));

test("a click on a series filters every page, and Back undoes it", () =>
  withPage(`${DAILY}&by=project`, async (page) => {
    assert.equal(await slotDays(page), "13");
    await page.mouse.click(...(await chartPoint(card(page, "Breakdown"), 0.125, 0.2)));
    assert.equal(await param(page, "project"), "shop");
    assert.equal(await slotDays(page), "10");
    await page.getByRole("navigation").getByRole("link", { name: "Hourly utilization" }).click();
    assert.equal(await slotDays(page), "10");
    await page.goBack();
    await page.goBack();
    assert.equal(await slotDays(page), "13");
  }));

test("a drag zooms, and so does the keyboard", () =>
  withPage(DAILY, async (page) => {
    const chart = dailyChart(page);
    await dragOver(chart, 0.9, 0.4);
    await settled(page);
    assert.deepEqual([await param(page, "from"), await param(page, "to")], ["2026-05-05", "2026-05-08"]);
    assert.equal(await slotDays(page), "1");
    for (const key of ["Home", "Shift+ArrowRight", "Enter"]) await chart.getByRole("application").press(key);
    await settled(page);
    assert.deepEqual([await param(page, "from"), await param(page, "to")], ["2026-05-05", "2026-05-07"]);
  }));

test("the filter bar suggests labels and takes them away again", () =>
  withPage(DAILY, async (page) => {
    await page.getByRole("search").getByRole("button", { name: "Label" }).click();
    await page.getByRole("checkbox", { name: "team=data" }).check();
    await page.keyboard.press("Escape");
    assert.equal(await slotDays(page), "10");
    await page.getByRole("button", { name: "Remove the label filter" }).click();
    assert.equal(await slotDays(page), "13");
  }));

test("hours are in the chosen zone, whatever the browser's is", () =>
  withPage(
    `${url}/hourly?${FOUR_DAYS}`,
    async (page) => {
      const heaviest = async () => (await tableRows(card(page, "Heaviest hours")))[0].slice(0, 2);
      assert.deepEqual(await heaviest(), ["May 4, 02:00", "240"]);
      await page.getByLabel("Time zone").selectOption("Asia/Tokyo");
      await settled(page);
      assert.deepEqual(await heaviest(), ["May 4, 11:00", "240"]);
      const [weekday, ...hours] = (await tableRows(card(page, "The typical week")))[0];
      assert.deepEqual([weekday, hours[10], hours[11]], ["Mon", "0", "240"]);
    },
    { timezoneId: "America/Denver" },
  ));

test("markup in a name stays text in the table and the tooltip", () =>
  withPage(`${DAILY}&by=user`, async (page) => {
    const breakdown = card(page, "Breakdown");
    assert.deepEqual((await tableRows(breakdown))[1].slice(0, 2), [MARKUP, "2"]);
    assert.ok((await tooltipAt(breakdown, 0.1)).includes(`${MARKUP} 2`));
    assert.equal(await page.locator("main img").count(), 0);
  }));

test("a table downloads as CSV under the same filters", () =>
  withPage(`${DAILY}&by=project&reservation=bi`, async (page) => {
    const download = page.waitForEvent("download");
    await card(page, "Breakdown").getByRole("link", { name: "Download CSV" }).click();
    const lines = (await text(await (await download).createReadStream())).trim().split("\n");
    assert.equal(lines.length, 2);
    assert.match(lines[1], /^web,48(\.0)?,/);
  }));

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

test("the date picker tells its whole days from exactly 30 days", () =>
  withPage(`${url}/jobs?last=30d`, async (page) => {
    await page.getByRole("button", { name: "Last 720 hours" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Last 30 days" }).click();
    assert.equal(await address(page), `${url}/jobs`);
    await page.getByRole("button", { name: "Last 30 days" }).waitFor();
  }));
