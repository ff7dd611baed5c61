import sql, { raw } from "sql-template-tag";
import type { ProjectRecord } from "../../model/board.ts";
import { chunksBySize } from "../../model/lists.ts";
import {
  atRevisions,
  COPY_STATES,
  type CopyState,
  PAGE_BYTES,
  readPage,
  readSome,
  toProjectRecord,
  upsertRecords,
} from "./board-rows.ts";
import type { Database } from "./database.ts";
import { LOSS_TASK_ID } from "./migrations/v3-board.ts";

export interface CopyProgress {
  /** How many of Chroma's records have been read in, and whether that is all of them. */
  readOffset: number;
  readWhole: boolean;
  /** The row up to which the present round of comparing has come. */
  comparedTo: number;
}

/** The notes of a task that has ended are kept here alone. */
const IS_COPIED = raw(`
  NOT EXISTS (
    SELECT 1 FROM board_records task WHERE task.project = r.project AND task.id = r.task_id AND task.kind = 'ending')`);

/** A late write can have left a note in Chroma after its task ended. */
const IS_NO_STRAY_NOTE = raw(`
  NOT EXISTS (
    SELECT 1 FROM board_records task
    WHERE task.project = value ->> 'project' AND task.id = value ->> 'task_id'
      AND task.kind = 'ending' AND task.body ->> 'reason' != 'lost')`);

/** The ledger's side of keeping a copy in one Chroma database. */
export class CopyLedger {
  constructor(
    private readonly db: Database,
    private readonly source: string,
  ) {}

  async progress(): Promise<CopyProgress> {
    const [row] = await this.db.read<{ read_offset: number; read_whole: number; compared_to: number }>(sql`
      SELECT read_offset, read_whole, compared_to FROM board_copies WHERE source = ${this.source}`);
    return { readOffset: row?.read_offset ?? 0, readWhole: row?.read_whole === 1, comparedTo: row?.compared_to ?? 0 };
  }

  /** It only moves forward, since several requests may be reading at once. */
  async saveReading(offset: number, whole: boolean): Promise<void> {
    await this.db.write([
      sql`
        INSERT INTO board_copies (source, read_offset, read_whole) VALUES (${this.source}, ${offset}, ${whole})
        ON CONFLICT (source) DO UPDATE
        SET read_offset = max(read_offset, excluded.read_offset), read_whole = max(read_whole, excluded.read_whole)`,
      sql`
        DELETE FROM board_records
        WHERE ${whole} AND id = ${LOSS_TASK_ID} AND NOT EXISTS (
          SELECT 1 FROM board_records lost
          WHERE lost.project = board_records.project AND lost.kind = 'ending' AND lost.body ->> 'reason' = 'lost')`,
    ]);
  }

  /**
   * Whether the rows are a whole board: Chroma has been read in, or they were a board before it was
   * set, and none waits for its text.
   */
  async isWhole(): Promise<boolean> {
    const [row] = await this.db.read<{ whole: number }>(sql`
      SELECT coalesce(
        (SELECT read_whole FROM board_copies WHERE source = ${this.source}),
        EXISTS (SELECT 1 FROM board_records)
          AND NOT EXISTS (SELECT 1 FROM board_records WHERE id = ${LOSS_TASK_ID} AND kind = 'task')) AS whole`);
    return row?.whole === 1;
  }

  /** Whether some of a project's entries have never reached Chroma as they are now. */
  async isBehind(project: string): Promise<boolean> {
    const rows = await this.db.read(sql`
      SELECT 1 FROM board_records INDEXED BY board_by_state
      WHERE state = ${COPY_STATES.unsent} AND project = ${project} AND kind IN ('task', 'memory')
      LIMIT 1`);
    return rows.length > 0;
  }

  async saveComparing(sequence: number): Promise<void> {
    await this.db.write([sql`UPDATE board_copies SET compared_to = ${sequence} WHERE source = ${this.source}`]);
  }

  /** Stores those of Chroma's records that are missing or older here, and says how many that was. */
  async takeIn(records: ProjectRecord[], now: number, state: CopyState = "confirmed"): Promise<number> {
    let taken = 0;
    for (const page of chunksBySize(records, PAGE_BYTES, (record) => JSON.stringify(record).length)) {
      const [rows = []] = await this.db.write([upsertRecords(page, { state, now, only: IS_NO_STRAY_NOTE })]);
      taken += rows.length;
    }
    return taken;
  }

  /** Some of the records in one state that were last written by a time. */
  inState(state: CopyState, by: number, rows: number): Promise<ProjectRecord[]> {
    return readSome(this.db, sql`r.state = ${COPY_STATES[state]} AND r.written_at <= ${by}`, rows);
  }

  /** Changes the state of those rows that still have these revisions. */
  async setState(records: ProjectRecord[], state: CopyState, now: number): Promise<void> {
    if (records.length === 0) return;
    await this.db.write([
      sql`UPDATE board_records SET state = ${COPY_STATES[state]}, written_at = ${now} WHERE ${atRevisions(records)}`,
    ]);
  }

  /** A page of the records that have been sent, and the row to go on after, which is 0 at the end. */
  async sentAfter(after: number, rows: number): Promise<{ records: ProjectRecord[]; next: number }> {
    const source = sql`board_records r WHERE +r.state != ${COPY_STATES.unsent} AND ${IS_COPIED}`;
    const page = await readPage(this.db, { source, after, rows });
    return { records: page.rows.map(toProjectRecord), next: page.isFull ? (page.rows.at(-1)?.sequence ?? 0) : 0 };
  }
}
