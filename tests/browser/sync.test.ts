import assert from "node:assert/strict";
import { test } from "node:test";
import { connected, jobViews, readsJobs, SMALL, until } from "../bigquery/connected.ts";
import { refusal } from "../bigquery/double.ts";
import { CROWDED, viewsAt } from "../bigquery/summaries.ts";
import { at, iso, job } from "../support/rows.ts";
import { card, dragOver, settled, tableRows, withPage } from "./browser.ts";

test("the page fills by itself, says how fresh it is and syncs on request", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL);
  bigquery.isRunning = () => true;
  const { url } = await slotwise.serve();
  await withPage(
    url,
    async (page) => {
      const button = page.getByRole("button", { name: "Sync now" });
      await page.getByText("Waiting for the first rows from BigQuery").waitFor();
      await page.getByText("Syncing").waitFor();
      assert.ok(await button.isDisabled());
      bigquery.isRunning = () => false;
      await page.getByText(/^Data to .*May/).waitFor();

      await until(() => button.isEnabled());
      bigquery.fault = (call) => (readsJobs(call) ? refusal(403, "quotaExceeded") : undefined);
      await button.click();
      assert.match(
        String(await page.getByText("The last sync failed").getAttribute("title")),
        /quotaExceeded/,
      );
      await button.click();
      await page.getByText(/Try again in \d+ s/).waitFor();
    },
    { expectedErrors: /429/ },
  );
});

test("a job that a summary left out is fetched, and the page says so meanwhile", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'detail = "summary"\nnotable_jobs = 1');
  bigquery.load(jobViews(job("heavy", at("10:00"), [90]), job("light", at("10:00"), [1])));
  await slotwise.run("sync");
  bigquery.isRunning = ({ sql }) => sql.includes('job_id = "light"');
  const { url } = await slotwise.serve();
  await withPage(url, async (page) => {
    await page.goto(`${url}/job?job=light`);
    await page.getByText("Querying BigQuery").waitFor();
    bigquery.isRunning = () => false;
    await page.getByText("shop:US.light").waitFor();
    await settled(page);
    assert.equal(await page.getByText("Querying BigQuery").count(), 0);
  });
});

test("the timeline fetches the jobs of a period that is picked, and not of one that is only shown", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'detail = "summary"\nnotable_jobs = 1');
  bigquery.load(viewsAt(at("23:00"), CROWDED));
  await slotwise.run("sync");
  const fetchesHolders = ({ sql }: { sql: string }) => sql.includes("held most slots");
  bigquery.isRunning = fetchesHolders;
  const { url } = await slotwise.serve();
  await withPage(
    `${url}/timeline?reservation=bi&from=${iso(at("10:00"))}&to=${iso(at("10:02"))}`,
    async (page) => {
      await page.getByText("bi was full").waitFor();
      assert.ok(!bigquery.jobs.some(fetchesHolders));
      await dragOver(page.getByRole("figure", { name: "Slots of bi" }), 0.05, 0.45);
      await page.getByText("Querying BigQuery").waitFor();
      bigquery.isRunning = () => false;
      await page.getByText("job most held 60% of it").waitFor();
      await settled(page);
      const jobs = await tableRows(card(page, "Who used the slots"));
      assert.deepEqual(
        jobs.map(([id]) => id),
        ["most", "rest"],
      );
    },
  );
});
