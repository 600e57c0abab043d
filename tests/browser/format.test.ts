import assert from "node:assert/strict";
import { test } from "node:test";
import { formatterFor, shortReservation } from "../../web/src/lib/format.ts";

const CASES: [column: string, value: number | null, shown: string][] = [
  ["avg_slots", null, "–"],
  ["avg_slots", 0, "0"],
  ["avg_slots", 0.001, "<0.01"],
  ["avg_slots", 12.34, "12.3"],
  ["avg_slots", 12345.6, "12,346"],
  ["total_bytes_processed", 0, "0 B"],
  ["total_bytes_processed", 1536, "1.5 KiB"],
  ["bytes_billed", 2 ** 40, "1 TiB"],
  ["run_seconds", 59.99, "1 min"],
  ["run_seconds", 3599.7, "1 h"],
  ["run_seconds", 3725, "1 h 2 min"],
  ["run_seconds", 180_000, "2 d 2 h"],
  ["total_slot_ms", 90_000, "1 min 30 s"],
  ["autoscale_slot_seconds", 90_000, "90,000"],
  ["error_rate", 0.0001, "<0.1%"],
  ["error_rate", 0.0123, "1.2%"],
  ["coverage", 0.9999, ">99.9%"],
  ["utilization", 1.5, "150%"],
  ["cost", 1234.5, "$1,234.50"],
  ["project_number", 123456789012, "123456789012"],
];

test("a column's name decides how its numbers read", () => {
  for (const [column, value, shown] of CASES) assert.equal(formatterFor(column)(value), shown, column);
});

test("a reservation keeps its full ID beside another of the same name", () => {
  const ids = ["admin:US.etl", "admin:EU.etl", "admin:US.bi"];
  assert.deepEqual(
    ids.map((id) => shortReservation(id, ids)),
    ["admin:US.etl", "admin:EU.etl", "bi"],
  );
});
