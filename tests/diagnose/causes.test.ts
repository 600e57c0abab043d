// Each cause has a case in which it is right, and one in which it is tempting but wrong.
import assert from "node:assert/strict";
import { describe, type TestContext, test } from "node:test";
import { expectRow } from "../support/expect.ts";
import {
  at,
  BI,
  changed,
  hashed,
  type JobRow,
  job,
  type Row,
  reservation,
  steady,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { causes, competitors, evidence, explain, GIB, NOON, plan, run, storeOf, usualRuns } from "./runs.ts";

async function explainSlow(t: TestContext, jobs: JobRow[], capacity?: Row[], usual = usualRuns()) {
  return explain(await storeOf(t, [...usual, ...jobs], capacity), "slow");
}

const starved = (more: Row = {}) => run("slow", NOON, steady(10, 100), more);
const hog = (slots: number, more: Row = {}) => job("hog", at("11:59"), steady(slots, 300), more);
const planned = (stage: Row = {}) =>
  usualRuns((id, start) => run(id, start, steady(100, 10), plan(start, 10, stage)));

describe("contention", { concurrency: 2 }, () => {
  test("names those who held a full reservation, heaviest first", async (t) => {
    const elsewhere = job("elsewhere", NOON, steady(900, 100), { reservation_id: null });
    const before = job("before", at("11:50"), steady(200, 100));
    const found = await explainSlow(t, [
      starved(),
      job("small", NOON, steady(20, 100)),
      hog(170),
      elsewhere,
      before,
    ]);
    assert.deepEqual(found.rows, [
      {
        cause: "contention",
        delay_seconds: 90,
        evidence:
          "Took 100 s, usually 10 s. The work was the same, but it got 10 slots instead of 100: " +
          "etl was full, and job hog held 85% of it.",
      },
    ]);
    assert.deepEqual(competitors(found), ["hog", "small"]);
    expectRow(found.competitors[0], { avg_slots: 170, share: 0.85 });
  });

  test("names the user behind many small jobs", async (t) => {
    const crowd = [1, 2, 3, 4, 5].map((n) =>
      job(`n${n}`, NOON, steady(38, 100), { user_email: "lee@example.com" }),
    );
    assert.match(
      evidence(await explainSlow(t, [starved(), ...crowd])),
      /jobs of lee@example.com held over half of it/,
    );
  });

  test("is not a big neighbour while the reservation could still scale", async (t) => {
    const found = await explainSlow(t, [starved(), hog(190)], [reservation("etl", 200, 400)]);
    assert.deepEqual([causes(found), competitors(found)], [["none"], []]);
    assert.match(evidence(found), /Took 100 s, usually 10 s\. No cause was found: etl had free slots/);
  });

  test("is not a neighbour of an on-demand job", async (t) => {
    const onDemand = { reservation_id: null };
    const found = await explainSlow(t, [
      starved(onDemand),
      hog(1990, onDemand),
      job("full", NOON, steady(200, 100)),
    ]);
    assert.deepEqual([causes(found), competitors(found)], [["none"], []]);
    assert.match(evidence(found), /on-demand, and for 100% of the run its project was at about 2,000 slots/);
  });

  test("is not a full reservation when the job had no work waiting", async (t) => {
    const jobs = [...usualRuns(), starved(), hog(190)];
    const seconds = timeline(...jobs).map((row) => ({ ...row, period_estimated_runnable_units: 0 }));
    const slotwise = new Slotwise(t);
    await slotwise.load([jobs, seconds, [reservation("etl", 200)]]);
    assert.deepEqual(causes(await explain(slotwise, "slow")), ["none"]);
  });

  test("accounts for no more seconds than the reservation was full", async (t) => {
    const found = await explainSlow(t, [starved(), job("brief", NOON, steady(190, 30))]);
    expectRow(found.rows[0], { cause: "contention", delay_seconds: 30 });
    assert.match(evidence(found), /full for 30% of the run/);
    assert.match(found.notes.join(), /60 s of the delay is not explained/);
  });
});

describe("queued", { concurrency: 2 }, () => {
  test("is the wait beyond the usual, behind those who filled the reservation", async (t) => {
    const waited = run("slow", NOON, steady(100, 10), { queuedSeconds: 300 });
    const found = await explainSlow(t, [waited, job("hog", at("11:55"), steady(200, 300))]);
    assert.deepEqual([causes(found), competitors(found)], [["queued"], ["hog"]]);
    expectRow(found.rows[0], { delay_seconds: 300 });
  });

  test("blames nobody when slots were free", async (t) => {
    const waited = run("slow", NOON, steady(100, 10), { queuedSeconds: 300 });
    const found = await explainSlow(t, [waited, job("small", at("11:55"), steady(20, 300))]);
    assert.deepEqual([causes(found), competitors(found)], [["queued"], []]);
  });

  test("is not a wait that the query always has", async (t) => {
    const waiting = (id: string, start: Date) => run(id, start, steady(100, 10), { queuedSeconds: 60 });
    const found = await explainSlow(t, [waiting("slow", NOON)], undefined, usualRuns(waiting));
    assert.deepEqual(causes(found), ["none"]);
  });

  test("ranks below a cause that cost more seconds", async (t) => {
    const found = await explainSlow(t, [starved({ queuedSeconds: 20 }), hog(190)]);
    assert.deepEqual(causes(found), ["contention", "queued"]);
  });
});

describe("capacity_lowered", { concurrency: 2 }, () => {
  const cut = (baseline: number, autoscale = 0) =>
    reservation("etl", baseline, autoscale, changed(at("11:00")));

  test("says when the limit fell, and outranks a small neighbour", async (t) => {
    const jobs = [run("slow", NOON, steady(40, 25)), hog(10)];
    const found = await explainSlow(t, jobs, [reservation("etl", 200), cut(50)]);
    assert.equal(causes(found)[0], "capacity_lowered");
    assert.match(evidence(found), /from 200 to 50 slots at 2026-05-04T11:00:00Z/);
  });

  test("includes the autoscaling maximum", async (t) => {
    const found = await explainSlow(
      t,
      [run("slow", NOON, steady(50, 20))],
      [reservation("etl", 0, 400), cut(0, 50)],
    );
    assert.deepEqual(causes(found), ["capacity_lowered"]);
    expectRow(found.rows[0], { delay_seconds: 10 });
  });

  test("includes a move to a smaller reservation", async (t) => {
    const moved = run("slow", NOON, steady(50, 20), { reservation_id: BI });
    const small = reservation("bi", 50, 0, { ignore_idle_slots: true });
    const found = await explainSlow(t, [moved], [reservation("etl", 200), small]);
    assert.deepEqual(causes(found), ["capacity_lowered"]);
    assert.match(evidence(found), /usually runs in etl/);
  });

  test("is not a cut that left enough, had it not been for a neighbour", async (t) => {
    const found = await explainSlow(t, [starved(), hog(340)], [reservation("etl", 400), cut(350)]);
    assert.deepEqual(causes(found), ["contention"]);
  });

  test("is not a cut that the job never felt", async (t) => {
    const bigger = run("slow", NOON, steady(100, 100), { total_bytes_processed: 10 * GIB });
    assert.deepEqual(causes(await explainSlow(t, [bigger], [reservation("etl", 400), cut(150)])), [
      "more_work",
    ]);
  });
});

describe("lost_idle_slots", { concurrency: 2 }, () => {
  const lender = job("lender", at("11:59"), steady(300, 300), { reservation_id: BI });

  test("names the lender's jobs, but not those of another pool", async (t) => {
    const foreign = job("foreign", NOON, steady(500, 60), { reservation_id: "admin:US.plus" });
    const capacity = [
      reservation("etl", 25),
      reservation("bi", 300),
      reservation("plus", 500, 0, { edition: "ENTERPRISE_PLUS" }),
    ];
    const found = await explainSlow(t, [run("slow", NOON, steady(25, 40)), lender, foreign], capacity);
    assert.deepEqual([causes(found), competitors(found)], [["lost_idle_slots"], ["lender"]]);
    assert.match(
      evidence(found),
      /usually borrows 75 idle slots and could borrow none, because bi was using them/,
    );
  });

  test("blames the setting, not the lender, once idle slots are ignored", async (t) => {
    const ignoring = reservation("etl", 25, 0, { ...changed(at("11:00")), ignore_idle_slots: true });
    const capacity = [reservation("etl", 25), ignoring, reservation("bi", 300)];
    const found = await explainSlow(t, [run("slow", NOON, steady(25, 40)), lender], capacity);
    assert.deepEqual([causes(found), competitors(found)], [["lost_idle_slots"], []]);
    assert.match(evidence(found), /ignore idle slots/);
  });

  test("is not a busy lender from which the job never borrowed", async (t) => {
    const capacity = [reservation("etl", 200), reservation("bi", 300)];
    const found = await explainSlow(t, [starved(), hog(190), lender], capacity);
    assert.deepEqual([causes(found), competitors(found)], [["contention"], ["hog"]]);
  });
});

describe("more_work", { concurrency: 2 }, () => {
  test("is more slot time at the usual speed, even in a full reservation", async (t) => {
    const bigger = run("slow", NOON, steady(100, 100), { total_bytes_processed: 10 * GIB });
    const found = await explainSlow(t, [bigger, hog(100)]);
    assert.deepEqual([causes(found), competitors(found)], [["more_work"], []]);
    assert.match(evidence(found), /10 times the usual work: it processed 10 GiB instead of 1 GiB/);
  });

  test("shares the delay with contention by how much each multiplied it", async (t) => {
    // Four times the work at half the speed: 2 × 2 × 2.
    const found = await explainSlow(t, [run("slow", NOON, steady(50, 80)), hog(150)]);
    expectRow(found.rows[0], { cause: "more_work", delay_seconds: (70 * 2) / 3 });
    expectRow(found.rows[1], { cause: "contention", delay_seconds: 70 / 3 });
  });

  test("is not more bytes that took no more slot time", async (t) => {
    const found = await explainSlow(t, [starved({ total_bytes_processed: 10 * GIB }), hog(190)]);
    assert.deepEqual(causes(found), ["contention"]);
  });
});

describe("spill", { concurrency: 2 }, () => {
  const spilling = (bytes: number) => ({ shuffle_output_bytes_spilled: bytes });

  test("takes the slot time that the data does not explain", async (t) => {
    const slow = run("slow", NOON, steady(100, 60), plan(NOON, 60, spilling(6 * GIB)));
    const found = await explainSlow(t, [slow], undefined, planned());
    assert.deepEqual(causes(found), ["spill"]);
    assert.match(evidence(found), /spilled 6 GiB .* stage S00: Join\. It usually spills none/);
  });

  test("is not what the query always spills", async (t) => {
    const slow = run("slow", NOON, steady(100, 60), plan(NOON, 60, spilling(6 * GIB)));
    assert.deepEqual(causes(await explainSlow(t, [slow], undefined, planned(spilling(5 * GIB)))), [
      "more_work",
    ]);
  });

  test("is not a few bytes", async (t) => {
    const slow = run("slow", NOON, steady(100, 60), plan(NOON, 60, spilling(4096)));
    assert.deepEqual(causes(await explainSlow(t, [slow], undefined, planned())), ["more_work"]);
  });
});

describe("skew", { concurrency: 2 }, () => {
  test("is one slow worker, even while a neighbour fills the reservation", async (t) => {
    const stage = plan(NOON, 100, { compute_ms_max: 91_000 });
    const slow = run("slow", NOON, [...steady(100, 9), ...steady(1, 91)], stage);
    const neighbour = job("hog", at("12:00:09"), steady(199, 91));
    const found = await explainSlow(t, [slow, neighbour], undefined, planned());
    assert.deepEqual([causes(found), competitors(found)], [["skew"], []]);
    assert.match(evidence(found), /slowest worker computed for 91 s, and the average one for 1 s/);
  });

  test("is not a straggler that only grew with the data", async (t) => {
    const stage = plan(NOON, 100, { compute_ms_avg: 10_000, compute_ms_max: 80_000 });
    const slow = run("slow", NOON, steady(100, 100), { ...stage, total_bytes_processed: 10 * GIB });
    const found = await explainSlow(t, [slow], undefined, planned({ compute_ms_max: 8000 }));
    assert.deepEqual(causes(found), ["more_work"]);
  });
});

describe("none", { concurrency: 2 }, () => {
  const varied = usualRuns((id, start) => run(id, start, steady(100, 10 * start.getUTCHours())));

  test("is a run within its query's scatter, even in a full reservation", async (t) => {
    const found = await explainSlow(t, [run("slow", NOON, steady(60, 50)), hog(140)], undefined, varied);
    assert.deepEqual([causes(found), competitors(found)], [["none"], []]);
    assert.match(evidence(found), /Took 50 s, usually 30 s\. That is within the normal variation/);
  });

  test("is not a run beyond twice the median", async (t) => {
    const found = await explainSlow(t, [run("slow", NOON, steady(40, 75)), hog(160)], undefined, varied);
    assert.deepEqual(causes(found), ["contention"]);
  });
});

describe("BigQuery's own insights", { concurrency: 2 }, () => {
  const flagged = (insight: Row) => ({
    query_info: {
      ...hashed("nightly").query_info,
      performance_insights: { stage_performance_standalone_insights: [insight] },
    },
  });
  const skewed = flagged({ partition_skew: { skew_sources: [{ stage_id: 1 }] } });

  test("name a cause for time that nothing else explains", async (t) => {
    assert.deepEqual(causes(await explainSlow(t, [starved(skewed)])), ["skew"]);
    const quota = flagged({ insufficient_shuffle_quota: true, partition_skew: { skew_sources: [] } });
    assert.deepEqual(causes(await explainSlow(t, [starved(quota)])), ["spill"]);
  });

  test("do not when the usual run has them too", async (t) => {
    const usual = usualRuns((id, start) => run(id, start, steady(100, 10), skewed));
    assert.deepEqual(causes(await explainSlow(t, [starved(skewed)], undefined, usual)), ["none"]);
  });
});
