/** A file's row, as every list of files reads it. */
import sql, { raw } from "sql-template-tag";
import { chunks } from "../../model/lists.ts";
import type { FileKind, ParseStatus } from "../../model/structure.ts";
import type { FileList, ListedFile, View } from "../../model/view.ts";
import { type Database, json } from "./database.ts";
import { readPages } from "./pages.ts";
import { summaryOf } from "./summaries.ts";

/** About 400 kB, and under the 5 MB that a value may have even if every path is at the limit. */
export const FILES_PER_READ = 4000;
/** Sorts after every character. */
export const END_OF_PATHS = raw("char(1114111)");

export type FileRow = [
  version: number,
  path: string,
  kind: FileKind,
  language: string,
  size_bytes: number,
  line_count: number,
  parse_status: ParseStatus,
  definition_count: number,
];

/** A `FileRow` of `versions v`. */
export const FILE_ROW = raw(`json_array(
  v.id, v.path, v.kind, v.language, v.size_bytes, v.line_count, v.parse_status, v.definition_count)`);

export function toFile(row: FileRow): ListedFile {
  const [version, path, kind, language, size_bytes, line_count, parse_status, definition_count] = row;
  return { version, path, kind, language, size_bytes, line_count, parse_status, definition_count };
}

export async function filesOf(db: Database, view: View, versions: Iterable<number>): Promise<FileList> {
  const select = (some: number[]): Promise<FileRow[]> =>
    readPages<FileRow>(
      db,
      FILES_PER_READ + 1,
      (last, limit) => sql`
        SELECT ${FILE_ROW} AS item
        FROM json_each(${json(some)}) wanted CROSS JOIN versions v ON v.id = wanted.value
        WHERE wanted.value > ${last?.[0] ?? 0}
        LIMIT ${limit}`,
    );
  const rising = [...new Set(versions)].sort((a, b) => a - b);
  const [{ files }, ...pages] = await Promise.all([summaryOf(db, view), ...chunks(rising, FILES_PER_READ).map(select)]);
  return new Map(pages.flat().flatMap((row) => (files.has(row[0]) ? [[row[0], toFile(row)]] : [])));
}
