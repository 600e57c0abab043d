// Times every command through the CLI and the API, and every page in a browser, on several shapes.

import { chromium } from "playwright-core";
import { exportsOf, importInto, type Shape } from "./data.ts";
import { answerOf, fresh, median, printTable, run, SLOTWISE, serve, timed } from "./tools.ts";

const REPORTS = [
  "daily",
  "daily --last 180d",
  "daily --last 180d --tz Asia/Kolkata",
  "daily --by label:team",
  "daily --project project-0",
  "hourly --by user --top 10",
  "hourly --by project,user --top 10",
  "heatmap",
  "breakdown --by query",
  "labels",
  "use-summary",
  "timeline",
  "timeline --last 180d",
  "timeline --last 10m --step 1s",
  "utilization",
  "utilization --last 180d",
  "pools",
  "reservations",
  "assignments",
  "commitments",
  "changes",
  "jobs --limit 50",
  "jobs --limit 50 --sort -avg_slots --last 180d",
  "jobs --limit 50 --search 7f3",
  "job-summary",
  "job-timeline --limit 1000",
  "errors --by project,reason",
  "errors --step 1d",
  "queries --limit 50",
  "attention",
  "slow-runs",
  "top-jobs --last 1h",
  "bill",
  "waste",
  "chargeback --by project",
  "cost-change",
  "forecast",
  "leaks",
];

const commandsOf = (job: string) => [
  ...REPORTS.map((report) => `report ${report}`),
  "status",
  `job ${job}`,
  `explain ${job}`,
  `compare ${job}`,
  "simulate",
  "plan --last 30d",
];

function addressOf(command: string): string {
  const [name = "", ...words] = command.replace(/^report /, "reports/").split(" ");
  const query = new URLSearchParams();
  if (words.length % 2 === 1) query.set("job", words.shift() ?? "");
  for (let index = 0; index < words.length; index += 2)
    query.append(words[index]?.slice(2) ?? "", words[index + 1] ?? "");
  return `/api/v1/${name}?${query}`;
}

async function medianOfThree(work: () => Promise<unknown>): Promise<number> {
  const times = [];
  for (let round = 0; round < 3 && (times[0] ?? 0) < 2000; round++) times.push((await timed(work))[0]);
  return median(times);
}

/** From a click in the navigation until no request of the page is waiting. */
async function timePages(url: string): Promise<Map<string, number>> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-background-networking"],
  });
  const page = await browser.newPage();
  const drawn = () =>
    page.waitForFunction(
      () => document.querySelector("main") && !document.querySelector('[aria-busy="true"]'),
    );
  const times = new Map<string, number>();
  await page.goto(url);
  await drawn();
  for (const link of (await page.locator("nav a").all()).reverse()) {
    const [milliseconds] = await timed(async () => {
      await link.evaluate((element: HTMLElement) => element.click());
      await drawn();
    });
    times.set(`page ${await link.innerText()}`, milliseconds);
  }
  await browser.close();
  return times;
}

export async function timeEverything(shapes: Record<string, Shape>): Promise<void> {
  const rows = new Map<string, Record<string, string | number>>();
  const record = (work: string, column: string, figure: number) => {
    const name = work.replace(/job_\w{26}/, "JOB");
    rows.set(name, { work: name, ...rows.get(name), [column]: figure });
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const store = fresh("store");
    await importInto(store, exportsOf(shape));
    const heavy = answerOf(
      store,
      "report",
      "jobs",
      "--statement-type",
      "SELECT",
      "--sort",
      "-total_slot_ms",
      "--limit",
      "1",
    );
    const commands = commandsOf(String(heavy.rows[0]?.job_id));
    for (const command of commands) {
      record(
        command,
        `${name} CLI`,
        await medianOfThree(() =>
          run(SLOTWISE, [...command.split(" "), "--store", store, "--format", "json"]),
        ),
      );
    }
    const server = await serve(store);
    try {
      for (const command of commands) {
        record(
          command,
          `${name} API`,
          await medianOfThree(async () => {
            const response = await fetch(server.url + addressOf(command));
            if (!response.ok) throw new Error(`${command}: ${await response.text()}`);
            await response.arrayBuffer();
          }),
        );
      }
      for (const [page, milliseconds] of await timePages(server.url))
        record(page, `${name} API`, milliseconds);
    } finally {
      await server.stop();
    }
  }
  printTable("Milliseconds, by shape and interface", [...rows.values()]);
}
