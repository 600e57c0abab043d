import assert from "node:assert/strict";
import { test } from "node:test";
import { at, job } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { withPage } from "./browser.ts";

test("signing in leads to the page that was asked for", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("nightly-report", at("10:00"), [5])]]);
  slotwise.env.SLOTWISE_TOKEN = "a token & a half, for tests";
  const link = `${(await slotwise.serve()).url}/jobs?project=shop`;
  await withPage(
    link,
    async (page) => {
      const signIn = async (token: string) => {
        await page.getByLabel("Access token").fill(token);
        await page.getByRole("button", { name: "Sign in" }).click();
      };
      await signIn("a guess");
      await page.getByRole("alert").getByText("not this server's token").waitFor();
      await signIn(String(slotwise.env.SLOTWISE_TOKEN));
      await page.getByText("nightly-report").first().waitFor();
      assert.equal(page.url(), link);
    },
    { expectedErrors: /status of 401/ },
  );
});
