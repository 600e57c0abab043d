// Google's own GoogleSQL analyzer and reference evaluator, as a child process on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { credentials, makeClientConstructor, type ServiceDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import type { Row } from "../support/rows.ts";
import type { Field } from "./schemas.ts";

// biome-ignore lint/suspicious/noExplicitAny: the protocol's messages are loaded at run time
type Message = any;

export type Table = { path: string[]; fields: Field[]; rows: Row[] };
export type Parameter = { field: Field; value: unknown };
/** Integers are decimal strings and times are bigint microseconds, so that nothing is rounded. */
export type QueryResult = { fields: Field[]; rows: Row[] };

const HOME = join(dirname(fileURLToPath(import.meta.resolve("@fivetrandevelopers/zetasql"))), "zetasql");

// With every feature on, ZetaSQL accepts much that BigQuery refuses.
const LANGUAGE = {
  productMode: "PRODUCT_EXTERNAL",
  reservedKeywords: ["QUALIFY"],
  supportedStatementKinds: ["RESOLVED_QUERY_STMT"],
  enabledLanguageFeatures: [
    ...["ANALYTIC_FUNCTIONS", "NUMERIC_TYPE", "JSON_TYPE", "V_1_2_CIVIL_TIME", "V_1_2_SAFE_FUNCTION_CALL"],
    ...["WITH_ON_SUBQUERY", "SELECT_STAR_EXCEPT_REPLACE"].map((name) => `V_1_1_${name}`),
    ...["ORDER_BY", "LIMIT", "HAVING", "NULL_HANDLING_MODIFIER"].map((name) => `V_1_1_${name}_IN_AGGREGATE`),
    ...["QUALIFY", "IS_DISTINCT", "NULLS_FIRST_LAST_IN_ORDER_BY"].map((name) => `V_1_3_${name}`),
  ].map((name) => `FEATURE_${name}`),
};

const KINDS: Record<string, string> = {
  STRING: "TYPE_STRING",
  INTEGER: "TYPE_INT64",
  FLOAT: "TYPE_DOUBLE",
  BOOLEAN: "TYPE_BOOL",
  TIMESTAMP: "TYPE_TIMESTAMP",
};

const elementOf = (field: Field): Field => ({ ...field, mode: "NULLABLE" });

function toType(field: Field): Message {
  if (field.mode === "REPEATED") {
    return { typeKind: "TYPE_ARRAY", arrayType: { elementType: toType(elementOf(field)) } };
  }
  if (!field.fields) return { typeKind: KINDS[field.type] };
  const members = field.fields.map((member) => ({ fieldName: member.name, fieldType: toType(member) }));
  return { typeKind: "TYPE_STRUCT", structType: { field: members } };
}

function toField(name: string, type: Message): Field {
  if (type.arrayType) return { ...toField(name, type.arrayType.elementType), mode: "REPEATED" };
  if (type.structType) {
    const fields = type.structType.field.map((member: Message) =>
      toField(member.fieldName, member.fieldType),
    );
    return { name, type: "RECORD", mode: "NULLABLE", fields };
  }
  const known = Object.keys(KINDS).find((candidate) => KINDS[candidate] === type.typeKind);
  return { name, type: known ?? type.typeKind, mode: "NULLABLE" };
}

function toValue(field: Field, value: Message): Message {
  if (field.mode === "REPEATED") {
    return { arrayValue: { element: (value ?? []).map((one: unknown) => toValue(elementOf(field), one)) } };
  }
  if (value === null || value === undefined) return {};
  if (field.fields) return { structValue: { field: field.fields.map((of) => toValue(of, value[of.name])) } };
  if (field.type === "TIMESTAMP") {
    const micros = typeof value === "bigint" ? value : BigInt(new Date(value).getTime()) * 1000n;
    return {
      timestampValue: { seconds: String(micros / 1000000n), nanos: Number(micros % 1000000n) * 1000 },
    };
  }
  if (field.type === "INTEGER") return { int64Value: String(value) };
  if (field.type === "FLOAT") return { doubleValue: value };
  return field.type === "BOOLEAN" ? { boolValue: value } : { stringValue: value };
}

function fromCells(fields: Field[], cells: Message[]): Row {
  return Object.fromEntries(fields.map((field, index) => [field.name, fromValue(field, cells[index])]));
}

function fromValue(field: Field, cell: Message): unknown {
  const value = cell[cell.value];
  if (field.mode === "REPEATED") {
    const elements = (value?.element ?? []).map((one: Message) => fromValue(elementOf(field), one));
    if (elements.includes(null)) throw new Error(`Array cannot have a null element in ${field.name}`);
    return elements;
  }
  if (value === undefined) return null;
  if (field.fields) return fromCells(field.fields, value.field);
  if (field.type !== "TIMESTAMP") return value;
  return BigInt(value.seconds ?? 0) * 1000000n + BigInt((value.nanos ?? 0) / 1000);
}

/** Rows attach only to tables of the root catalog, so each table is there too, under its whole path. */
function catalogRequest(tables: Table[]): Message {
  const root: Message = { name: "root", builtinFunctionOptions: { languageOptions: LANGUAGE }, table: [] };
  const tableContent: Message = {};
  for (const { path, fields, rows } of tables) {
    const column = fields.map((field) => ({ name: field.name, type: toType(field) }));
    let parent = root;
    for (const name of path.slice(0, -1)) {
      parent.catalog ??= [];
      if (!parent.catalog.some((child: Message) => child.name === name))
        parent.catalog.push({ name, table: [] });
      parent = parent.catalog.find((child: Message) => child.name === name);
    }
    parent.table.push({ name: path.at(-1), column });
    root.table.push({ name: path.join("."), column });
    const cells = rows.map((row) => ({ cell: fields.map((field) => toValue(field, row[field.name])) }));
    tableContent[path.join(".")] = { tableData: { row: cells } };
  }
  return { simpleCatalog: root, tableContent };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function startServer(): Promise<(method: string, request: Message) => Promise<Message>> {
  const port = await freePort();
  const program = process.arch === "arm64" ? "remote_server_arm.so" : "remote_server.so";
  const child = spawn(join(HOME, program), ["127.0.0.1", String(port)], { stdio: "ignore" });
  child.unref();
  process.on("exit", () => child.kill("SIGKILL"));
  const options = { longs: String, enums: String, oneofs: true, includeDirs: [join(HOME, "protos")] };
  const service = loadSync("local_service.proto", options)["zetasql.local_service.ZetaSqlLocalService"];
  const Client = makeClientConstructor(service as ServiceDefinition, "ZetaSql");
  const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure(), {
    "grpc.max_receive_message_length": -1,
    "grpc.enable_http_proxy": 0,
    "grpc.initial_reconnect_backoff_ms": 50,
    "grpc.max_reconnect_backoff_ms": 200,
  });
  await promisify(client.waitForReady.bind(client))(Date.now() + 120_000);
  return (method, request) =>
    promisify(client[method].bind(client))(request).catch((error: Message) => {
      throw new Error(error.details);
    });
}

let server: ReturnType<typeof startServer> | undefined;

/** Analyses `sql` exactly as written, then runs it. Throws ZetaSQL's message. The tables must fit in 4 MiB. */
export async function runQuery(
  sql: string,
  tables: Table[],
  parameters: Parameter[] = [],
): Promise<QueryResult> {
  server ??= startServer();
  const call = await server;
  const registeredId = (await call("RegisterCatalog", catalogRequest(tables))).registeredId;
  const context = {
    registeredCatalogId: registeredId,
    options: {
      languageOptions: LANGUAGE,
      defaultTimezone: "UTC",
      errorMessageMode: "ERROR_MESSAGE_ONE_LINE",
      pruneUnusedColumns: true,
      queryParameters: parameters.map(({ field }) => ({ name: field.name, type: toType(field) })),
    },
  };
  try {
    await call("Analyze", { ...context, sqlStatement: sql });
    const reply = await call("EvaluateQuery", {
      ...context,
      sql: sql.replace(/(?:`([^`]+)`\.)?`([^`]+)`\.(INFORMATION_SCHEMA\.\w+)/g, (_all, ...names) => {
        return `\`${names.slice(0, 3).filter(Boolean).join(".")}\``;
      }),
      params: parameters.map(({ field, value }) => ({ name: field.name, value: toValue(field, value) })),
    });
    const fields: Field[] = reply.prepared.columns.map((column: Message) =>
      toField(column.name, column.type),
    );
    if (new Set(fields.map((field) => field.name)).size < fields.length) {
      throw new Error("Duplicate column names in the result are not supported");
    }
    const rows: Message[] = reply.content?.tableData?.row ?? [];
    return { fields, rows: rows.map((row) => fromCells(fields, row.cell)) };
  } finally {
    await call("UnregisterCatalog", { registeredId });
  }
}
