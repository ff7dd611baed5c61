/** The statements that write and remove what is known about a version: its text, spans and references. */
import sql, { raw, type Sql } from "sql-template-tag";
import type { UploadedFile, UploadedSpan } from "../../model/upload.ts";
import { json, list } from "./database.ts";
import { SPANS_PER_VERSION, spanOf } from "./rows.ts";
import { deleteText } from "./text.ts";

export type KeyedSpan = UploadedSpan & { ordinal: number; key: string };

export function insertSpans(files: { version: number; spans: KeyedSpan[] }[]): Sql {
  const rows = files.flatMap(({ version, spans }) =>
    spans.map((span) => [
      version * SPANS_PER_VERSION + span.ordinal,
      span.key,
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

export interface Summary extends Omit<UploadedFile, "path" | "sha256" | "text" | "spans"> {
  version: number;
  line_count: number;
  span_count: number;
  definition_count: number;
}

/** From here on a snapshot may show these versions. */
export function markStored(files: Summary[]): Sql {
  const rows = files.map((file) => ({
    id: file.version,
    status: file.parse_status,
    kind: file.kind,
    language: file.language,
    size: file.size_bytes,
    lines: file.line_count,
    spans: file.span_count,
    definitions: file.definition_count,
    relations: file.definition_count + (file.references?.uses?.length ?? 0) + (file.references?.imports?.length ?? 0),
    diagnostics: file.diagnostics,
    provisional: file.provisional ?? false,
    gap: file.gap,
  }));
  return sql`
    UPDATE versions
    SET parse_status = value ->> 'status', kind = value ->> 'kind', language = value ->> 'language',
        size_bytes = value ->> 'size', line_count = value ->> 'lines', span_count = value ->> 'spans',
        definition_count = value ->> 'definitions', relation_count = value ->> 'relations',
        diagnostics = value -> 'diagnostics', provisional = value ->> 'provisional', gap = value -> 'gap'
    FROM json_each(${json(rows)})
    WHERE versions.id = value ->> 'id'`;
}

/** Leaves their rows in `versions`. */
export function deleteFacts(versions: number[]): Sql[] {
  return [
    ...versions.flatMap((version) => [deleteText(version), sql`DELETE FROM spans WHERE ${spanOf("id", version)}`]),
    sql`DELETE FROM graph_files WHERE version IN ${list(versions)}`,
  ];
}
