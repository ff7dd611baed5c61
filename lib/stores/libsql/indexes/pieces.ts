/** Reads stored files back as the pieces that an index takes, a bounded amount at a time. */
import sql, { raw } from "sql-template-tag";
import type { IndexedSpan } from "../../../code/rank/indexed-words.ts";
import { groupBy } from "../../../model/lists.ts";
import type { FileReferences } from "../../../model/references.ts";
import { type Compressed, decompress } from "../compression.ts";
import { type Database, json, list } from "../database.ts";
import { unpackUses } from "../graph-rows.ts";
import { readPages } from "../pages.ts";
import { SPANS_PER_VERSION, spanOf } from "../rows.ts";
import { readBlocks, readLines, readSomeBlocks } from "../text.ts";
import type { Named, Piece } from "./index.ts";

/** Indexing takes some twenty times this in memory, and well under the 5 seconds that a write may have. */
const BYTES_PER_STEP = 1_000_000;
const VERSIONS_PER_STEP = 200;
/** A piece of a large file leaves room for its spans, which may outweigh its text. */
const TEXT_BYTES_PER_PIECE = 250_000;
const BYTES_PER_SPAN = 100;
const SPANS_PER_PAGE = 10_000;
/** More than this in one row could not be read back from a server, nor does a trace ever load it. */
const MAX_REFERENCE_BYTES = 6_000_000;

/** The place in the stored files at which a rebuild goes on. */
interface Place {
  next_version: number;
  next_line: number;
  next_piece: number;
}

export interface Cursor extends Place {
  /** Later files came after the index was emptied, so their uploads have added them. */
  last_version: number;
}

interface StoredVersion {
  project: number;
  version: number;
  path: string;
  language: string;
  kind: string;
  parse_status: string;
  line_count: number;
  definition_count: number;
  bytes: number;
}

type StoredSpan = IndexedSpan & { version: number };

const after = ({ version }: { version: number }): Place => ({
  next_version: version + 1,
  next_line: 1,
  next_piece: 0,
});

/** The spans of these versions that start within these lines. */
function readSpans(db: Database, versions: number[], first = 1, last = Number.MAX_SAFE_INTEGER): Promise<StoredSpan[]> {
  return readPages<StoredSpan>(
    db,
    SPANS_PER_PAGE,
    (previous, limit) => sql`
      SELECT json_object(
        'version', s.id >> 16, 'ordinal', s.id & 65535, 'kind', s.kind, 'name', s.name,
        'qualified_name', s.qualified_name, 'parent', s.parent, 'start_line', s.start_line,
        'end_line', s.end_line, 'text_end', s.text_end) AS item
      FROM json_each(${json(versions)}) wanted CROSS JOIN spans s ON ${spanOf("s.id", raw("wanted.value"))}
      WHERE +s.id > ${previous ? previous.version * SPANS_PER_VERSION + previous.ordinal : 0}
        AND s.start_line BETWEEN ${first} AND ${last}
      LIMIT ${limit}`,
  );
}

/** The names of a version's definitions. */
export async function readNames(db: Database, version: number): Promise<Named[]> {
  const first = version * SPANS_PER_VERSION;
  const rows = await readPages<[id: number, name: string, qualified_name: string]>(
    db,
    SPANS_PER_PAGE,
    (previous, limit) => sql`
      SELECT json_array(id, name, qualified_name) AS item
      FROM spans
      WHERE id > ${previous?.[0] ?? first - 1} AND id < ${first + SPANS_PER_VERSION} AND kind NOT IN ('part', 'lines')
      LIMIT ${limit}`,
  );
  return rows.map(([, name, qualified_name]) => ({ name, qualified_name }));
}

async function readReferences(db: Database, versions: number[]): Promise<Map<number, FileReferences>> {
  const rows = await db.read<{ version: number; declarations: string; uses: Compressed }>(sql`
    SELECT version, declarations, uses
    FROM graph_files
    WHERE version IN ${list(versions)} AND octet_length(declarations) + octet_length(uses) <= ${MAX_REFERENCE_BYTES}`);
  return new Map(
    rows.map(({ version, declarations, uses }) => [
      version,
      { ...(JSON.parse(declarations) as FileReferences), uses: unpackUses(decompress(uses)) },
    ]),
  );
}

async function wholeFiles(db: Database, files: StoredVersion[]): Promise<Piece[]> {
  const versions = files.map(({ version }) => version);
  const [text, allSpans, references] = await Promise.all([
    readBlocks(db, versions),
    readSpans(db, versions),
    readReferences(db, versions),
  ]);
  const spansOf = groupBy(allSpans, (span) => span.version);
  return files.map(({ definition_count, ...file }) => {
    const { version } = file;
    const [blocks = [], spans = []] = [text.get(version), spansOf.get(version)];
    const outline = { definitions: spans.slice(0, definition_count), references: references.get(version) ?? {} };
    const lines = blocks.flatMap((block) => block.lines);
    return { ...file, number: 0, blocks, spans, lines, first_line: 1, outline };
  });
}

async function pieceOf(db: Database, file: StoredVersion, cursor: Place): Promise<{ piece: Piece; next: Place }> {
  const { project, version, path } = file;
  const { next_line: first_line, next_piece: number } = cursor;
  const blocks = await readSomeBlocks(db, version, first_line, TEXT_BYTES_PER_PIECE);
  const own = blocks.flatMap((block) => block.lines);
  const next_line = first_line + own.length;
  const spans = await readSpans(db, [version], first_line, next_line - 1);
  const end_line = spans.reduce((last, span) => Math.max(last, span.text_end), 0);
  const [further = []] = await readLines(
    db,
    end_line < next_line ? [] : [{ version, start_line: next_line, end_line }],
  );
  const piece: Piece = { project, version, path, number, blocks, spans, lines: own.concat(further), first_line };
  if (own.length > 0 && next_line <= file.line_count) {
    return { piece, next: { next_version: version, next_line, next_piece: number + 1 } };
  }
  const [definitions, references] = await Promise.all([readNames(db, version), readReferences(db, [version])]);
  return {
    piece: { ...piece, outline: { definitions, references: references.get(version) ?? {} } },
    next: after(file),
  };
}

/** The next few small files, or the next piece of a large one. Undefined at the end. */
export async function readPieces(db: Database, cursor: Cursor): Promise<{ pieces: Piece[]; next: Place } | undefined> {
  const files = await db.read<StoredVersion>(sql`
    SELECT project, id AS version, path, language, kind, parse_status, line_count, definition_count,
           iif(line_count > 0, size_bytes, 0) + (span_count + relation_count) * ${BYTES_PER_SPAN} AS bytes
    FROM versions
    WHERE id BETWEEN ${cursor.next_version} AND ${cursor.last_version} AND parse_status IS NOT NULL
    ORDER BY id
    LIMIT ${VERSIONS_PER_STEP}`);
  const [first] = files;
  if (!first) return undefined;
  if (first.bytes > BYTES_PER_STEP) {
    // The file that the cursor was in may have been swept since.
    const start = first.version === cursor.next_version ? cursor : after({ version: first.version - 1 });
    const { piece, next } = await pieceOf(db, first, start);
    return { pieces: [piece], next };
  }
  let bytes = 0;
  const fitting = files.filter((file) => {
    bytes += file.bytes;
    return bytes <= BYTES_PER_STEP;
  });
  return { pieces: await wholeFiles(db, fitting), next: after(fitting.at(-1) ?? first) };
}
