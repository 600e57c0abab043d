// Four days small enough to check by eye: Monday is busy, Tuesday idle, Wednesday unread, Thursday has failures.
import { after } from "node:test";
import {
  assignment,
  at,
  BI,
  between,
  changed,
  commitment,
  failing,
  job,
  labelled,
  reservation,
  steady,
} from "../support/rows.ts";
import { Slotwise } from "../support/slotwise.ts";

export const MARKUP = "<img src=x onerror=alert(1)>";
export const FOUR_DAYS = "from=2026-05-04&to=2026-05-08";

const SUNDAY = [job("earlier", at("02:00", -1), steady(1440, 480))]; // 8 slot-days
const MONDAY = [
  job("nightly", at("02:00"), steady(1440, 600), labelled({ team: "data" })), // 10 slot-days
  job("report", at("23:30"), steady(720, 240), { project_id: "web", user_email: MARKUP, reservation_id: BI }), // 2
];
const THURSDAY = [
  job("adhoc", at("10:00", 3), steady(864, 100), { project_id: "lab", reservation_id: null }), // 1
  ...Array.from({ length: 24 }, (_, minute) => job(`quick-${minute}`, at(`11:${minute}`, 3), [0])),
  job("typo-1", at("12:00", 3), [0], failing("invalidQuery")),
  job("typo-2", at("12:01", 3), [0], failing("invalidQuery")),
  job("lost", at("12:02", 3), [0], { project_id: "web", ...failing("notFound") }),
];
const SETTINGS = [
  [reservation("etl", 2000), reservation("bi", 50), reservation("bi", 1000, 0, changed(at("12:00")))],
  [commitment("c1", 500)],
  [assignment("a1", "etl", "shop"), assignment("a2", "bi", "123", { assignee_type: "FOLDER" })],
];

/** Serves the organization until the test file ends, and gives its address. */
export async function serveOrganization(): Promise<string> {
  const slotwise = new Slotwise({ after });
  await slotwise.load([[...SUNDAY, ...MONDAY], ...SETTINGS], between(at("00:00", -1), at("00:00", 2)));
  await slotwise.load([THURSDAY], between(at("00:00", 3), at("00:00", 4)));
  return (await slotwise.serve()).url;
}
