import type { Entry, ProjectRecord } from "../../model/board.ts";
import type { EmbeddedEntry, Similarity, VectorSearch, VectorStore } from "../../model/board-store.ts";
import { sha256Hex } from "../../model/ids.ts";
import { groupBy } from "../../model/lists.ts";
import type { VectorLedger } from "../libsql/board-vectors.ts";
import { nearestIn, PAGE } from "./collection.ts";
import { type Chroma, COLLECTION_NAME } from "./connection.ts";
import { unitVector } from "./lexical.ts";
import { chromaId } from "./records.ts";

const NAME_PREFIX = `${COLLECTION_NAME}-vectors-`;
/** With the longest vectors, about 4 MB as JSON. */
const VECTORS_A_WRITE = 128;

/** Vectors of two models, or of two sizes, cannot share a collection. */
function collectionFor(model: string, dimensions: number): string {
  return `${NAME_PREFIX}${sha256Hex(model).slice(0, 12)}-${dimensions}`;
}

/**
 * An endpoint's vectors, searched by Chroma. It only nominates entries: the ledger measures them as
 * they are now, together with those that Chroma lacks. So a stale copy shows nothing and hides nothing.
 */
export class ChromaVectors implements VectorStore {
  constructor(
    private readonly ledger: VectorLedger,
    private readonly chroma: Chroma,
  ) {}

  unembedded(model: string, limit: number, project?: string): Promise<ProjectRecord<Entry>[]> {
    return this.ledger.unembedded(model, limit, project);
  }

  /** They are found at once all the same, so a Chroma that fails here is left to the sweep. */
  async save(model: string, entries: EmbeddedEntry[]): Promise<void> {
    await this.ledger.save(model, entries);
    const dimensions = entries.find(({ vector }) => vector)?.vector?.length;
    if (dimensions) await this.#copySome(model, dimensions).catch(() => {});
  }

  async nearest(project: string, search: VectorSearch): Promise<Similarity[]> {
    const { model, vector, count } = search;
    const nominated = await this.chroma.read(
      async (collection) => ({
        collection: collection.id,
        ids: await nearestIn(collection, project, { ...search, vector: unitVector(vector) }),
      }),
      { name: collectionFor(model, vector.length) },
    );
    const found = await this.ledger.nearest(project, search, nominated);
    // Chroma knows no types or tags, so a narrow filter may leave few of the entries that it named.
    const wasFiltered = nominated.ids.length === count && found.length < count / 2;
    return wasFiltered ? this.ledger.nearest(project, search) : found;
  }

  async tidy(model: string | undefined): Promise<number> {
    const removed = await this.#removeSome();
    const dimensions = model && (await this.ledger.dimensions(model));
    const copied = model && dimensions ? await this.#copySome(model, dimensions) : 0;
    return removed + copied || this.#compareCollections(model && dimensions ? collectionFor(model, dimensions) : "");
  }

  async #copySome(model: string, dimensions: number): Promise<number> {
    const name = collectionFor(model, dimensions);
    const id = await this.chroma.read(async (collection) => collection.id, { name });
    const vectors = await this.ledger.uncopied(id, model, dimensions, VECTORS_A_WRITE);
    if (vectors.length === 0) return 0;
    const written = await this.chroma.write(
      async (collection) => {
        await collection.upsert({
          ids: vectors.map(({ project, id }) => chromaId(project, id)),
          metadatas: vectors.map(({ project, kind }) => ({ project, kind })),
          embeddings: vectors.map(({ vector }) => unitVector(vector)),
        });
        return collection.id;
      },
      { name, records: vectors.length },
    );
    await this.ledger.markCopied(written, vectors);
    return vectors.length;
  }

  async #removeSome(): Promise<number> {
    const removals = await this.ledger.removals(PAGE);
    if (removals.length === 0) return 0;
    const collections = await this.#collections();
    for (const [id, some] of groupBy(removals, ({ collection }) => collection)) {
      const ids = some.map(({ project, id }) => chromaId(project, id));
      const name = collections.find((collection) => collection.id === id)?.name;
      if (name) await this.chroma.write((collection) => collection.delete({ ids }), { name });
    }
    await this.ledger.markRemoved(removals);
    return removals.length;
  }

  async #collections(): Promise<{ id: string; name: string }[]> {
    const all = await this.chroma.read((_board, client) => client.listCollections({ limit: PAGE }));
    return all.filter(({ name }) => name.startsWith(NAME_PREFIX));
  }

  /** Drops the collections that nothing uses any more, and starts again on one that has lost vectors. */
  async #compareCollections(current: string): Promise<number> {
    const [collections, expected] = await Promise.all([this.#collections(), this.ledger.copies()]);
    let mended = 0;
    for (const { id, name } of collections) {
      const count = expected.get(id) ?? 0;
      const isUnused = count === 0 && name !== current;
      if (isUnused) await this.chroma.write((_board, client) => client.deleteCollection({ name }));
      else if ((await this.chroma.read((collection) => collection.count(), { name })) < count)
        await this.ledger.forgetCopy(id);
      else continue;
      mended++;
    }
    return mended;
  }
}
