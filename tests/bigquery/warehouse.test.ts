// The double is only a fair judge if it refuses what BigQuery refuses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, job } from "../support/rows.ts";
import { Warehouse } from "./warehouse.ts";

const warehouse = new Warehouse();
warehouse.load({ JOBS: [job("a", at(), [2]), job("b", at(), [3], { project_id: "lab" })] });

test("a view shows the rows of its scope", async () => {
  const total = async (path: string) =>
    (await warehouse.query(`SELECT SUM(total_slot_ms) AS ms FROM ${path}`, "shop")).rows[0].ms;
  assert.equal(await total("`region-us`.INFORMATION_SCHEMA.JOBS"), "2000");
  assert.equal(await total("`lab`.`region-us`.INFORMATION_SCHEMA.JOBS_BY_PROJECT"), "3000");
  assert.equal(await total("`lab.region-us`.INFORMATION_SCHEMA.JOBS_BY_ORGANIZATION"), "5000");
});

test("columns of another scope, other dialects and other regions are refused", async () => {
  const jobs = "`region-us`.INFORMATION_SCHEMA.JOBS_BY_ORGANIZATION";
  await assert.rejects(warehouse.query(`SELECT query FROM ${jobs}`), /Unrecognized name: query/);
  await assert.rejects(warehouse.query(`SELECT job_id::INT FROM ${jobs}`), /Syntax error/);
  await assert.rejects(warehouse.query(`SELECT [end_time, NULL] AS a FROM ${jobs}`), /null element/);
  await assert.rejects(warehouse.query(`SELECT 1 FROM ${jobs}`, "shop", "EU"), /not found in location/);
});
