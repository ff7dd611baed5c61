import sql, { raw, type Sql } from "sql-template-tag";
import type { Artifact, CodeStore, FolderEntry, IndexTotals, SkippedFile, Span } from "../../model/code.ts";
import { splitSpanId } from "../../model/ids.ts";
import type { View } from "../../model/view.ts";
import { type Database, json, list } from "./database.ts";
import { listFiles } from "./file-lists.ts";
import { below, SPAN_COLUMNS, spanOf, visible } from "./rows.ts";
import { readLines } from "./text.ts";

type ArtifactRow = Omit<Artifact, "diagnostics" | "provisional"> & { diagnostics: string; provisional: number };
type LanguageRow = Omit<IndexTotals, "languages"> & { language: string };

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
    files: (view) => listFiles(db, view),

    artifacts: (view, ids) => artifactsWhere(sql`${inView(view)} AND v.artifact_id IN ${list(ids)}`),

    withContent: (view, sha256s) => artifactsWhere(sql`v.sha256 IN ${list(sha256s)} AND ${inView(view)}`),

    folder: (view, folder, after, limit) =>
      artifactsWhere(sql`${inView(view)} AND ${below(folder)} AND v.path > ${after} ORDER BY v.path LIMIT ${limit}`),

    entries: (view, folder, offset, limit) =>
      db.read<FolderEntry>(sql`
        SELECT iif(instr(rest, '/'), substr(rest, 1, instr(rest, '/')), rest) AS name,
               count(*) AS files, sum(size_bytes) AS size_bytes
        FROM (
          SELECT substr(v.path, length(${folder && `${folder}/`}) + 1) AS rest, v.size_bytes
          FROM versions v
          WHERE ${inView(view)} AND ${below(folder)})
        GROUP BY name
        ORDER BY name NOT LIKE '%/', name
        LIMIT ${limit} OFFSET ${offset}`),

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

    async totals(view) {
      const rows = await db.read<LanguageRow>(sql`
        SELECT v.language, sum(v.parse_status != 'skipped') AS artifacts, sum(v.parse_status = 'skipped') AS skipped,
               sum(v.parse_status = 'partial') AS partial,
               sum(v.span_count) AS spans, sum(v.definition_count) AS entities, sum(v.relation_count) AS relations
        FROM versions v
        WHERE ${inView(view)}
        GROUP BY v.language
        ORDER BY artifacts DESC, v.language`);
      const total = (field: Exclude<keyof LanguageRow, "language">): number =>
        rows.reduce((sum, row) => sum + row[field], 0);
      return {
        artifacts: total("artifacts"),
        spans: total("spans"),
        entities: total("entities"),
        relations: total("relations"),
        skipped: total("skipped"),
        partial: total("partial"),
        languages: Object.fromEntries(rows.filter((row) => row.artifacts).map((row) => [row.language, row.artifacts])),
      };
    },

    skipped: (view, after, limit) =>
      db.read<SkippedFile>(sql`
        SELECT v.path, v.diagnostics ->> 0 AS reason
        FROM versions v
        WHERE v.parse_status = 'skipped' AND v.path > ${after} AND ${inView(view)}
        ORDER BY v.path
        LIMIT ${limit}`),

    partial: (view, limit) =>
      db.read<SkippedFile>(sql`
        SELECT v.path, v.diagnostics ->> '$[#-1]' AS reason
        FROM versions v
        WHERE v.parse_status = 'partial' AND ${inView(view)}
        ORDER BY v.path
        LIMIT ${limit}`),
  };
}
