// What `bq show`, `bq ls` and the REST API print.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import { at, iso, jsonLines } from "../support/rows.ts";
import { EVER, imported } from "./files.ts";

const ms = (clock: string) => String(at(clock).getTime());

function resource(jobId: string, query: object = {}) {
  return {
    kind: "bigquery#job",
    user_email: "kim@example.com",
    jobReference: { projectId: "shop", jobId, location: "europe-west2" },
    configuration: { jobType: "QUERY", labels: { team: "web" }, query: { query: "SELECT 1" } },
    status: { state: "DONE", errorResult: { reason: "timeout", message: "too slow" } },
    statistics: {
      creationTime: ms("10:00:00"),
      startTime: Number(ms("10:00:02")),
      endTime: ms("10:00:06"),
      totalSlotMs: "8000",
      reservation_id: "admin:europe-west2.etl",
      query: { statementType: "SELECT", ...query },
    },
  };
}

const [first, second] = [resource("a"), resource("b")];
const LISTS = {
  "bq show, twice": JSON.stringify(first, null, 2) + JSON.stringify(second),
  "bq ls -j": JSON.stringify([first, second]),
  "bq ls -j with its token": JSON.stringify({ results: [first, second], token: "t" }),
  "pages of the REST list": jsonLines([
    { jobs: [first], nextPageToken: "t" },
    { jobs: [second] },
    { kind: "x" },
  ]),
};

for (const [name, content] of Object.entries(LISTS)) {
  test(`reads jobs from ${name}`, async (t) => {
    const { slotwise } = await imported(t, content);
    const rows = await slotwise.report("jobs", "--label", "team=web", "--location", "europe-west2");
    assert.equal(rows.length, 2);
    expectRow(only(rows, { job_id: "b" }), {
      project_id: "shop",
      queue_seconds: 2,
      run_seconds: 4,
      avg_slots: 2,
    });
    expectRow(only(await slotwise.report("errors", "--by", "reason")), { reason: "timeout", errors: 2 });
  });
}

test("a resource and the view's row are the same job, plan included", async (t) => {
  const plan = {
    queryPlan: [{ name: "S00: Input", id: "0", waitRatioAvg: 0.5, inputStages: [] }],
    timeline: [{ elapsedMs: "1000", totalSlotMs: "6000" }],
    referencedTables: [{ projectId: "p", datasetId: "d", tableId: "t" }],
  };
  const { slotwise } = await imported(t, JSON.stringify(resource("a", plan)));
  const row = {
    job_id: "a",
    project_id: "shop",
    creation_time: at("10:00"),
    state: "DONE",
    job_stages: [{ name: "S00: Input", id: 0, wait_ratio_avg: "0.5", status: null }],
    timeline: [{ elapsed_ms: 1000, total_slot_ms: "6000" }],
    referenced_tables: [{ project_id: "p", dataset_id: "d", table_id: "t" }],
  };
  expectRow(only((await slotwise.answer("import", slotwise.file(jsonLines([row])))).rows), { known: 1 });
  const firstSecond = ["--from", iso(at("10:00:02")), "--to", iso(at("10:00:03")), "--step", "1s"];
  expectRow(only(await slotwise.report("timeline", ...firstSecond)), { avg_slots: 6 });
});

test("a list of scripts without their children gets a note", async (t) => {
  const { notes } = await imported(t, JSON.stringify([resource("s", { statementType: "SCRIPT" })]));
  assert.match(notes, /1 script without child jobs.*--parent_job_id/);
});

test("bq's lists of capacity omit zero and false", async (t) => {
  const place = "projects/admin/locations/eu";
  const reservations = [{ name: `${place}/reservations/etl`, autoscale: { maxSlots: "400" } }];
  const { slotwise } = await imported(t, `${JSON.stringify(reservations)}\nBI Engine reservation: 1.0GB\n`);
  const commitment = {
    name: `${place}/capacityCommitments/18000000000000000001`,
    slotCount: "100",
    plan: "ANNUAL",
    state: "ACTIVE",
    commitmentEndTime: "2027-02-01T08:00:00Z",
  };
  const assignment = {
    name: `${place}/reservations/etl/assignments/9`,
    assignee: "folders/12",
    jobType: "QUERY",
  };
  await slotwise.run(
    "import",
    slotwise.file(JSON.stringify([commitment])),
    slotwise.file(`${JSON.stringify([assignment])}\n{"nextPageToken": "t"}\n`),
  );
  expectRow(only(await slotwise.report("reservations", ...EVER)), {
    reservation_id: "admin:EU.etl",
    slot_capacity: 0,
    autoscale_max_slots: 400,
    ignore_idle_slots: false,
  });
  expectRow(only(await slotwise.report("commitments", ...EVER)), {
    capacity_commitment_id: "18000000000000000001",
    slot_count: 100,
    commitment_end_time: "2027-02-01T08:00:00Z",
  });
  expectRow(only(await slotwise.report("assignments", ...EVER)), {
    reservation_id: "admin:EU.etl",
    assignee_type: "FOLDER",
    assignee_id: "12",
  });
});
