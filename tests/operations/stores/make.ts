// Saves a small store of today's format beside this file, for later versions to open. Run it once
// for each new format:  ./dev test tests/operations/stores/make.ts

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import * as rows from "../../support/rows.ts";
import { Slotwise } from "../../support/slotwise.ts";

const { at, job, steady } = rows;

test("save a store", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = [
    job("pruned", at("10:00"), steady(432, 100)),
    job("kept", at("10:00", 1), steady(864, 100), rows.labelled({ app: "dbt" })),
    job("failed", at("11:00", 1), [], rows.failing("invalidQuery")),
  ];
  await slotwise.load(
    [
      jobs,
      rows.timeline(...jobs),
      [rows.reservation("etl", 100, 900)],
      [rows.commitment("7", 100)],
      [rows.assignment("1", "etl", "shop")],
      rows.minutes("etl", 100, at("10:00"), steady(350, 160)),
    ],
    rows.days(2),
  );
  await slotwise.run("prune", "--before", rows.iso(at("00:00", 1)));
  await slotwise.run("backup", "copy");
  const { format_version } = (await slotwise.answer("status")).store as rows.Row;
  const saved = brotliCompressSync(readFileSync(join(slotwise.home, "copy/history.duckdb")));
  writeFileSync(join(import.meta.dirname, `format-${format_version}.duckdb.br`), saved);
});
