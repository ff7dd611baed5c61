import * as z from "zod";
import type { Embedder } from "../model/board-store.ts";
import { HiveError } from "../model/errors.ts";
import { sha256Hex } from "../model/ids.ts";
import type { Environment } from "../model/services.ts";
import { MINUTE, SECOND } from "../model/time.ts";

/** An agent waits for a single text. A model on a laptop needs the time for each further one. */
const DEADLINE = 4 * SECOND;
const DEADLINE_A_TEXT = SECOND / 2;
/** Ollama itself gives a model five minutes to load. */
const LOADING_TIME = 5 * MINUTE;
/** The statuses with which endpoints refuse the texts, rather than the caller or the moment. */
const REFUSALS = [400, 413, 422];

const reply = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

/** Providers document a base such as `…/v1`, and people also paste the whole address or the bare host. */
function endpointOf(address: string): URL {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new HiveError("unavailable", "KAIROS_EMBEDDINGS_URL is not a URL. Write it like http://localhost:11434/v1.");
  }
  const url = new URL(address);
  const path = url.pathname.replace(/\/+$/, "") || "/v1";
  url.pathname = path.endsWith("/embeddings") ? path : `${path}/embeddings`;
  return url;
}

/** An endpoint's own words may quote the text or the key, so only our own reach the caller. */
function failure(cause: string, status?: number): HiveError {
  const code = status && REFUSALS.includes(status) ? "invalid" : "unavailable";
  const advice = status && status < 500 && status !== 429 ? " Check the KAIROS_EMBEDDINGS_ variables." : "";
  return new HiveError(code, `The embeddings endpoint ${cause}.${advice}`);
}

/** A request, as plain data. */
export interface EmbeddingRequest {
  url: string;
  init: { method: string; headers: Record<string, string>; body: string };
  /** How long it is worth leaving open, in milliseconds. */
  patience: number;
}

/** For a process that is about to end: has another one make the request, and leave it open. */
export type HandOver = (request: EmbeddingRequest) => void;

/**
 * Gives the reply, or nothing after `deadline`. The request is then left open, because Ollama stops
 * loading a model when its caller hangs up, and would never get warm.
 */
async function fetchPatiently(
  request: EmbeddingRequest,
  deadline: number,
  keepAlive?: (work: Promise<unknown>) => void,
  handOver?: HandOver,
): Promise<{ status: number; body: unknown } | undefined> {
  const hangUp = new AbortController();
  const limit = setTimeout(() => hangUp.abort(), request.patience);
  const answer = fetch(request.url, { ...request.init, signal: hangUp.signal })
    .then(async (response) => ({ status: response.status, body: await response.json().catch(() => undefined) }))
    .catch(() => undefined)
    .finally(() => clearTimeout(limit));
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<"late">((resolve) => {
    timer = setTimeout(() => resolve("late"), deadline);
  });
  const first = await Promise.race([answer, late]).finally(() => clearTimeout(timer));
  if (first !== "late") return first;
  if (handOver) {
    hangUp.abort();
    handOver(request);
  } else keepAlive?.(answer);
  return undefined;
}

/** The client of an OpenAI-compatible embeddings endpoint, if one is set. */
export function embedderFrom(env: Environment, handOver?: HandOver): Embedder | undefined {
  const [address, model, key] = ["URL", "MODEL", "KEY"].map((name) => env[`KAIROS_EMBEDDINGS_${name}`]?.trim());
  if (!address) return undefined;
  return {
    // An endpoint that needs no model's name serves just one.
    model: model || `at ${sha256Hex(address).slice(0, 12)}`,

    async embed(texts, keepAlive) {
      const init = {
        method: "POST",
        headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model: model || undefined, input: texts }),
      };
      const request = { url: endpointOf(address).href, init, patience: LOADING_TIME };
      const answer = await fetchPatiently(request, DEADLINE + texts.length * DEADLINE_A_TEXT, keepAlive, handOver);
      if (!answer) throw failure("gave no answer in time. If its model is loading, that goes on");
      const { status, body } = answer;
      if (status >= 300) throw failure(`answered ${status}`, status);
      const data = reply.safeParse(body).data?.data;
      if (data?.length !== texts.length) throw failure("did not answer with one vector for each text");
      return data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map((item) => item.embedding);
    },
  };
}
