// An organization's INFORMATION_SCHEMA: which rows and columns each view shows to whom.

import type { Row } from "../support/rows.ts";
import { isView, type Scope, type ViewName, viewFields } from "./schemas.ts";
import { type Parameter, type QueryResult, runQuery, type Table } from "./zetasql.ts";

/** A failure as BigQuery reports it. */
export class Refusal extends Error {
  status: number;
  reason: string;
  constructor(status: number, reason: string, message = reason) {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

const VIEW_PATH = /(?:`([^`]+)`\.)?`(?:([^`]+)\.)?region-([\w-]+)`\.INFORMATION_SCHEMA\.(\w+)/g;

export class Warehouse {
  /** Entries are "PROJECT", or "PROJECT/VIEW" for one view of it. */
  readonly denied = new Set<string>();
  /** Top-level columns that the region does not have yet. */
  readonly lacking = new Set<string>();
  /** The folder of each project; those not named share one. */
  folders: Record<string, string> = {};
  #rows = new Map<string, Row[]>();

  /** Replaces the rows of these views in one location. */
  load(views: Partial<Record<ViewName, Row[]>>, location = "US"): void {
    for (const [view, rows] of Object.entries(views))
      this.#rows.set(`${location.toLowerCase()}/${view}`, rows);
  }

  /** Runs GoogleSQL as a job of `project` in `location`. Throws Refusal. */
  async query(
    sql: string,
    project = "admin",
    location = "US",
    parameters: Parameter[] = [],
  ): Promise<QueryResult> {
    const tables = new Map<string, Table>();
    for (const [path, apart, joined, region, name] of sql.matchAll(VIEW_PATH)) {
      if (region.toLowerCase() !== location.toLowerCase()) {
        throw new Refusal(404, "notFound", `Not found: Table ${path} was not found in location ${location}`);
      }
      const qualifier = joined ? [`${joined}.region-${region}`] : [apart, `region-${region}`].filter(Boolean);
      const content = this.#view(name, apart ?? joined ?? project, region.toLowerCase());
      tables.set(path, { path: [...qualifier, "INFORMATION_SCHEMA", name], ...content });
    }
    return runQuery(sql, [...tables.values()], parameters).catch((error: Error) => {
      throw new Refusal(400, "invalidQuery", error.message);
    });
  }

  #view(name: string, project: string, region: string): Omit<Table, "path"> {
    const [view, scope = "PROJECT"] = name.split("_BY_") as [string, Scope?];
    if (!isView(view) || (scope !== "PROJECT" && !view.startsWith("JOBS"))) {
      throw new Refusal(404, "notFound", `Not found: Table ${name}`);
    }
    if (this.denied.has(project) || this.denied.has(`${project}/${view}`)) {
      throw new Refusal(403, "accessDenied", `Access Denied: Table ${project}:region-${region}.${name}`);
    }
    const isVisible = {
      PROJECT: (row: Row) => row.project_id === project,
      FOLDER: (row: Row) => this.folders[String(row.project_id)] === this.folders[project],
      ORGANIZATION: () => true,
    }[scope];
    return {
      fields: viewFields(view, scope).filter((field) => !this.lacking.has(field.name)),
      rows: (this.#rows.get(`${region}/${view}`) ?? []).filter(isVisible),
    };
  }
}

/** A result's rows as JSON lines, the way `bq` and the console write them: integers quoted, times as text. */
export function exportedLines({ rows }: QueryResult): string {
  const asText = (_key: string, value: unknown) =>
    typeof value === "bigint" ? new Date(Number(value / 1000n)).toISOString() : value;
  return rows.map((row) => `${JSON.stringify(row, asText)}\n`).join("");
}
