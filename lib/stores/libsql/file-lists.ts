/** A snapshot never changes, so the list of its files is read once a process. */
import { LRUCache } from "lru-cache";
import sql from "sql-template-tag";
import type { FileKind, ParseStatus } from "../../model/structure.ts";
import type { FileList, ListedFile, View } from "../../model/view.ts";
import type { Database } from "./database.ts";
import { readPages } from "./pages.ts";

/** About 2 MB. */
const FILES_PER_PAGE = 25_000;
/** Up to 20 MB of a Worker's 128. A larger project counts as half of this, so that a base and a delta on it fit. */
const CACHED_FILES = 100_000;

const cached = new LRUCache<string, FileList>({
  maxSize: CACHED_FILES,
  sizeCalculation: (files) => Math.min(files.size + 1, CACHED_FILES / 2),
});
/** By database, since one request of a Worker may not wait for another's. */
const beingRead = new WeakMap<Database, Map<string, Promise<FileList>>>();

type Row = [
  version: number,
  present: number,
  path: string,
  kind: FileKind,
  language: string,
  size_bytes: number,
  line_count: number,
  parse_status: ParseStatus,
  definition_count: number,
];

function rowsOf(db: Database, snapshot: number): Promise<Row[]> {
  return readPages<Row>(
    db,
    FILES_PER_PAGE,
    (last, limit) => sql`
      SELECT json_array(f.version, f.present, v.path, v.kind, v.language, v.size_bytes, v.line_count, v.parse_status,
                        v.definition_count) AS item
      FROM snapshot_files f LEFT JOIN versions v ON v.id = f.version
      WHERE f.snapshot = ${snapshot} AND f.version > ${last?.[0] ?? 0}
      ORDER BY f.version
      LIMIT ${limit}`,
  );
}

async function readList(db: Database, view: View): Promise<FileList> {
  const isFull = view.base === view.snapshot;
  const [rows, inherited] = await Promise.all([
    rowsOf(db, view.snapshot),
    isFull ? [] : listFiles(db, { ...view, snapshot: view.base, stamp: view.base_stamp }),
  ]);
  const files = new Map<number, ListedFile>(inherited);
  for (const [version, present, path, kind, language, size_bytes, line_count, parse_status, definition_count] of rows) {
    if (present)
      files.set(version, { version, path, kind, language, size_bytes, line_count, parse_status, definition_count });
    else files.delete(version);
  }
  return files;
}

export async function listFiles(db: Database, view: View): Promise<FileList> {
  const known = cached.get(view.stamp);
  if (known) return known;
  const reads = beingRead.get(db) ?? new Map<string, Promise<FileList>>();
  const read = reads.get(view.stamp) ?? readList(db, view).finally(() => reads.delete(view.stamp));
  beingRead.set(db, reads.set(view.stamp, read));
  const files = await read;
  cached.set(view.stamp, files);
  return files;
}
