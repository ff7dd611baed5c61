import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const fixture = (name) => JSON.parse(readFileSync(new URL(`../fixtures/board/${name}`, import.meta.url), "utf8"));
const VECTORS: Record<string, string> = fixture("word-vectors.json");
const DIMENSIONS = 300;

/** Pairs of a decision and a question about it in other words. */
export const RECALL_CASES: [decision: string, question: string][] = fixture("recall.json").cases;

/** The mean of a text's word vectors: a real model, though far weaker than one made for sentences. */
function embed(text: string): number[] {
  const sum = Array(DIMENSIONS).fill(0.001);
  for (const word of text.toLowerCase().match(/[a-z]+/g) ?? []) {
    const vector = Object.hasOwn(VECTORS, word) ? new Int8Array(Buffer.from(VECTORS[word] ?? "", "base64")) : [];
    const length = Math.hypot(...vector);
    for (const [index, component] of vector.entries()) sum[index] += component / length;
  }
  return sum;
}

/** An OpenAI-compatible embeddings endpoint on loopback. The model `small` has the first half of each vector. */
export async function startEmbeddings() {
  const server = createServer(async (request, response) => {
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    endpoint.requests.push({ path: request.url, authorization: request.headers.authorization, model, input });
    if (endpoint.loadingTime > 0) {
      // As Ollama does, it gives up loading when the caller hangs up.
      const hasLoaded = await Promise.race([sleep(endpoint.loadingTime, true), once(response, "close")]);
      if (hasLoaded !== true) return;
      endpoint.loadingTime = 0;
    }
    const status = endpoint.status(input);
    const size = (endpoint.serves ?? model) === "small" ? DIMENSIONS / 2 : DIMENSIONS;
    const data = input.map((text, index) => ({ index, embedding: embed(text).slice(0, size) })).reverse();
    response.writeHead(status).end(JSON.stringify(status === 200 ? { data } : { error: "refused" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const endpoint = {
    env: { KAIROS_EMBEDDINGS_URL: url, KAIROS_EMBEDDINGS_MODEL: "large", KAIROS_EMBEDDINGS_KEY: "key" },
    requests: [] as { path?: string; authorization?: string; model: string; input: string[] }[],
    status: (_input: string[]): number => 200,
    loadingTime: 0,
    /** The model that it serves whatever is asked for. */
    serves: undefined as string | undefined,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return endpoint;
}
