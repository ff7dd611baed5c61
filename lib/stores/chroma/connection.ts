import type { ChromaClient, Collection } from "chromadb";
import pLimit from "p-limit";
import pRetry from "p-retry";
import { HiveError, messageOf } from "../../model/errors.ts";
import { SECOND } from "../../model/time.ts";

export interface ChromaSettings {
  url: string;
  apiKey?: string;
  tenant?: string;
  database?: string;
}

type Send<Result> = (collection: Collection, client: ChromaClient) => Promise<Result>;

/** Runs one request against a collection, by default the board's. It is made if need be. Any failure is `unavailable`. */
type Request = <Result>(send: Send<Result>, about?: { name?: string; records?: number }) => Promise<Result>;

export type Chroma = Record<"read" | "write", Request>;

export const COLLECTION_NAME = "kairos-hive";

/** Chroma Cloud serves 10 reads and 10 writes of a collection at once. Beyond that it answers 429. */
const REQUESTS_AT_ONCE = 8;
/** For one request, with its retries. A page of records gets longer, or a slow Chroma would never be filled. */
const DEADLINE = 4 * SECOND;
const DEADLINE_A_RECORD = SECOND / 10;
const RETRIES = { retries: 4, minTimeout: 40, randomize: true };
const WORTH_RETRYING = /^Chroma(Connection|RateLimit|Server|NotFound|Unique)Error$/;

interface Address {
  tenant: string;
  database: string;
  collection: string;
  preflight: Awaited<ReturnType<ChromaClient["getPreflightChecks"]>>;
}

/** Saves a Worker three round trips a request. An address that has gone stale is looked up again. */
const addresses = new Map<string, Address>();

/** A client of its own for each request, because a client takes one abort signal for life. */
async function createClient(settings: ChromaSettings, signal: AbortSignal, address?: Address): Promise<ChromaClient> {
  // Loaded late: a command that never reaches Chroma should not pay for it.
  const { ChromaClient } = await import("chromadb");
  const { protocol, hostname, port } = new URL(settings.url);
  const ssl = protocol === "https:";
  const client = new ChromaClient({
    host: hostname,
    port: Number(port || (ssl ? 443 : 80)),
    ssl,
    tenant: address?.tenant ?? settings.tenant,
    database: address?.database ?? settings.database,
    headers: settings.apiKey ? { "x-chroma-token": settings.apiKey } : undefined,
    fetchOptions: { signal },
  });
  if (address) client.getPreflightChecks = async () => address.preflight;
  return client;
}

/** Fills in what the settings leave out from the key's own scope. The client would replace both, given only one. */
async function scoped(settings: ChromaSettings, signal: AbortSignal): Promise<ChromaSettings> {
  if (settings.tenant && settings.database) return settings;
  const { tenant, databases } = await (await createClient(settings, signal)).getUserIdentity();
  const [only, another] = new Set(databases);
  const database = settings.database ?? (another || only === "*" ? undefined : only);
  if (database) return { ...settings, tenant: settings.tenant ?? tenant, database };
  throw new HiveError("unavailable", "CHROMA_API_KEY is not for one database alone. Set CHROMA_DATABASE.");
}

async function lookUp(settings: ChromaSettings, name: string, signal: AbortSignal): Promise<Address> {
  if (!/^https?:\/\//i.test(settings.url) || !URL.canParse(settings.url)) {
    throw new HiveError("unavailable", "CHROMA_URL is not a URL. Write it like http://localhost:8000.");
  }
  const client = await createClient(await scoped(settings, signal), signal);
  const [collection, preflight] = await Promise.all([
    client.getOrCreateCollection({ name, embeddingFunction: null }),
    client.getPreflightChecks(),
  ]);
  return { tenant: collection.tenant, database: collection.database, collection: collection.id, preflight };
}

function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : "";
}

function explain(error: unknown, timedOut: boolean): HiveError {
  if (error instanceof HiveError) return error;
  const name = nameOf(error);
  const cause = timedOut ? "no answer in time" : messageOf(error).split(". ")[0];
  let advice = "Try again shortly.";
  if (/Auth|Forbidden/.test(name)) advice = "Check CHROMA_API_KEY, CHROMA_TENANT and CHROMA_DATABASE.";
  if (/NotFound/.test(name)) advice = "Check CHROMA_URL, and that CHROMA_TENANT and CHROMA_DATABASE exist.";
  if (/Quota/.test(name)) advice = "Check the account's quotas.";
  return new HiveError("unavailable", `Chroma is unavailable (${cause}). ${advice}`);
}

export function connect(settings: ChromaSettings): Chroma {
  async function attempt<Result>(send: Send<Result>, name: string, signal: AbortSignal): Promise<Result> {
    const known = JSON.stringify([settings, name]);
    const address = addresses.get(known) ?? (await lookUp(settings, name, signal));
    addresses.set(known, address);
    try {
      const client = await createClient(settings, signal, address);
      return await send(client.collection(address.collection), client);
    } catch (error) {
      if (nameOf(error) === "ChromaNotFoundError") addresses.delete(known);
      throw error;
    }
  }

  function lane(): Request {
    const inTurn = pLimit(REQUESTS_AT_ONCE);
    // A queue may be long while Chroma answers. Once it does not, all who were waiting fail together.
    let outage: HiveError | undefined;
    return (send, { name = COLLECTION_NAME, records = 0 } = {}) => {
      const earlierOutage = outage;
      return inTurn(async () => {
        if (outage !== earlierOutage) throw outage;
        const signal = AbortSignal.timeout(DEADLINE + records * DEADLINE_A_RECORD);
        const shouldRetry = ({ error }: { error: Error }): boolean => WORTH_RETRYING.test(error.name);
        try {
          return await pRetry(() => attempt(send, name, signal), { ...RETRIES, signal, shouldRetry });
        } catch (error) {
          const failure = explain(error, signal.aborted);
          if (signal.aborted || nameOf(error) === "ChromaConnectionError") outage = failure;
          throw failure;
        }
      });
    };
  }

  return { read: lane(), write: lane() };
}
