// How fast sync decodes and stores BigQuery's pages, replayed from memory: node bench/sync.ts [JOBS]

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seededRandom } from "../tests/support/expect.ts";
import { at } from "../tests/support/rows.ts";

const JOBS = Number(process.argv[2] ?? 300_000);
const ROWS_PER_PAGE = 10_000;
const DAYS = 3;
const random = seededRandom(1);

/** A row of sql/bigquery/jobs.sql: a job of 25 seconds on average, in one of 12 reservations. */
function row(index: number) {
  const created = at().getTime() / 1000 + random(DAYS * 86400);
  const slotMs = Array.from({ length: 1 + random(49) }, () => random(200_000));
  const [project, reservation] = [`project-${random(200)}`, `admin:US.pool-${random(12)}`];
  const values = [
    ...[`bquxjob_${index}_19c2f4e1a77b`, project, `user-${random(1500)}@example.com`, "QUERY", "SELECT"],
    ...["INTERACTIVE", "DONE", reservation, "ENTERPRISE", null, random(2e9), random(2e9), false, null],
    ...[created * 1e6, created * 1e6, (created + slotMs.length) * 1e6, slotMs.reduce((sum, ms) => sum + ms)],
    ...[`[{"key":"team","value":"team-${random(20)}"}]`, String(random(5000)).padStart(64, "f")],
    ...[
      `${project}._anonymous.anon${index}`,
      `${project}.sales.table_${random(50)}`,
      null,
      reservation,
      created,
    ],
    slotMs.map((ms, second) => `${second},R,${ms},${random(40)}`).join(" "),
  ];
  return { f: values.map((value) => ({ v: value === null ? null : String(value) })) };
}

const directory = mkdtempSync(join(tmpdir(), "slotwise-bench-"));
const pages = Array.from({ length: Math.ceil(JOBS / ROWS_PER_PAGE) }, (_, page) => {
  const rows = Array.from({ length: ROWS_PER_PAGE }, (_unused, index) => row(page * ROWS_PER_PAGE + index));
  const path = join(directory, `${page}.json`);
  writeFileSync(path, JSON.stringify({ rows }));
  return path;
});
const replay = join(import.meta.dirname, "../build/replay_pages");
process.exitCode = spawnSync(replay, [join(directory, "store"), ...pages], { stdio: "inherit" }).status ?? 1;
rmSync(directory, { recursive: true });
