import sql, { type Sql } from "sql-template-tag";
import { endingOf } from "../../board/entries.ts";
import type { Activity } from "../../model/activity.ts";
import type { BoardRecord, BoardSettings, Entry, ProjectRecord } from "../../model/board.ts";
import type { BoardChange, BoardReads, VectorStore } from "../../model/board-store.ts";
import { insertActivity } from "./activity.ts";
import { CopyLedger } from "./board-copy-ledger.ts";
import { boardReads } from "./board-reads.ts";
import {
  atRevisions,
  COPY_STATES,
  type CopyState,
  INDEX_VERSION,
  indexColumns,
  isHandedOverTo,
  type RecordRow,
  readSome,
  upsertRecords,
} from "./board-rows.ts";
import { vectorStore } from "./board-vectors.ts";
import { type Database, json, list } from "./database.ts";

/** The records that one step of upkeep deals with, unless they fill a page sooner. */
const STEP_ROWS = 300;

/** What stands between a project's rows and a true answer. */
export interface BoardCondition {
  /** The records whose text release 0.1.0 left to Chroma. */
  missing: number;
  /** Whether some entry's labels and words were made by other rules. */
  outdated: boolean;
}

/** Whether nothing that a change was based on has moved since it was read. */
function stillHolds(project: string, { writes, unchanged = [] }: BoardChange): Sql {
  const seen = json([...writes, ...unchanged].map(({ id, revision }) => [id, revision]));
  const written = list(writes.map((record) => record.id));
  const keys = list(writes.flatMap((record) => record.key ?? []));
  const noted = list(writes.flatMap((record) => (record.kind === "note" ? record.task_id : [])));
  return sql`
    NOT EXISTS (
      SELECT 1 FROM json_each(${seen}) seen CROSS JOIN board_records r
      WHERE r.project = ${project} AND r.id = seen.value ->> 0 AND r.revision > seen.value ->> 1)
    AND NOT EXISTS (
      SELECT 1 FROM board_records INDEXED BY board_by_key
      WHERE project = ${project} AND key IS NOT NULL AND key IN ${keys} AND id NOT IN ${written})
    AND NOT EXISTS (
      SELECT 1 FROM board_records
      WHERE project = ${project} AND id IN ${noted} AND +kind = 'ending' AND +id NOT IN ${written})`;
}

/** An ended entry needs no vector. Its notes stay, to be handed over or restored, but are not copied any more. */
function afterEndings(project: string, ids: string[]): Sql[] {
  if (ids.length === 0) return [];
  return [
    sql`
      DELETE FROM board_vectors
      WHERE sequence IN (SELECT sequence FROM board_records WHERE project = ${project} AND id IN ${list(ids)})`,
    sql`
      UPDATE board_records SET state = ${COPY_STATES.confirmed}
      WHERE project = ${project} AND task_id IN ${list(ids)}`,
  ];
}

/** Two ranges and not `!=`, so that a board that is up to date costs two steps in the index. */
function outdatedRows(project: string): Sql {
  const rows = sql`
    SELECT sequence FROM board_records INDEXED BY board_by_index_version
    WHERE project = ${project} AND kind IN ('task', 'memory') AND body IS NOT NULL`;
  return sql`${rows} AND index_version < ${INDEX_VERSION} UNION ALL ${rows} AND index_version > ${INDEX_VERSION}`;
}

/** The rows in libSQL that hold every record, and decide every write. */
export class BoardLedger {
  readonly reads: BoardReads;
  readonly vectors: VectorStore;

  constructor(private readonly db: Database) {
    this.reads = boardReads(db);
    this.vectors = vectorStore(db);
  }

  /** What the rows say about their copy in one Chroma database. */
  copyIn(source: string): CopyLedger {
    return new CopyLedger(this.db, source);
  }

  async condition(project: string): Promise<BoardCondition> {
    const [row] = await this.db.read<{ missing: number; outdated: number }>(sql`
      SELECT (SELECT count(*) FROM board_records INDEXED BY board_in_chroma
              WHERE project = ${project} AND body IS NULL) AS missing,
             EXISTS (${outdatedRows(project)}) AS outdated`);
    return { missing: row?.missing ?? 0, outdated: row?.outdated === 1 };
  }

  async commit(
    project: string,
    change: BoardChange,
    now: number,
    state: CopyState,
  ): Promise<BoardRecord[] | undefined> {
    const records = change.writes.map((record) => ({ ...record, revision: record.revision + 1 }));
    const ended = records.filter((record) => record.kind === "ending").map((ending) => ending.id);
    const results = await this.db.writeIf<[Pick<RecordRow, "id" | "sequence">[]]>(stillHolds(project, change), [
      upsertRecords(
        records.map((record) => ({ project, record })),
        { state, now },
      ),
      ...afterEndings(project, ended),
      insertActivity(change.activity ?? []),
    ]);
    if (!results) return undefined;
    const sequences = new Map(results[0].map((row) => [row.id, row.sequence]));
    return records.map((record) => ({ ...record, position: record.position || (sequences.get(record.id) ?? 0) }));
  }

  async saveSettings(project: string, settings: BoardSettings, activity: Activity): Promise<void> {
    await this.db.write([
      sql`INSERT OR REPLACE INTO board_settings (project, settings) VALUES (${project}, ${json(settings)})`,
      insertActivity([activity]),
    ]);
  }

  /** Makes some of a project's outdated labels and words again from their records, and says how many. */
  async reindex(project: string): Promise<number> {
    const entries = await readSome<Entry>(this.db, sql`r.sequence IN (${outdatedRows(project)})`, STEP_ROWS);
    if (entries.length === 0) return 0;
    const rows = entries.map(({ record }) => ({ id: record.id, revision: record.revision, ...indexColumns(record) }));
    await this.db.write([
      sql`
        UPDATE board_records
        SET labels = value ->> 'labels', words = value ->> 'words', text_hash = value ->> 'text_hash',
            index_version = ${INDEX_VERSION}
        FROM json_each(${json(rows)})
        WHERE project = ${project} AND board_records.id = value ->> 'id' AND revision = value ->> 'revision'`,
    ]);
    return entries.length;
  }

  /** Some of the records that have no text here, each as an ending with the reason `lost`. */
  missing(project: string): Promise<ProjectRecord[]> {
    return readSome(this.db, sql`r.project = ${project} AND r.body IS NULL`, STEP_ROWS);
  }

  /** Ends records that have no text, so that the board no longer waits for them. */
  async giveUp(records: ProjectRecord[], now: number): Promise<void> {
    const endings = records.map(({ project, record }) => ({ project, record: endingOf(record, "lost", "", now) }));
    await this.db.write([upsertRecords(endings, { state: "confirmed", now })]);
  }

  expired(now: number): Promise<ProjectRecord<Entry>[]> {
    return readSome(this.db, sql`r.expires_at <= ${now} AND r.body IS NOT NULL`, STEP_ROWS);
  }

  /** Some of the endings from before a time, but none whose hand-over a task that is open or restorable still has. */
  forgettable(before: number): Promise<ProjectRecord[]> {
    const holders = sql`(holder.kind = 'task' OR (holder.kind = 'ending' AND json_type(holder.body, '$.task') = 'object'))`;
    const condition = sql`r.kind = 'ending' AND r.created_at <= ${before} AND NOT ${isHandedOverTo(holders)}`;
    return readSome(this.db, condition, STEP_ROWS);
  }

  /** Deletes endings, with the notes that their tasks had. */
  async forget(endings: ProjectRecord[]): Promise<void> {
    if (endings.length === 0) return;
    await this.db.write([
      sql`
        DELETE FROM board_records
        WHERE task_id IS NOT NULL
          AND (project, task_id) IN (SELECT project, id FROM board_records WHERE ${atRevisions(endings)})`,
      sql`DELETE FROM board_records WHERE ${atRevisions(endings)}`,
    ]);
  }

  async dropProject(project: string): Promise<void> {
    await this.db.write([
      sql`DELETE FROM board_vectors WHERE sequence IN (SELECT sequence FROM board_records WHERE project = ${project})`,
      sql`DELETE FROM board_records WHERE project = ${project}`,
      sql`DELETE FROM board_settings WHERE project = ${project}`,
    ]);
  }
}

export function boardLedger(db: Database): BoardLedger {
  return new BoardLedger(db);
}
