import assert from "node:assert/strict";
import { test } from "node:test";
import { Slotwise } from "../support/slotwise.ts";

async function printed(slotwise: Slotwise, format: string, query: string, ...options: string[]) {
  return (await slotwise.run("sql", query, "--format", format, ...options)).stdout;
}

test("CSV defuses formulas, quotes what needs it, and leaves numbers whole", async (t) => {
  const query = `SELECT '=1+1' a, '-2' b, -2 c, '@x' d, 'say "a,b"' e, NULL::INT f, 0.1::DOUBLE + 0.2 g`;
  assert.equal(
    await printed(new Slotwise(t), "csv", query),
    `a,b,c,d,e,f,g\n'=1+1,'-2,-2,'@x,"say ""a,b""",,0.30000000000000004\n`,
  );
});

test("a table aligns readable numbers and spells out control characters", async (t) => {
  const query = `SELECT * FROM (VALUES ('日本', 1234567.8, 1536, 1234.5, 0.456),
    (chr(27) || chr(155) || chr(8238), 0.12345, NULL, 0.996, 1)) t(name, slots, total_bytes, cost, coverage)`;
  assert.deepEqual((await printed(new Slotwise(t), "table", query)).split("\n"), [
    "name                  slots  total_bytes      cost  coverage",
    "日本              1,234,568      1.5 KiB  1,234.50     45.6%",
    "\\x1b\\u009b\\u202e      0.123            -      1.00      100%",
    "",
  ]);
});

test("columns that do not fit go on below, and sentences stand whole under their row", async (t) => {
  const sentence = "word ".repeat(13).trim();
  const query = `SELECT 'etl' AS name, '${sentence}' evidence, 1200 baseline_slots, 'over' verdict`;
  assert.deepEqual((await printed(new Slotwise(t), "table", query, "--width", "24")).split("\n"), [
    "name  baseline_slots",
    "etl            1,200",
    `    evidence: ${sentence}`,
    "",
    "name  verdict",
    "etl   over",
    "",
  ]);
});

test("a hash stays whole, and a metric's name gives its row's unit", async (t) => {
  const hash = "f".repeat(64);
  const query = `SELECT 'bytes_processed' metric, '${hash}' query_hash, 2048 AS value`;
  assert.match(await printed(new Slotwise(t), "table", query), new RegExp(`${hash}  2 KiB\n`));
});

test("Markdown keeps markup and bars as text", async (t) => {
  assert.equal(
    await printed(new Slotwise(t), "markdown", "SELECT '<b>a|b</b> _c_ d_e' job_id, 7 n"),
    "| job_id | n |\n|---|--:|\n| \\<b\\>a\\|b\\</b\\> \\_c\\_ d_e | 7 |\n",
  );
});

test("JSON has nulls, RFC 3339 times and no NaN", async (t) => {
  const query = `SELECT 'nan'::DOUBLE a, TIMESTAMP '2026-05-04 10:00:07' b, '"' || chr(10) c, true d`;
  assert.deepEqual((await new Slotwise(t).answer("sql", query)).rows, [
    { a: null, b: "2026-05-04T10:00:07Z", c: '"\n', d: true },
  ]);
});
