import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { http } from "../support/http.ts";
import { Slotwise } from "../support/slotwise.ts";

const TOKEN = "a-token-for-the-tests";
const STATUS = "/api/v1/status";

const signIn = (url: string, token: string) =>
  http(url, {
    method: "POST",
    body: `token=${token}`,
    headers: { "content-type": "application/x-www-form-urlencoded" },
  });

test("on loopback only loopback and configured host names are served", async (t) => {
  const slotwise = new Slotwise(t);
  slotwise.configure('serve.hosts = ["slots.example"]');
  const { url } = await slotwise.serve();
  const hosts = {
    "localhost:1": 200,
    "[::1]:8080": 200,
    "SLOTS.example": 200,
    "other.example": 403,
    "127.0.0.1.other.example": 403,
    "localhost.other.example": 403,
  };
  for (const [host, status] of Object.entries(hosts)) {
    assert.equal((await http(url + STATUS, { headers: { host } })).status, status, host);
  }
});

test("another site may not post", async (t) => {
  const { url } = await new Slotwise(t).serve();
  const post = async (headers = {}) => (await http(`${url}/api/v1/none`, { method: "POST", headers })).status;
  assert.equal(await post({ origin: "https://other.example" }), 403);
  assert.equal(await post({ "sec-fetch-site": "same-site" }), 403);
  assert.equal(await post({ origin: url }), 404);
  assert.equal(await post(), 404);
});

test("an open address, a short token and a token that others can read are refused", async (t) => {
  const slotwise = new Slotwise(t);
  assert.match(await slotwise.refusal(2, "serve", "--listen", "0.0.0.0:0"), /token.*proxy/);
  slotwise.configure('serve.token = "short"');
  chmodSync(String(slotwise.env.SLOTWISE_CONFIG), 0o644);
  assert.match(await slotwise.refusal(1, "serve", "--listen", "127.0.0.1:0"), /chmod 600/);
  chmodSync(String(slotwise.env.SLOTWISE_CONFIG), 0o600);
  assert.match(await slotwise.refusal(1, "serve", "--listen", "127.0.0.1:0"), /16 characters/);
});

test("a token admits its bearer and a signed-in browser, and nobody else", async (t) => {
  const slotwise = new Slotwise(t);
  slotwise.env.SLOTWISE_TOKEN = TOKEN;
  const { url } = await slotwise.serve();
  const status = async (path: string, headers = {}) => (await http(url + path, { headers })).status;
  for (const path of [STATUS, "/metrics", "/", "/app.js"]) assert.equal(await status(path), 401, path);
  assert.equal(await status("/readyz"), 200);
  assert.equal(await status(STATUS, { authorization: `Bearer ${TOKEN}` }), 200);
  assert.equal(await status(STATUS, { authorization: `Bearer ${TOKEN}x` }), 401);
  assert.equal((await signIn(`${url}/`, "wrong")).status, 401);
  assert.equal((await signIn(`${url}//other.example`, TOKEN)).headers.location, "/");

  const { headers } = await signIn(`${url}/jobs?user=kim`, TOKEN);
  assert.equal(headers.location, "/jobs?user=kim");
  const [cookie = "", ...attributes] = String(headers["set-cookie"]).split("; ");
  assert.ok(attributes.includes("HttpOnly") && !cookie.includes(TOKEN));
  assert.equal(await status(STATUS, { cookie: `theme=dark; ${cookie}` }), 200);
  assert.equal(await status(STATUS, { cookie: cookie.replace("=", "=9") }), 401);
});

test("with trusted proxies, other addresses are refused whatever they claim", async (t) => {
  const slotwise = new Slotwise(t);
  slotwise.configure('serve.trusted_proxies = ["127.0.0.2/31"]');
  const { url } = await slotwise.serve();
  const headers = { "x-forwarded-for": "127.0.0.2" };
  assert.equal((await http(url + STATUS, { headers })).status, 403);
  if (process.platform !== "linux") return; // elsewhere loopback has one address
  assert.equal((await http(url + STATUS, { localAddress: "127.0.0.3" })).status, 200);
  assert.equal((await http(url + STATUS, { localAddress: "127.0.0.4" })).status, 403);
});

test("TLS serves the configured certificate and marks the cookie secure", async (t) => {
  const slotwise = new Slotwise(t);
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem`;
  execFileSync("openssl", request.split(/\s+/), { cwd: slotwise.home, stdio: "pipe" });
  slotwise.configure('[serve]\ntls_certificate = "certificate.pem"\ntls_key = "key.pem"');
  slotwise.env.SLOTWISE_TOKEN = TOKEN;
  const { url } = await slotwise.serve();
  assert.match(url, /^https:/);
  const ca = readFileSync(join(slotwise.home, "certificate.pem"));
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const response = await http(url, { ca, method: "POST", body: `token=${TOKEN}`, headers });
  assert.match(String(response.headers["set-cookie"]), /; Secure$/);
});
