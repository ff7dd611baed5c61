import sql, { join, raw, type Sql } from "sql-template-tag";
import { endOfLife, entryText, entryWords, isEntry } from "../../board/entries.ts";
import { labelsOf } from "../../board/labels.ts";
import { BASELINE_KEPT } from "../../board/outcomes.ts";
import type { BoardRecord, Entry, ProjectRecord } from "../../model/board.ts";
import type { RecordFilter } from "../../model/board-store.ts";
import { sha256Hex } from "../../model/ids.ts";
import { type Database, json, list } from "./database.ts";
import { words as codeWords } from "./indexes/words.ts";

/** Raise it when an entry's labels or words would come out differently. Older rows are then indexed again. */
const RULES_VERSION = 3;
/** A change to the tokenizer raises the version of the code's words, and the board's follow. */
export const INDEX_VERSION = `${RULES_VERSION}.${codeWords.version}`;

/** Escaping can double a page, and a catchup reads five in one reply, which the database limits to 10 MB. */
export const PAGE_BYTES = 750_000;
/** Bounds the rows that are measured for one page. */
const PAGE_ROWS = 2500;

/** What is known of a record's copy in Chroma: never sent, sent, or seen there once no late write could undo it. */
export const COPY_STATES = { unsent: "libsql", sent: "both", confirmed: "chroma" } as const;
export type CopyState = keyof typeof COPY_STATES;

export interface RecordRow {
  sequence: number;
  project: string;
  id: string;
  revision: number;
  body: string;
}

export function toRecord({ sequence, revision, body }: RecordRow): BoardRecord {
  const record = JSON.parse(body) as BoardRecord;
  record.revision = revision;
  record.position ||= sequence;
  return record;
}

export function toProjectRecord<Held extends BoardRecord>(row: RecordRow): ProjectRecord<Held> {
  return { project: row.project, record: toRecord(row) as Held };
}

interface PageRequest {
  /** The tables, which include `board_records r`, and a condition. */
  source: Sql;
  /** A row number. Rows come in the order of these, which a concurrent delete cannot shift. */
  after?: number;
  rows?: number;
  /** What to read in place of `r.body`. */
  body?: Sql;
}

/** As many rows as a page has room for, and at least one. */
export async function readPage(
  db: Database,
  { source, after = 0, rows = PAGE_ROWS, body = raw("r.body") }: PageRequest,
): Promise<{ rows: RecordRow[]; isFull: boolean }> {
  const page = await db.read<RecordRow & { bytes_so_far: number }>(sql`
    WITH sized AS (
      SELECT r.sequence, octet_length(r.body) AS bytes
      FROM ${source} AND r.sequence > ${after}
      ORDER BY r.sequence
      LIMIT ${rows}),
    summed AS (SELECT sequence, bytes, sum(bytes) OVER (ORDER BY sequence) AS bytes_so_far FROM sized)
    SELECT r.sequence, r.project, r.id, r.revision, ${body} AS body, bytes_so_far
    FROM summed CROSS JOIN board_records r ON r.sequence = summed.sequence
    WHERE bytes_so_far - bytes < ${PAGE_BYTES}
    ORDER BY summed.sequence`);
  return { rows: page, isFull: page.length === rows || (page.at(-1)?.bytes_so_far ?? 0) >= PAGE_BYTES };
}

/** Every record of a source, in as many pages as that takes. */
export async function readAll<Held>(db: Database, source: Sql, body?: Sql): Promise<Held[]> {
  const records: BoardRecord[] = [];
  for (let after: number | undefined = 0; after !== undefined; ) {
    const { rows, isFull } = await readPage(db, { source, after, body });
    for (const row of rows) records.push(toRecord(row));
    after = isFull ? rows.at(-1)?.sequence : undefined;
  }
  return records as Held[];
}

/** The first page of the records, of any project, that meet a condition. */
export async function readSome<Held extends BoardRecord>(
  db: Database,
  condition: Sql,
  rows: number,
): Promise<ProjectRecord<Held>[]> {
  // Chosen first, so that the condition's index is used and not the order of rows.
  const source = chosenRows(sql`SELECT r.sequence FROM board_records r WHERE ${condition} LIMIT ${rows}`);
  return (await readPage(db, { source, rows })).rows.map(toProjectRecord<Held>);
}

/** A source of the rows whose numbers a query selects. */
export function chosenRows(query: Sql): Sql {
  return sql`(${query}) chosen CROSS JOIN board_records r ON r.sequence = chosen.sequence`;
}

/** A query for the numbers of some records' rows. */
export function rowsWithIds(project: string, ids: string[]): Sql {
  return sql`SELECT sequence FROM board_records WHERE project = ${project} AND id IN ${list(ids)}`;
}

/** Each item stands between line ends, so that `instr` finds whole items only. */
export function delimited(items: string[]): string {
  return `\n${items.join("\n")}\n`;
}

export function textHash(entry: Entry): string {
  return sha256Hex(entryText(entry)).slice(0, 16);
}

/** The columns that `INDEX_VERSION` covers. */
export function indexColumns(entry: Entry): Record<"labels" | "words" | "text_hash", string> {
  return { labels: delimited(labelsOf(entry)), words: delimited(entryWords(entry)), text_hash: textHash(entry) };
}

function toColumns({ project, record }: ProjectRecord): Record<string, unknown> {
  const { id, revision, kind, key, created_at } = record;
  return {
    ...{ project, id, revision, kind, key, created_at },
    ...(isEntry(record) && { expires_at: endOfLife(record), ...indexColumns(record) }),
    task_id: record.kind === "note" ? record.task_id : null,
    parent: "parent" in record ? record.parent : null,
    baseline: record.kind === "task" ? record.work?.baseline?.snapshot : null,
    body: json(record),
  };
}

interface Upsert {
  state: CopyState;
  now: number;
  /** Which of the records to take, each being `value`. */
  only?: Sql;
}

/** Writes records, except over a row that has the same text or a later one. */
export function upsertRecords(records: ProjectRecord[], { state, now, only = raw("true") }: Upsert): Sql {
  return sql`
    INSERT INTO board_records (
      project, id, revision, kind, key, task_id, parent, baseline, created_at, expires_at,
      labels, words, text_hash, body, index_version, state, written_at)
    SELECT value ->> 'project', value ->> 'id', value ->> 'revision', value ->> 'kind', value ->> 'key',
           value ->> 'task_id', value ->> 'parent', value ->> 'baseline',
           value ->> 'created_at', value ->> 'expires_at',
           value ->> 'labels', value ->> 'words', value ->> 'text_hash', value ->> 'body',
           ${INDEX_VERSION}, ${COPY_STATES[state]}, ${now}
    FROM json_each(${json(records.map(toColumns))})
    WHERE ${only}
    ON CONFLICT (project, id) DO UPDATE
    SET (revision, kind, key, task_id, parent, baseline, created_at, expires_at,
         labels, words, text_hash, body, index_version, state, written_at) = (
      excluded.revision, excluded.kind, excluded.key, excluded.task_id, excluded.parent, excluded.baseline,
      excluded.created_at, excluded.expires_at, excluded.labels, excluded.words, excluded.text_hash, excluded.body,
      excluded.index_version, excluded.state, excluded.written_at)
    WHERE revision < excluded.revision OR body ->> 'reason' = 'lost'
    RETURNING id, sequence`;
}

/** Selects the rows that still have these records' revisions. */
export function atRevisions(records: ProjectRecord[]): Sql {
  const versions = records.map(({ project, record }) => [project, record.id, record.revision]);
  return sql`
    (project, id, revision) IN (SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(${json(versions)}))`;
}

/** Whether `board_records r` is an entry that passes a filter. */
export function matching(project: string, filter: RecordFilter): Sql {
  const { kind, allLabels = [], anyLabel, withoutLabel, liveAt } = filter;
  const has = (label: string): Sql => sql`instr(r.labels, ${delimited([label])})`;
  const conditions = [
    sql`r.project = ${project}`,
    kind ? sql`r.kind = ${kind}` : sql`r.kind IN ('task', 'memory')`,
    ...allLabels.map(has),
    withoutLabel && sql`NOT ${has(withoutLabel)}`,
    anyLabel && sql`EXISTS (SELECT 1 FROM ${list(anyLabel)} WHERE instr(r.labels, char(10) || value || char(10)))`,
    liveAt !== undefined && sql`(r.expires_at IS NULL OR r.expires_at > ${liveAt})`,
  ];
  return join(conditions.filter(Boolean), " AND ");
}

/** Whether `board_records r` is a task that ended, and counts towards a parent among the `holder` rows. */
export function isPartOf(holders: Sql): Sql {
  return sql`(
    r.kind = 'ending' AND r.parent IS NOT NULL
    AND EXISTS (SELECT 1 FROM board_records holder WHERE holder.project = r.project AND holder.id = r.parent AND ${holders}))`;
}

/** Whether `board_records r` is a finished task that one of the `holder` rows depends on. */
export function isHandedOverTo(holders: Sql): Sql {
  return sql`(
    r.body ->> 'reason' = 'done' AND (r.project, r.id) IN (
      SELECT holder.project, dependency.value
      FROM board_records holder
      CROSS JOIN json_each(holder.body, iif(holder.kind = 'task', '$.depends_on', '$.task.depends_on')) dependency
      WHERE ${holders}))`;
}

/** The right-hand side of `IN`, for the snapshots that the work on some task will be compared with. */
export function baselinesInUse(now: number): Sql {
  return sql`(
    SELECT baseline FROM board_records
    WHERE baseline IS NOT NULL AND body ->> '$.work.since' > ${now - BASELINE_KEPT})`;
}
