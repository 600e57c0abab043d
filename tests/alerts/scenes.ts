// What the alert tests share: a store that is read up to some time of day 0, and a webhook.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { at, between, type JobRow, job, type Row, reservation, steady, timeline } from "../support/rows.ts";
import type { Answer, Slotwise } from "../support/slotwise.ts";

/** `etl` has 100 slots. These jobs use them all for this many minutes, "big" 70 and "small" 30. */
export function filling(clock: string, minutes: number, more: Row = {}): JobRow[] {
  return [
    job(`big-${clock}`, at(clock), steady(70, minutes * 60), more),
    job(`small-${clock}`, at(clock), steady(30, minutes * 60), more),
  ];
}

/** Imports the jobs as read from `from` up to `to`, and sets the clock to `to`. */
export async function readUntil(slotwise: Slotwise, to: Date, jobs: JobRow[], from = at()) {
  slotwise.now = to;
  const all = [job(`quiet-${from.getTime()}`, from, [1]), ...jobs];
  await slotwise.load([all, timeline(...all), [reservation("etl", 100)]], between(from, to));
}

export async function check(slotwise: Slotwise, ...options: string[]) {
  const { code, stdout, stderr } = await slotwise.attempt(["check", ...options, "--format", "json"]);
  if (!stdout) throw new Error(stderr);
  return { code, printed: stdout + stderr, ...(JSON.parse(stdout) as Answer) };
}

export const SECRET = "T000-hunter2";

/** Keeps the posts that it accepts. While `status` is not 200 it refuses them, echoing its URL. */
export async function startWebhook(t: TestContext) {
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Row;
    if (hook.status === 200) hook.posts.push(body);
    response.writeHead(hook.status).end(request.url, () => server.emit("answered"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => void server.close());
  const hook = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${SECRET}`,
    status: 200,
    posts: [] as Row[],
    events: () => hook.posts.map(({ rule, status }) => `${rule} ${status}`),
    async received(count: number) {
      while (hook.posts.length < count) await once(server, "answered");
    },
    close: () => once(server.close(), "close"),
  };
  return hook;
}
