import sql, { join, raw, type Sql } from "sql-template-tag";
import type { LineRange } from "../../model/code.ts";
import { groupBy } from "../../model/lists.ts";
import { type Database, json } from "./database.ts";
import { readPages } from "./pages.ts";

/** A block's row id is `version << 24 | its first line`. A file within the size limit has fewer lines than this. */
export const LINES_PER_VERSION = 2 ** 24;

/** The row id that a block which starts at this line would have. */
export function blockId(version: number, line: number): number {
  return version * LINES_PER_VERSION + Math.min(line, LINES_PER_VERSION - 1);
}

/**
 * Text is kept in blocks of whole lines, so that a snippet from a huge file costs no more than any other. A block of
 * this size fills one overflow page and an eighth of a leaf, which wastes the least room.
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

export function insertText(files: { version: number; blocks: TextBlock[] }[]): Sql[] {
  const rows = files.flatMap(({ version, blocks }) =>
    blocks.map(({ first_line, lines }) => sql`(${version * LINES_PER_VERSION + first_line}, ${lines.join("\n")})`),
  );
  return rows.length === 0 ? [] : [sql`INSERT INTO text_blocks VALUES ${join(rows)}`];
}

export function deleteText(version: number): Sql {
  const first = version * LINES_PER_VERSION;
  return sql`DELETE FROM text_blocks WHERE id >= ${first} AND id < ${first + LINES_PER_VERSION}`;
}

/** Selects one cell for `linesIn`: the number of a line, and below it the blocks from there that hold some lines. */
export function blocksOf(version: string, first: string, last: string): Sql {
  const idOf = (line: string): Sql => raw(`${version} * ${LINES_PER_VERSION} + ${line}`);
  return sql`
    SELECT (min(id) % ${LINES_PER_VERSION}) || char(10) || group_concat(text, char(10))
    FROM text_blocks
    WHERE id BETWEEN (SELECT max(id) FROM text_blocks WHERE id <= ${idOf(first)}) AND ${idOf(last)}`;
}

export function linesIn(blocks: string, first: number, last: number): string[] {
  const top = Number.parseInt(blocks, 10) - 1;
  return blocks.split("\n", last - top + 1).slice(first - top);
}

export async function readLines(db: Database, ranges: LineRange[]): Promise<string[][]> {
  if (ranges.length === 0) return [];
  const bounds = ranges.map(({ version, start_line, end_line }) => [
    blockId(version, start_line),
    blockId(version, end_line),
  ]);
  const rows = await db.read<{ id: number; text: string }>(sql`
    SELECT id, text FROM text_blocks
    WHERE id IN (
      SELECT b.id
      FROM json_each(${json(bounds)}) r
      JOIN text_blocks b
        ON b.id BETWEEN (SELECT max(id) FROM text_blocks WHERE id <= r.value ->> 0) AND r.value ->> 1)
    ORDER BY id`);
  const blocks = rows.map(({ id, text }) => ({
    version: Math.floor(id / LINES_PER_VERSION),
    first: id % LINES_PER_VERSION,
    lines: text.split("\n"),
  }));
  return ranges.map(({ version, start_line, end_line }) =>
    blocks
      .filter((block) => block.version === version && block.first <= end_line)
      .flatMap(({ first, lines }) => lines.slice(Math.max(0, start_line - first), end_line - first + 1)),
  );
}

/** About 2 MB. */
const BLOCKS_PER_PAGE = 400;

type BlockRow = [id: number, text: string];

function toBlock([id, text]: BlockRow): TextBlock {
  return { first_line: id % LINES_PER_VERSION, lines: text.split("\n") };
}

/** The blocks whose ids lie in these ranges, which rise. */
function readRanges(db: Database, ranges: [first: number, last: number][]): Promise<BlockRow[]> {
  return readPages<BlockRow>(
    db,
    BLOCKS_PER_PAGE,
    (last, limit) => sql`
      SELECT json_array(b.id, b.text) AS item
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
  const first = version * LINES_PER_VERSION + line;
  const sizes = await db.read<{ id: number; size: number }>(sql`
    SELECT id, octet_length(text) AS size
    FROM text_blocks
    WHERE id >= ${first} AND id < ${(version + 1) * LINES_PER_VERSION}
    LIMIT ${Math.ceil(bytes / BLOCK_CHARS)}`);
  let total = 0;
  const last = sizes.find(({ size }) => {
    total += size;
    return total >= bytes;
  });
  return (await readRanges(db, [[first, (last ?? sizes.at(-1))?.id ?? 0]])).map(toBlock);
}
