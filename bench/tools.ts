// Running and timing the programs that the benchmark compares.

import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const SLOTWISE = resolve(process.env.SLOTWISE ?? "build/slotwise");
export const WORK = resolve(process.env.BENCH_DIRECTORY ?? "build/bench");

export function fresh(name: string): string {
  const path = join(WORK, name);
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  return path;
}

export type Cost = { seconds: number; peakMebibytes: number };

/** Runs a program to its end. Peak memory is sampled from /proc, so it is 0 off Linux. */
export async function run(program: string, words: string[], cwd?: string): Promise<Cost> {
  const started = performance.now();
  const child = spawn(program, words, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (text: Buffer) => {
    log += text;
  });
  let peak = 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, peakMebibytes(child));
  }, 20);
  const [code] = await once(child, "close");
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${program} ${words.join(" ").slice(0, 200)}: ${log}`);
  return { seconds: (performance.now() - started) / 1000, peakMebibytes: peak };
}

export function peakMebibytes(child: ChildProcess): number {
  try {
    return Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

export function answerOf(store: string, ...words: string[]): { rows: Record<string, unknown>[] } {
  const done = spawnSync(SLOTWISE, [...words, "--store", store, "--format", "json"], { encoding: "utf8" });
  if (done.status !== 0) throw new Error(done.stderr);
  return JSON.parse(done.stdout);
}

export async function serve(
  store: string,
): Promise<{ url: string; child: ChildProcess; stop(): Promise<unknown> }> {
  const child = spawn(SLOTWISE, ["serve", "--listen", "127.0.0.1:0", "--store", store], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  for await (const line of createInterface(child.stdout)) {
    const url = line.match(/http:\/\/[\d.]+:\d+/)?.[0];
    if (url) return { url, child, stop: () => (child.kill() ? once(child, "exit") : Promise.resolve()) };
  }
  throw new Error("serve printed no URL");
}

export async function timed<T>(work: () => T | Promise<T>): Promise<[milliseconds: number, result: T]> {
  const started = performance.now();
  const result = await work();
  return [performance.now() - started, result];
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

export function printTable(title: string, rows: Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const shown = (cell: string | number | undefined) =>
    typeof cell === "number" ? Number(cell.toPrecision(3)).toLocaleString("en") : cell;
  const lines = [
    columns,
    columns.map(() => "---"),
    ...rows.map((row) => columns.map((column) => shown(row[column]))),
  ];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
