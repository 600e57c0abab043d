import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow, expectSums, only, seededRandom } from "../support/expect.ts";
import { highest, randomJobs, slotsBySecond, total } from "../support/organization.ts";
import {
  at,
  between,
  days,
  ETL,
  type JobRow,
  job,
  plusSeconds,
  type Row,
  reservation,
  timeline,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const ZONES = ["UTC", "Asia/Kathmandu", "America/St_Johns"];

for (const seed of [1, 2, 3]) {
  test(`use agrees with the sum of its seconds in any window and zone (seed ${seed})`, async (t) => {
    const slotwise = new Slotwise(t);
    const jobs = randomJobs(seed);
    await slotwise.load([jobs, timeline(...jobs), [reservation("etl", 100)]], days(3));
    const random = seededRandom(seed);
    const from = plusSeconds(at("09:58"), random(400));
    const to = plusSeconds(at("06:10", 2), random(400));
    const window = [...between(from, to), "--tz", ZONES[seed % ZONES.length]];

    for (const [filter, chosen] of [
      [[], jobs],
      [["--user", "kim@example.com"], jobs.filter((row) => row.user_email === "kim@example.com")],
      [["--reservation", "etl"], jobs.filter((row) => row.reservation_id === ETL)],
    ] as [string[], JobRow[]][]) {
      for (const row of await slotwise.report("hourly", ...window, ...filter)) {
        const hour = Date.parse(String(row.hour));
        const start = new Date(Math.max(hour, from.getTime()));
        const end = new Date(Math.min(hour + 3_600_000, to.getTime()));
        const slots = slotsBySecond(chosen, start, end);
        expectRow(row, {
          slot_hours: total(slots) / 3600,
          avg_slots: total(slots) / slots.length,
          peak_slots: highest(slots),
        });
      }
    }

    const slotDays = (project: string) =>
      total(
        slotsBySecond(
          jobs.filter((row) => row.project_id === project),
          from,
          to,
        ),
      ) / 86400;
    expectSums(await slotwise.report("daily", ...window, "--by", "project"), "project_id", "slot_days", {
      shop: slotDays("shop"),
      ads: slotDays("ads"),
      ml: slotDays("ml"),
    });

    const [busyFrom, busyTo] = [at("09:59"), at("10:06")];
    const sorted = slotsBySecond(
      jobs.filter((row) => row.reservation_id === ETL),
      busyFrom,
      busyTo,
    ).sort((a, b) => a - b);
    const rank = (percent: number) => sorted[Math.ceil((percent * sorted.length) / 100) - 1];
    expectRow(
      only(await slotwise.report("utilization", ...between(busyFrom, busyTo)), { reservation_id: ETL }),
      {
        p50_slots: rank(50),
        p95_slots: rank(95),
        p99_slots: rank(99),
      },
    );
  });

  test(`rows give the same store in any order, in pieces and repeated (seed ${seed})`, async (t) => {
    const jobs = randomJobs(seed, 30);
    const whole = new Slotwise(t);
    await whole.load([jobs, timeline(...jobs)], days(3));

    const random = seededRandom(seed);
    const pieces: Row[][] = [[], [], [], []];
    for (const row of jobs) pieces[random(2)].push(row);
    for (const row of timeline(...jobs).reverse()) pieces[2 + random(2)].push(row);
    const pieced = new Slotwise(t);
    const first = random(4);
    for (const step of [0, 2, 1, 3, 2]) await pieced.load([pieces[(first + step) % 4]], days(3));

    for (const [name, ...options] of [
      ["hourly"],
      ["hourly", "--by", "label:team,reservation"],
      ["timeline", "--step", "10m"],
      ["errors", "--by", "project"],
      ["jobs", "--sort", "job_id"],
    ]) {
      const words = ["report", name, ...days(3), ...options];
      assert.deepEqual(await pieced.answer(...words), await whole.answer(...words), name);
    }
  });
}

test("jobs without timeline rows peak together in each location and in all", async (t) => {
  const slotwise = new Slotwise(t);
  const random = seededRandom(4);
  const locations = ["US", "EU", "asia-east1"];
  const jobs = Array.from({ length: 40 }, (_, index) => {
    const [slotMs, seconds] = [random(900_000), 1 + random(index % 4 === 0 ? 5000 : 200)];
    const usedBy = (second: number) => Math.floor((slotMs * second) / seconds);
    const slots = Array.from(
      { length: seconds },
      (_, second) => (usedBy(second + 1) - usedBy(second)) / 1000,
    );
    return job(`job${index}`, plusSeconds(at("23:40"), random(1500)), slots, {
      reservation_id: `admin:${locations[index % 3]}.etl`,
      queuedSeconds: random(3) * random(1000),
    });
  });
  await slotwise.load([jobs], days(2));
  const [from, to] = [at("23:47:13"), at("01:04:59", 1)];
  for (const location of [undefined, ...locations]) {
    const chosen = jobs.filter((row) => !location || row.reservation_id === `admin:${location}.etl`);
    const filter = location ? ["--location", location] : [];
    const expected = [
      slotsBySecond(chosen, from, at("00:00", 1)),
      slotsBySecond(chosen, at("00:00", 1), at("01:00", 1)),
      slotsBySecond(chosen, at("01:00", 1), to),
    ];
    const rows = await slotwise.report("hourly", ...between(from, to), ...filter);
    expected.forEach((slots, hour) => {
      expectRow(rows[hour], { slot_hours: total(slots) / 3600, peak_slots: highest(slots) });
    });
  }
});

test("a percentile of whole days is within half a slot or half a percent", async (t) => {
  const slotwise = new Slotwise(t);
  const random = seededRandom(7);
  const [template] = randomJobs(7, 1);
  const slots = Array.from({ length: 9000 }, () => random(3_000_000) / 1000);
  const busy = {
    ...template,
    statement_type: "SELECT",
    reservation_id: ETL,
    creation_time: at("08:00"),
    slotsBySecond: slots,
  };
  await slotwise.load([timeline({ ...busy, start_time: at("08:00"), end_time: at("10:30") })]);
  const sorted = slotsBySecond([busy], at(), at("00:00", 1)).sort((a, b) => a - b);
  const row = only(await slotwise.report("utilization"));
  for (const percent of [95, 99]) {
    const exact = sorted[864 * percent - 1];
    assert.ok(Math.abs(Number(row[`p${percent}_slots`]) - exact) <= Math.max(0.5, exact * 0.005));
  }
  expectRow(row, { peak_slots: highest(slots) });
});
