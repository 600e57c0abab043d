// Times the import of text files beside DuckDB's load of the same file into a table.

import { join } from "node:path";
import { exportsOf, importInto, MILLION } from "./data.ts";
import { type Cost, fresh, median, printTable, run } from "./tools.ts";

const FLAT_JOBS = `SELECT * EXCLUDE (labels, error_result, query_info), to_json(labels) AS labels,
  error_result.reason AS error_result_reason FROM jobs`;

const TIMES = ["creation_time", "start_time", "end_time"];

const FOURFOLD_JOBS = `SELECT flat.* REPLACE (job_id || copy AS job_id, parent_job_id || copy AS parent_job_id,
  ${TIMES.map((time) => `${time} + to_minutes(67 * copy) AS ${time}`)})
  FROM (${FLAT_JOBS}) AS flat, range(4) AS copies(copy)`;

const inSpreadsheet = (jobs: string) => `SELECT * REPLACE (
  ${TIMES.map((time) => `strftime(${time}, '%-m/%-d/%Y %-I:%M:%S %p') AS ${time}`)}) FROM (${jobs})`;

const NARROW_JOBS = `SELECT job_id, project_id, reservation_id, total_slot_ms, ${TIMES} FROM jobs`;

const CAPACITY_MINUTES = `SELECT TIMESTAMPTZ '2026-01-05' + to_minutes(minute) AS period_start,
  'admin' AS project_id, 'r' || number AS reservation_name, 'admin:US.r' || number AS reservation_id,
  'ENTERPRISE' AS edition, false AS ignore_idle_slots, 100 * number AS slots_assigned,
  (hash(minute, number) % 8)::INT * 50 AS autoscale_current_slots, 400 AS autoscale_max_slots,
  autoscale_current_slots * 60 AS period_autoscale_slot_seconds
  FROM range(100000) AS minutes(minute), range(10) AS reservations(number) ORDER BY 1`;

const RUNS = 5;

const STAGES = `list_transform(range(6), lambda id: {id: id, name: 'S0' || id || ': Input', status: 'COMPLETE',
  start_ms: epoch_ms(start_time), end_ms: epoch_ms(end_time), slot_ms: total_slot_ms // 6,
  compute_ms_avg: total_slot_ms // 90, compute_ms_max: total_slot_ms // 40, compute_ratio_avg: id / 7,
  wait_ms_avg: id, wait_ms_max: id * 9, records_read: total_slot_ms * 3, records_written: total_slot_ms,
  shuffle_output_bytes: total_bytes_processed // 9, steps: [{kind: 'READ', substeps: ['a, b', 'FROM t']}]})`;

const FILES = [
  ["a million timeline rows", "csv", "FROM timeline LIMIT 1000000"],
  ["a million timeline rows", "json", "FROM timeline LIMIT 1000000"],
  ["a million minutes of capacity", "csv", CAPACITY_MINUTES],
  ["a million minutes of capacity", "json", CAPACITY_MINUTES],
  ["100,000 jobs with plans", "json", `SELECT *, ${STAGES} AS job_stages FROM jobs LIMIT 100000`],
  ["100,000 jobs", "csv", `${FLAT_JOBS} LIMIT 100000`],
  ["a million jobs", "csv", FLAT_JOBS],
  ["a million jobs in no order", "csv", `${FLAT_JOBS} ORDER BY job_id`],
  ["a million jobs with a spreadsheet's dates", "csv", inSpreadsheet(FLAT_JOBS)],
  ["a million jobs in seven columns", "csv", NARROW_JOBS],
  ["a million jobs in seven columns with a spreadsheet's dates", "csv", inSpreadsheet(NARROW_JOBS)],
  ["four million jobs", "csv", FOURFOLD_JOBS],
  ["a million jobs", "json", "FROM jobs"],
];

export async function timeTextImports(): Promise<void> {
  const exports = await exportsOf(MILLION);
  const views = ["jobs", "timeline"].map(
    (name) => `CREATE VIEW ${name} AS FROM '${exports}/${name}.parquet';`,
  );
  const rows = [];
  for (const [content, format, select] of FILES) {
    const folder = fresh("text");
    const file = join(folder, `rows.${format}`);
    await run("duckdb", ["-c", `SET TimeZone = 'UTC'; ${views.join("")} COPY (${select}) TO '${file}'`]);
    const ours = [];
    const raw = [];
    for (let turn = 0; turn < RUNS; turn++) {
      const table = join(fresh("store"), "raw.duckdb");
      raw.push(await run("duckdb", [table, "-c", `CREATE TABLE loaded AS FROM '${file}'`]));
      ours.push(await importInto(fresh("store"), Promise.resolve(file)));
    }
    const seconds = (costs: Cost[]) => median(costs.map((cost) => cost.seconds));
    rows.push({
      file: `${content}, ${format}`,
      "Slotwise s": seconds(ours),
      "DuckDB s": seconds(raw),
      "Slotwise ÷ DuckDB": seconds(ours) / seconds(raw),
      "peak MiB": Math.max(...ours.map((cost) => cost.peakMebibytes)),
    });
  }
  printTable("Text formats", rows);
}
