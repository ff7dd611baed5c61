import sql, { type Sql } from "sql-template-tag";
import type { LineRange } from "../../model/code.ts";
import type { FileWithGap, Gap } from "../../model/gaps.ts";
import type { DefinitionRange, FoundBlock, GrepStore, Room } from "../../model/grep.ts";
import type { View } from "../../model/view.ts";
import type { Compressed } from "./compression.ts";
import { type Database, json } from "./database.ts";
import { FILE_ROW, type FileRow, toFile } from "./file-rows.ts";
import { findStretches } from "./indexes/trigrams.ts";
import { inflatedBlock } from "./inflated-blocks.ts";
import { readPage } from "./pages.ts";
import { visible } from "./rows.ts";
import { blockId, LINES_PER_VERSION } from "./text.ts";

/** The database's protocol stops at 10 MB, bytes travel as base64, and a line of 3 MB may come on top. */
const MAX_COMPRESSED_BYTES = 4_000_000;

/** CROSS JOIN fixes the order of the loops, so the inner LIMIT stops the scan at the right block without a sort. */
function selectBlocks(stretches: LineRange[], room: Room): Sql {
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
      LIMIT ${room.blocks + 1}),
    placed AS MATERIALIZED (
      SELECT stretch, id,
             row_number() OVER so_far <= ${room.blocks}
               AND sum(bytes) OVER so_far - bytes < ${MAX_COMPRESSED_BYTES} AS fits
      FROM found
      WINDOW so_far AS (ORDER BY stretch, id))
    SELECT stretch, id % ${LINES_PER_VERSION} AS start_line,
           iif(fits, (SELECT text FROM text_blocks WHERE id = placed.id), NULL) AS text
    FROM placed`;
}

async function readBlocks(db: Database, stretches: LineRange[], room: Room): Promise<FoundBlock[]> {
  const rows = await db.read<Omit<FoundBlock, "text"> & { text: Compressed | null }>(selectBlocks(stretches, room));
  // Sorted here, where that does not copy their text.
  rows.sort((a, b) => a.stretch - b.stretch || a.start_line - b.start_line);
  const blocks: FoundBlock[] = [];
  let chars = 0;
  for (const row of rows) {
    const id = blockId(stretches[row.stretch]?.version ?? 0, row.start_line);
    const text = row.text && chars < room.chars ? inflatedBlock(id, row.text, db.heapBytes) : null;
    blocks.push({ stretch: row.stretch, start_line: row.start_line, text });
    if (text === null) break;
    chars += text.length;
  }
  return blocks;
}

async function readGaps(db: Database, view: View, most: number): ReturnType<GrepStore["gaps"]> {
  const { items, isLast } = await readPage<[file: FileRow, gap: Gap]>(
    db,
    most,
    (limit) => sql`
      SELECT json_array(${FILE_ROW}, json(v.gap)) AS item
      FROM versions v INDEXED BY versions_with_gap
      WHERE v.project = ${view.project} AND v.gap IS NOT NULL AND ${visible(view, "v.id")}
      ORDER BY v.path
      LIMIT ${limit}`,
  );
  return { files: items.map(([file, gap]): FileWithGap => ({ ...toFile(file), gap })), isAll: isLast };
}

type DefinitionRow = [version: number, ordinal: number, start: number, end: number, name: string];

export function grepStore(db: Database): GrepStore {
  return {
    candidates: (view, literals, most) => findStretches(db, view, literals, most),

    blocks: (stretches, room) => readBlocks(db, stretches, room),
    gaps: (view, most) => readGaps(db, view, most),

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
