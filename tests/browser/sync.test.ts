import assert from "node:assert/strict";
import { test } from "node:test";
import { connected, readsJobs, SMALL, until } from "../bigquery/connected.ts";
import { refusal } from "../bigquery/double.ts";
import { withPage } from "./browser.ts";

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
