// Times the planner on the last 30 days of a store: ./dev run node bench/plan.ts STORE
// A slider's answer is timed from a server that has made the plan.

import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { BINARY } from "../tests/support/slotwise.ts";

const [store] = process.argv.slice(2);
if (!store) throw new Error("usage: bench/plan.ts STORE");

async function report(title: string, runs: number, work: (run: number) => unknown): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  console.log(`${title}: ${times.toSorted((a, b) => a - b)[runs >> 1]?.toFixed(0)} ms, median of ${runs}`);
}

const plan = (...more: string[]) =>
  execFileSync(BINARY, ["plan", "--store", store, "--last", "30d", "--commit", "3y", ...more], {
    stdio: "pipe",
  });
await report("plan", 3, () => plan());
await report("plan --brief", 3, () => plan("--brief"));

const server = spawn(BINARY, ["serve", "--store", store, "--listen", "127.0.0.1:0"]);
try {
  const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const ask = async (query: string) => {
    const response = await fetch(
      `${line.match(/http:\/\/[\d.:]+/)[0]}/api/v1/plan?last=30d&commit=3y&brief=true${query}`,
    );
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  const id = (await ask("")).rows[0].reservation_id;
  await report("a slider", 9, (run) => ask(`&chart=${id}&set=${id}.autoscale_max_slots=${100 + 100 * run}`));
} finally {
  server.kill();
}
