// The queries that export-sql prints run in ZetaSQL, and their results import.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { exportedLines, Warehouse } from "../bigquery/warehouse.ts";
import { expectRow, expectSums, only } from "../support/expect.ts";
import {
  assignment,
  at,
  commitment,
  days,
  failing,
  hashed,
  job,
  jsonLines,
  labelled,
  minutes,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { BINARY, Slotwise } from "../support/slotwise.ts";
import { csv } from "./files.ts";

const overnight = job("overnight", at("23:59:58", -1), steady(3600, 3));
const detailed = job("detailed", new Date(at("10:00").getTime() + 250), [7200], {
  ...labelled({ team: "web" }),
  ...failing("timeout"),
  ...hashed("abc"),
  destination_table: { project_id: "p", dataset_id: "d", table_id: "t" },
  referenced_tables: [{ project_id: "p", dataset_id: "d", table_id: "u" }],
  timeline: [{ elapsed_ms: 500, total_slot_ms: 100 }],
});
const late = job("late", at("00:00", 1), [3600]);
const changes = [
  reservation("etl", 100, 1000),
  commitment("18000000000000000001", 50),
  assignment("2", "etl", "shop"),
];
const snapshots = changes.map(({ change_timestamp: _time, action: _action, ...row }) => row);
const scaled = minutes("etl", 100, at("00:00:30"), steady(50, 60)).slice(0, 3);

const warehouse = new Warehouse();
warehouse.load({
  JOBS: [overnight, detailed, late],
  JOBS_TIMELINE: timeline(overnight, detailed, late),
  RESERVATIONS_TIMELINE: scaled,
  RESERVATION_CHANGES: [changes[0]],
  CAPACITY_COMMITMENT_CHANGES: [changes[1]],
  ASSIGNMENT_CHANGES: [changes[2]],
  RESERVATIONS: [snapshots[0]],
  CAPACITY_COMMITMENTS: [snapshots[1]],
  ASSIGNMENTS: [snapshots[2]],
});

function asCsv(lines: string): string {
  const rows: Row[] = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return csv({}, rows, Object.keys(rows[0]));
}

for (const [name, options, save] of [
  ["the organization as JSON", ["--project", "admin"], String],
  ["one project as CSV", ["--project", "shop", "--admin-project", "admin", "--scope", "project"], asCsv],
] as const) {
  test(`the export of ${name} holds what the views hold`, async (t) => {
    const slotwise = new Slotwise(t);
    slotwise.now = at("00:00", 2);
    const { rows } = await slotwise.answer("export-sql", ...options, ...days(1), "--details");
    const files = [];
    for (const row of rows) {
      files.push(
        slotwise.file(save(exportedLines(await warehouse.query(String(row.sql)))), String(row.file)),
      );
    }
    const summary = await slotwise.answer("import", ...files, ...days(1));
    assert.equal(summary.rows.length, 9);
    assert.deepEqual(summary.notes, []);
    expectSums(await slotwise.report("hourly", "--by", "label:team"), "label", "slot_hours", {
      web: 2,
      null: 1,
    });
    const originals = [[detailed], scaled, ...changes.map((row) => [row])].map((view) =>
      slotwise.file(jsonLines(view)),
    );
    for (const row of (await slotwise.answer("import", ...originals)).rows)
      expectRow(row, { added: 0, updated: 0 });
  });
}

test("the script hands each query to bq and imports what comes back", async (t) => {
  const slotwise = new Slotwise(t);
  const options = ["--project", "shop", "--location", "eu", "--view", "JOBS", ...days(1)];
  const script = (await slotwise.run("export-sql", ...options)).stdout;
  slotwise.file(jsonLines([{ ...detailed, reservation_id: "admin:EU.etl" }]), "result");
  chmodSync(slotwise.file('#!/bin/sh\necho "$@" > words; cat > query; cat result\n', "bq"), 0o700);
  const PATH = [slotwise.home, dirname(BINARY), process.env.PATH].join(":");
  const env = { ...slotwise.env, PATH, SLOTWISE_STORE: slotwise.store };
  execFileSync("sh", ["-e", slotwise.file(script, "export.sh")], { cwd: slotwise.home, env, stdio: "pipe" });

  const query = readFileSync(join(slotwise.home, "query"), "utf8");
  assert.match(
    readFileSync(join(slotwise.home, "words"), "utf8"),
    /--project_id=shop --location=EU .*--max_rows/,
  );
  assert.match(query, /`shop`.`region-eu`.INFORMATION_SCHEMA.JOBS_BY_ORGANIZATION/);
  assert.doesNotMatch(query, /message|job_stages/);
  await warehouse.query(query, "shop", "EU");
  expectRow(only(await slotwise.report("daily")), { coverage: 1, slot_days: 2 / 24 });
});

test("a name cannot break out of the script, and the time to come is never covered", async (t) => {
  const slotwise = new Slotwise(t);
  assert.match(await slotwise.refusal(2, "export-sql", "--project", "a`b; c"), /not a project ID/);
  slotwise.now = at("06:30");
  assert.match((await slotwise.run("export-sql", ...days(3))).stdout, /import .* --to 2026-05-04T06:30:00Z/);
});
