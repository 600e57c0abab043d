// A command that is killed at any moment leaves its work whole or absent. KILLS sets how often
// each is killed; `./dev long kills` makes it 40, and 200 with the migration's.

import assert from "node:assert/strict";
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { connected, SMALL } from "../bigquery/connected.ts";
import { seededRandom } from "../support/expect.ts";
import { Slotwise } from "../support/slotwise.ts";
import { BOTH, FIRST, importFirst, secondImport, totals } from "./history.ts";

const KILLS = Number(process.env.KILLS ?? 3);

interface Trial {
  words: string[];
  /** What the store may hold after a kill, from the start of the work to its end. */
  states: object[];
  throughServer?: boolean;
}

async function killAll(children: ChildProcess[]): Promise<void> {
  const alive = children.filter((child) => child.exitCode === null);
  const exits = alive.map((child) => once(child, "exit"));
  for (const child of alive) child.kill("SIGKILL");
  await Promise.all(exits);
}

async function killRepeatedly(t: TestContext, slotwise: Slotwise, { words, states, throughServer }: Trial) {
  const original = join(slotwise.home, "original");
  cpSync(slotwise.store, original, { recursive: true });
  const started = performance.now();
  await slotwise.run(...words);
  const fullMs = performance.now() - started;
  const random = seededRandom(KILLS);
  const seen = states.map(() => 0);
  for (let kill = 0; kill < KILLS; kill++) {
    rmSync(slotwise.store, { recursive: true });
    cpSync(original, slotwise.store, { recursive: true });
    const servers = throughServer ? [(await slotwise.serve()).child] : [];
    const command = slotwise.start(words);
    // Writing comes late, so the kills do too.
    const delayMs = fullMs * 1.1 * Math.sqrt(random(1000) / 1000);
    await sleep(delayMs);
    await killAll([...servers, command]);
    const found = await totals(slotwise);
    const state = states.findIndex((allowed) => isDeepStrictEqual(found, allowed));
    assert.notEqual(state, -1, `${JSON.stringify(found)} after ${delayMs} of ${fullMs} ms`);
    seen[state] = (seen[state] ?? 0) + 1;
    if (kill % 10 !== 0) continue;
    await slotwise.run(...words);
    assert.deepEqual(await totals(slotwise), states.at(-1));
  }
  t.diagnostic(`kills that left each state, first to last: ${seen.join(", ")}`);
}

for (const throughServer of [false, true]) {
  test(`a killed import is all or nothing${throughServer ? ", in a server" : ""}`, async (t) => {
    const slotwise = new Slotwise(t);
    await importFirst(slotwise);
    await killRepeatedly(t, slotwise, {
      words: secondImport(slotwise),
      states: [FIRST, BOTH],
      throughServer,
    });
  });
}

test("a killed sync keeps whole reads, newest first", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL);
  await importFirst(slotwise);
  const states = [0, 150, 550, 750].map((added, jobs) => ({
    jobs: FIRST.jobs + jobs,
    slotSeconds: FIRST.slotSeconds + added,
  }));
  await killRepeatedly(t, slotwise, { words: ["sync"], states });
});

test("a killed prune is all or nothing, and never loses use", async (t) => {
  const slotwise = new Slotwise(t);
  await importFirst(slotwise);
  await slotwise.run(...secondImport(slotwise));
  const words = ["prune", "--before", "2026-05-07"];
  await killRepeatedly(t, slotwise, { words, states: [BOTH, { ...BOTH, jobs: 0 }] });
});
