import type { Collection, Metadata, Where } from "chromadb";
import type { Entry, Note, ProjectRecord } from "../../model/board.ts";
import type { VectorSearch } from "../../model/board-store.ts";
import { chunks, chunksBySize, groupBy } from "../../model/lists.ts";
import { INDEX_VERSION } from "../libsql/board-rows.ts";
import { batched } from "./batches.ts";
import type { Chroma } from "./connection.ts";
import { chromaId, decode, encode, recordIdOf } from "./records.ts";

/** Chroma Cloud takes 300 records a request. This many of the largest are 6 MB, which a Worker can hold. */
export const PAGE = 200;
const WRITE_BYTES = 1_000_000;
/** Chroma Cloud takes 8 predicates in a filter, and each value of `$in` may count as one. */
const TASKS_A_FILTER = 7;

export interface CopiedRecord extends ProjectRecord<Entry | Note> {
  /** Set when its vector was made by other rules than today's. */
  isOutdated?: boolean;
}

/** The ids of the entries whose vectors in a collection are nearest to one. */
export async function nearestIn(
  collection: Collection,
  project: string,
  { filter: { kind }, vector, count }: Pick<VectorSearch, "filter" | "vector" | "count">,
): Promise<string[]> {
  const where: Where = { $and: [{ project }, kind ? { kind } : { kind: { $ne: "note" } }] };
  const { ids } = await collection.query({ where, queryEmbeddings: [vector], nResults: count, include: [] });
  return ids.flat().map(recordIdOf);
}

function decodeRows(rows: { document?: string | null; metadata?: Metadata | null }[]): CopiedRecord[] {
  return rows.flatMap(({ document, metadata }) =>
    document && metadata ? { ...decode(document, metadata), isOutdated: metadata.words_version !== INDEX_VERSION } : [],
  );
}

export function chromaIdOf({ project, record }: ProjectRecord): string {
  return chromaId(project, record.id);
}

function latestOfEach(records: ProjectRecord[]): ProjectRecord[] {
  const inOrder = records.toSorted((a, b) => a.record.revision - b.record.revision);
  return [...new Map(inOrder.map((record) => [chromaIdOf(record), record])).values()];
}

/** Records as Chroma has them, which may be behind the ledger. Every request keeps within Chroma Cloud's limits. */
export class BoardCollection {
  readonly #chroma: Chroma;

  constructor(chroma: Chroma) {
    this.#chroma = chroma;
  }

  nearest(project: string, search: Pick<VectorSearch, "filter" | "vector" | "count">): Promise<string[]> {
    return this.#chroma.read((collection) => nearestIn(collection, project, search));
  }

  /** What Chroma has in the place of these records, by Chroma's id. */
  async copiesOf(records: ProjectRecord[]): Promise<Map<string, CopiedRecord>> {
    const found: CopiedRecord[] = [];
    for (const ids of chunks(records.map(chromaIdOf), PAGE)) {
      const result = await this.#chroma.read((collection) => collection.get({ ids, limit: ids.length }), {
        records: ids.length,
      });
      found.push(...decodeRows(result.rows()));
    }
    return new Map(found.map((copy) => [chromaIdOf(copy), copy]));
  }

  /** One page of all records, oldest first. */
  async page(offset: number): Promise<{ records: CopiedRecord[]; isLast: boolean }> {
    const result = await this.#chroma.read((collection) => collection.get({ offset, limit: PAGE }));
    return { records: decodeRows(result.rows()), isLast: result.ids.length < PAGE };
  }

  async ping(): Promise<void> {
    await this.#chroma.read((collection) => collection.get({ include: [], limit: 1 }));
  }

  /** Makes Chroma say what these records say. An ending removes its entry and the entry's notes. */
  readonly put = batched<ProjectRecord>((records) => this.#put(latestOfEach(records)));

  async dropProject(project: string): Promise<void> {
    await this.#deleteWhere({ project });
  }

  async #put(records: ProjectRecord[]): Promise<void> {
    const kept = records.filter((one): one is CopiedRecord => one.record.kind !== "ending").map(encode);
    const bySize = chunksBySize(kept, WRITE_BYTES, (record) => JSON.stringify(record).length);
    for (const page of bySize.flatMap((some) => chunks(some, PAGE))) {
      await this.#chroma.write(
        (collection) =>
          collection.upsert({
            ids: page.map((record) => record.id),
            documents: page.map((record) => record.document),
            metadatas: page.map((record) => record.metadata),
            embeddings: page.map((record) => record.embedding),
          }),
        { records: page.length },
      );
    }
    const endings = records.filter(({ record }) => record.kind === "ending");
    await this.#delete(endings.map(chromaIdOf));
    for (const [project, ended] of groupBy(endings, (ending) => ending.project)) {
      await this.#deleteNotes(project, new Set(ended.map(({ record }) => record.id)));
    }
  }

  /** Many tasks cannot be named in a filter, so then the project's notes are looked through. */
  async #deleteNotes(project: string, taskIds: Set<string>): Promise<void> {
    if (taskIds.size <= TASKS_A_FILTER) {
      return this.#deleteWhere({ $and: [{ project }, { task_id: { $in: [...taskIds] } }] });
    }
    const where: Where = { $and: [{ project }, { kind: "note" }] };
    const ids: string[] = [];
    for (let offset = 0, isFull = true; isFull; offset += PAGE) {
      const page = await this.#chroma.read((collection) =>
        collection.get({ where, include: ["metadatas"], offset, limit: PAGE }),
      );
      for (const { id, metadata } of page.rows()) if (taskIds.has(String(metadata?.task_id))) ids.push(id);
      isFull = page.ids.length === PAGE;
    }
    await this.#delete(ids);
  }

  async #deleteWhere(where: Where): Promise<void> {
    for (let isFull = true; isFull; ) {
      const { ids } = await this.#chroma.read((collection) => collection.get({ where, include: [], limit: PAGE }));
      await this.#delete(ids);
      isFull = ids.length === PAGE;
    }
  }

  async #delete(chromaIds: string[]): Promise<void> {
    for (const ids of chunks(chromaIds, PAGE)) await this.#chroma.write((collection) => collection.delete({ ids }));
  }
}
