/** How a row of the `changes` report is shown. */
export const CHANGE_COLUMNS = [
  "change_timestamp",
  "kind",
  "name",
  "action",
  { key: "change", wrap: true },
  "user_email",
];
