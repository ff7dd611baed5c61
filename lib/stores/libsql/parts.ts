/** Stores a large file a part at a time. No snapshot can show it before the last. */
import sql, { type Sql } from "sql-template-tag";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { CheckedPart } from "../../model/upload-part.ts";
import type { Upload } from "../../model/upload-store.ts";
import type { Database } from "./database.ts";
import { insertSpans, markStored } from "./facts.ts";
import { storeGraph } from "./graph.ts";
import type { Piece } from "./indexes/index.ts";
import { readNames } from "./indexes/pieces.ts";
import { addToIndexes } from "./indexes/registry.ts";
import { SPANS_PER_VERSION, spanOf } from "./rows.ts";
import { insertText, toBlocks } from "./text.ts";
import { discardParts, keepAlive, type Reservation, readReservations } from "./versions.ts";

/** The number of a file's spans, if they fit together and within its lines. */
async function countSoundSpans(db: Database, version: number, lineCount: number): Promise<number | undefined> {
  const [row] = await db.read<{ count: number; is_sound: number | null }>(sql`
    SELECT count(*) AS count,
           count(*) = max(id & 65535) + 1 AND count(*) = count(DISTINCT key) AND max(end_line) <= ${lineCount} AS is_sound
    FROM spans
    WHERE ${spanOf("id", version)}`);
  return row?.is_sound === 0 ? undefined : row?.count;
}

/** The statements for the last part, which has no text. Undefined when the parts before it do not make a file. */
async function finish(db: Database, piece: Piece, part: CheckedPart): Promise<Sql[] | undefined> {
  const { version } = piece;
  const line_count = part.first_line - 1;
  const [definitions, span_count] = await Promise.all([
    readNames(db, version),
    countSoundSpans(db, version, line_count),
  ]);
  if (!part.file || span_count === undefined) return undefined;
  if (part.file.parse_status === "skipped" && span_count > 0) return undefined;
  const { references = {} } = part.file;
  return [
    ...storeGraph([{ version, definitions, references }]),
    ...addToIndexes([{ ...piece, outline: { definitions, references } }]),
    markStored([{ ...part.file, version, line_count, span_count, definition_count: definitions.length }]),
  ];
}

function append(piece: Piece, part: CheckedPart, before: Reservation): Sql[] {
  const { version } = piece;
  return [
    ...insertText([piece]),
    insertSpans([{ version, spans: part.spans }]),
    ...addToIndexes([piece]),
    sql`
      UPDATE versions
      SET received_parts = ${part.number + 1}, line_count = ${before.line_count + part.lines.length},
          size_bytes = ${before.size_bytes + part.text_bytes}, span_count = coalesce(span_count, 0) + ${part.spans.length}
      WHERE id = ${version}`,
  ];
}

async function repeatsAnOrdinal(db: Database, version: number, { spans }: CheckedPart): Promise<boolean> {
  const ids = JSON.stringify(spans.map(({ ordinal }) => version * SPANS_PER_VERSION + ordinal));
  return (await db.read(sql`SELECT 1 FROM json_each(${ids}) CROSS JOIN spans ON spans.id = value LIMIT 1`)).length > 0;
}

/** False when the part, or the whole file, was there already. */
export async function storePart(db: Database, upload: Upload, part: CheckedPart, now: number): Promise<boolean> {
  const reservationOf = await readReservations(db, upload, [part.path]);
  const before = reservationOf(part);
  const { version, received_parts } = before;
  if (!before.is_needed || part.number < received_parts) return false;
  // Only the last part says whether the file is skipped.
  const limit = part.file && part.file.parse_status !== "skipped" ? LIMITS.fileBytes : LIMITS.searchedBytes;
  if (before.size_bytes + part.text_bytes > limit) {
    throw new HiveError("too_large", `${part.path}: a file may have ${limit} bytes of text.`);
  }

  const piece = { ...part, project: upload.project, version, blocks: toBlocks(part.lines, part.first_line) };
  const isNext = part.number === received_parts && part.first_line === before.line_count + 1;
  let statements: Sql[] | undefined;
  if (isNext && part.file) statements = await finish(db, piece, part);
  else if (isNext && !(await repeatsAnOrdinal(db, version, part))) statements = append(piece, part, before);

  const isAsRead = sql`
    (SELECT parse_status IS NULL AND received_parts = ${received_parts} FROM versions WHERE id = ${version})`;
  const written = await db.writeIf(isAsRead, [...(statements ?? discardParts([version])), keepAlive(upload, now)]);
  if (!written) return storePart(db, upload, part, now);
  if (statements) return true;
  const problem = `${part.path}: part ${part.number} does not go with the parts that came before it.`;
  throw new HiveError("conflict", `${problem} Send the file again from its first part.`, { restart: true });
}
