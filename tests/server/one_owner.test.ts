// Commands behave the same whether or not a server holds the store.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { http } from "../support/http.ts";
import { at, days, job, jsonLines } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const ENDLESS = "SELECT count(*) FROM range(1000000000000000) t(n) WHERE n % 7 = 9";
const jobIds = async (slotwise: Slotwise) => (await slotwise.report("jobs")).map((row) => row.job_id).sort();
const importOne = (slotwise: Slotwise, id: string) => slotwise.load([[job(id, at("10:00"), [1])]]);

test("output, notes and exit codes come back as they would without a server", async (t) => {
  const slotwise = new Slotwise(t);
  slotwise.store = join(slotwise.home, "a-long-path-".repeat(12));
  await importOne(slotwise, "a");
  slotwise.file("{ broken", "bad.json");
  const commands = [
    ["report", "daily", ...days(2), "--format", "csv"],
    ["report", "daily", "--from", "soon"],
    ["import", "bad.json", "--location", "US"],
    ["sql", "SELECT job_id FROM JOBS"],
  ];
  const withoutProgress = async (words: string[]) => {
    const outcome = await slotwise.attempt(words);
    return { ...outcome, stderr: outcome.stderr.match(/^(note|slotwise): .*/gm) };
  };
  const outcomes = () => Promise.all(commands.map(withoutProgress));
  const alone = await outcomes();
  assert.deepEqual(
    alone.map(({ code }) => code),
    [0, 2, 1, 0],
  );
  await slotwise.serve();
  assert.deepEqual(await outcomes(), alone);
});

test("a command brings its own standard input, clock and configuration", async (t) => {
  const slotwise = new Slotwise(t);
  const { url } = await slotwise.serve();
  const piped = (input: string) => slotwise.attempt(["import", "-", "--location", "US"], input);
  assert.equal((await piped(jsonLines([job("piped", at("10:00"), [1])]))).code, 0);
  assert.match((await http(`${url}/api/v1/reports/jobs`)).body, /"piped"/);
  assert.match((await piped("{ broken")).stderr, /standard input/);
  assert.ok(!readdirSync(slotwise.store).some((name) => name.startsWith("incoming")));

  slotwise.now = at("12:00", 3);
  assert.equal((await slotwise.answer("status")).now, "2026-05-07T12:00:00Z");
  slotwise.configure('[[teams]]\nname = "sales"\nprojects = ["shop"]');
  assert.equal((await slotwise.report("daily", "--by", "team"))[0]?.team, "sales");
});

for (const withServer of [false, true]) {
  const where = withServer ? "with a server" : "alone";

  test(`eight commands at once all succeed, ${where}`, async (t) => {
    const slotwise = new Slotwise(t);
    if (withServer) await slotwise.serve();
    const ids = ["a", "b", "c", "d", "e"];
    const readers = [slotwise.report("daily"), slotwise.report("jobs"), slotwise.run("status")];
    await Promise.all([...ids.map((id) => importOne(slotwise, id)), ...readers]);
    assert.deepEqual(await jobIds(slotwise), ids);
  });
}

test("commands outlast servers that start, stop and are killed around them", async (t) => {
  const slotwise = new Slotwise(t);
  const imports: Promise<unknown>[] = [];
  for (const signal of ["SIGTERM", "SIGKILL", "SIGTERM"] as const) {
    imports.push(importOne(slotwise, `${imports.length}`));
    const { child } = await slotwise.serve();
    const pair = [importOne(slotwise, `${imports.length}`), importOne(slotwise, `${imports.length + 1}`)];
    imports.push(...pair);
    await Promise.race(pair);
    child.kill(signal);
    assert.deepEqual(await once(child, "exit"), signal === "SIGTERM" ? [0, null] : [null, signal]);
  }
  await Promise.all(imports);
  assert.deepEqual(await jobIds(slotwise), [..."012345678"]);
});

test("an endless query blocks nobody, and Ctrl-C ends it", async (t) => {
  const slotwise = new Slotwise(t);
  const { url, child } = await slotwise.serve();
  const endless = slotwise.start(["sql", ENDLESS]);
  await importOne(slotwise, "a");
  assert.match((await http(`${url}/api/v1/reports/jobs`)).body, /"job_id":"a"/);
  assert.equal(endless.exitCode, null);
  endless.kill("SIGINT");
  assert.deepEqual(await once(endless, "exit"), [1, null]);
  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "exit"), [0, null]);
});
