/**
 * A full snapshot also keeps its files in pages, by path. What has to look at every file below a
 * folder, such as a glob or a sum, then reads one row for 500 files, and holds a few pages at a time.
 */
import sql, { type Sql } from "sql-template-tag";
import { chunks } from "../../model/lists.ts";
import type { ListedFile, View } from "../../model/view.ts";
import type { Database } from "./database.ts";
import { END_OF_PATHS, FILE_ROW, type FileRow, filesOf, toFile } from "./file-rows.ts";
import { readPage } from "./pages.ts";
import { summaryOf } from "./summaries.ts";

const FILES_PER_PAGE = 500;
/** About 2 MB. */
const PAGES_PER_READ = 40;

/** Does nothing for a delta. */
export function insertPages(snapshot: number): Sql {
  return sql`
    INSERT OR IGNORE INTO snapshot_pages (snapshot, first_path, last_path, files)
    SELECT ${snapshot}, min(path), max(path), group_concat(item)
    FROM (
      SELECT v.path, ${FILE_ROW} AS item, (row_number() OVER (ORDER BY v.path) - 1) / ${FILES_PER_PAGE} AS page
      FROM snapshots s
      CROSS JOIN snapshot_files f ON f.snapshot = s.id
      CROSS JOIN versions v ON v.id = f.version
      WHERE s.id = ${snapshot} AND s.base = s.id)
    GROUP BY page`;
}

/** Gives `take` the view's files, some at a time and in no order: all that start with a prefix, and maybe others. */
export async function eachFile(
  db: Database,
  view: View,
  prefixes: string[],
  take: (files: ListedFile[]) => void,
): Promise<void> {
  const readAfter = (after: string) =>
    readPage<[last_path: string, ...files: FileRow[]]>(
      db,
      PAGES_PER_READ,
      (limit) => sql`
        SELECT '[' || json_quote(last_path) || ',' || files || ']' AS item
        FROM snapshot_pages
        WHERE snapshot = ${view.base} AND last_path >= max(${prefixes[0]}, ${after}) AND last_path != ${after}
          AND first_path < ${prefixes.at(-1)} || ${END_OF_PATHS}
        ORDER BY last_path
        LIMIT ${limit}`,
    );
  let [{ files }, base, pages, read] = await Promise.all([
    summaryOf(db, view),
    summaryOf(db, { ...view, snapshot: view.base, stamp: view.base_stamp }),
    db.read(sql`SELECT 1 FROM snapshot_pages WHERE snapshot = ${view.base} LIMIT 1`),
    readAfter(""),
  ]);
  for (;;) {
    for (const [, ...rows] of read.items) take(rows.map(toFile).filter(({ version }) => files.has(version)));
    if (read.isLast) break;
    read = await readAfter(read.items.at(-1)?.[0] ?? "");
  }
  // The pages are derived, and may have yet to be made.
  const unpaged = pages.length > 0 ? files.minus(base.files) : files;
  for (const some of chunks([...unpaged], FILES_PER_PAGE * PAGES_PER_READ)) {
    take([...(await filesOf(db, view, some)).values()]);
  }
}
