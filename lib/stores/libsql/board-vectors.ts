import sql, { raw, type Sql } from "sql-template-tag";
import type { Entry, ProjectRecord } from "../../model/board.ts";
import type { EmbeddedEntry, Similarity, VectorSearch, VectorStore } from "../../model/board-store.ts";
import { chosenRows, matching, readPage, rowsWithIds, textHash, toProjectRecord } from "./board-rows.ts";
import { type Database, json } from "./database.ts";

/** `vector32` keeps each component as a float of four bytes. */
const COMPONENT_BYTES = 4;

export interface StoredVector {
  project: string;
  id: string;
  kind: Entry["kind"];
  text_hash: string;
  vector: number[];
}

export interface VectorRemoval {
  collection: string;
  project: string;
  id: string;
}

/** The entries that one Chroma collection named as the nearest. */
export interface Nominated {
  collection: string;
  ids: string[];
}

/** Deletes the vectors of the rows that a query selects, and notes which Chroma has to delete. */
export function deleteVectors(rows: Sql): Sql[] {
  return [
    sql`
      INSERT OR IGNORE INTO board_vector_removals (collection, project, id)
      SELECT v.copied_to, r.project, r.id
      FROM board_vectors v CROSS JOIN board_records r ON r.sequence = v.sequence
      WHERE v.sequence IN (${rows}) AND +v.copied_to != ''`,
    sql`DELETE FROM board_vectors WHERE sequence IN (${rows})`,
  ];
}

/** Two ranges and not `!=`, so that a full collection costs two steps in the index. */
function notCopiedTo(collection: string): Sql {
  const rows = raw("SELECT sequence FROM board_vectors INDEXED BY board_vectors_by_copy");
  return sql`${rows} WHERE copied_to < ${collection} UNION ${rows} WHERE copied_to > ${collection}`;
}

/** Vectors beside the entries' rows, searched exactly by libSQL's own functions. */
export class VectorLedger implements VectorStore {
  constructor(private readonly db: Database) {}

  async unembedded(model: string, limit: number, project?: string): Promise<ProjectRecord<Entry>[]> {
    const entries = project ? matching(project, {}) : sql`r.kind IN ('task', 'memory')`;
    const source = chosenRows(sql`
      SELECT r.sequence FROM board_records r
      WHERE ${entries} AND NOT EXISTS (SELECT 1 FROM board_vectors v WHERE v.sequence = r.sequence AND v.model = ${model})
      ORDER BY r.sequence DESC
      LIMIT ${limit}`);
    return (await readPage(this.db, { source })).rows.map(toProjectRecord<Entry>);
  }

  /** A vector of a text that has changed meanwhile is dropped. A row that is not indexed yet has no hash to tell. */
  async save(model: string, entries: EmbeddedEntry[]): Promise<void> {
    if (entries.length === 0) return;
    const rows = json(
      entries.map(({ project, record, vector }) => ({ project, id: record.id, text_hash: textHash(record), vector })),
    );
    const current = sql`
      json_each(${rows}) CROSS JOIN board_records r ON r.project = value ->> 'project' AND r.id = value ->> 'id'
      WHERE r.kind != 'ending' AND coalesce(r.text_hash = value ->> 'text_hash', true)`;
    const replaced = json(entries.map(({ project, record }) => [project, record.id]));
    await this.db.write([
      ...deleteVectors(sql`
        SELECT sequence FROM board_records
        WHERE (project, id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(${replaced}))`),
      sql`
        INSERT INTO board_vectors (sequence, model, text_hash, vector)
        SELECT r.sequence, ${model}, value ->> 'text_hash',
               CASE WHEN value ->> 'vector' IS NOT NULL THEN vector32(value ->> 'vector') END
        FROM ${current}`,
    ]);
  }

  /** With `nominated`, only those entries are measured, and the ones that their collection lacks. */
  async nearest(project: string, search: VectorSearch, nominated?: Nominated): Promise<Similarity[]> {
    const { filter, model, vector, count } = search;
    const bytes = vector.length * COMPONENT_BYTES;
    const entries = nominated
      ? chosenRows(sql`${rowsWithIds(project, nominated.ids)} UNION ${notCopiedTo(nominated.collection)}`)
      : raw("board_records r");
    const rows = await this.db.read<{ id: string; size: number; similarity: number | null }>(sql`
      WITH query AS MATERIALIZED (SELECT vector32(${json(vector)}) AS vector)
      SELECT r.id, length(v.vector) AS size,
             CASE WHEN length(v.vector) = ${bytes} THEN 1 - vector_distance_cos(v.vector, query.vector) END
               AS similarity
      FROM query CROSS JOIN ${entries}
      CROSS JOIN board_vectors v ON v.sequence = r.sequence AND v.model = ${model}
      WHERE ${matching(project, filter)} AND v.vector IS NOT NULL
      ORDER BY size = ${bytes}, similarity DESC
      LIMIT ${count}`);
    // The endpoint now serves another model under the same name, so the old vectors are made again.
    if (rows.some(({ size }) => size !== bytes)) {
      await this.db.write(
        deleteVectors(sql`SELECT sequence FROM board_vectors WHERE model = ${model} AND length(vector) != ${bytes}`),
      );
    }
    return rows.flatMap(({ id, similarity }): Similarity[] => (similarity === null ? [] : [{ id, similarity }]));
  }

  async tidy(): Promise<number> {
    return 0;
  }

  /** The number of components in the model's latest vector, if it has made any. */
  async dimensions(model: string): Promise<number | undefined> {
    const [row] = await this.db.read<{ bytes: number }>(sql`
      SELECT length(vector) AS bytes FROM board_vectors
      WHERE model = ${model} AND vector IS NOT NULL
      ORDER BY copied_to = '' DESC, sequence DESC
      LIMIT 1`);
    return row && row.bytes / COMPONENT_BYTES;
  }

  /** Some of a model's vectors of one size that a collection lacks. */
  async uncopied(collection: string, model: string, dimensions: number, limit: number): Promise<StoredVector[]> {
    const rows = await this.db.read<Omit<StoredVector, "vector"> & { vector: string }>(sql`
      SELECT r.project, r.id, r.kind, v.text_hash, vector_extract(v.vector) AS vector
      FROM ${chosenRows(notCopiedTo(collection))} CROSS JOIN board_vectors v ON v.sequence = r.sequence
      WHERE v.model = ${model} AND length(v.vector) = ${dimensions * COMPONENT_BYTES}
      LIMIT ${limit}`);
    return rows.map((row) => ({ ...row, vector: JSON.parse(row.vector) as number[] }));
  }

  /** Notes that a collection has these vectors. One that was deleted while it was being sent is to be removed there. */
  async markCopied(collection: string, vectors: StoredVector[]): Promise<void> {
    const sent = sql`json_each(${json(vectors.map(({ project, id, text_hash }) => [project, id, text_hash]))})`;
    await this.db.write([
      sql`
        UPDATE board_vectors SET copied_to = ${collection}
        FROM ${sent} CROSS JOIN board_records r ON r.project = value ->> 0 AND r.id = value ->> 1
        WHERE board_vectors.sequence = r.sequence AND board_vectors.text_hash = value ->> 2`,
      sql`
        INSERT OR IGNORE INTO board_vector_removals (collection, project, id)
        SELECT ${collection}, value ->> 0, value ->> 1 FROM ${sent}
        WHERE NOT EXISTS (
          SELECT 1 FROM board_records r CROSS JOIN board_vectors v ON v.sequence = r.sequence
          WHERE r.project = value ->> 0 AND r.id = value ->> 1 AND v.copied_to = ${collection})`,
    ]);
  }

  /** By collection, how many vectors it should have. */
  async copies(): Promise<Map<string, number>> {
    const rows = await this.db.read<{ copied_to: string; count: number }>(sql`
      SELECT copied_to, count(*) AS count FROM board_vectors GROUP BY copied_to`);
    return new Map(rows.map(({ copied_to, count }) => [copied_to, count]));
  }

  async forgetCopy(collection: string): Promise<void> {
    await this.db.write([sql`UPDATE board_vectors SET copied_to = '' WHERE copied_to = ${collection}`]);
  }

  removals(limit: number): Promise<VectorRemoval[]> {
    return this.db.read(sql`SELECT collection, project, id FROM board_vector_removals LIMIT ${limit}`);
  }

  /** If an entry's next vector reached the collection before the removal did, it is sent again. */
  async markRemoved(removals: VectorRemoval[]): Promise<void> {
    const done = sql`(
      SELECT value ->> 'collection', value ->> 'project', value ->> 'id' FROM json_each(${json(removals)}))`;
    await this.db.write([
      sql`
        UPDATE board_vectors SET copied_to = ''
        FROM json_each(${json(removals)})
        CROSS JOIN board_records r ON r.project = value ->> 'project' AND r.id = value ->> 'id'
        WHERE board_vectors.sequence = r.sequence AND copied_to = value ->> 'collection'`,
      sql`DELETE FROM board_vector_removals WHERE (collection, project, id) IN ${done}`,
    ]);
  }
}
