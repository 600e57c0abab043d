// BigQuery's REST API and Google's token service on loopback, with ZetaSQL as the engine.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import type { Row } from "../support/rows.ts";
import { Refusal, Warehouse } from "./warehouse.ts";
import type { QueryResult } from "./zetasql.ts";

export type Method = "token" | "dryRun" | "insert" | "get" | "results" | "cancel";
export type Call = { method: Method; url: URL; body: string; sql: string };
export type Reply = { status: number; body: unknown };
/** "drop" closes the connection before the call has any effect, and "drop-reply" after. */
export type Fault = Reply | "drop" | "drop-reply";

type Configuration = {
  labels?: Row;
  query: { query: string; useLegacySql?: boolean; maximumBytesBilled?: string };
};
export type Job = {
  id: string;
  location: string;
  sql: string;
  configuration: Configuration;
  outcome: QueryResult | Refusal;
  isCancelled: boolean;
};

export const LEAST_BYTES_BILLED = 10 * 2 ** 20;

export function refusal(status: number, reason: string, message = reason): Reply {
  return { status, body: { error: { code: status, message, errors: [{ reason, message }] } } };
}

function toCell(value: unknown): unknown {
  if (value === null) return { v: null };
  if (Array.isArray(value)) return { v: value.map(toCell) };
  return { v: typeof value === "object" ? { f: Object.values(value).map(toCell) } : String(value) };
}

export class BigQuery extends Warehouse {
  url = "";
  readonly calls: Call[] = [];
  readonly jobs: Job[] = [];
  /** Every token issued. Those in `expired` are refused. */
  readonly tokens: string[] = [];
  readonly expired = new Set<string>();
  /** Job resources of other people's jobs, by ID. */
  readonly resources = new Map<string, Row>();
  rowsPerPage = 1000;
  bytesPerView = LEAST_BYTES_BILLED;
  /** Where the monitor's own queries run; on demand if undefined. */
  reservationId?: string;
  /** Asked before each call. */
  fault: (call: Call) => Fault | undefined = () => undefined;
  /** Decides a job's outcome in place of ZetaSQL. */
  outcome: (sql: string) => QueryResult | Refusal | undefined = () => undefined;
  isRunning: (job: Job) => boolean = () => false;

  static async start(owner: { after(cleanUp: () => void): void }, tls?: { key: Buffer; cert: Buffer }) {
    const double = new BigQuery();
    const listener = (request: IncomingMessage, response: ServerResponse) => double.#serve(request, response);
    const server = (tls ? createTlsServer(tls, listener) : createServer(listener)).listen(0, "127.0.0.1");
    await once(server, "listening");
    owner.after(() => server.close().closeAllConnections());
    double.url = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return double;
  }

  /** What `gcloud auth application-default login` leaves. */
  userCredentials(): string {
    const secrets = { client_id: "id", client_secret: "client-secret", refresh_token: "refresh-secret" };
    return JSON.stringify({ type: "authorized_user", ...secrets, token_uri: `${this.url}/token` });
  }

  bytesBilled(sql: string): number {
    return this.bytesPerView * (sql.split("INFORMATION_SCHEMA").length - 1);
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const call = this.#describe(request, await text(request).catch(() => ""));
    this.calls.push(call);
    const fault = this.fault(call);
    if (fault === "drop") return response.destroy();
    const reply =
      typeof fault === "object"
        ? fault
        : await this.#answer(call, request.headers.authorization).then(
            (body) => ({ status: 200, body }),
            (error: Refusal) => refusal(error.status ?? 400, error.reason ?? "invalid", error.message),
          );
    if (fault === "drop-reply") return response.destroy();
    const body = typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body);
    const zips =
      request.headers["user-agent"]?.includes("gzip") && request.headers["accept-encoding"]?.includes("gzip");
    response.writeHead(reply.status, zips ? { "content-encoding": "gzip" } : {});
    response.end(zips ? gzipSync(body, { level: 1 }) : body);
  }

  #describe(request: IncomingMessage, body: string): Call {
    const url = new URL(request.url ?? "", this.url);
    const [, , , , , resource, id, action] = url.pathname.split("/");
    if (!url.pathname.startsWith("/bigquery/v2/projects/")) return { method: "token", url, body, sql: "" };
    if (!id) {
      const sent = JSON.parse(body || "{}");
      return {
        method: resource === "jobs" ? "insert" : "dryRun",
        url,
        body,
        sql: sent.query ?? sent.configuration?.query.query,
      };
    }
    const sql = this.jobs.find((job) => job.id === id)?.sql ?? "";
    return { method: resource === "queries" ? "results" : action ? "cancel" : "get", url, body, sql };
  }

  async #answer({ method, url, body, sql }: Call, authorization = ""): Promise<unknown> {
    if (method === "token") return this.#token();
    const token = authorization.replace("Bearer ", "");
    if (!this.tokens.includes(token) || this.expired.has(token)) throw new Refusal(401, "authError");
    const [, , , , project, , id] = url.pathname.split("/").map(decodeURIComponent);
    if (!id && this.denied.has(`${project}/jobs.create`)) {
      throw new Refusal(
        403,
        "accessDenied",
        `User does not have bigquery.jobs.create in project ${project}.`,
      );
    }
    if (method === "insert") return this.#insert(project, JSON.parse(body));
    if (method === "dryRun") {
      const { location, dryRun, useLegacySql } = JSON.parse(body);
      if (!dryRun || useLegacySql !== false) throw new Refusal(400, "invalid", "not a dry run of GoogleSQL");
      const { fields } = await this.query(sql, project, location);
      return { jobComplete: true, schema: { fields }, totalBytesProcessed: String(this.bytesBilled(sql)) };
    }
    if (method === "get" && this.resources.has(id)) return this.resources.get(id);
    const job = this.jobs.find((one) => one.id === id && one.location === url.searchParams.get("location"));
    if (!job) throw new Refusal(404, "notFound", `Not found: Job ${project}:${id}`);
    if (method === "cancel") job.isCancelled = true;
    return method === "results" ? this.#page(job, url.searchParams) : this.#resource(job);
  }

  /** One reply serves OAuth, the token exchange and impersonation. */
  #token() {
    const token = `ya29.${randomUUID()}`;
    this.tokens.push(token);
    const expireTime = new Date(Date.now() + 3600_000).toISOString();
    const issued_token_type = "urn:ietf:params:oauth:token-type:access_token";
    return {
      access_token: token,
      accessToken: token,
      expires_in: 3600,
      expireTime,
      token_type: "Bearer",
      id_token: "x",
      issued_token_type,
    };
  }

  async #insert(
    project: string,
    sent: { jobReference: { jobId: string; location: string }; configuration: Configuration },
  ) {
    const {
      jobReference: { jobId: id, location },
      configuration,
    } = sent;
    const { query: sql, useLegacySql, maximumBytesBilled } = configuration.query;
    if (this.jobs.some((job) => job.id === id))
      throw new Refusal(409, "duplicate", `Already Exists: Job ${id}`);
    if (useLegacySql !== false) throw new Refusal(400, "invalidQuery", "INFORMATION_SCHEMA needs GoogleSQL");
    const outcome =
      this.bytesBilled(sql) > Number(maximumBytesBilled)
        ? new Refusal(400, "bytesBilledLimitExceeded", "Query exceeded limit for bytes billed.")
        : (this.outcome(sql) ?? (await this.query(sql, project, location).catch((error: Refusal) => error)));
    const job = { id, location, sql, configuration, outcome, isCancelled: false };
    this.jobs.push(job);
    return this.#resource(job);
  }

  #resource(job: Job) {
    const resource = { jobReference: { jobId: job.id }, user_email: "monitor@ops.iam.gserviceaccount.com" };
    if (this.isRunning(job)) return { ...resource, status: { state: "RUNNING" } };
    if (job.outcome instanceof Refusal) {
      const { reason, message } = job.outcome;
      return { ...resource, status: { state: "DONE", errorResult: { reason, message } } };
    }
    const query = { totalBytesBilled: String(this.bytesBilled(job.sql)) };
    return {
      ...resource,
      status: { state: "DONE" },
      statistics: { query, reservation_id: this.reservationId },
    };
  }

  #page(job: Job, asked: URLSearchParams) {
    if (this.isRunning(job)) return { jobComplete: false };
    if (job.outcome instanceof Refusal) throw job.outcome;
    const { fields, rows } = job.outcome;
    const first = Number(asked.get("pageToken")?.replace("row+/=", "") ?? asked.get("startIndex") ?? 0);
    const page = rows.slice(
      first,
      first + Math.min(this.rowsPerPage, Number(asked.get("maxResults") ?? Infinity)),
    );
    return {
      jobComplete: true,
      schema: { fields },
      totalRows: String(rows.length),
      rows: page.length > 0 ? page.map((row) => ({ f: Object.values(row).map(toCell) })) : undefined,
      pageToken: first + page.length < rows.length ? `row+/=${first + page.length}` : undefined,
    };
  }
}
