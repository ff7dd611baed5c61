import { entryText } from "../../board/entries.ts";
import type { Entry, ProjectRecord } from "../../model/board.ts";
import type { EmbeddedEntry, Embedder, RecordFilter, Similarity } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import type { Services } from "../../model/services.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";

/** About the 512 tokens that the smaller models read. An entry's start says what it is about. */
const TEXT_CHARS = 1500;
/** Within the 100 texts that Workers AI takes at once, and under 2 MB of the longest vectors as JSON. */
const TEXTS_A_REQUEST = 32;
/** Enough to tell what an unrelated entry scores. */
const NEAREST_READ = 300;

const isRefusal = (error: unknown): boolean => error instanceof HiveError && error.code === "invalid";

/** Halves a batch that is refused until the text at fault stands alone, so that it holds up no other. */
async function embedAll(embedder: Embedder, entries: ProjectRecord<Entry>[]): Promise<EmbeddedEntry[]> {
  if (entries.length === 0) return [];
  try {
    const vectors = await embedder.embed(entries.map(({ record }) => clip(entryText(record), TEXT_CHARS)));
    return entries.map((entry, index) => ({ ...entry, vector: vectors[index] ?? null }));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (entries.length > 1) {
      const half = Math.ceil(entries.length / 2);
      return [
        ...(await embedAll(embedder, entries.slice(0, half))),
        ...(await embedAll(embedder, entries.slice(half))),
      ];
    }
    // An endpoint that refuses any text at all, as for a misspelt model, fails here and nothing is given up on.
    await embedder.embed(["note"]);
    return entries.map((entry) => ({ ...entry, vector: null }));
  }
}

/** A step of the sweep: embeds entries that are new, edited, or last embedded by another model. */
export async function embedEntries({ board, embedder }: Services): Promise<number> {
  const waiting = embedder ? await board.vectors.unembedded(embedder.model, TEXTS_A_REQUEST) : [];
  if (embedder) await board.vectors.save(embedder.model, await embedAll(embedder, waiting));
  return waiting.length + (await board.vectors.tidy(embedder?.model));
}

export interface Meaning {
  vector: number[];
  nearestFirst: Similarity[];
}

/**
 * The entries that are nearest to a text in meaning. It first embeds the project's newest entries that are waiting,
 * so that what was just written is found. With no endpoint it gives nothing, and with one that fails it also warns.
 */
export async function byMeaning(context: Context, filter: RecordFilter, text: string): Promise<Meaning | undefined> {
  const { board, embedder } = context.services;
  if (!embedder) return undefined;
  const { projectId } = context;
  try {
    const [[vector = []], waiting] = await Promise.all([
      embedder.embed([clip(text, TEXT_CHARS)], context.connection.keepAlive),
      board.vectors.unembedded(embedder.model, TEXTS_A_REQUEST + 1, projectId),
    ]);
    await board.vectors.save(embedder.model, await embedAll(embedder, waiting.slice(-TEXTS_A_REQUEST)));
    if (waiting.length > TEXTS_A_REQUEST) {
      context.warn("Some entries are still being embedded, and until then are matched by their words alone.");
    }
    return {
      vector,
      nearestFirst: await board.vectors.nearest(projectId, {
        filter,
        model: embedder.model,
        vector,
        count: NEAREST_READ,
      }),
    };
  } catch (error) {
    if (!(error instanceof HiveError)) throw error;
    context.warn(`Entries were matched by their words alone. ${error.message}`);
    return undefined;
  }
}

/** Keeps a vector that a call has anyway. The entry is stored by now, so a failure is left for the sweep to make good. */
export async function keepVector(context: Context, entry: Entry, meaning: Meaning | undefined): Promise<void> {
  const { board, embedder } = context.services;
  if (!embedder || !meaning) return;
  const embedded = { project: context.projectId, record: entry, vector: meaning.vector };
  await board.vectors.save(embedder.model, [embedded]).catch((error: unknown) => {
    if (!(error instanceof HiveError)) throw error;
  });
}
