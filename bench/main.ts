// ./dev bench [PART...]: prints Markdown tables. docs/performance.md explains them.

import { statSync } from "node:fs";
import { join } from "node:path";
import { DAY, exportsOf, importInto, MILLION, type Shape, START, tenfoldExports } from "./data.ts";
import { loadDuckDb, openClickHouse, openDuckDb } from "./peers.ts";
import { ask, QUESTIONS } from "./questions.ts";
import { timeEverything } from "./sweep.ts";
import { timeTextImports } from "./text.ts";
import { fresh, median, printTable, serve } from "./tools.ts";

const sizeOf = (store: string) => statSync(join(store, "history.duckdb")).size;
const MEBIBYTE = 2 ** 20;

async function peers(): Promise<void> {
  const exports = await exportsOf(MILLION);
  const store = fresh("store");
  const ours = await importInto(store, exportsOf(MILLION));
  const raw = await loadDuckDb(exports);
  printTable("Import of a million jobs", [
    {
      work: "seconds",
      Slotwise: ours.seconds,
      DuckDB: raw.seconds,
      "DuckDB ÷ Slotwise": raw.seconds / ours.seconds,
    },
    {
      work: "MiB on disk",
      Slotwise: sizeOf(store) / MEBIBYTE,
      DuckDB: raw.bytes / MEBIBYTE,
      "DuckDB ÷ Slotwise": raw.bytes / sizeOf(store),
    },
    { work: "peak MiB of memory", Slotwise: ours.peakMebibytes, DuckDB: "", "DuckDB ÷ Slotwise": "" },
  ]);

  const others = [await openDuckDb(raw.file), await openClickHouse(exports)];
  const server = await serve(store);
  const rows = [];
  try {
    for (const question of QUESTIONS) {
      const [own = 0, duckDb = 0, clickHouse = 0] = await ask(question, server.url, others);
      rows.push({
        question: question.name,
        "Slotwise ms": own,
        "DuckDB ms": duckDb,
        "ClickHouse ms": clickHouse,
        "times faster": Math.min(duckDb, clickHouse) / own,
      });
    }
  } finally {
    for (const peer of others) peer.close();
    await server.stop();
  }
  printTable("The five questions", rows);
  const mean = rows.reduce((product, row) => product * row["times faster"], 1) ** (1 / rows.length);
  console.log(`\nGeometric mean: ${mean.toFixed(1)} times faster than the faster peer.`);
}

async function increments(): Promise<void> {
  const rows = [];
  for (const days of [7, 180]) {
    const history = { ...MILLION, jobs: Math.round((MILLION.jobs * days) / 180), seconds: days * DAY };
    const store = fresh("store");
    await importInto(store, exportsOf(history));
    const seconds = [];
    for (let step = 0; step < 7; step++) {
      const start_second = START + history.seconds + 12 * 3600 + step * 300;
      const recent = { ...MILLION, jobs: 20, seconds: 300, start_second, first_job: 2e6 + step * 20 };
      seconds.push((await importInto(store, exportsOf(recent))).seconds);
    }
    rows.push({ "days of history": days, ms: median(seconds) * 1000 });
  }
  printTable("Adding five minutes of jobs", rows);
}

async function growth(): Promise<void> {
  const columns: number[][] = [];
  for (const exports of [() => exportsOf(MILLION), tenfoldExports]) {
    const store = fresh("store");
    const { seconds, peakMebibytes } = await importInto(store, exports());
    const figures = [seconds, peakMebibytes, sizeOf(store) / MEBIBYTE];
    const server = await serve(store);
    for (const question of QUESTIONS) figures.push(...(await ask(question, server.url, [])));
    await server.stop();
    columns.push(figures);
  }
  const names = [
    "import, seconds",
    "import, peak MiB",
    "MiB on disk",
    ...QUESTIONS.map(({ name }) => `${name}, ms`),
  ];
  printTable(
    "Ten times the jobs",
    names.map((work, index) => {
      const [one = 0, ten = 0] = columns.map((figures) => figures[index]);
      return { work, "1 million": one, "10 million": ten, ratio: ten / one };
    }),
  );
}

const SHAPES: Record<string, Shape> = {
  tiny: { ...MILLION, jobs: 2000, seconds: 7 * DAY },
  million: MILLION,
  wide: { ...MILLION, reservations: 100, projects: 1000, users: 20_000, long_jobs: 5, seed: 2 },
};

const PARTS: Record<string, () => Promise<void>> = {
  peers,
  increments,
  growth,
  text: timeTextImports,
  sweep: () => timeEverything(SHAPES),
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : ["peers", "increments"]) {
  const part = PARTS[name];
  if (!part) throw new Error(`no part is called ${name}; choose from ${Object.keys(PARTS).join(", ")}`);
  await part();
}
