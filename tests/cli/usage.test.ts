import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { at, days, job, jsonLines } from "../support/rows.ts";
import { BINARY, Slotwise } from "../support/slotwise.ts";

test("wrong usage exits 2 and names the mistake", async (t) => {
  const slotwise = new Slotwise(t);
  const mistakes: [string[], RegExp][] = [
    [["frobnicate"], /'frobnicate'.*import/],
    [["utilization"], /slotwise report utilization/],
    [["report", "weekly"], /'weekly'.*daily/],
    [["report", "daily", "--colour", "red"], /--colour/],
    [["report", "daily", "extra"], /extra/],
    [["report", "daily", "--format", "xml"], /xml/],
    [["report", "daily", "--limit", "-1"], /--limit/],
    [["report", "daily", "--sort", "colour"], /colour.*slot_days/],
    [["import"], /PATH/],
    [["serve", "--listen", "8080"], /HOST:PORT/],
  ];
  for (const [words, message] of mistakes) assert.match(await slotwise.refusal(2, ...words), message);
});

test("--sort, --offset and --limit order rows with nulls last", async (t) => {
  const slotwise = new Slotwise(t);
  await slotwise.load([[job("a", at("10:00"), [864]), job("b", at("10:00", 1), [8640])]], days(2));
  const sorted = async (...options: string[]) =>
    (await slotwise.report("daily", ...days(3), ...options)).map((row) => row.slot_days);
  assert.deepEqual(await sorted("--sort", "slot_days"), [0.01, 0.1, null]);
  assert.deepEqual(await sorted("--sort", "-slot_days"), [0.1, 0.01, null]);
  assert.deepEqual(await sorted("--sort", "slot_days:desc", "--offset", "1", "--limit", "1"), [0.01]);
  assert.match((await slotwise.run("report", "daily", ...days(3), "--limit", "1")).stdout, /1 of 3 rows/);
});

test("the store is the option's, else the variable's, the configuration's or XDG's", (t) => {
  const slotwise = new Slotwise(t);
  const words = ["import", slotwise.file(jsonLines([job("a", at("10:00"), [1])])), "--location", "US"];
  const creates = (store: string, ...options: string[]) => {
    assert.ok(!existsSync(join(slotwise.home, store)));
    execFileSync(BINARY, [...words, ...options], { cwd: slotwise.home, env: slotwise.env, stdio: "pipe" });
    assert.ok(existsSync(join(slotwise.home, store)), store);
  };
  creates(".local/share/slotwise");
  slotwise.env.XDG_DATA_HOME = join(slotwise.home, "data");
  creates("data/slotwise");
  mkdirSync(join(slotwise.home, ".config/slotwise"), { recursive: true });
  writeFileSync(join(slotwise.home, ".config/slotwise/config.toml"), 'store = "beside"');
  creates(".config/slotwise/beside");
  slotwise.env.SLOTWISE_STORE = "variable";
  creates("variable");
  creates("option", "--store", "option");
});

test("a named configuration must exist, and its keys must be known", async (t) => {
  const slotwise = new Slotwise(t);
  assert.match(await slotwise.refusal(1, "status", "--config", "gone.toml"), /gone\.toml/);
  slotwise.configure('[serve]\nlisen = "x"');
  assert.match(await slotwise.refusal(1, "status"), /line 2: unknown key 'serve\.lisen'/);
});

test("every command in the reference has help with an example of itself", async (t) => {
  const slotwise = new Slotwise(t);
  assert.match((await slotwise.run("--version")).stdout, /^slotwise \d+\.\d+\.\d+\n$/);
  const reference = (await slotwise.run("reference")).stdout.split("## Commands")[1] ?? "";
  const titles = [...reference.matchAll(/^### (.+)/gm)].map((match) => String(match[1]));
  assert.ok(titles.includes("serve") && titles.includes("report daily"));
  for (const title of titles) {
    const { stdout } = await slotwise.run(...title.split(" "), "--help");
    assert.match(stdout, new RegExp(`--store[^]*Example:\n  slotwise ${title}`));
  }
});

test("bash completes commands, reports and options", async (t) => {
  const script = (await new Slotwise(t).run("completion", "bash")).stdout;
  const complete = (line: string) => {
    const ask = `COMP_WORDS=(${line}); COMP_CWORD=${line.split(" ").length - 1}; _slotwise; echo $COMPREPLY`;
    return execFileSync("bash", ["-c", script + ask], { encoding: "utf8" }).trim();
  };
  assert.equal(complete("slotwise imp"), "import");
  assert.equal(complete("slotwise report util"), "utilization");
  assert.equal(complete("slotwise report daily --last 7d --reser"), "--reservation");
  assert.equal(complete("slotwise import ''"), "");
});
