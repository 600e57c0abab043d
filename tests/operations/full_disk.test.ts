import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { at, job } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { BOTH, FIRST, importFirst, secondImport, totals } from "./history.ts";

const sizeKib = (slotwise: Slotwise) => statSync(join(slotwise.store, "history.duckdb")).size / 1024;

for (const withServer of [false, true]) {
  test(`wherever the disk fills, the exit code tells what was kept${withServer ? ", in a server" : ""}`, async (t) => {
    const slotwise = new Slotwise(t);
    await importFirst(slotwise);
    const words = secondImport(slotwise);
    const original = join(slotwise.home, "original");
    cpSync(slotwise.store, original, { recursive: true });
    const codes = [];
    // The smallest limit stops the log; the others stop the log from being folded into the file.
    for (const limit of [64, sizeKib(slotwise) - 256, sizeKib(slotwise) + 100]) {
      rmSync(slotwise.store, { recursive: true });
      cpSync(original, slotwise.store, { recursive: true });
      slotwise.fileLimitKib = limit;
      const server = withServer ? await slotwise.serve() : null;
      const { code, stderr } = await slotwise.attempt(words);
      codes.push(code);
      if (code !== 0) assert.match(stderr, /File too large/);
      assert.deepEqual(await totals(slotwise), code === 0 ? BOTH : FIRST, stderr);
      server?.child.kill("SIGTERM");
      await server?.log;
      slotwise.fileLimitKib = null;
      await slotwise.run(...words);
      assert.deepEqual(await totals(slotwise), BOTH);
    }
    assert.equal(codes[0], 1);
  });
}

test("a server that can no longer use its store says so and exits", async (t) => {
  const slotwise = new Slotwise(t);
  await importFirst(slotwise);
  slotwise.fileLimitKib = sizeKib(slotwise);
  const { child, log } = await slotwise.serve();
  const exit = once(child, "exit");
  // So many rows go straight into the file, and DuckDB gives up when that fails.
  const jobs = Array.from({ length: 50_000 }, (_, n) => job(`job-${n}`, at("11:00"), [1]));
  await assert.rejects(slotwise.load([jobs]), /FATAL.*File too large/);
  assert.deepEqual(await exit, [1, null]);
  assert.match(await log, /free space/);
  assert.deepEqual(await totals(slotwise), FIRST);
});

test("a backup that does not fit leaves nothing that looks like one", async (t) => {
  const slotwise = new Slotwise(t);
  await importFirst(slotwise);
  slotwise.fileLimitKib = 64;
  assert.match(await slotwise.refusal(1, "backup", "copy"), /File too large/);
  assert.deepEqual(readdirSync(join(slotwise.home, "copy")), []);
});
