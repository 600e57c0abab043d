import assert from "node:assert/strict";
import { test } from "node:test";
import { expectRow } from "../support/expect.ts";
import { at, between, commitment, ETL, failing, job, minutes, reservation, steady } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { check, filling, readUntil } from "./scenes.ts";

const LABEL = String.raw`[a-z_]+="(?:[^"\\\n]|\\["\\n])*"`;
const SAMPLE = new RegExp(String.raw`^(slotwise_[a-z_]+)(\{${LABEL}(?:,${LABEL})*\}) (\d[\d.e+-]*)$`);

/** The samples by series, once the text has been held to Prometheus's format. */
async function scrape(slotwise: Slotwise): Promise<Record<string, number>> {
  const response = await fetch(`${(await slotwise.serve()).url}/metrics`);
  assert.equal(response.headers.get("content-type"), "text/plain; version=0.0.4; charset=utf-8");
  const text = await response.text();
  assert.ok(text.endsWith("\n"));
  const samples: Record<string, number> = {};
  const families = text.split(/^# HELP /m).slice(1);
  for (const [help, type, ...lines] of families.map((family) => family.trimEnd().split("\n"))) {
    const name = help.split(" ")[0];
    assert.equal(type, `# TYPE ${name} gauge`);
    for (const line of lines) {
      const [, sampled, labels, value] = line.match(SAMPLE) ?? assert.fail(line);
      const series = name.replace("slotwise_", "") + labels;
      assert.equal(sampled, name);
      assert.ok(!(series in samples), `${series} twice`);
      samples[series] = Number(value);
    }
  }
  assert.doesNotMatch(text, /shop|kim@/, "no project or user in a label");
  return samples;
}

const of = (name: string, id = ETL, more = "") =>
  `reservation_${name}{location="US",reservation="${id}"${more}}`;

test("use, capacity, queue, errors, cost and age of each reservation", async (t) => {
  const slotwise = new Slotwise(t);
  await readUntil(slotwise, at("12:00"), [
    job("wide", at("11:50"), steady(100, 90), { queuedSeconds: 30 }),
    job("failed", at("11:55"), steady(10, 90), failing("invalid")),
    job("earlier", at("11:00"), steady(100, 60)),
  ]);
  const idle = reservation("idle", 50, 200, { ignore_idle_slots: true, edition: "ENTERPRISE_PLUS" });
  const scaled = minutes("bi", 0, at("11:50"), steady(50, 180)).map((row) => ({
    ...row,
    edition: "STANDARD",
  }));
  await slotwise.load([[idle], [commitment("c", 100)], scaled], between(at(), at("12:00")));
  slotwise.now = at("12:10");
  expectRow(await scrape(slotwise), {
    [of("used_slots")]: (9000 + 900) / 900,
    [of("peak_slots")]: 100,
    [of("at_ceiling_ratio")]: 0.1,
    [of("running_jobs")]: 1,
    [of("pending_jobs")]: 1,
    [of("finished_jobs")]: 2,
    [of("failed_jobs")]: 1,
    [of("baseline_slots")]: 100,
    [of("data_age_seconds")]: 600,
    // 77 hours since 07:00 UTC on 1 May, at $0.048 a slot-hour.
    [of("month_cost", ETL, ',kind="commitment",currency="USD"')]: 77 * 100 * 0.048,
    'month_cost_incomplete{location="US"}': 1,
    [of("used_slots", "admin:US.idle")]: 0,
    [of("max_slots", "admin:US.idle")]: 250,
    [of("autoscale_slots", "admin:US.bi")]: 10,
    [of("used_slots", "(on-demand)")]: 0,
    [of("baseline_slots", "(on-demand)")]: undefined,
    'committed_slots{admin_project="admin",edition="ENTERPRISE",location="US"}': 100,
    'alerts_firing{rule="ceiling"}': 0,
  });
});

test("stale data gives its age and no use, and its alerts keep firing", async (t) => {
  const slotwise = new Slotwise(t);
  await readUntil(slotwise, at("12:00"), filling("11:30", 30));
  await check(slotwise);
  slotwise.now = at("16:00");
  expectRow(await scrape(slotwise), {
    'data_age_seconds{location="US"}': 4 * 3600,
    [of("baseline_slots")]: 100,
    [of("used_slots")]: undefined,
    [of("failed_jobs")]: undefined,
    'alerts_firing{rule="ceiling"}': 1,
  });
});

test("label values are escaped, and an unknown capacity has no sample", async (t) => {
  const slotwise = new Slotwise(t);
  await readUntil(slotwise, at("12:00"), [
    job("odd", at("11:50"), [900], { reservation_id: 'admin:US.a"\\\nb' }),
  ]);
  const id = String.raw`admin:US.a\"\\\nb`;
  expectRow(await scrape(slotwise), { [of("used_slots", id)]: 1, [of("autoscale_slots", id)]: undefined });
});

test("an empty store has metrics too", async (t) => {
  const series = Object.keys(await scrape(new Slotwise(t)));
  assert.deepEqual([...new Set(series.map((name) => name.split("{")[0]))], ["alerts_firing", "build_info"]);
});
