import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { at, iso, plusSeconds, type Row } from "../support/rows.ts";
import type { Slotwise } from "../support/slotwise.ts";
import { connected, readsJobs, SMALL, slotSeconds, until } from "./connected.ts";
import { LEAST_BYTES_BILLED } from "./double.ts";

const stateOf = async (url: string): Promise<Row> => (await (await fetch(`${url}/api/v1/sync`)).json()).sync;
const syncNow = (url: string) => fetch(`${url}/api/v1/sync`, { method: "POST" });

/** Serves at `time` until a scheduled sync has ended. */
async function serveAt(slotwise: Slotwise, time: Date) {
  slotwise.now = time;
  const server = await slotwise.serve();
  await until(async () => {
    const state = await stateOf(server.url);
    return state.last_attempt === iso(time) && !state.running;
  });
  return { ...server, stop: () => server.child.kill() && once(server.child, "exit") };
}

test("serve fills the store, answers reports without BigQuery and limits the button", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL);
  const { url } = await serveAt(slotwise, at("00:00", 1));
  bigquery.calls.length = 0;
  assert.equal(await slotSeconds(slotwise), 750);
  for (const path of ["status", "reports/daily", "reports/jobs", "reports/utilization"]) {
    assert.equal((await fetch(`${url}/api/v1/${path}`)).status, 200);
  }
  assert.deepEqual(bigquery.calls, []);
  assert.equal((await stateOf(url)).next_sync, iso(at("00:15", 1)));

  assert.equal((await syncNow(url)).status, 202);
  await until(async () => !(await stateOf(url)).running);
  assert.ok(bigquery.calls.some(readsJobs));
  const again = await syncNow(url);
  assert.equal(again.status, 429);
  assert.ok(Number(again.headers.get("retry-after")) > 0);
});

test("jobs and autoscaling are polled every 15 minutes, and the other views hourly", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  const queriesAt = async (clock: string) => {
    bigquery.jobs.length = 0;
    await (await serveAt(slotwise, at(clock))).stop();
    return bigquery.jobs.length;
  };
  await queriesAt("12:00");
  assert.equal(await queriesAt("12:15"), 2);
  assert.equal(await queriesAt("13:00"), 9);
});

test("a running server keeps polling", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'poll_interval = "1s"\nfrom = "1h"');
  slotwise.now = null;
  await slotwise.serve();
  await until(() => bigquery.jobs.filter(readsJobs).length >= 3);
});

test("the schedule slows to fit the budget, and stops when it is spent", async (t) => {
  const { bigquery, slotwise } = await connected(t, "monthly_budget = 1");
  const nextSync = async () => ((await slotwise.answer("status")).sync as Row).next_sync;
  bigquery.bytesPerView = 100 * LEAST_BYTES_BILLED;
  slotwise.now = at("12:00");
  await slotwise.run("sync");
  const before = bigquery.jobs.length;
  slotwise.now = at("12:15");
  await slotwise.run("sync");
  const dollars = (jobs: typeof bigquery.jobs) =>
    (jobs.reduce((bytes, { sql }) => bytes + bigquery.bytesBilled(sql), 0) / 2 ** 40) * 6.25;
  const affordablePolls = (1 - dollars(bigquery.jobs)) / dollars(bigquery.jobs.slice(before));
  const secondsLeft = (Date.UTC(2026, 5) - at("12:15").getTime()) / 1000;
  assert.equal(await nextSync(), iso(plusSeconds(at("12:15"), Math.floor(secondsLeft / affordablePolls))));

  bigquery.bytesPerView *= 20;
  await slotwise.run("sync");
  assert.equal(await nextSync(), "2026-06-01T00:00:00Z");
  const { url } = await slotwise.serve();
  assert.match((await (await syncNow(url)).json()).error, /budget/);
});

test("stopping the server cancels its queries, and a restart carries on", async (t) => {
  const { bigquery, slotwise } = await connected(t, 'from = "2026-05-04T20:00:00Z"');
  bigquery.load(SMALL);
  bigquery.isRunning = readsJobs;
  const { child } = await slotwise.serve();
  await until(() => bigquery.jobs.some(readsJobs));
  child.kill();
  await once(child, "exit");
  assert.equal(bigquery.jobs.find(readsJobs)?.isCancelled, true);
  bigquery.isRunning = () => false;
  await serveAt(slotwise, at("00:01", 1));
  assert.equal(await slotSeconds(slotwise), 150);
});
