import sql, { raw, type Sql } from "sql-template-tag";
import type { Artifact, CodeStore, SkippedFile, Span } from "../../model/code.ts";
import { splitSpanId } from "../../model/ids.ts";
import type { View } from "../../model/view.ts";
import { type Database, json, list } from "./database.ts";
import { eachFile } from "./file-pages.ts";
import { filesOf } from "./file-rows.ts";
import { entriesOf, fileSet, filesNamed, listFiles } from "./files.ts";
import { below, SPAN_COLUMNS, spanOf, visible } from "./rows.ts";
import { summaryOf } from "./summaries.ts";
import { readLines } from "./text.ts";

type ArtifactRow = Omit<Artifact, "diagnostics" | "provisional"> & { diagnostics: string; provisional: number };

/** Spelled as the index `versions_not_whole` has it, or SQLite would not use that. */
const IS_NOT_WHOLE = raw("v.parse_status IN ('skipped', 'partial')");

export function codeStore(db: Database): CodeStore {
  const inView = (view: View): Sql => sql`v.project = ${view.project} AND ${visible(view, "v.id")}`;

  async function artifactsWhere(condition: Sql): Promise<Artifact[]> {
    const rows = await db.read<ArtifactRow>(sql`
      SELECT v.id AS version, v.artifact_id AS id, v.path, v.sha256, v.size_bytes, v.line_count, v.kind, v.language,
             v.parse_status, v.diagnostics, v.parsed_by, v.provisional
      FROM versions v
      WHERE ${condition}`);
    return rows.map((row) => ({
      ...row,
      diagnostics: JSON.parse(row.diagnostics) as string[],
      provisional: row.provisional === 1,
    }));
  }

  return {
    fileSet: (view, filter) => fileSet(db, view, filter),
    filesOf: (view, versions) => filesOf(db, view, versions),
    filesNamed: (view, names) => filesNamed(db, view, names),
    eachFile(view, folder, take) {
      const prefix = folder && `${folder}/`;
      return eachFile(db, view, [prefix], (files) => take(files.filter(({ path }) => path.startsWith(prefix))));
    },
    listFiles: (view, filter, page) => listFiles(db, view, filter, page),

    artifacts: (view, ids) => artifactsWhere(sql`${inView(view)} AND v.artifact_id IN ${list(ids)}`),

    withContent: (view, sha256s) =>
      artifactsWhere(sql`
        substr(v.sha256, 1, 8) IN ${list(sha256s.map((sha256) => sha256.slice(0, 8)))}
        AND v.sha256 IN ${list(sha256s)} AND ${inView(view)}`),

    folder: (view, folder, after, limit) =>
      artifactsWhere(sql`${inView(view)} AND ${below(folder, after)} ORDER BY v.path LIMIT ${limit}`),

    entries: async (view, folder, offset, limit) => (await entriesOf(db, view, folder)).slice(offset, offset + limit),

    spans: (view, ids) =>
      db.read<Span>(sql`
        SELECT ${SPAN_COLUMNS}
        FROM json_each(${json([...new Set(ids)].map(splitSpanId))}) wanted
        CROSS JOIN versions v ON v.artifact_id = wanted.value ->> 0 AND ${inView(view)}
        CROSS JOIN spans s ON ${spanOf("s.id", raw("v.id"))} AND s.key = wanted.value ->> 1`),

    outline: (version, offset, limit) =>
      db.read<Span>(sql`
        SELECT ${SPAN_COLUMNS}
        FROM versions v JOIN spans s ON ${spanOf("s.id", version)}
        WHERE v.id = ${version}
        ORDER BY s.start_line, s.end_line DESC, s.id
        LIMIT ${limit} OFFSET ${offset}`),

    lines: (ranges) => readLines(db, ranges),

    totals: async (view) => (await summaryOf(db, view)).totals,

    skipped: (view, after, limit) =>
      db.read<SkippedFile>(sql`
        SELECT v.path, v.diagnostics ->> 0 AS reason
        FROM versions v INDEXED BY versions_not_whole
        WHERE ${IS_NOT_WHOLE} AND v.parse_status = 'skipped' AND v.path > ${after} AND ${inView(view)}
        ORDER BY v.path
        LIMIT ${limit}`),

    partial: (view, limit) =>
      db.read<SkippedFile>(sql`
        SELECT v.path, v.diagnostics ->> '$[#-1]' AS reason
        FROM versions v INDEXED BY versions_not_whole
        WHERE ${IS_NOT_WHOLE} AND v.parse_status = 'partial' AND ${inView(view)}
        ORDER BY v.path
        LIMIT ${limit}`),
  };
}
