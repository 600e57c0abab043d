// Packages and installs the last commit from a clone, then uses both results with the clone gone
// and the toolchain hidden in a private mount namespace. For Linux.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { at, job, jsonLines } from "../support/rows.ts";

const scratch = mkdtempSync(join(tmpdir(), "slotwise-package-"));
after(() => rmSync(scratch, { recursive: true }));

const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, {
    cwd: scratch,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();

run("git", "clone", "--quiet", pathToFileURL(resolve(import.meta.dirname, "../..")).href, "clone");
run("clone/dev", "install", "prefix");
const tarball = run("clone/dev", "package");
const tarballMb = statSync(tarball).size / 1e6;
mkdirSync(join(scratch, "unpacked"));
run("tar", "-xzf", tarball, "-C", "unpacked", "--strip-components=1");
renameSync(join(scratch, "unpacked"), join(scratch, "moved elsewhere"));
rmSync(join(scratch, "clone"), { recursive: true });

const HIDE = 'mount -t tmpfs none "$0" && exec env -i "$@"';
const withoutToolchain = ["-rm", "sh", "-c", HIDE, dirname(String(process.env.SLOTWISE_TOOLCHAIN))];

for (const place of ["prefix", "moved elsewhere"]) {
  test(`the program in '${place}' imports, reports and serves`, async (t) => {
    const root = join(scratch, place);
    const slotwise = [...withoutToolchain, `HOME=${root}`, join(root, "bin/slotwise")];
    writeFileSync(join(scratch, "jobs.json"), jsonLines([job("a", at("02:00"), [864])]));
    run("unshare", ...slotwise, "import", "jobs.json", "--location", "US");
    const daily = run("unshare", ...slotwise, "report", "daily", "--tz", "America/Denver", "--format", "csv");
    assert.match(daily, /^2026-05-03,0\.01,/m);

    const server = spawn("unshare", [...slotwise, "serve", "--listen", "127.0.0.1:0"]);
    t.after(() => server.kill());
    const [url] = await once(createInterface(server.stdout), "line");
    assert.match(await (await fetch(url)).text(), /<title>Slotwise/);

    const libraries = run("ldd", join(root, "bin/slotwise")).split("\n");
    const foreign = libraries.filter((line) => line.includes("=>") && !line.includes(root));
    for (const line of foreign) assert.match(line, /^\s*lib(anl|c|dl|m|mvec|pthread|resolv|rt|util)\.so/);
    for (const file of ["slotwise/slotwise.service", "bash-completion/completions/slotwise"]) {
      assert.ok(existsSync(join(root, "share", file)), file);
    }
    t.diagnostic(`the tarball has ${Math.round(tarballMb)} MB`);
  });
}
