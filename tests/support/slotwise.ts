// Runs the built binary as a user would, in a scratch home with a store of its own.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { at, days, iso, jsonLines, type Row } from "./rows.ts";

export const BINARY = resolve(process.env.SLOTWISE ?? `${import.meta.dirname}/../../build/slotwise`);

export type Answer = { rows: Row[]; notes: string[]; [section: string]: unknown };
export type Outcome = { code: number | null; stdout: string; stderr: string };
/** A test's context, or `{ after }` from node:test for a whole file. */
type Owner = { after(cleanUp: () => Promise<void>): void };

export class Slotwise {
  readonly home = mkdtempSync(join(tmpdir(), "slotwise-"));
  store = join(this.home, "store");
  /** Passed as --now; null leaves the clock alone. */
  now: Date | null = at("00:00", 200);
  env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    HOME: this.home,
    TZ: "Pacific/Auckland",
    GOOGLE_APPLICATION_CREDENTIALS: join(this.home, "no-credentials.json"),
    GCE_METADATA_ROOT: "127.0.0.1:9",
    ASAN_OPTIONS: process.env.ASAN_OPTIONS,
    TSAN_OPTIONS: process.env.TSAN_OPTIONS,
    UBSAN_OPTIONS: process.env.UBSAN_OPTIONS,
  };
  /** No file that a command writes may grow past this, as on a full disk. */
  fileLimitKib: number | null = null;
  #children = new Set<ChildProcess>();
  #files = 0;

  constructor(owner: Owner) {
    owner.after(async () => {
      const exits = [...this.#children].map((child) => once(child, "exit"));
      for (const child of this.#children) child.kill("SIGKILL");
      await Promise.all(exits);
      rmSync(this.home, { recursive: true, force: true });
    });
  }

  start(words: string[]) {
    const store = words[0] === "demo" ? [] : ["--store", this.store];
    const clock = this.now ? ["--now", iso(this.now)] : [];
    const limit = this.fileLimitKib ? ["bash", "-c", `ulimit -Sf ${this.fileLimitKib}; exec "$@"`, "-"] : [];
    const [program = BINARY, ...rest] = [...limit, BINARY, ...words, ...store, ...clock];
    const child = spawn(program, rest, { cwd: this.home, env: this.env });
    this.#children.add(child);
    child.once("exit", () => this.#children.delete(child));
    return child;
  }

  async attempt(words: string[], stdin: string | Buffer = ""): Promise<Outcome> {
    const child = this.start(words);
    child.stdin.on("error", () => {}).end(stdin);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { code, stdout, stderr };
  }

  /** Runs a command that must succeed. */
  async run(...words: string[]): Promise<Outcome> {
    const outcome = await this.attempt(words);
    assert.equal(outcome.code, 0, `${words.join(" ")}: ${outcome.stderr}`);
    return outcome;
  }

  /** Runs a command that must fail with this exit code, and gives its message. */
  async refusal(code: number, ...words: string[]): Promise<string> {
    const outcome = await this.attempt(words);
    assert.equal(outcome.code, code, `${words.join(" ")}: ${outcome.stderr}`);
    return outcome.stderr;
  }

  async answer(...words: string[]): Promise<Answer> {
    return JSON.parse((await this.run(...words, "--format", "json")).stdout);
  }

  /** The rows of a report; of day 0 unless the options give a window. */
  async report(name: string, ...options: string[]): Promise<Row[]> {
    const hasWindow = options.some((word) => ["--from", "--last", "--month"].includes(word));
    return (await this.answer("report", name, ...(hasWindow ? [] : days(1)), ...options)).rows;
  }

  file(content: string | Buffer, name = `export-${++this.#files}.json`): string {
    const path = join(this.home, name);
    writeFileSync(path, content);
    return path;
  }

  configure(toml: string): void {
    this.env.SLOTWISE_CONFIG = this.file(toml, "config.toml");
  }

  /** Imports each list of rows as one file of US rows, which covers day 0 by default. */
  load(views: Row[][], options = days(1)): Promise<Outcome> {
    const files = views.map((rows) => this.file(jsonLines(rows)));
    return this.run("import", ...files, "--location", "US", ...options);
  }

  /** Starts `serve` or `demo` on a free loopback port. */
  async serve(command = "serve", ...options: string[]) {
    const child = this.start([command, "--listen", "127.0.0.1:0", ...options]);
    const log = text(child.stderr);
    for await (const line of createInterface(child.stdout)) {
      const url = line.match(/https?:\/\/[\d.]+:\d+/)?.[0];
      if (url) return { url, child, log };
    }
    assert.fail(`${command} printed no URL: ${await log}`);
  }
}
