import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { test } from "node:test";

const ROOT = `${import.meta.dirname}/..`;
const read = (path: string) => readFileSync(`${ROOT}/${path}`, "utf8");

test("each folder includes only the folders that it is built on, and only the store calls DuckDB", () => {
  const reachable = new Map<string, Set<string>>();
  for (const [, name, uses] of read("CMakeLists.txt").matchAll(/^slotwise_module\((\w+) (.*)\)$/gm)) {
    reachable.set(
      name,
      new Set([name, ...uses.split(" ").flatMap((used) => [...(reachable.get(used) ?? [])])]),
    );
  }
  const files = globSync("src/*/*", { cwd: ROOT });
  assert.ok(files.length > 100);
  for (const file of files) {
    const folder = file.split("/")[1];
    const source = read(file);
    for (const [, included] of source.matchAll(/^#include "(\w+)\//gm)) {
      if (reachable.has(included))
        assert.ok(reachable.get(folder)?.has(included), `${file} includes ${included}`);
    }
    assert.ok(folder === "store" || !source.includes("<duckdb.h>"), `${file} includes duckdb.h`);
  }
});
