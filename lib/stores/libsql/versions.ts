/** Stores and removes versions of files: the facts and every index of them, in one write. */
import sql, { type Sql } from "sql-template-tag";
import { isDefinition } from "../../model/code.ts";
import { HiveError } from "../../model/errors.ts";
import type { CheckedFile, Upload } from "../../model/upload-store.ts";
import { type Database, list } from "./database.ts";
import { deleteFacts, insertSpans, markStored } from "./facts.ts";
import { storeGraph } from "./graph.ts";
import { addToIndexes, removeFromIndexes } from "./indexes/registry.ts";
import { insertText, toBlocks } from "./text.ts";

export type UploadKey = Pick<Upload, "id" | "project">;

export type PlacedFile = CheckedFile & { version: number };

/** The row that a manifest has reserved for a file. While it is needed, the sizes are those of the parts so far. */
export interface Reservation {
  version: number;
  path: string;
  sha256: string;
  is_needed: number;
  received_parts: number;
  line_count: number;
  size_bytes: number;
}

/** Gives the way to find the reservation of each of these files. */
export async function readReservations(
  db: Database,
  upload: UploadKey,
  paths: string[],
): Promise<(file: { path: string; sha256: string }) => Reservation> {
  const rows = await db.read<Reservation>(sql`
    SELECT v.id AS version, v.path, v.sha256, v.parse_status IS NULL AS is_needed, v.received_parts,
           coalesce(v.line_count, 0) AS line_count, coalesce(v.size_bytes, 0) AS size_bytes
    FROM versions v CROSS JOIN snapshot_files f ON f.snapshot = ${upload.id} AND f.version = v.id AND f.present
    WHERE v.project = ${upload.project} AND v.path IN ${list(paths)}`);
  const byPath = new Map(rows.map((row) => [row.path, row]));
  return ({ path, sha256 }) => {
    const row = byPath.get(path);
    if (row?.sha256 === sha256) return row;
    throw new HiveError("invalid", `${path} is not among the files that this upload's manifest is missing.`);
  };
}

export function keepAlive(upload: UploadKey, now: number): Sql {
  return sql`UPDATE snapshots SET touched_at = ${now} WHERE id = ${upload.id}`;
}

/** Removes the parts that have come of files that are still needed. */
export function discardParts(versions: number[]): Sql[] {
  if (versions.length === 0) return [];
  return [
    ...removeFromIndexes(versions),
    ...deleteFacts(versions),
    sql`
      UPDATE versions SET received_parts = 0, line_count = NULL, size_bytes = NULL, span_count = NULL
      WHERE id IN ${list(versions)}`,
  ];
}

/** The statements that store whole files. They depend on nothing else, so any thread may draw them up. */
export function insertFiles(project: number, files: PlacedFile[]): Sql[] {
  const pieces = files.map((file) => {
    const definitions = file.spans.filter(isDefinition);
    return {
      ...file,
      project,
      number: 0,
      first_line: 1,
      blocks: toBlocks(file.lines, 1),
      spans: file.spans.map((span, ordinal) => ({ ...span, ordinal, key: file.keys[ordinal] ?? "" })),
      definitions,
      outline: { definitions, references: file.references ?? {} },
      line_count: file.lines.length,
      span_count: file.spans.length,
      definition_count: definitions.length,
    };
  });
  return [
    ...insertText(pieces),
    insertSpans(pieces),
    ...storeGraph(pieces),
    ...addToIndexes(pieces),
    markStored(pieces),
  ];
}

/** Whether no content has come for these versions, but for the parts of those that are `begun`. */
export function areStillNeeded(versions: number[], begun: number[] = []): Sql {
  return sql`(
    SELECT count(*) FROM versions
    WHERE id IN ${list(versions)} AND parse_status IS NULL AND (received_parts = 0 OR id IN ${list(begun)})
  ) = ${versions.length}`;
}

export async function storeFiles(db: Database, upload: Upload, files: CheckedFile[], now: number): Promise<number> {
  const paths = files.map((file) => file.path);
  const reservationOf = await readReservations(db, upload, paths);
  const needed = files
    .filter((file) => reservationOf(file).is_needed)
    .map((file) => ({ ...file, version: reservationOf(file).version }));
  if (needed.length === 0) return 0;

  const versions = needed.map((file) => file.version);
  const begun = needed.filter((file) => reservationOf(file).received_parts !== 0).map((file) => file.version);
  const written = await db.writeIf(areStillNeeded(versions, begun), [
    ...discardParts(begun),
    ...insertFiles(upload.project, needed),
    keepAlive(upload, now),
  ]);
  // Another request stored some of them first, which cannot go on for ever.
  return written ? needed.length : storeFiles(db, upload, files, now);
}

/** The statements that remove versions of one project. They need nothing of the versions but their numbers. */
export function deleteVersions(project: number, versions: number[]): Sql[] {
  return [
    ...removeFromIndexes(versions),
    ...deleteFacts(versions),
    sql`
      DELETE FROM snapshot_files
      WHERE snapshot IN (SELECT id FROM snapshots WHERE project = ${project}) AND version IN ${list(versions)}`,
    sql`DELETE FROM versions WHERE id IN ${list(versions)}`,
  ];
}
