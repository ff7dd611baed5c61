import sql from "sql-template-tag";
import type { Entry } from "../../model/board.ts";
import type { Similarity, VectorStore } from "../../model/board-store.ts";
import { chosenRows, matching, readPage, textHash, toProjectRecord } from "./board-rows.ts";
import { type Database, json } from "./database.ts";

/** `vector32` keeps each component as a float of four bytes. */
const COMPONENT_BYTES = 4;

/** Vectors beside the entries' rows, searched exactly by libSQL's own functions. */
export function vectorStore(db: Database): VectorStore {
  return {
    async unembedded(model, limit, project) {
      const entries = project ? matching(project, {}) : sql`r.kind IN ('task', 'memory')`;
      // An entry from release 0.1.0 has no text_hash until it is indexed again.
      const source = chosenRows(sql`
        SELECT r.sequence FROM board_records r
        WHERE ${entries} AND NOT EXISTS (
          SELECT 1 FROM board_vectors v
          WHERE v.sequence = r.sequence AND v.model = ${model} AND v.text_hash = coalesce(r.text_hash, v.text_hash))
        ORDER BY r.sequence DESC
        LIMIT ${limit}`);
      return (await readPage(db, { source })).rows.map(toProjectRecord<Entry>);
    },

    async save(model, entries) {
      if (entries.length === 0) return;
      const rows = entries.map(({ project, record, vector }) => {
        return { project, id: record.id, text_hash: textHash(record), vector };
      });
      await db.write([
        sql`
          INSERT OR REPLACE INTO board_vectors (sequence, model, text_hash, vector)
          SELECT r.sequence, ${model}, value ->> 'text_hash',
                 CASE WHEN value ->> 'vector' IS NOT NULL THEN vector32(value ->> 'vector') END
          FROM json_each(${json(rows)})
          CROSS JOIN board_records r ON r.project = value ->> 'project' AND r.id = value ->> 'id'
          WHERE r.kind != 'ending' AND coalesce(r.text_hash = value ->> 'text_hash', true)`,
      ]);
    },

    async nearest(project, filter, model, vector, count) {
      const bytes = vector.length * COMPONENT_BYTES;
      const rows = await db.read<{ id: string; size: number; similarity: number | null }>(sql`
        WITH query AS MATERIALIZED (SELECT vector32(${json(vector)}) AS vector)
        SELECT r.id, length(v.vector) AS size,
               CASE WHEN length(v.vector) = ${bytes} THEN 1 - vector_distance_cos(v.vector, query.vector) END
                 AS similarity
        FROM query CROSS JOIN board_records r
        CROSS JOIN board_vectors v ON v.sequence = r.sequence AND v.model = ${model} AND v.text_hash = r.text_hash
        WHERE ${matching(project, filter)} AND v.vector IS NOT NULL
        ORDER BY size = ${bytes}, similarity DESC
        LIMIT ${count}`);
      // The endpoint now serves another model under the same name, so the old vectors are made again.
      if (rows.some(({ size }) => size !== bytes)) {
        await db.write([sql`DELETE FROM board_vectors WHERE model = ${model} AND length(vector) != ${bytes}`]);
      }
      return rows.flatMap(({ id, similarity }): Similarity[] => (similarity === null ? [] : [{ id, similarity }]));
    },
  };
}
