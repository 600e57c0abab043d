import assert from "node:assert/strict";
import { test } from "node:test";
import { connected, SMALL } from "../bigquery/connected.ts";
import { assignment, at, between, job, reservation } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

test("a plan is refused where sync did not read every assigned project", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'project = "shop"\nscope = "project"');
  bigquery.load({
    ...SMALL,
    ASSIGNMENTS: [assignment("1", "etl", "shop"), assignment("2", "etl", "lab")],
  });
  await slotwise.run("sync");
  assert.match(await slotwise.refusal(1, "plan"), /admin:US.etl.*--assume-complete/);
  assert.equal((await slotwise.answer("plan", "--assume-complete")).rows.length, 2);
});

test("a window with more jobs than a replay may hold is refused", async (t) => {
  const slotwise = new Slotwise(t);
  const jobs = ["09:00", "10:00", "11:00"].map((clock) => job(clock, at(clock), [10]));
  await slotwise.load([[reservation("etl", 100)], jobs]);
  slotwise.configure("replay.max_jobs = 2");
  for (const command of ["plan", "simulate"]) {
    assert.match(await slotwise.refusal(2, command), /holds 3 jobs.*at most 2.*replay.max_jobs/);
    assert.equal((await slotwise.answer(command, ...between(at("10:00"), at("12:00")))).rows.length, 1);
  }
});
