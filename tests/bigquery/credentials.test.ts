import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { Slotwise } from "../support/slotwise.ts";
import { connected, readsJobs, SMALL, slotSeconds } from "./connected.ts";
import { BigQuery, refusal } from "./double.ts";

const EVENING = 'from = "2026-05-04T20:00:00Z"';

function credentialFiles(bigquery: BigQuery, slotwise: Slotwise): Record<string, object> {
  const private_key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
  return {
    "a key file": {
      type: "service_account",
      project_id: "ops",
      private_key_id: "1",
      private_key,
      client_email: "robot@example.com",
      token_uri: `${bigquery.url}/token`,
    },
    "workload identity": {
      type: "external_account",
      audience: "pool",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: `${bigquery.url}/exchange`,
      credential_source: { file: slotwise.file("subject-token") },
    },
    "workload identity with impersonation": {
      type: "external_account",
      audience: "pool",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: `${bigquery.url}/exchange`,
      service_account_impersonation_url: `${bigquery.url}/v1/projects/-/serviceAccounts/robot@example.com:generateAccessToken`,
      credential_source: { file: slotwise.file("subject-token") },
    },
  };
}

test("a key file and workload identity give tokens", async (t) => {
  const { bigquery, slotwise } = await connected(t, EVENING);
  const syncs = async (name: string, path: RegExp) => {
    bigquery.calls.length = 0;
    await slotwise.run("sync");
    assert.match(bigquery.calls.findLast(({ method }) => method === "token")?.url.pathname ?? "", path, name);
  };
  for (const [name, content] of Object.entries(credentialFiles(bigquery, slotwise))) {
    slotwise.env.GOOGLE_APPLICATION_CREDENTIALS = slotwise.file(JSON.stringify(content));
    await syncs(name, name.endsWith("impersonation") ? /generateAccessToken/ : /token|exchange/);
  }
});

test("without a file, the metadata server gives tokens", async (t) => {
  const { bigquery, slotwise } = await connected(t, EVENING);
  bigquery.load(SMALL);
  const asked: string[] = [];
  let status = 200;
  const metadata = createServer(({ url = "", headers }, response) => {
    asked.push(`${headers["metadata-flavor"]} ${url}`);
    const token = { access_token: "from-metadata", expires_in: 3600, token_type: "Bearer" };
    const account = { email: "robot@example.com", scopes: ["cloud-platform"] };
    response.writeHead(status).end(JSON.stringify(url.includes("/token") ? token : account));
  });
  await once(metadata.listen(0, "127.0.0.1"), "listening");
  t.after(() => metadata.close().closeAllConnections());
  bigquery.tokens.push("from-metadata");
  slotwise.env.GCE_METADATA_ROOT = `127.0.0.1:${(metadata.address() as AddressInfo).port}`;
  slotwise.env.GOOGLE_APPLICATION_CREDENTIALS = undefined;

  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 150);
  assert.deepEqual(bigquery.tokens, ["from-metadata"]);
  const forTokens = asked.filter((line) => line.includes("/token"));
  assert.equal(forTokens.length, 1);
  assert.match(forTokens[0], /^Google \/computeMetadata\/v1\/instance\/service-accounts\//);

  status = 404;
  assert.match(await slotwise.refusal(1, "sync"), /could not get Google credentials.*gcloud auth/s);
});

test("missing, malformed and refused credentials are explained without quoting secrets", async (t) => {
  const { bigquery, slotwise } = await connected(t, EVENING);
  const contents = [
    '{"type": "service_account", "private_key": "top-secret',
    '{"type": 5, "client_secret": "top-secret"}',
    '["top-secret"]',
  ];
  bigquery.fault = () => ({ status: 200, body: { access_token: "top-secret" } });
  const paths = [
    join(slotwise.home, "absent.json"),
    ...[...contents, bigquery.userCredentials()].map((content) => slotwise.file(content)),
  ];
  for (const path of paths) {
    slotwise.env.GOOGLE_APPLICATION_CREDENTIALS = path;
    const message = await slotwise.refusal(1, "sync");
    assert.match(message, /could not get Google credentials.*gcloud auth application-default login/s);
    assert.doesNotMatch(message, /-secret/);
  }
});

test("tokens reach neither the output nor the store, even when a server echoes them", async (t) => {
  const { bigquery, slotwise } = await connected(t, EVENING);
  const outcomes = [await slotwise.attempt(["sync"]), await slotwise.attempt(["doctor"])];
  for (const echo of [
    (token: string) => refusal(400, "invalid", token),
    (token: string) => ({ status: 400, body: token }),
  ]) {
    bigquery.fault = (call) => (readsJobs(call) ? echo(`Bearer ${bigquery.tokens.at(-1)}`) : undefined);
    outcomes.push(await slotwise.attempt(["sync"]));
  }
  assert.deepEqual(
    outcomes.slice(2).map(({ code }) => code),
    [1, 1],
  );
  outcomes.push(
    await slotwise.run("status"),
    await slotwise.run("sql", "FROM properties", "--format", "csv"),
  );
  const stored = readdirSync(slotwise.store).map((name) =>
    readFileSync(join(slotwise.store, name), "latin1"),
  );
  assert.doesNotMatch(JSON.stringify(outcomes) + stored.join(), /ya29\.|-secret/);
});

// init checks the endpoint as sync does, and connects to nothing.
test("a plain-HTTP endpoint off loopback is refused", async (t) => {
  const slotwise = new Slotwise(t);
  for (const host of [
    "bigquery.invalid",
    "127.0.0.1.invalid",
    "127.0.0.1@bigquery.invalid",
    "localhost.invalid",
  ]) {
    const message = await slotwise.refusal(2, "init", "--project", "ops", "--endpoint", `http://${host}`);
    assert.match(message, /must be https:\/\/ or on loopback/);
  }
});

/** A proxy that tunnels to one loopback port, and lists what it was asked for. */
async function startProxy(t: TestContext, port: number) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(`${request.method} ${request.url}`);
    response.writeHead(403).end();
  });
  server.on("connect", (request, client) => {
    asked.push(`CONNECT ${request.url}`);
    const upstream = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client
      .on("error", () => upstream.destroy())
      .pipe(upstream)
      .on("error", () => client.destroy())
      .pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked };
}

test("HTTPS needs a trusted certificate, takes a private authority and goes through HTTPS_PROXY", async (t) => {
  const { home } = new Slotwise(t);
  const [key, cert] = [join(home, "key.pem"), join(home, "cert.pem")];
  const subject = ["-subj", "/CN=private", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync(
    "openssl",
    [
      "req",
      "-x509",
      "-newkey",
      "ec",
      "-pkeyopt",
      "ec_paramgen_curve:P-256",
      "-nodes",
      "-keyout",
      key,
      "-out",
      cert,
      ...subject,
    ],
    { stdio: "ignore" },
  );
  const secure = await BigQuery.start(t, { key: readFileSync(key), cert: readFileSync(cert) });
  secure.load(SMALL);

  const wary = await connected(t, EVENING);
  assert.match(
    await wary.slotwise.refusal(1, "sync", "--endpoint", secure.url),
    /certificate is not trusted.*ca_file/s,
  );
  assert.deepEqual(secure.calls, []);

  const { slotwise } = await connected(t, `${EVENING}\nca_file = "${cert}"`, secure);
  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 150);

  const proxied = await connected(t, EVENING, secure);
  const { host, port } = new URL(secure.url);
  const proxy = await startProxy(t, Number(port));
  Object.assign(proxied.slotwise.env, { HTTPS_PROXY: proxy.url, SSL_CERT_FILE: cert });
  secure.calls.length = 0;
  await proxied.slotwise.run("sync");
  assert.equal(await slotSeconds(proxied.slotwise), 150);
  assert.deepEqual(
    proxy.asked,
    secure.calls.map(() => `CONNECT ${host}`),
  );

  // A token for a plain-HTTP endpoint on loopback must not leave through a proxy.
  proxy.asked.length = 0;
  Object.assign(proxied.slotwise.env, { HTTPS_PROXY: undefined, http_proxy: proxy.url });
  wary.bigquery.fault = () => void wary.bigquery.tokens.push(...secure.tokens);
  await proxied.slotwise.run("sync", "--endpoint", wary.bigquery.url);
  assert.deepEqual(proxy.asked, []);
});
