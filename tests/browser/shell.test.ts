import assert from "node:assert/strict";
import { test } from "node:test";
import { Slotwise } from "../support/slotwise.ts";
import { settled, withPage } from "./browser.ts";

test("an empty store shows the commands that fill it", async (context) => {
  const { url } = await new Slotwise(context).serve();
  await withPage(url, async (page) => {
    assert.match(await page.getByRole("main").innerText(), /slotwise init.*slotwise import.*slotwise demo/s);
  });
});

test("the theme follows the system until one is chosen, and the choice lasts", async (context) => {
  const { url } = await new Slotwise(context).serve();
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

test("every page of the demo draws at laptop width and says that the data is made up", async (context) => {
  const { url } = await new Slotwise(context).serve("demo");
  await withPage(url, async (page) => {
    const links = await page.getByRole("navigation").getByRole("link").all();
    assert.ok(links.length >= 5);
    for (const link of links) {
      const title = await link.innerText();
      await link.press("Enter");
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
    }
  });
});
