import assert from "node:assert/strict";
import { test } from "node:test";
import { connected, SMALL } from "../bigquery/connected.ts";
import { assignment } from "../support/rows.ts";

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
