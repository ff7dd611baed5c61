import sql, { raw, type Sql } from "sql-template-tag";
import { ENDINGS_KEPT, FINISHED_KEPT } from "../../board/entries.ts";
import type { Activity } from "../../model/activity.ts";
import type { BoardRecord, BoardSettings, Entry, ProjectRecord } from "../../model/board.ts";
import type { BoardChange, BoardReads, DeliveryStore, WordSearch } from "../../model/board-store.ts";
import { insertActivity } from "./activity.ts";
import { CopyLedger } from "./board-copy-ledger.ts";
import { deliveryStore, insertDelivery } from "./board-deliveries.ts";
import { boardReads } from "./board-reads.ts";
import {
  atRevisions,
  COPY_STATES,
  type CopyState,
  INDEX_VERSION,
  indexColumns,
  isHandedOverTo,
  isPartOf,
  type RecordRow,
  readSome,
  upsertRecords,
} from "./board-rows.ts";
import { deleteVectors, VectorLedger } from "./board-vectors.ts";
import { withWords } from "./board-words.ts";
import { type Database, json, list } from "./database.ts";
import { insertNotices, withdrawNotices } from "./notices.ts";

/** The records that one step of upkeep deals with, unless they fill a page sooner. */
const STEP_ROWS = 300;
const PROJECT_TABLES = [
  "board_records",
  "board_settings",
  "board_changed_files",
  "board_deliveries",
  "notices",
  "notices_heard",
];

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

/** Brings what is derived from some records into line with them, once they are written. */
function followUp(project: string, records: BoardRecord[]): Sql[] {
  const rowsOf = (some: BoardRecord[]): Sql =>
    sql`board_records r WHERE r.project = ${project} AND r.id IN ${list(some.map(({ id }) => id))}`;
  const staleVectors = deleteVectors(sql`
    SELECT r.sequence FROM ${rowsOf(records)}
      AND EXISTS (SELECT 1 FROM board_vectors v WHERE v.sequence = r.sequence AND v.text_hash IS NOT r.text_hash)`);
  const endings = records.filter((record) => record.kind === "ending");
  if (endings.length === 0) return staleVectors;
  return [
    ...staleVectors,
    // The notes of an ended task stay, to be handed over or restored, but are not copied any more.
    sql`
      UPDATE board_records SET state = ${COPY_STATES.confirmed}
      WHERE project = ${project} AND task_id IN ${list(endings.map(({ id }) => id))}`,
    sql`
      INSERT OR IGNORE INTO board_changed_files (project, path, finished_at, sequence)
      SELECT ${project}, definition.value ->> 'path', ended.created_at, ended.sequence
      FROM (SELECT r.sequence, r.created_at, r.body FROM ${rowsOf(endings)}) ended
      CROSS JOIN json_each(ended.body, '$.outcome.definitions') definition`,
  ];
}

/** What a change does outside the records. */
function sideEffects(project: string, change: BoardChange, now: number): Sql[] {
  const { activity = [], notices = [], withdrawn = [], retitled = [], announced = [] } = change;
  return [
    ...retitled.map(
      ({ id, from, to }) => sql`
        UPDATE activity SET detail = ${to} || substr(detail, length(${from}) + 1)
        WHERE subject = ${id} AND +project = ${project} AND substr(detail, 1, length(${from})) = ${from}`,
    ),
    insertActivity(activity),
    ...(withdrawn.length > 0 ? [withdrawNotices(project, withdrawn)] : []),
    ...insertNotices(notices, now),
    ...announced.map((question) => insertDelivery(project, question, now)),
  ];
}

/** Two ranges and not `!=`, so that a board that is up to date costs two steps in the index. */
const OUTDATED_ROWS = sql`
  SELECT sequence FROM board_records INDEXED BY board_by_index_version
  WHERE kind IN ('task', 'memory') AND index_version < ${INDEX_VERSION}
  UNION ALL
  SELECT sequence FROM board_records INDEXED BY board_by_index_version
  WHERE kind IN ('task', 'memory') AND index_version > ${INDEX_VERSION}`;

/** The rows in libSQL that hold every record, and decide every write. */
export class BoardLedger {
  readonly reads: BoardReads;
  readonly vectors: VectorLedger;
  readonly deliveries: DeliveryStore;

  constructor(private readonly db: Database) {
    this.reads = boardReads(db);
    this.vectors = new VectorLedger(db);
    this.deliveries = deliveryStore(db);
  }

  /** What the rows say about their copy in one Chroma database. */
  copyIn(source: string): CopyLedger {
    return new CopyLedger(this.db, source);
  }

  withWords(project: string, search: WordSearch, among?: string[]): Promise<Entry[]> {
    return withWords(this.db, project, search, among);
  }

  async commit(
    project: string,
    change: BoardChange,
    now: number,
    state: CopyState,
  ): Promise<BoardRecord[] | undefined> {
    const records = change.writes.map((record) => ({ ...record, revision: record.revision + 1 }));
    const results = await this.db.writeIf<[Pick<RecordRow, "id" | "sequence">[]]>(stillHolds(project, change), [
      upsertRecords(
        records.map((record) => ({ project, record })),
        { state, now },
      ),
      ...followUp(project, records),
      ...sideEffects(project, change, now),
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

  /** Makes some outdated labels and words again from their records, and says how many. Their copies are outdated too. */
  async reindex(): Promise<number> {
    const entries = await readSome<Entry>(this.db, sql`r.sequence IN (${OUTDATED_ROWS} LIMIT ${STEP_ROWS})`, STEP_ROWS);
    if (entries.length === 0) return 0;
    const rows = entries.map(({ project, record }) => {
      return { project, id: record.id, revision: record.revision, ...indexColumns(record) };
    });
    await this.db.write([
      sql`
        UPDATE board_records
        SET labels = value ->> 'labels', words = value ->> 'words', text_hash = value ->> 'text_hash',
            index_version = ${INDEX_VERSION}, state = ${COPY_STATES.unsent}
        FROM json_each(${json(rows)})
        WHERE project = value ->> 'project' AND board_records.id = value ->> 'id'
          AND revision = value ->> 'revision'`,
    ]);
    return entries.length;
  }

  expired(now: number): Promise<ProjectRecord<Entry>[]> {
    return readSome(this.db, sql`r.expires_at <= ${now}`, STEP_ROWS);
  }

  /** Some endings that have been kept long enough, but none that an open or restorable task still needs. */
  forgettable(now: number): Promise<ProjectRecord[]> {
    const holders = sql`(holder.kind = 'task' OR json_type(holder.body, '$.task') = 'object')`;
    const condition = sql`
      r.kind = 'ending' AND r.created_at <= ${now - ENDINGS_KEPT}
      AND (r.created_at <= ${now - FINISHED_KEPT} OR r.body ->> 'reason' != 'done')
      AND NOT ${isPartOf(holders)} AND NOT ${isHandedOverTo(holders)}`;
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
      sql`
        DELETE FROM board_changed_files
        WHERE sequence IN (SELECT sequence FROM board_records WHERE ${atRevisions(endings)})`,
      sql`DELETE FROM board_records WHERE ${atRevisions(endings)}`,
    ]);
  }

  async dropProject(project: string): Promise<void> {
    await this.db.write([
      ...deleteVectors(sql`SELECT sequence FROM board_records WHERE project = ${project}`),
      ...PROJECT_TABLES.map((table) => sql`DELETE FROM ${raw(table)} WHERE project = ${project}`),
      // These lines have the tasks' titles.
      sql`DELETE FROM activity WHERE project = ${project} AND action LIKE 'task.%'`,
    ]);
  }
}

export function boardLedger(db: Database): BoardLedger {
  return new BoardLedger(db);
}
