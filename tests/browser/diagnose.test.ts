import assert from "node:assert/strict";
import { after, test } from "node:test";
import { NOON, plan, run, storeOf, usualRuns } from "../diagnose/runs.ts";
import { at, changed, failing, hashed, job, labelled, reservation, steady } from "../support/rows.ts";
import { address, card, chartPoint, dragOver, settled, tableRows, withPage } from "./browser.ts";

const named = labelled({ "airflow-dag": "billing", "airflow-task": "invoices" });
const slotwise = await storeOf(
  { after },
  [
    ...usualRuns((id, start) => run(id, start, steady(100, 10), { ...named, ...plan(start, 10) })),
    run("slow", NOON, steady(10, 100), { ...named, ...plan(NOON, 100) }),
    job("hog", at("11:55"), [...steady(200, 300), ...steady(190, 100), ...steady(200, 800)], {
      ...hashed("cross"),
      project_id: "lab",
      user_email: "lee@example.com",
    }),
    job("evening", at("20:00"), steady(50, 60), { ...failing("stopped"), query: "SELECT '<b>bold</b>'" }),
  ],
  [reservation("etl", 300), reservation("etl", 200, 0, changed(at("00:30")))],
);
const { url } = await slotwise.serve();

test("a spike on the timeline leads to the job that caused it", () =>
  withPage(`${url}/timeline?reservation=etl`, async (page) => {
    const chart = page.getByRole("figure", { name: "Slots of etl" });
    assert.equal(await chart.locator(".band.marker").count(), 1);
    await dragOver(chart, 0.47, 0.54);
    await settled(page);
    const jobs = await tableRows(card(page, "Who used the slots"));
    assert.deepEqual(
      jobs.map(([id]) => id),
      ["hog", "slow"],
    );
    assert.equal((await tableRows(card(page, "Projects")))[0]?.[0], "lab");
    assert.equal((await tableRows(card(page, "Users")))[0]?.[0], "lee@example.com");
    await page.getByRole("cell").getByRole("link", { name: "hog" }).click();
    await settled(page);
    assert.match(await card(page, "Mean slots").innerText(), /199/);
  }));

test("the timeline zooms before finer data comes, then down to single seconds, and pans", () =>
  withPage(`${url}/timeline?reservation=etl&from=2026-05-04&to=2026-05-05`, async (page) => {
    const finer = Promise.withResolvers<void>();
    await page.route("**/reports/timeline?*", (route) => finer.promise.then(() => route.continue()));
    const chart = page.getByRole("figure", { name: "Slots of etl" });
    await page.mouse.move(...(await chartPoint(chart, 0.5, 0.5)));
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -360);
    await page.keyboard.up("Control");
    await page.waitForURL(/from=2026-05-04T10/);
    await chart.getByText("12:30", { exact: true }).waitFor();
    await page.getByText("Each point is 5 min.").waitFor();
    finer.resolve();

    for (let presses = 0; presses < 4; presses++) await chart.getByRole("application").press("+");
    await page.getByText("Each point is 1 s.").waitFor();
    const start = (address: URL) => Date.parse(address.searchParams.get("from") ?? "");
    const before = start(new URL(await address(page)));
    await page.keyboard.down("Shift");
    await dragOver(chart, 0.9, 0.1);
    await page.keyboard.up("Shift");
    await page.waitForURL((address) => start(address) > before);
    assert.doesNotMatch(await address(page), /pick/);
  }));

test("the job page gives the verdict, and leads to a comparison", () =>
  withPage(`${url}/job?job=slow&job-project=shop`, async (page) => {
    const why = card(page, "Why it took this long");
    assert.match(await why.innerText(), /Contention[\s\S]*Took 100 s, usually 10 s.*job hog held 95%/);
    assert.equal((await tableRows(why))[0]?.[0], "hog");
    assert.equal((await tableRows(card(page, "Stages")))[0]?.[0], "S00: Join");
    await dragOver(card(page, "Slots").getByRole("figure"), 0.4, 0.5);
    await page.getByRole("button", { name: "Whole run" }).click();
    await page.getByRole("link", { name: "Compare with a typical run" }).click();
    await settled(page);
    const differences = await tableRows(card(page, "Differences"));
    assert.deepEqual(differences[1], ["Run time", "1 min 40 s", "10 s", "10×"]);
    assert.deepEqual(differences[2], ["Slot time", "16 min 40 s", "16 min 40 s", "Similar"]);
    assert.equal(await page.getByRole("figure").count(), 8);
  }));

test("the job page shows an error and query text as text, and says when a job is unknown", () =>
  withPage(
    `${url}/job?job=evening`,
    async (page) => {
      await page.getByText("no: stopped").waitFor();
      assert.equal(await page.locator("pre").innerText(), "SELECT '<b>bold</b>'");
      await page.goto(`${url}/job?job=missing`);
      assert.match(await page.getByRole("alert").innerText(), /no job 'missing' is stored/);
    },
    { expectedErrors: /404/ },
  ));

test("the overview links a finding to its evidence", () =>
  withPage(url, async (page) => {
    assert.equal((await tableRows(card(page, "Reservations")))[0]?.[0], "etl");
    await page.getByRole("link", { name: /etl was full for 20 min/ }).click();
    await settled(page);
    assert.equal((await tableRows(card(page, "Who used the slots")))[0]?.[0], "hog");
  }));

test("a query opens to its runs", () =>
  withPage(`${url}/queries`, async (page) => {
    await page.getByRole("link", { name: "Airflow: billing / invoices" }).click();
    await settled(page);
    const runs = await tableRows(page.locator(".card", { hasText: "Open one to see" }));
    assert.deepEqual([runs.length, runs[0]?.[0]], [6, "slow"]);
  }));
