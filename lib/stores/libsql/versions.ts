import sql, { raw, type Sql } from "sql-template-tag";
import { isDefinition, type Span } from "../../model/code.ts";
import { HiveError } from "../../model/errors.ts";
import type { CheckedFile, Upload } from "../../model/upload-store.ts";
import { type Database, json, list } from "./database.ts";
import { deleteFullText, insertFullText } from "./full-text.ts";
import { deleteGraph, storeGraph } from "./graph.ts";
import { SPANS_PER_VERSION, spanOf } from "./rows.ts";
import { deleteText, insertText, readWholeTexts } from "./text.ts";

/** Writes and removes all that belongs to a version of a file. */

export type NumberedFile = CheckedFile & { version: number };

function insertSpans(files: NumberedFile[]): Sql {
  const rows = files.flatMap(({ version, spans, keys }) =>
    spans.map((span, ordinal) => [
      version * SPANS_PER_VERSION + ordinal,
      keys[ordinal],
      span.parent,
      span.kind,
      span.name,
      span.qualified_name,
      span.start_line,
      span.end_line,
      span.name_line,
      span.text_end,
      span.page,
    ]),
  );
  const columns = raw(Array.from({ length: 11 }, (_, index) => `value ->> ${index}`).join(", "));
  return sql`INSERT INTO spans SELECT ${columns} FROM json_each(${json(rows)})`;
}

function markStored(files: NumberedFile[]): Sql {
  const rows = files.map((file) => ({
    id: file.version,
    status: file.parse_status,
    kind: file.kind,
    language: file.language,
    size: file.size_bytes,
    lines: file.lines.length,
    spans: file.spans.length,
    definitions: file.spans.filter(isDefinition).length,
    relations:
      file.spans.filter(isDefinition).length +
      (file.references?.uses?.length ?? 0) +
      (file.references?.imports?.length ?? 0),
    diagnostics: file.diagnostics,
    provisional: file.provisional ?? false,
  }));
  return sql`
    UPDATE versions
    SET parse_status = value ->> 'status', kind = value ->> 'kind', language = value ->> 'language',
        size_bytes = value ->> 'size', line_count = value ->> 'lines', span_count = value ->> 'spans',
        definition_count = value ->> 'definitions', relation_count = value ->> 'relations',
        diagnostics = value -> 'diagnostics', provisional = value ->> 'provisional'
    FROM json_each(${json(rows)})
    WHERE versions.id = value ->> 'id'`;
}

export async function storeFiles(db: Database, upload: Upload, files: CheckedFile[], now: number): Promise<number> {
  const reserved = await db.read<{ id: number; path: string; sha256: string; needed: number }>(sql`
    SELECT v.id, v.path, v.sha256, v.parse_status IS NULL AS needed
    FROM versions v CROSS JOIN snapshot_files f ON f.snapshot = ${upload.id} AND f.version = v.id AND f.present
    WHERE v.project = ${upload.project} AND v.path IN ${list(files.map((file) => file.path))}`);
  const byPath = new Map(reserved.map((row) => [row.path, row]));
  const needed = files.flatMap((file): NumberedFile[] => {
    const row = byPath.get(file.path);
    if (row?.sha256 !== file.sha256) {
      throw new HiveError("invalid", `${file.path} is not among the files that this upload's manifest is missing.`);
    }
    return row.needed ? [{ ...file, version: row.id }] : [];
  });
  if (needed.length === 0) return 0;

  const ids = list(needed.map((file) => file.version));
  const stillNeeded = sql`(SELECT count(*) FROM versions WHERE id IN ${ids} AND parse_status IS NULL) = ${needed.length}`;
  const written = await db.writeIf(stillNeeded, [
    ...insertText(needed),
    insertSpans(needed),
    ...insertFullText(upload.project, needed),
    ...storeGraph(
      upload.project,
      needed.map((file) => ({ ...file, definitions: file.spans.filter(isDefinition) })),
    ),
    markStored(needed),
    sql`UPDATE snapshots SET touched_at = ${now} WHERE id = ${upload.id}`,
  ]);
  // Another request stored some of them first. Fewer are needed now, so this ends.
  return written ? needed.length : storeFiles(db, upload, files, now);
}

type SpanRow = Pick<Span, "version" | "kind" | "name" | "qualified_name" | "start_line" | "text_end">;

/** The statements that remove versions of one project. Making them takes a round trip, for the text. */
export async function deleteVersions(
  db: Database,
  project: number,
  versions: { version: number; path: string }[],
): Promise<Sql[]> {
  const ids = versions.map(({ version }) => version);
  const [texts, spans] = await Promise.all([
    readWholeTexts(db, ids),
    db.read<SpanRow>(sql`
      SELECT s.id >> 16 AS version, s.kind, s.name, s.qualified_name, s.start_line, s.text_end
      FROM json_each(${json(ids)}) CROSS JOIN spans s ON ${spanOf("s.id", raw("value"))}
      ORDER BY s.id`),
  ]);
  const files = versions.map(({ version, path }) => ({
    version,
    path,
    lines: texts.get(version) ?? [],
    spans: spans.filter((span) => span.version === version),
  }));
  return [
    ...deleteFullText(project, files),
    ...deleteGraph(list(ids)),
    ...ids.flatMap((version) => [deleteText(version), sql`DELETE FROM spans WHERE ${spanOf("id", version)}`]),
    sql`
      DELETE FROM snapshot_files
      WHERE snapshot IN (SELECT id FROM snapshots WHERE project = ${project}) AND version IN ${list(ids)}`,
    sql`DELETE FROM versions WHERE id IN ${list(ids)}`,
  ];
}
