// Times the planner on the last 30 days of a store: ./dev run node bench/plan.ts STORE
// A slider's answer is timed from a server that has made the plan.

import { median, printTable, run, SLOTWISE, serve, timed } from "./tools.ts";

const [store] = process.argv.slice(2);
if (!store) throw new Error("usage: bench/plan.ts STORE");

const rows = [];
for (const more of [[], ["--brief"]]) {
  const { seconds, peakMebibytes } = await run(SLOTWISE, [
    "plan",
    "--store",
    store,
    "--last",
    "30d",
    "--commit",
    "3y",
    ...more,
  ]);
  rows.push({ work: ["plan", ...more].join(" "), ms: seconds * 1000, "peak MiB": peakMebibytes });
}

const server = await serve(store);
try {
  const ask = async (query: string) => {
    const response = await fetch(`${server.url}/api/v1/plan?last=30d&commit=3y&brief=true${query}`);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  const id = (await ask("")).rows[0].reservation_id;
  const times = [];
  for (let slots = 100; slots < 1000; slots += 100) {
    times.push((await timed(() => ask(`&chart=${id}&set=${id}.autoscale_max_slots=${slots}`)))[0]);
  }
  rows.push({ work: "a slider, median of 9", ms: median(times), "peak MiB": "" });
} finally {
  await server.stop();
}
printTable("The planner", rows);
