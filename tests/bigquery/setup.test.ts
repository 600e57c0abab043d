import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { only } from "../support/expect.ts";
import { at, job } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { connected, jobViews, SMALL, slotSeconds } from "./connected.ts";

test("init writes a configuration that doctor and sync then use", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL);
  delete slotwise.env.SLOTWISE_CONFIG;
  const words = [
    "init",
    "--project",
    "ops",
    "--admin-project",
    "admin",
    "--from",
    "1d",
    "--endpoint",
    bigquery.url,
  ];
  await slotwise.run(...words);
  assert.ok(
    readFileSync(join(slotwise.home, ".config/slotwise/config.toml"), "utf8").includes(
      `\nendpoint = "${bigquery.url}"`,
    ),
  );
  const { rows } = await slotwise.answer("doctor");
  assert.deepEqual(
    rows.filter((row) => row.result !== "ok"),
    [],
  );
  assert.equal(rows.filter((row) => row.detail === "readable").length, 10);
  await slotwise.run("sync");
  assert.equal(await slotSeconds(slotwise), 750);
  assert.match(await slotwise.refusal(1, ...words), /--force/);
  await slotwise.run(...words, "--force");
});

test("init asks for what it is not told, and every commented setting is valid", async (t) => {
  const slotwise = new Slotwise(t);
  const path = join(slotwise.home, "new/config.toml");
  assert.match(await slotwise.refusal(2, "init", "--config", path), /--project/);
  assert.equal((await slotwise.attempt(["init", "--config", path], "ops\na, b\nus, EU\n\n")).code, 0);
  const written = readFileSync(path, "utf8");
  assert.match(
    written,
    /^admin_projects = \["a", "b"]$[\s\S]*^locations = \["US", "EU"]$[\s\S]*^scope = "organization"$/m,
  );
  slotwise.configure(written.replace(/^# (\w+ = )/gm, "$1"));
  assert.match((await slotwise.run("doctor", "--print-access")).stdout, /user_email \(as a keyed hash\)/);
});

test("doctor names each missing permission, where it is missing and how to grant it", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL);
  const failures = async () => {
    const { code, stdout } = await slotwise.attempt(["doctor", "--format", "json"]);
    assert.equal(code, 1);
    return JSON.parse(stdout).rows.filter((row: { result: string }) => row.result === "failed");
  };
  bigquery.denied.add("ops/JOBS").add("admin/CAPACITY_COMMITMENTS");
  const [jobs, commitments, ...more] = await failures();
  assert.deepEqual(more, []);
  assert.equal(jobs.detail, "needs bigquery.jobs.listAll on the organization of project ops");
  assert.match(jobs.fix, /^gcloud organizations add-iam-policy-binding .*resourceViewer$/);
  assert.equal(commitments.detail, "needs bigquery.capacityCommitments.list on project admin");
  assert.equal(
    commitments.fix,
    "gcloud projects add-iam-policy-binding admin --member=serviceAccount:monitor@ops.iam.gserviceaccount.com --role=roles/bigquery.resourceViewer",
  );
  bigquery.denied.add("ops/jobs.create");
  assert.equal(only(await failures()).detail, "needs bigquery.jobs.create on project ops");
});

test("doctor and sync notice the wrong region, where only the monitor's own jobs run", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL, "us-central1");
  bigquery.load(jobViews(job("slotwise_0123", at("23:00"), [1])));
  const { code, stdout } = await slotwise.attempt(["doctor"]);
  assert.equal(code, 1);
  assert.match(stdout, /wrong region/);
  assert.match((await slotwise.run("sync")).stderr, /No jobs were found in US/);
  await slotwise.run("doctor", "--location", "us-central1");
});

test("doctor warns when its own queries run in a monitored reservation", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  bigquery.load(SMALL);
  bigquery.reservationId = "admin:US.etl";
  const warning = only((await slotwise.answer("doctor")).rows, { result: "warning" });
  assert.match(String(warning.detail), /runs in admin:US.etl, where sync would queue/);
});

test("the access statement needs no credentials, and lists every field that a sync reads", async (t) => {
  const statement = (await new Slotwise(t).run("doctor", "--print-access")).stdout;
  assert.match(statement, /--permissions=bigquery.jobs.create,bigquery.jobs.listAll/);
  assert.match(statement, /https:\/\/bigquery.googleapis.com/);
  assert.doesNotMatch(statement, /error_result.message/);

  const { bigquery, slotwise } = await connected(t);
  await slotwise.run("sync");
  const listed = statement.replaceAll(".", "_");
  const ownNames = [
    "error_reason",
    "query_hash",
    "ran_in",
    "base_second",
    "seconds",
    "created",
    "ended",
    "found",
    "option_name",
    "option_value",
  ];
  for (const { name } of bigquery.jobs.flatMap(({ outcome }) =>
    "fields" in outcome ? outcome.fields : [],
  )) {
    assert.ok(listed.includes(name) || ownNames.includes(name), name);
  }
});
