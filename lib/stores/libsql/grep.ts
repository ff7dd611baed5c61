import sql, { join, type Sql } from "sql-template-tag";
import { quickToTry } from "../../code/grep/literals.ts";
import type { LineRange } from "../../model/code.ts";
import type { DefinitionRange, FoundBlock, GrepStore, Literals, Room } from "../../model/grep.ts";
import { type Database, json } from "./database.ts";
import { findStretches } from "./indexes/trigrams.ts";
import { blockId, LINES_PER_VERSION } from "./text.ts";

/** Each literal costs the database a pass over a block. With more, it is quicker to send the block. */
const MAX_LITERALS_TRIED = 16;

/** Whether `b.text` has the literals. LIKE ignores the case of ASCII letters alone, just as they do. */
function hasLiterals(literals: Literals): Sql {
  const has = (literal: string): Sql => sql`b.text LIKE ${`%${literal.replace(/[%_\\]/g, "\\$&")}%`} ESCAPE '\\'`;
  const clauses = quickToTry(literals)
    .filter((clause) => clause.length <= MAX_LITERALS_TRIED)
    .map((clause) => sql`(${join(clause.map(has), " OR ")})`);
  return clauses.length === 0 ? sql`1` : join(clauses, " AND ");
}

/** CROSS JOIN fixes the order of the loops, so the inner LIMIT stops the scan at the right block without a sort. */
function selectBlocks(stretches: LineRange[], literals: Literals, room: Room): Sql {
  const ids = stretches.map(({ version, start_line, end_line }) => [
    blockId(version, start_line),
    blockId(version, end_line),
  ]);
  return sql`
    WITH found AS MATERIALIZED (
      SELECT r.key AS stretch, b.id, octet_length(b.text) AS bytes
      FROM json_each(${json(ids)}) r
      CROSS JOIN text_blocks b
        ON b.id BETWEEN (SELECT max(id) FROM text_blocks WHERE id <= r.value ->> 0) AND r.value ->> 1
      WHERE ${hasLiterals(literals)}
      LIMIT ${room.blocks + 1}),
    placed AS MATERIALIZED (
      SELECT stretch, id, row_number() OVER so_far <= ${room.blocks} AND sum(bytes) OVER so_far - bytes < ${room.bytes} AS fits
      FROM found
      WINDOW so_far AS (ORDER BY stretch, id))
    SELECT stretch, id % ${LINES_PER_VERSION} AS start_line,
           iif(fits, (SELECT text FROM text_blocks WHERE id = placed.id), NULL) AS text
    FROM placed`;
}

type DefinitionRow = [version: number, ordinal: number, start: number, end: number, name: string];

export function grepStore(db: Database): GrepStore {
  return {
    candidates: (view, literals, most) => findStretches(db, view, literals, most),

    async blocks(stretches, literals, room) {
      const blocks = await db.read<FoundBlock>(selectBlocks(stretches, literals, room));
      // Sorted here, where that does not copy their text.
      return blocks.sort((a, b) => a.stretch - b.stretch || a.start_line - b.start_line);
    },

    async definitionsAround(ranges) {
      if (ranges.length === 0) return [];
      const wanted = ranges.map(({ version, start_line, end_line }) => [version, start_line, end_line]);
      // One cell, since the client is slow to build each. A file's definitions are its first spans.
      const [row] = await db.read<{ found: string }>(sql`
        WITH wanted AS MATERIALIZED (
          SELECT value ->> 0 AS version, value ->> 1 AS first_line, value ->> 2 AS last_line
          FROM json_each(${json(wanted)}))
        SELECT json_group_array(
                 json_array(v.id, s.id & 65535, s.start_line, s.end_line, s.qualified_name)) AS found
        FROM wanted w
        CROSS JOIN versions v ON v.id = w.version
        CROSS JOIN spans s ON s.id BETWEEN v.id << 16 AND (v.id << 16) + v.definition_count - 1
        WHERE s.start_line <= w.last_line AND s.end_line >= w.first_line`);
      return (JSON.parse(row?.found ?? "[]") as DefinitionRow[])
        .sort((a, b) => a[1] - b[1])
        .map(([version, , start_line, end_line, qualified_name]): DefinitionRange => {
          return { version, start_line, end_line, qualified_name };
        });
    },
  };
}
