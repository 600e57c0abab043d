// Every format that was ever released must open, answer and take new rows. stores/make.ts has the rows.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliDecompressSync } from "node:zlib";
import { expectRow, expectSums, only } from "../support/expect.ts";
import { at, days, job, type Row, steady } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const STORES = join(import.meta.dirname, "stores");

function restore(slotwise: Slotwise, name: string): void {
  mkdirSync(slotwise.store);
  writeFileSync(
    join(slotwise.store, "history.duckdb"),
    brotliDecompressSync(readFileSync(join(STORES, name))),
  );
}

for (const name of readdirSync(STORES).filter((file) => file.endsWith(".br"))) {
  test(`${name} answers and takes new rows`, async (t) => {
    const slotwise = new Slotwise(t);
    restore(slotwise, name);
    const report = (...words: [string, ...string[]]) => slotwise.report(...words, ...days(2));
    const daily = await report("daily");
    expectRow(daily[0], { slot_days: 0.5, peak_slots: 432, committed_slots: 100 });
    expectRow(daily[1], { slot_days: 1, peak_slots: 864 });
    assert.deepEqual(
      (await report("jobs")).map((row) => row.job_id),
      ["failed", "kept"],
    );
    expectSums(await report("daily", "--label", "app=dbt"), "day", "slot_days", { "2026-05-05": 1 });
    expectRow(only(await report("errors")), { errors: 1 });
    expectRow(only(await slotwise.report("bill"), { kind: "autoscale" }), { slot_seconds: 350 * 160 });
    expectRow(only(await slotwise.report("assignments")), { assignee_id: "shop", slot_capacity: 100 });

    await slotwise.load([[job("new", at("12:00", 1), steady(864, 100))]], days(2));
    expectRow((await report("daily"))[1], { slot_days: 2 });
  });
}

test("a change to the schema comes with a new format and a migration", async (t) => {
  const [fresh, saved] = [new Slotwise(t), new Slotwise(t)];
  await fresh.load([[job("a", at("10:00"), [1])]]);
  const name = `format-${((await fresh.answer("status")).store as Row).format_version}.duckdb.br`;
  assert.ok(existsSync(join(STORES, name)), `save ${name} with stores/make.ts`);
  restore(saved, name);
  const columns = `SELECT table_name, column_name, data_type FROM duckdb_columns()
    WHERE database_name = 'history' ORDER BY table_name, column_index`;
  const { rows } = await fresh.answer("sql", columns);
  assert.ok(rows.some((row) => row.table_name === "job_facts"));
  assert.deepEqual((await saved.answer("sql", columns)).rows, rows);
});
