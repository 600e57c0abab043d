import assert from "node:assert/strict";
import type { Row } from "./rows.ts";

/** The row has these values; numbers may differ by rounding only. */
export function expectRow(row: Row | undefined, expected: Row): void {
  assert.ok(row, "no such row");
  for (const [column, value] of Object.entries(expected)) {
    const found: unknown = row[column];
    const message: string = `${column} should be ${value} in ${JSON.stringify(row)}`;
    if (typeof value === "number" && typeof found === "number") {
      assert.ok(Math.abs(found - value) <= 1e-9 * Math.max(1, Math.abs(value)), message);
    } else {
      assert.deepEqual(found, value, message);
    }
  }
}

/** The one row with these values. */
export function only(rows: Row[], match: Row = {}): Row {
  const found = rows.filter((row) => Object.entries(match).every(([key, value]) => row[key] === value));
  assert.equal(found.length, 1, `${JSON.stringify(match)} in ${JSON.stringify(rows.slice(0, 20))}`);
  return found[0];
}

/** Summed by `key`, the non-zero values of `column` are exactly these. A null key is "null". */
export function expectSums(rows: Row[], key: string, column: string, expected: Row): void {
  const sums: Record<string, number> = {};
  for (const row of rows.filter((candidate) => candidate[column])) {
    sums[String(row[key])] = (sums[String(row[key])] ?? 0) + Number(row[column]);
  }
  assert.deepEqual(Object.keys(sums).sort(), Object.keys(expected).sort());
  expectRow(sums, expected);
}

/** A repeatable source of whole numbers from 0 up to, but not including, `limit`. */
export function seededRandom(seed: number): (limit: number) => number {
  let state = seed * 7919 + 1;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}
