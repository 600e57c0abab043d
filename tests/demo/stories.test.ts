// The demo's stories, found as a visitor finds them: through the product's own answers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { only } from "../support/expect.ts";
import type { Row } from "../support/rows.ts";
import { type Answer, Slotwise } from "../support/slotwise.ts";

type Ask = (path: string) => Promise<Answer>;

const US = "acme-bq-admin:US";

/** By the Airflow task whose slowest recent run has it. */
const CAUSES = {
  revenue_summary: "contention",
  vat_return: "capacity_lowered",
  revenue_recognition: "lost_idle_slots",
  sessionize: "more_work",
  match_customers: "spill",
  product_affinity: "skew",
  daily_scorecard: "queued",
};

async function expectVerdicts(ask: Ask) {
  for (const last of ["7d", "30d"]) {
    const { rows } = await ask(`reports/utilization?last=${last}`);
    const verdicts = { etl: "ok", ml: "under", adhoc: "over", finance: "borrowing" };
    for (const [name, verdict] of Object.entries(verdicts)) {
      only(rows, { reservation_id: `${US}.${name}`, verdict });
    }
  }
}

async function expectCauses(ask: Ask) {
  const took = (job: Row) => Number(job.queue_seconds) + Number(job.run_seconds);
  for (const [task, cause] of Object.entries(CAUSES)) {
    const { rows } = await ask(`reports/jobs?last=7d&label=airflow-task=${task}`);
    const slowest = rows.reduce((one, other) => (took(other) > took(one) ? other : one));
    const explained = await ask(`explain?job=${slowest.job_id}`);
    assert.equal(explained.rows[0].cause, cause, `${task}: ${JSON.stringify(explained.rows)}`);
    assert.ok(((await ask(`job?job=${slowest.job_id}`)).stages as Row[]).length >= 4, task);
    if (cause === "contention") {
      assert.equal((explained.competitors as Row[])[0].user_email, "ben.novak@example.com");
    }
  }
}

async function expectAttention(ask: Ask) {
  for (const last of ["7d", "30d"]) {
    const { rows } = await ask(`reports/attention?last=${last}`);
    only(rows, { kind: "saturation", reservation_id: `${US}.adhoc` });
    only(rows, { kind: "long_queue", reservation_id: `${US}.adhoc` });
    only(rows, { kind: "runaway_job", project_id: "acme-analytics" });
    only(rows, { kind: "renewal" });
    const worstSpike = rows.find((row) => row.kind === "error_spike");
    assert.match(String(worstSpike?.evidence), /invalidQuery.*acme-storefront/);
  }
  const { rows } = await ask("reports/queries?regressed=true");
  assert.match(JSON.stringify(rows), /sessionize/);
}

async function expectUnfinishedJobs(ask: Ask) {
  for (const state of ["RUNNING", "PENDING"]) {
    assert.notDeepEqual((await ask(`reports/jobs?last=1h&state=${state}`)).rows, [], state);
  }
}

async function expectAgreement(ask: Ask) {
  const status = await ask("status");
  assert.equal((status.store as Row).demo, true);
  assert.equal(new Set(status.rows.map((row) => row.view)).size, 9);
  const { rows } = await ask("simulate?last=2d");
  const autoscaling = rows.filter((row) => Number(row.charged_autoscale_slot_seconds) > 0);
  assert.equal(autoscaling.length, 5);
  for (const row of autoscaling) assert.ok(Math.abs(Number(row.error)) < 0.01, JSON.stringify(row));
  only((await ask("reports/chargeback?last=2d&by=team")).rows, { team: "Data platform" });
}

// A Monday's first second and a Saturday's last lie furthest from their workdays.
for (const now of ["2026-05-04T00:00:00Z", "2026-08-19T18:31:07Z", "2027-01-02T23:59:59Z"]) {
  test(`the demo tells its stories at ${now}`, async (t) => {
    const slotwise = new Slotwise(t);
    slotwise.now = new Date(now);
    const { url } = await slotwise.serve("demo");
    const ask: Ask = async (path) => {
      const response = await fetch(`${url}/api/v1/${path}`);
      const body = await response.text();
      assert.equal(response.status, 200, `${path}: ${body}`);
      return JSON.parse(body);
    };
    await t.test("oversized, starved, borrowing and healthy reservations", () => expectVerdicts(ask));
    await t.test("each cause of a slow job", () => expectCauses(ask));
    await t.test("the overview's findings", () => expectAttention(ask));
    await t.test("jobs still running and queued", () => expectUnfinishedJobs(ask));
    await t.test("nine views, teams, and a backtest that agrees", () => expectAgreement(ask));
  });
}
