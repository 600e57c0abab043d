// The rows of a long Parquet timeline are gathered by job before they are read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, BI, days, job, plusSeconds, type Row, steady, timeline } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { parquet } from "./files.ts";

const TYPED = "* REPLACE (period_start::TIMESTAMP AS period_start)";

// The IDs differ only in their 8th and 16th letters, and the jobs overlap and cross midnight.
const JOBS = Array.from({ length: 100 }, (_, n) =>
  job(`job_000${Math.floor(n / 10)}_000000${n % 10}`, plusSeconds(at("23:59:20"), n % 7), steady(n + 1, 60), {
    queuedSeconds: n % 3,
    ...(n % 4 === 0 && { reservation_id: BI }),
  }),
);
const ROWS = timeline(...JOBS).toSorted((a, b) => Number(a.period_start) - Number(b.period_start));

async function expectEveryJob(slotwise: Slotwise, rows: Row[], columns = TYPED) {
  const summary = await slotwise.answer("import", parquet(slotwise, rows, columns), ...days(2));
  assert.equal(summary.rows[0]?.added, ROWS.length);
  assert.doesNotMatch(summary.notes.join(), /exactly 100/);
  const pick = (row: Row) => [row.job_id, row.reservation_id, row.total_slot_ms];
  const found = await slotwise.report("jobs", ...days(2), "--sort", "job_id", "--limit", "200");
  assert.deepEqual(found.map(pick), JOBS.map(pick));
}

test("interleaved jobs each keep their own seconds", (t) => expectEveryJob(new Slotwise(t), ROWS));

test("rows may repeat, run backwards, lack a value or spell their state otherwise", (t) => {
  const untidy = ROWS.map((row, index) => ({
    ...row,
    period_slot_ms: row.period_slot_ms || null,
    state: index % 5 === 0 ? String(row.state).toLowerCase() : row.state,
  }));
  return expectEveryJob(new Slotwise(t), [...untidy.toReversed(), ...ROWS.slice(0, 500)]);
});

test("the file may lack a state, or have row numbers of its own", async (t) => {
  await expectEveryJob(new Slotwise(t), ROWS, TYPED.replace("*", "* EXCLUDE (state)"));
  await expectEveryJob(new Slotwise(t), ROWS, `${TYPED}, 'x' AS file_row_number`);
});

test("a bad value is refused with the number of its row in the file", async (t) => {
  const slotwise = new Slotwise(t);
  const refusal = (columns: Row) =>
    slotwise.refusal(1, "import", parquet(slotwise, ROWS.with(4999, { ...ROWS[4999], ...columns }), TYPED));
  assert.match(await refusal({ period_slot_ms: -1 }), /row 5000, column period_slot_ms: '-1' is negative/);
  assert.match(await refusal({ period_start: null }), /row 5000, column period_start: the value is missing/);
  assert.match(await refusal({ job_id: null }), /row 5000, column job_id: the value is missing/);
  assert.match(await refusal({ period_start: at("00:00", 170) }), /row 5000, .*longer than the limit/);
});
