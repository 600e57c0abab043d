import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { BOTH, FIRST, importFirst, secondImport, totals } from "../operations/history.ts";
import { Slotwise } from "../support/slotwise.ts";

test("backups taken while serving and importing are private, whole stores", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.serve();
  await importFirst(slotwise);
  await slotwise.run("backup", "before");
  await Promise.all([slotwise.run(...secondImport(slotwise)), slotwise.run("backup", "during")]);
  await slotwise.run("backup", "after");

  const restored = (name: string) => {
    slotwise.store = join(slotwise.home, name);
    assert.deepEqual(readdirSync(slotwise.store), ["history.duckdb"]);
    assert.equal(statSync(slotwise.store).mode & 0o077, 0);
    return totals(slotwise);
  };
  const during = await restored("during");
  assert.ok([FIRST, BOTH].some((whole) => isDeepStrictEqual(during, whole)));
  assert.deepEqual(await restored("after"), BOTH);
  assert.deepEqual(await restored("before"), FIRST);
  await slotwise.run(...secondImport(slotwise));
  assert.deepEqual(await totals(slotwise), BOTH);
});

test("a backup needs a store, and overwrites nothing", async (t) => {
  const slotwise = new Slotwise(t);
  assert.match(await slotwise.refusal(1, "backup", "copy"), /no store/);
  await importFirst(slotwise);
  await slotwise.run("backup", "copy");
  for (const taken of ["copy", slotwise.store, slotwise.file("mine")]) {
    assert.match(await slotwise.refusal(1, "backup", taken), /in the way/);
  }
});
