import assert from "node:assert/strict";
import { once } from "node:events";
import { type TestContext, test } from "node:test";
import { expectRow, only } from "../support/expect.ts";
import { at, days, ETL, iso, job, type Row, steady } from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";
import { check, filling, readUntil, SECRET, startWebhook } from "./scenes.ts";

/** `etl` is full at noon, which is as far as it has been read. */
async function fullAtNoon(t: TestContext, toml = "", jobs = filling("11:30", 30)) {
  const slotwise = new Slotwise(t);
  const hook = await startWebhook(t);
  slotwise.configure(`[alerts]\nwebhook = "${hook.url}"\n${toml}`);
  await readUntil(slotwise, at("12:00"), jobs);
  return { slotwise, hook };
}

test("one post on firing and one on clearing, however many checks run", async (t) => {
  const { slotwise, hook } = await fullAtNoon(t, 'dashboard_url = "https://slots.example.com/"');
  const checks = await Promise.all([check(slotwise), check(slotwise), check(slotwise)]);
  assert.deepEqual(
    checks.map(({ code }) => code),
    [3, 3, 3],
  );
  const firing = only(hook.posts);
  expectRow(firing, { rule: "ceiling", status: "firing", subject: ETL, cleared_at: null });
  assert.match(String(firing.link), /^https:\/\/slots.example.com\/timeline\?/);
  // 70 slots for the last 15 minutes.
  expectRow((firing.jobs as Row[])[0], {
    job_id: "big-11:30",
    user_email: "kim@example.com",
    slot_hours: 17.5,
    link: "https://slots.example.com/job?job=big-11%3A30&job-project=shop",
  });

  await readUntil(slotwise, at("13:00"), [], at("12:00"));
  const cleared = await check(slotwise);
  assert.deepEqual([cleared.code, only(cleared.rows).status], [0, "cleared"]);
  assert.deepEqual((await check(slotwise)).rows, []);
  assert.deepEqual(hook.events(), ["ceiling firing", "ceiling cleared"]);
  expectRow(hook.posts[1], { id: firing.id, cleared_at: iso(at("12:08")), jobs: firing.jobs });
});

test("an incident between two checks is posted, once", async (t) => {
  const { slotwise, hook } = await fullAtNoon(t, "", []);
  assert.equal((await check(slotwise)).code, 0);
  await readUntil(slotwise, at("14:00"), filling("12:30", 20), at("12:00"));
  assert.equal((await check(slotwise)).code, 3);
  assert.equal((await check(slotwise)).code, 0);
  assert.deepEqual(hook.events(), ["ceiling firing", "ceiling cleared"]);
});

test("neither stale data nor a gap clears an alert", async (t) => {
  const { slotwise, hook } = await fullAtNoon(t);
  await check(slotwise);
  slotwise.now = at("14:00");
  only((await check(slotwise)).rows, { rule: "ceiling", status: "firing" });
  slotwise.now = at("18:00");
  const stale = await check(slotwise);
  only(stale.rows, { rule: "ceiling", status: "firing" });
  assert.match(stale.notes.join(), /no alert on them can fire or clear/);

  // Five quiet minutes after a gap do not show that the last 15 were quiet.
  await readUntil(slotwise, at("18:05"), [], at("18:00"));
  await check(slotwise);
  assert.deepEqual(hook.events(), ["ceiling firing", "stale firing", "stale cleared"]);
  await readUntil(slotwise, at("18:30"), [], at("18:05"));
  await check(slotwise);
  expectRow(hook.posts[3], { rule: "ceiling", cleared_at: iso(at("18:15")) });
});

test("a failed post is kept and sent in order, and the URL is never printed", async (t) => {
  const { slotwise, hook } = await fullAtNoon(t);
  hook.status = 503;
  const refused = await check(slotwise);
  assert.equal(refused.code, 3);
  assert.match(refused.notes.join(), /HTTP 503/);
  await readUntil(slotwise, at("13:00"), [], at("12:00"));
  const stillOwed = await check(slotwise);
  assert.equal(stillOwed.code, 1);

  hook.status = 200;
  assert.equal((await check(slotwise)).code, 0);
  assert.deepEqual(hook.events(), ["ceiling firing", "ceiling cleared"]);

  await hook.close();
  slotwise.now = at("20:00");
  const unreachable = await check(slotwise);
  assert.match(unreachable.notes.join(), /could not be reached/);
  for (const { printed } of [refused, stillOwed, unreachable]) assert.ok(!printed.includes(SECRET));
});

test("a dry run and a replay post nothing and remember nothing", async (t) => {
  const { slotwise, hook } = await fullAtNoon(t);
  assert.equal((await check(slotwise, "--dry-run")).code, 3);
  assert.equal((await check(slotwise, ...days(1))).code, 3);
  assert.deepEqual(hook.posts, []);
  await check(slotwise);
  assert.deepEqual(hook.events(), ["ceiling firing"]);
});

test("in Slack's format, users' text stays text", async (t) => {
  const odd = job("<!channel>&", at("11:30"), steady(100, 1800), { user_email: "<@U1>\n@example.com" });
  const { slotwise, hook } = await fullAtNoon(t, 'format = "slack"', [odd]);
  await check(slotwise);
  const lines = String(only(hook.posts).text).split("\n");
  assert.equal(lines.length, 3);
  assert.equal(
    lines[1],
    "• <http://127.0.0.1:8080/job?job=%3C%21channel%3E%26&amp;job-project=shop|&lt;!channel&gt;&amp;> " +
      "&lt;@U1&gt;\\n@example.com, 25 slot-hours",
  );
});

test("serve checks at its start and after each write, and does not repeat after a restart", async (t) => {
  const { slotwise, hook } = await fullAtNoon(t);
  slotwise.now = at("13:00");
  const first = await slotwise.serve();
  await hook.received(1);
  assert.ok(String(hook.posts[0].link).startsWith(`${first.url}/timeline`));
  first.child.kill("SIGTERM");
  await once(first.child, "exit");
  assert.ok(!(await first.log).includes(SECRET));

  await slotwise.serve();
  assert.equal((await check(slotwise)).code, 3);
  await readUntil(slotwise, at("13:00"), [], at("12:00"));
  await hook.received(2);
  assert.deepEqual(hook.events(), ["ceiling firing", "ceiling cleared"]);
});
