import { hexToBytes } from "@noble/hashes/utils";
import sql, { join, raw, type Sql } from "sql-template-tag";
import type { LineRange } from "../../model/code.ts";
import { chunks, groupBy } from "../../model/lists.ts";
import { type Compressed, compress, decompress } from "./compression.ts";
import { type Database, json } from "./database.ts";
import { inflatedBlock } from "./inflated-blocks.ts";
import { readPage, readPages } from "./pages.ts";

/** A block's row id is `version << 24 | its first line`. A file within the size limit has fewer lines than this. */
export const LINES_PER_VERSION = 2 ** 24;

/** The row id that a block which starts at this line would have. */
export function blockId(version: number, line: number): number {
  return version * LINES_PER_VERSION + Math.min(line, LINES_PER_VERSION - 1);
}

/**
 * Text is kept in compressed blocks of whole lines, so that a snippet from a huge file costs no more
 * than any other. Larger blocks would shrink further, but waste more of the pages that they lie in.
 */
const BLOCK_CHARS = 4550;

export interface TextBlock {
  first_line: number;
  lines: string[];
}

/** Cuts lines into the blocks in which they are stored. */
export function toBlocks(lines: string[], first_line: number): TextBlock[] {
  const blocks: TextBlock[] = [];
  let first = 0;
  let chars = 0;
  for (const [index, line] of lines.entries()) {
    chars += line.length + 1;
    if (chars < BLOCK_CHARS && index < lines.length - 1) continue;
    blocks.push({ first_line: first_line + first, lines: lines.slice(first, index + 1) });
    first = index + 1;
    chars = 0;
  }
  return blocks;
}

/** A statement may have only so many values. */
const BLOCKS_PER_INSERT = 5000;

export function insertText(files: { version: number; blocks: TextBlock[] }[]): Sql[] {
  const rows = files.flatMap(({ version, blocks }) =>
    blocks.map(({ first_line, lines }) => sql`(${blockId(version, first_line)}, ${compress(lines.join("\n"))})`),
  );
  return chunks(rows, BLOCKS_PER_INSERT).map((some) => sql`INSERT INTO text_blocks VALUES ${join(some)}`);
}

export function deleteText(version: number): Sql {
  const first = version * LINES_PER_VERSION;
  return sql`DELETE FROM text_blocks WHERE id >= ${first} AND id < ${first + LINES_PER_VERSION}`;
}

/** JSON cannot hold bytes, so where blocks travel in it, they are written in hex. */
type BlockRow = [id: number, hex: string];

function toBlock([id, hex]: BlockRow): TextBlock {
  return { first_line: id % LINES_PER_VERSION, lines: decompress(hexToBytes(hex)).split("\n") };
}

function linesOf(blocks: TextBlock[], first: number, last: number): string[] {
  return blocks
    .filter(({ first_line }) => first_line <= last)
    .flatMap(({ first_line, lines }) => lines.slice(Math.max(0, first - first_line), last - first_line + 1));
}

/** Selects one cell for `linesIn`: the blocks that hold some lines. */
export function blocksOf(version: string, first: string, last: string): Sql {
  const idOf = (line: string): Sql => raw(`${version} * ${LINES_PER_VERSION} + ${line}`);
  return sql`
    SELECT json_group_array(json_array(id, hex(text)))
    FROM text_blocks
    WHERE id BETWEEN (SELECT max(id) FROM text_blocks WHERE id <= ${idOf(first)}) AND ${idOf(last)}`;
}

export function linesIn(db: Database, cell: string, first: number, last: number): string[] {
  const blocks = (JSON.parse(cell) as BlockRow[]).map(([id, hex]) => ({
    first_line: id % LINES_PER_VERSION,
    lines: inflatedBlock(id, hexToBytes(hex), db.heapBytes).split("\n"),
  }));
  return linesOf(blocks, first, last);
}

export async function readLines(db: Database, ranges: LineRange[]): Promise<string[][]> {
  if (ranges.length === 0) return [];
  const bounds = ranges.map(({ version, start_line, end_line }) => [
    blockId(version, start_line),
    blockId(version, end_line),
  ]);
  const rows = await db.read<{ id: number; text: Compressed }>(sql`
    SELECT id, text FROM text_blocks
    WHERE id IN (
      SELECT b.id
      FROM json_each(${json(bounds)}) r
      JOIN text_blocks b
        ON b.id BETWEEN (SELECT max(id) FROM text_blocks WHERE id <= r.value ->> 0) AND r.value ->> 1)
    ORDER BY id`);
  const blocks = rows.map(({ id, text }) => ({
    version: Math.floor(id / LINES_PER_VERSION),
    first_line: id % LINES_PER_VERSION,
    lines: decompress(text).split("\n"),
  }));
  const byVersion = groupBy(blocks, ({ version }) => version);
  return ranges.map(({ version, start_line, end_line }) => linesOf(byVersion.get(version) ?? [], start_line, end_line));
}

/** About 2 MB of text. */
const BLOCKS_PER_PAGE = 400;

/** The blocks whose ids lie in these ranges, which rise. */
function readRanges(db: Database, ranges: [first: number, last: number][]): Promise<BlockRow[]> {
  return readPages<BlockRow>(
    db,
    BLOCKS_PER_PAGE,
    (last, limit) => sql`
      SELECT json_array(b.id, hex(b.text)) AS item
      FROM json_each(${json(ranges)}) r CROSS JOIN text_blocks b
      WHERE b.id BETWEEN max(r.value ->> 0, ${(last?.[0] ?? 0) + 1}) AND r.value ->> 1
      LIMIT ${limit}`,
  );
}

/** All the blocks of each of these versions, which rise. */
export async function readBlocks(db: Database, versions: number[]): Promise<Map<number, TextBlock[]>> {
  const rows = await readRanges(
    db,
    versions.map((version) => [version * LINES_PER_VERSION, (version + 1) * LINES_PER_VERSION - 1]),
  );
  const byVersion = groupBy(rows, ([id]) => Math.floor(id / LINES_PER_VERSION));
  return new Map([...byVersion].map(([version, own]) => [version, own.map(toBlock)]));
}

/** The blocks from the one that starts at a line, until they have `bytes` between them. */
export async function readSomeBlocks(db: Database, version: number, line: number, bytes: number): Promise<TextBlock[]> {
  const { items } = await readPage<BlockRow>(
    db,
    Math.ceil(bytes / BLOCK_CHARS),
    (limit) => sql`
      SELECT json_array(id, hex(text)) AS item
      FROM text_blocks
      WHERE id >= ${blockId(version, line)} AND id < ${blockId(version + 1, 0)}
      LIMIT ${limit}`,
  );
  const blocks: TextBlock[] = [];
  let chars = 0;
  for (const row of items) {
    if (chars >= bytes) break;
    const block = toBlock(row);
    blocks.push(block);
    chars += block.lines.reduce((sum, { length }) => sum + length + 1, 0);
  }
  return blocks;
}
