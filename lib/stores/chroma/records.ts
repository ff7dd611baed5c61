import type { Metadata } from "chromadb";
import { asMemory } from "../../board/entries.ts";
import { labelsOf } from "../../board/labels.ts";
import { upgradeTask } from "../../board/upgrade.ts";
import type { Entry, Note, ProjectRecord, Task } from "../../model/board.ts";
import { sha256Hex } from "../../model/ids.ts";
import { jsonEscape } from "../../model/text.ts";
import { INDEX_VERSION } from "../libsql/board-rows.ts";
import { vectorOf } from "./lexical.ts";

/** Chroma Cloud takes 4,096 bytes in a metadata value. */
const PART_BYTES = 4000;
/** A task that has had questions writes this many, so that no part is left with the text of a closed one. */
const MOST_PARTS = 24;
/** Chroma compares numbers only, so "never" has to be one. */
const NEVER = Number.MAX_SAFE_INTEGER;

export interface ChromaRecord {
  id: string;
  document: string;
  metadata: Metadata;
  embedding: number[];
}

/** An import keeps ids, so two projects may have the same one. A project's name may be too long for an id. */
export function chromaId(project: string, id: string): string {
  return `${id}@${sha256Hex(project).slice(0, 12)}`;
}

export function recordIdOf(chromaId: string): string {
  return chromaId.slice(0, chromaId.lastIndexOf("@"));
}

/** The text that a person would want to see is the document, and the rest is `fields`. */
function split(record: Entry | Note): { document: string; fields: object } {
  if (record.kind === "note") return { document: record.text, fields: { ...record, text: undefined } };
  if (record.kind === "memory") return { document: record.content, fields: { ...record, content: undefined } };
  return {
    document: JSON.stringify(asMemory(record).content),
    fields: { ...record, title: undefined, context: undefined },
  };
}

/** The last part is always short, and so marks the end: an update cannot remove the parts of a longer past. */
function toParts(fields: object, blanked = 0): Record<string, string> {
  const ascii = JSON.stringify(fields).replace(/[^ -~]/g, jsonEscape);
  const parts: Record<string, string> = {};
  for (let at = 0; at <= Math.max(ascii.length, blanked * PART_BYTES); at += PART_BYTES) {
    parts[`fields_${at / PART_BYTES}`] = ascii.slice(at, at + PART_BYTES);
  }
  return parts;
}

function fromParts(metadata: Metadata, index = 0): string {
  const part = String(metadata[`fields_${index}`]);
  return part.length < PART_BYTES ? part : part + fromParts(metadata, index + 1);
}

export function encode({ project, record }: ProjectRecord<Entry | Note>): ChromaRecord {
  const id = chromaId(project, record.id);
  const { document, fields } = split(record);
  const selectors: Metadata =
    record.kind === "note"
      ? { task_id: record.task_id }
      : { expires_at: record.expires_at ?? NEVER, labels: labelsOf(record) };
  return {
    id,
    document,
    metadata: {
      project,
      kind: record.kind,
      words_version: INDEX_VERSION,
      ...selectors,
      ...toParts(fields, record.kind === "task" && record.edits?.questions ? MOST_PARTS : 0),
    },
    embedding: vectorOf(record),
  };
}

export function decode(document: string, metadata: Metadata): ProjectRecord<Entry | Note> {
  const record = JSON.parse(fromParts(metadata)) as Entry | Note;
  if (record.kind === "note") record.text = document;
  else if (record.kind === "memory") record.content = document;
  else ({ title: record.title, context: record.context } = JSON.parse(document) as Task);
  const project = String(metadata.project);
  if (record.kind !== "task") return { project, record };
  // A baseline is a number in the database that wrote the copy, which this may not be.
  const work = record.work && { ...record.work, baseline: undefined };
  return { project, record: upgradeTask({ ...record, tags: record.tags ?? [], work }) };
}
