import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { type TestContext, test } from "node:test";
import { at, hashed, job, type Row, reservation, steady } from "../support/rows.ts";
import type { Slotwise } from "../support/slotwise.ts";
import { connected, jobViews } from "./connected.ts";

const error_result = { reason: "invalidQuery", message: "Bad value: secret-in-error" };
const query = "SELECT 'secret-in-query'";

function resource(jobId: string, more: Row = {}): Row {
  const steps = [{ kind: "READ", substeps: ["WHERE equal($1, 'secret-in-plan')"] }];
  return {
    jobReference: { projectId: "shop", location: "US", jobId },
    configuration: { jobType: "QUERY", query: { query } },
    status: { state: "DONE", ...more },
    statistics: {
      creationTime: String(at("21:00").getTime()),
      query: { queryPlan: [{ name: "S00: Input", id: "0", slotMs: "50000", steps }] },
    },
  };
}

async function synced(t: TestContext, settings = "") {
  const pair = await connected(t, `from = "2026-05-04T20:00:00Z"\n${settings}`);
  const runs = ["usual", "slow"].map((id, index) =>
    job(id, at(`2${index + 2}:00`), steady(10, 5 + 50 * index), hashed("f00d")),
  );
  pair.bigquery.load(jobViews(job("a%b", at("21:00"), steady(10, 5), { error_result, query }), ...runs));
  pair.bigquery.resources.set("a%b", resource("a%b", { errorResult: error_result }));
  for (const id of ["usual", "slow"]) pair.bigquery.resources.set(id, resource(id));
  await pair.slotwise.run("sync");
  pair.bigquery.calls.length = 0;
  return pair;
}

const storedSecrets = async (slotwise: Slotwise) =>
  [
    ...new Set(
      (await slotwise.run("sql", "FROM job_facts", "--format", "csv")).stdout.match(/secret-in-\w+/g),
    ),
  ].sort();

test("opening a job shows its secrets and keeps only its plan", async (t) => {
  const { bigquery, slotwise } = await synced(t);
  const { details, stages } = await slotwise.answer("job", "a%b");
  assert.equal((details as Row).query, query);
  assert.equal((details as Row).error_message, error_result.message);
  assert.equal((stages as Row[]).length, 1);
  assert.deepEqual(await storedSecrets(slotwise), []);

  bigquery.resources.clear();
  const later = await slotwise.answer("job", "a%b");
  assert.deepEqual(later.stages, stages);
  assert.equal((later.details as Row).query, null);
  assert.match(later.notes.join(), /may be missing: BigQuery answered notFound/);
});

test("with store_query_text the secrets are kept, and a job is fetched once", async (t) => {
  const { bigquery, slotwise } = await synced(t, "store_query_text = true");
  assert.deepEqual(await storedSecrets(slotwise), ["secret-in-error"]);
  await slotwise.run("job", "a%b");
  await slotwise.run("sync");
  assert.deepEqual(await storedSecrets(slotwise), ["secret-in-error", "secret-in-plan", "secret-in-query"]);
  bigquery.calls.length = 0;
  await slotwise.run("job", "a%b");
  assert.deepEqual(bigquery.calls, []);
});

test("explain fetches the plans of the job and of its usual run, once", async (t) => {
  const { bigquery, slotwise } = await synced(t);
  await slotwise.run("explain", "slow");
  await slotwise.run("compare", "slow", "usual");
  const fetched = bigquery.calls.filter(({ method }) => method !== "token").map(({ url }) => url.pathname);
  assert.deepEqual(
    fetched,
    ["slow", "usual"].map((id) => `/bigquery/v2/projects/shop/jobs/${id}`),
  );
});

test("addresses can be stored as keyed hashes", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'user_hash_key_file = "hash.key"');
  bigquery.load({
    ...jobViews(job("a", at("21:00"), [1], { user_email: "Kim@example.com" })),
    RESERVATION_CHANGES: [
      reservation("etl", 100, 0, { user_email: "kim@example.com", change_timestamp: at("10:00") }),
    ],
  });
  slotwise.file("short", "hash.key");
  assert.match(await slotwise.refusal(1, "sync"), /at least 16 characters/);
  slotwise.file("a secret that is long enough\n", "hash.key");
  await slotwise.run("sync");
  const digest = createHmac("sha256", "a secret that is long enough").update("kim@example.com").digest("hex");
  for (const report of ["jobs", "changes"]) {
    assert.equal((await slotwise.report(report))[0].user_email, `user-${digest.slice(0, 16)}`);
  }
});
