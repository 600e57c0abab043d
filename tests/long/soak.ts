// 32 clients ask a server for reports for two minutes while imports keep arriving.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { at, between, job, plusSeconds, reservation, steady, timeline } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const CLIENTS = 32;
const SECONDS = Number(process.env.SECONDS_OF_SOAK ?? 120);
const PATHS = [
  "reports/daily",
  "reports/hourly?by=project&top=5",
  "reports/utilization",
  "reports/jobs?sort=-total_slot_ms&limit=50",
  "reports/errors?by=project",
  "reports/bill?format=csv",
  "status",
];

const rank = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;

test("no request fails, and memory levels off", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[reservation("etl", 100, 400)]]);
  const { url, child } = await slotwise.serve();
  const end = Date.now() + SECONDS * 1000;
  const latenciesMs: number[] = [];
  const residentMib: number[] = [];
  let imports = 0;

  const importHours = async () => {
    for (; Date.now() < end; imports++) {
      const hour = plusSeconds(at(), imports * 3600);
      const jobs = Array.from({ length: 100 }, (_, n) =>
        job(`${imports}-${n}`, plusSeconds(hour, n * 30), steady(36, 10), { project_id: `p${n % 9}` }),
      );
      await slotwise.load([jobs, timeline(...jobs)], between(hour, plusSeconds(hour, 3600)));
    }
  };
  const ask = async (_: unknown, client: number) => {
    for (let turn = client; Date.now() < end; turn++) {
      const started = performance.now();
      const response = await fetch(`${url}/api/v1/${PATHS[turn % PATHS.length]}`);
      assert.equal(response.status, 200, await response.text());
      latenciesMs.push(performance.now() - started);
    }
  };
  const sampler = setInterval(() => {
    residentMib.push(Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024);
  }, 1000).unref();
  await Promise.all([importHours(), ...Array.from({ length: CLIENTS }, ask)]);
  clearInterval(sampler);

  const quarter = Math.floor(residentMib.length / 4);
  const medians = [0, 1, 2, 3].map((n) => rank(residentMib.slice(n * quarter, (n + 1) * quarter), 0.5));
  const [, second = 0, , last = 0] = medians;
  t.diagnostic(`${latenciesMs.length} requests and ${imports} imports in ${SECONDS} s`);
  t.diagnostic(`latency: median ${rank(latenciesMs, 0.5) | 0} ms, p99 ${rank(latenciesMs, 0.99) | 0} ms`);
  t.diagnostic(`median resident MiB in each quarter: ${medians.map(Math.round).join(", ")}`);
  // The first quarter fills the caches. After it, only the imported rows may add a little.
  assert.ok(last < second * 1.15, `memory grew from ${second} to ${last} MiB`);
  const { rows } = await slotwise.answer("sql", "SELECT count(*) AS jobs FROM JOBS");
  assert.deepEqual(rows, [{ jobs: imports * 100 }]);
});
