import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "libsql";

/** sqld refuses a larger response. */
const MAX_RESPONSE_BYTES = 10_000_000;
/** sqld sets this as SQLite's limit on a value. Here it holds for arguments and results, and not in between. */
const MAX_VALUE_BYTES = 5_000_000;

type Wire = { type: string; value?: string | number; base64?: string };
type Statement = { sql?: string; sql_id?: number; args?: Wire[] };
type Condition = { type: "not"; cond: Condition } | { type: "ok" | "error"; step: number };
type Step = { condition?: Condition; stmt: Statement };
type Request = { type: string; sql_id: number; sql: string; batch: { steps: Step[] } };
type Texts = Map<number | undefined, string>;

function fromWire(value: Wire) {
  if (value.type === "integer") return BigInt(value.value ?? 0);
  return value.type === "blob" ? Buffer.from(value.base64 ?? "", "base64") : (value.value ?? null);
}

function toWire(value: null | bigint | number | string | Uint8Array) {
  if (value === null) return { type: "null" };
  if (typeof value === "bigint") return { type: "integer", value: String(value) };
  if (typeof value === "number") return { type: "float", value };
  return typeof value === "string"
    ? { type: "text", value }
    : { type: "blob", base64: Buffer.from(value).toString("base64") };
}

/** sqld parses each statement with a grammar of its own, which lacks `ORDER BY` inside an aggregate. */
function requireSqldGrammar(sql: string) {
  for (let rest = sql, before = ""; rest !== before; rest = rest.replace(/\([^()]*\)/g, "")) {
    if (/group_\w+\([^()]*ORDER BY/i.test(rest)) throw Object.assign(new Error("near ORDER"), { code: "SQL_PARSE" });
    before = rest;
  }
  return sql;
}

function withinLimit<Value>(value: Value): Value {
  const isTooBig =
    (typeof value === "string" || value instanceof Uint8Array) && Buffer.byteLength(value) > MAX_VALUE_BYTES;
  if (isTooBig) throw Object.assign(new Error("string or blob too big"), { code: "SQLITE_TOOBIG" });
  return value;
}

function execute(db: Sqlite.Database, texts: Texts, { sql, sql_id, args = [] }: Statement) {
  const statement = db.prepare(requireSqldGrammar(sql ?? texts.get(sql_id) ?? "")).safeIntegers(true);
  const cols = statement.columns().map(({ name }) => ({ name, decltype: null }));
  const values = args.map(fromWire).map(withinLimit);
  if (cols.length === 0) {
    const { changes } = statement.run(values);
    return { cols, rows: [], affected_row_count: Number(changes), last_insert_rowid: null };
  }
  const rows = statement.raw(true).all(values) as Parameters<typeof toWire>[0][][];
  return {
    cols,
    rows: rows.map((row) => row.map(withinLimit).map(toWire)),
    affected_row_count: 0,
    last_insert_rowid: null,
  };
}

function batch(db: Sqlite.Database, texts: Texts, steps: Step[]) {
  const [step_results, step_errors]: [unknown[], unknown[]] = [[], []];
  const holds = (condition: Condition): boolean => {
    if (condition.type === "not") return !holds(condition.cond);
    return Boolean((condition.type === "ok" ? step_results : step_errors)[condition.step]);
  };
  for (const [index, { condition, stmt }] of steps.entries()) {
    [step_results[index], step_errors[index]] = [null, null];
    try {
      if (!condition || holds(condition)) step_results[index] = execute(db, texts, stmt);
    } catch (thrown) {
      const error = thrown as Error & { code?: string };
      step_errors[index] = {
        message: `SQLite error: ${error.message}`,
        code: error.code?.split("_", 2).join("_") || "SQLITE_UNKNOWN",
      };
    }
  }
  return { step_results, step_errors };
}

/**
 * A stand-in for sqld: real libSQL behind as much of Hrana 2 as the unmodified web client speaks. It counts round
 * trips, and `delayMs` and `down` can be set while it runs.
 */
export async function startHrana(file = ":memory:") {
  const db = new Sqlite(file, { timeout: 10_000 });
  const hrana = { db, url: "", roundTrips: 0, delayMs: 0, down: false, close: async () => {} };
  const server = createServer(async (request, response) => {
    hrana.roundTrips++;
    if (hrana.down) return request.destroy();
    const body = (await json(request).catch(() => undefined)) as { requests: Request[] } | undefined;
    if (!body) return response.destroy();
    if (hrana.delayMs) await sleep(hrana.delayMs);
    const texts: Texts = new Map();
    const results = body.requests.map((step) => {
      if (step.type === "store_sql") texts.set(step.sql_id, step.sql);
      const result = step.type === "batch" ? batch(db, texts, step.batch.steps) : undefined;
      return { type: "ok", response: { type: step.type, result } };
    });
    const reply = JSON.stringify({ baton: null, base_url: null, results });
    if (Buffer.byteLength(reply) > MAX_RESPONSE_BYTES) return response.writeHead(500).end("RESPONSE_TOO_LARGE");
    response.writeHead(200, { "content-type": "application/json" }).end(reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  hrana.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  hrana.close = async () => {
    server.closeAllConnections();
    await once(server.close(), "close");
    db.close();
  };
  return hrana;
}
