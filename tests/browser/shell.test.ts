import assert from "node:assert/strict";
import { after, test } from "node:test";
import { at, job } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { address, settled, withPage } from "./browser.ts";

const { url } = await new Slotwise({ after }).serve();

test("an empty store shows the commands that fill it", async () => {
  await withPage(url, async (page) => {
    assert.match(await page.getByRole("main").innerText(), /slotwise init.*slotwise import.*slotwise demo/s);
  });
});

test("the theme follows the system until one is chosen, and the choice lasts", async () => {
  await withPage(
    url,
    async (page) => {
      const isDark = async () => {
        const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        return Number(background.match(/\d+/)?.[0]) < 128;
      };
      assert.equal(await isDark(), true);
      await page.getByRole("button", { name: "Switch to the light theme" }).click();
      await settled(page);
      await page.reload();
      await settled(page);
      assert.equal(await isDark(), false);
    },
    { colorScheme: "dark" },
  );
});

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
      assert.equal(await address(page), link);
    },
    { expectedErrors: /status of 401/ },
  );
});
