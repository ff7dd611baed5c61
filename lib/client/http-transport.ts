import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import pRetry from "p-retry";
import { type Envelope, HiveError, messageOf } from "../model/errors.ts";
import { MINUTE, SECOND } from "../model/time.ts";
import { PROTOCOL, VERSION } from "../model/version.ts";
import type { Defaults } from "../tools/scope.ts";
import type { Tool } from "../tools/tool.ts";
import { proxyAgent } from "./proxy.ts";

export interface Server {
  url: string;
  /** Asked for each request, since a short-lived token may need renewing. */
  token(): Promise<string>;
  /** Set for the uploads of a sync, which a read is waiting for. */
  isAwaited?: boolean;
}

const REQUEST_TIMEOUT = 2 * MINUTE;
const LONGEST_PAUSE = MINUTE;
const COMPRESS_FROM_CHARS = 4096;
/** Someone is waiting for a read. An upload is worth about a quarter of a minute, to outlast a restart. */
const READ_RETRIES = 2;
const UPLOAD_RETRIES = 6;

/** A failure that another attempt may not have. */
class Passing extends HiveError {}

export function addressOf({ url }: Server, tool: Tool, { checkout, ...defaults }: Defaults, budget?: number): URL {
  const address = new URL(`${url}/api/v1/tools/${tool.name}`);
  for (const [name, value] of Object.entries({
    ...defaults,
    checkout: checkout?.name,
    branch: checkout?.branch,
    digest: checkout?.digest,
    budget,
    protocol: PROTOCOL,
  })) {
    if (value !== undefined) address.searchParams.set(name, String(value));
  }
  return address;
}

function isEnvelope(body: unknown): body is Envelope<object> {
  return typeof body === "object" && body !== null && "status" in body && (body.status === "ok" || "code" in body);
}

/** Calls a tool over REST. An older server still answers reads, but cannot be brought up to date. */
export async function callServer(
  server: Server,
  tool: Tool,
  args: unknown,
  defaults: Defaults,
  budget?: number,
): Promise<Envelope<object>> {
  const { protocol = 0, ...rest } = (await request(server, tool, args, defaults, budget)) as { protocol?: number };
  const reply = rest as Envelope<object>;
  if (protocol >= PROTOCOL) return reply;
  const upgrade = `${server.url} runs an older Kairos Hive, which cannot follow these files. Upgrade the server to ${VERSION}.`;
  if (reply.status === "ok")
    return { ...reply, warnings: [`This answer may be stale. ${upgrade}`, ...(reply.warnings ?? [])] };
  if (reply.behind && defaults.checkout) {
    return callServer(
      server,
      tool,
      args,
      { ...defaults, checkout: { ...defaults.checkout, digest: undefined } },
      budget,
    );
  }
  if (!["invalid", "not_found"].includes(reply.code)) return reply;
  return reply.error.startsWith("There is no tool")
    ? { status: "error", code: "unavailable", error: upgrade }
    : { ...reply, error: `${reply.error} ${upgrade}` };
}

/** It repeats a request only where that cannot do the same thing twice. */
async function request(
  server: Server,
  tool: Tool,
  args: unknown,
  defaults: Defaults,
  budget?: number,
): Promise<Envelope<object>> {
  const json = JSON.stringify(args);
  const compressed = json.length >= COMPRESS_FROM_CHARS;
  const body = compressed ? new Uint8Array(await promisify(gzip)(json, { level: 3 })) : json;
  const Lost = tool.effect === "read" || tool.idempotent ? Passing : HiveError;

  async function attempt(): Promise<Envelope<object>> {
    const headers = {
      authorization: `Bearer ${await server.token()}`,
      "content-type": "application/json",
      ...(compressed && { "content-encoding": "gzip" }),
    };
    // A redirect is not followed: the token goes to the address that it was meant for and no other.
    const options = {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(REQUEST_TIMEOUT),
      dispatcher: await proxyAgent(),
    } as RequestInit;
    const response = await fetch(addressOf(server, tool, defaults, budget), options).catch((error: Error) => {
      throw new Lost(
        "unavailable",
        `${server.url} is not answering (${messageOf(error.cause ?? error)}). Check the URL and the server.`,
      );
    });
    const envelope: unknown = await response.json().catch(() => undefined);
    if (response.status === 429) {
      const pause = Math.min(Number(response.headers.get("retry-after")) * SECOND || SECOND, LONGEST_PAUSE);
      throw new Passing("rate_limited", `${server.url} is limiting this token's rate. Try again shortly.`, {
        retry_after: pause / SECOND,
      });
    }
    if (!isEnvelope(envelope)) {
      const Kind = response.status >= 500 || response.ok ? Lost : HiveError;
      throw new Kind(
        "unavailable",
        `${server.url} answered ${response.status}, and not as Kairos Hive does. Check the URL.`,
      );
    }
    if (envelope.status === "error" && envelope.code === "unavailable" && tool.idempotent) {
      throw new Passing(envelope.code, envelope.error);
    }
    return envelope;
  }

  return pRetry(attempt, {
    retries: tool.idempotent && !server.isAwaited ? UPLOAD_RETRIES : READ_RETRIES,
    minTimeout: 200,
    async shouldRetry({ error }) {
      if (error instanceof Passing) await sleep(Number(error.details.retry_after ?? 0) * SECOND);
      return error instanceof Passing;
    },
  });
}
