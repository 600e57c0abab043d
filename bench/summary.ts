// Syncs six made-up hours of a very busy organization's summary from the tests' double, which serves
// prepared rows, and prints what they cost here:  ./dev test bench/summary.ts

import { test } from "node:test";
import { connected } from "../tests/bigquery/connected.ts";
import { seededRandom } from "../tests/support/expect.ts";
import { at, iso, type Row } from "../tests/support/rows.ts";

const HOURS = 6;
const RESERVATIONS = 12;
const PROJECTS = 200;
const USERS_A_QUARTER = 2000;
const random = seededRandom(1);

function row(part: string, start: number, numbers: string, project: number, user?: number): Row {
  const label = JSON.stringify([{ key: "team", value: `team-${project % 40}` }]);
  const ofUser = (text: string) => (user === undefined ? null : text);
  return {
    part,
    start,
    numbers,
    location: "US",
    reservation_id: `admin:US.pool-${project % RESERVATIONS}`,
    edition: "ENTERPRISE",
    project_id: `project-${project}`,
    user_email: ofUser(`person-${user}@example.com`),
    job_type: ofUser("QUERY"),
    labels: ofUser(label),
    query_hash: null,
    statement_type: ofUser("SELECT"),
    state: ofUser("DONE"),
    error_reason: null,
  };
}

function* summaryRows(from: number): Generator<Row> {
  for (let start = from; start < from + HOURS * 3600; start += 60) {
    for (let project = 0; project < PROJECTS; project++) {
      yield row("kept_outcomes", start, `${random(300)},${random(5)},${random(1e6) * 2 ** 20}`, project);
    }
    for (let index = 0; start % 900 === 0 && index < USERS_A_QUARTER; index++) {
      const user = index * 3 + random(3);
      const jobs = 1 + random(500);
      const counts = [jobs, jobs, 0, random(1e9) * 1000, random(1e9), jobs];
      yield row("kept_use", start, `${random(1e8)},0`, user % PROJECTS, user);
      yield row("kept_jobs", start, counts.join(), user % PROJECTS, user);
    }
    for (let pool = 0; start % 3600 === 0 && pool < RESERVATIONS; pool++) {
      const seconds = Array.from({ length: 3600 }, (_, second) => [
        second,
        random(1e7),
        random(900),
        random(9),
      ]);
      yield row("demand", start, seconds.join(" "), pool);
      const waits = Array.from({ length: 1800 }, (_, index) => [2 * index, 2 * index + 1 + random(2)]);
      yield row("waits", start, waits.join(" "), pool);
    }
  }
}

test("sync a summary", async (t) => {
  const { bigquery, slotwise } = await connected(t);
  const from = at("18:00");
  const rows = [...summaryRows(from.getTime() / 1000)];
  const sync = ["sync", "--detail", "summary", "--from", iso(from)];
  const size = async () => Number(((await slotwise.answer("status")).store as Row).size_bytes);
  await slotwise.run(...sync);
  const emptyBytes = await size();

  slotwise.store += "-full";
  bigquery.rowsPerPage = 20_000;
  bigquery.outcome = (sql) => (sql.includes("AS part") ? { fields: [], rows } : undefined);
  const started = performance.now();
  await slotwise.run(...sync);
  const seconds = (performance.now() - started) / 1000;
  console.log({ rows: rows.length, seconds, bytes: (await size()) - emptyBytes });
});
