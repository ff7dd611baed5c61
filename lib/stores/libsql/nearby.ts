/** The two halves of a write to a store in the uploader's process: a thread draws it up, and the main one runs it. */
import { Sql } from "sql-template-tag";
import { isDefinition } from "../../model/code.ts";
import type { DrawnWrite, NearbyStore } from "../../model/nearby.ts";
import type { CheckedPart } from "../../model/upload-part.ts";
import type { Database } from "./database.ts";
import { insertSpans, markStored } from "./facts.ts";
import { storeGraph } from "./graph.ts";
import { addToIndexes } from "./indexes/registry.ts";
import { insertText, toBlocks } from "./text.ts";
import {
  areStillNeeded,
  insertFiles,
  keepAlive,
  type PlacedFile,
  readReservations,
  type UploadKey,
} from "./versions.ts";

/** A large file, cut as it would be for a server, so that the same rows come of it. */
export interface PartedFile {
  version: number;
  parts: Omit<CheckedPart, "text_bytes">[];
}

function insertParted(project: number, { version, parts }: PartedFile): Sql[] {
  const last = parts.at(-1);
  if (!last?.file) return [];
  const spans = parts.flatMap((part) => part.spans).sort((a, b) => a.ordinal - b.ordinal);
  const definitions = spans.filter(isDefinition);
  const { references = {} } = last.file;
  const pieces = parts.map((part) => ({
    ...part,
    project,
    version,
    blocks: toBlocks(part.lines, part.first_line),
    outline: part.file && { definitions, references },
  }));
  const counts = { line_count: last.first_line - 1, span_count: spans.length, definition_count: definitions.length };
  return [
    ...insertText(pieces),
    insertSpans([{ version, spans }]),
    ...storeGraph([{ version, definitions, references }]),
    ...addToIndexes(pieces),
    markStored([{ ...last.file, version, ...counts }]),
  ];
}

export function drawWrite(project: number, whole: PlacedFile[], parted: PartedFile[]): DrawnWrite {
  return {
    versions: [...whole, ...parted].map(({ version }) => version),
    statements: [...insertFiles(project, whole), ...parted.flatMap((file) => insertParted(project, file))],
  };
}

export function nearbyStore(db: Database, upload: UploadKey, clock: () => number): NearbyStore {
  return {
    async placesOf(files) {
      const paths = files.map((file) => file.path);
      const reservationOf = await readReservations(db, upload, paths);
      return { project: upload.project, versions: files.map((file) => reservationOf(file).version) };
    },

    async write({ versions, statements }) {
      const inserts = statements.map(({ strings, values }) => new Sql(strings, values));
      return (await db.writeIf(areStillNeeded(versions), [...inserts, keepAlive(upload, clock())])) !== undefined;
    },
  };
}
