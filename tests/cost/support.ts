// At US list prices, 100 Enterprise slots for a day cost $144, or $115.20 and $86.40 committed.
import assert from "node:assert/strict";
import { at, job, type Row } from "../support/rows.ts";
import { type Answer, Slotwise } from "../support/slotwise.ts";

export const TIB = 2 ** 40;
export const DAY = 86400;

/** An on-demand query that was billed for this many TiB. */
export function scan(id: string, tib: number, more: Row = {}, start = at("10:00")) {
  return job(id, start, [1], { reservation_id: null, total_bytes_billed: tib * TIB, ...more });
}

/** A small reserved job, so that the job views count as read. */
export const TRIFLE = job("trifle", at("05:00"), [1]);

export async function loaded(
  owner: ConstructorParameters<typeof Slotwise>[0],
  ...load: Parameters<Slotwise["load"]>
): Promise<Slotwise> {
  const slotwise = new Slotwise(owner);
  await slotwise.load(...load);
  return slotwise;
}

export const sum = (rows: Row[], column = "cost") =>
  rows.reduce((total, row) => total + Number(row[column]), 0);

export function expectNote({ notes }: Answer, pattern: RegExp): void {
  assert.ok(
    notes.some((note) => pattern.test(note)),
    `${pattern} in ${JSON.stringify(notes)}`,
  );
}
