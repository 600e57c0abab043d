import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { http } from "../support/http.ts";
import { at, job } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

const shared = new Slotwise({ after });
await shared.load([[job("a", at("10:00"), [864]), job("b", at("11:00"), [1], { project_id: "lab" })]]);
const expected = await shared.answer("report", "daily", "--by", "project", "--project", "shop");
const { url } = await shared.serve();

test("the API gives the command line's JSON, and CSV as a download", async () => {
  const daily = `${url}/api/v1/reports/daily?by=project&project=shop`;
  assert.equal(expected.rows[0]?.slot_days, 0.01);
  assert.deepEqual(JSON.parse((await http(daily)).body), expected);
  const csv = await http(`${daily}&format=csv`);
  assert.equal(csv.headers["content-disposition"], 'attachment; filename="slotwise-daily.csv"');
  assert.match(csv.body, /^day,.*\n2026-05-04,shop,0\.01,/);
});

test("nothing over TCP runs SQL, names a file or moves the clock", async () => {
  const refusals: [string, number][] = [
    ["sql?query=SELECT+1", 404],
    ["import?path=export-1.json", 404],
    ["backup", 404],
    ["prune", 404],
    ["reports/weekly", 404],
    ["reports/daily?store=elsewhere", 400],
    ["reports/daily?config=config.toml", 400],
    ["reports/daily?now=2026-01-01", 400],
    ["reports/daily?from=soon", 400],
    ["reports/daily?format=xml", 400],
    [`reports/daily?user=${"x".repeat(9000)}`, 414],
  ];
  for (const [path, status] of refusals) {
    const response = await http(`${url}/api/v1/${path}`);
    assert.equal(response.status, status, path.slice(0, 50));
    assert.equal(typeof JSON.parse(response.body).error, "string");
  }
  assert.equal((await http(`${url}/api/v1/sync`, { method: "POST", body: "x".repeat(9000) })).status, 413);
});

test("any page's address gives the dashboard, under a content security policy", async () => {
  const page = await http(`${url}/jobs?project=shop`);
  assert.match(page.body, /<div id="app">/);
  assert.match(String(page.headers["content-security-policy"]), /^default-src 'self';/);
  const script = await http(`${url}/app.js`);
  assert.match(String(script.headers["content-type"]), /^text\/javascript/);
  const again = await http(`${url}/app.js`, { headers: { "if-none-match": script.headers.etag } });
  assert.deepEqual([again.status, again.body], [304, ""]);
});

test("the probes answer, and OpenAPI describes paths that exist", async () => {
  for (const probe of ["healthz", "readyz"]) assert.equal((await http(`${url}/${probe}`)).status, 200);
  const { "/api/v1/sync": sync, ...paths } = JSON.parse(
    (await http(`${url}/api/v1/openapi.json`)).body,
  ).paths;
  assert.deepEqual(Object.keys(sync), ["get", "post"]);
  assert.equal(JSON.parse((await http(`${url}/api/v1/sync`)).body).sync.running, false);
  const names = paths["/api/v1/reports/daily"].get.parameters.map(({ name }: { name: string }) => name);
  assert.ok(["from", "by", "label", "format"].every((name) => names.includes(name)));
  for (const path of Object.keys(paths)) {
    assert.match((await http(`${url}${path}?colour=red`)).body, /no parameter 'colour'/);
  }
});

test("a request past the time limit is refused, and the command line is not", async (t) => {
  const slotwise = new Slotwise(t);
  slotwise.configure('serve.time_limit = "0s"');
  const response = await http(`${(await slotwise.serve()).url}/api/v1/reports/daily`);
  assert.equal(response.status, 503);
  assert.match(response.body, /limit of 0 s/);
  await slotwise.report("daily");
});

test("a port and a store each have one server", async (t) => {
  assert.match(await new Slotwise(t).refusal(1, "serve", "--listen", new URL(url).host), /in use/);
  assert.match(await shared.refusal(1, "serve", "--listen", "127.0.0.1:0"), /another server/);
});

test("the demo reads no configuration, and leaves nothing behind", async (t) => {
  const slotwise = new Slotwise(t);
  slotwise.configure("not TOML");
  const scratch = join(slotwise.home, "tmp");
  mkdirSync(scratch);
  Object.assign(slotwise.env, { TMPDIR: scratch, SLOTWISE_STORE: slotwise.store });
  const demo = await slotwise.serve("demo");
  assert.equal(JSON.parse((await http(`${demo.url}/api/v1/status`)).body).store.demo, true);
  demo.child.kill("SIGINT");
  assert.deepEqual(await once(demo.child, "exit"), [0, null]);
  assert.deepEqual(readdirSync(scratch), []);
  assert.ok(!existsSync(slotwise.store));
});
