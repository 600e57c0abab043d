// Drives the dashboard in a real Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";

const PATIENCE_MS = 180_000;

let launched: Promise<Browser> | undefined;
let sharedPage: Promise<Page> | undefined;

after(async () => (await launched)?.close());

function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    // Chromium refuses to start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    // Unlike a route, this leaves the browser its cache.
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** Waits until nothing on the page is loading. */
export async function settled(page: Page): Promise<void> {
  // Charts are drawn a frame after their data arrives.
  const twoFrames = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const busy = page.locator('[aria-busy="true"]');
  await page.locator("main").waitFor();
  do {
    await busy.first().waitFor({ state: "detached" });
    await twoFrames();
  } while ((await busy.count()) > 0);
}

/** Asked of the page, because Playwright learns of a new address a moment after the event that sets it. */
export const address = (page: Page): Promise<string> => page.evaluate(() => location.href);

/** The card or stat card with this title. */
export function card(page: Page, title: string): Locator {
  return page.getByRole("region", { name: title, exact: true });
}

/** The text of each cell of the table's body, row by row. */
export function tableRows(within: Locator): Promise<string[][]> {
  return within
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim())));
}

/** A point in a chart's plot, as shares of its width from the left and its height from the bottom. */
export async function chartPoint(chart: Locator, across: number, up: number): Promise<[number, number]> {
  const plot = chart.getByRole("application");
  await plot.scrollIntoViewIfNeeded();
  const box = await plot.boundingBox();
  assert.ok(box, "the chart is not visible");
  return [box.x + across * box.width, box.y + (1 - up) * box.height];
}

/** Drags over a chart, between two shares of its width. */
export async function dragOver(chart: Locator, from: number, to: number): Promise<void> {
  const { mouse } = chart.page();
  await mouse.move(...(await chartPoint(chart, from, 0.5)));
  await mouse.down();
  await mouse.move(...(await chartPoint(chart, to, 0.5)), { steps: 3 });
  await mouse.up();
}

interface PageOptions extends BrowserContextOptions {
  /** Console errors that the test provokes, such as a refused request. */
  expectedErrors?: RegExp;
}

async function newPage(options: BrowserContextOptions): Promise<Page> {
  launched ??= launch();
  const page = await (await launched).newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

/**
 * Opens `url` at laptop size and runs `use`. Fails on a console error or a request to another host.
 * A new tab costs more than most tests, so those without options of their own load into the same one.
 */
export async function withPage(
  url: string,
  use: (page: Page) => Promise<void>,
  { expectedErrors, ...options }: PageOptions = {},
): Promise<void> {
  const isShared = Object.keys(options).length === 0;
  if (isShared) sharedPage ??= newPage({});
  const page = await ((isShared && sharedPage) || newPage(options));
  const problems: string[] = [];
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) {
      problems.push(`request to another host: ${request.url()}`);
    }
  });
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !expectedErrors?.test(message.text())) problems.push(message.text());
  });
  try {
    await page.goto(url);
    await settled(page);
    await use(page);
  } finally {
    for (const event of ["request", "pageerror", "console"]) page.removeAllListeners(event);
    await (isShared ? page.unrouteAll({ behavior: "ignoreErrors" }) : page.close());
    assert.deepEqual(problems, []);
  }
}
