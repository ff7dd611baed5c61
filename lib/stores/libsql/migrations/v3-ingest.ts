/** Text is compressed, and a version says what its text lacks and has one name for its parser. */
import sql, { join } from "sql-template-tag";
import { compress } from "../compression.ts";
import type { Database } from "../database.ts";
import { readPage } from "../pages.ts";

/** About 2 MB. */
const BLOCKS_PER_WRITE = 400;

async function compressText(db: Database): Promise<void> {
  for (let after = 0; ; ) {
    const { items, isLast } = await readPage<[id: number, text: string]>(
      db,
      BLOCKS_PER_WRITE,
      (limit) => sql`
        SELECT json_array(id, text) AS item
        FROM text_blocks
        WHERE id > ${after} AND typeof(text) = 'text'
        LIMIT ${limit}`,
    );
    if (items.length === 0) return;
    const rows = items.map(([id, text]) => sql`(${id}, ${compress(text)})`);
    await db.write([sql`UPDATE text_blocks SET text = column2 FROM (VALUES ${join(rows)}) WHERE id = column1`]);
    if (isLast) return;
    after = items.at(-1)?.[0] ?? after;
  }
}

export const VERSION_CHANGES = [
  compressText,
  "ALTER TABLE versions DROP COLUMN parser_version",

  // See model/gaps.ts. Until a file is parsed again, nothing is known of what was left out.
  "ALTER TABLE versions ADD COLUMN gap TEXT",
  `UPDATE versions SET gap = '{"anything":true}'
   WHERE language = 'jupyter' OR diagnostics LIKE '%"Masked %' OR diagnostics LIKE '%is not UTF-8%'
      OR (parse_status = 'skipped' AND size_bytes > 0 AND diagnostics NOT LIKE '%binary%')`,
  "CREATE INDEX versions_with_gap ON versions (project, path) WHERE gap IS NOT NULL",
];
