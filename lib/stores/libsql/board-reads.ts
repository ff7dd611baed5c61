import sql, { raw, type Sql } from "sql-template-tag";
import type { BoardSettings, Entry, Note } from "../../model/board.ts";
import type { BoardReads, ExpiredTask, RecordSize } from "../../model/board-store.ts";
import {
  chosenRows,
  delimited,
  isHandedOverTo,
  matching,
  PAGE_BYTES,
  type RecordRow,
  readAll,
  toRecord,
} from "./board-rows.ts";
import { type Database, list } from "./database.ts";

const SUMMARY = raw("json_remove(r.body, '$.context', '$.org')");
/** With the longest titles, a page of these is under 1 MB. */
const EXPIRED_ROWS = 300;

type ExpiredRow = Omit<ExpiredTask, "kept"> & { sequence: number; kept: number };

function notesOn(project: string, taskIds: string[]): Sql {
  return sql`
    board_records r INDEXED BY board_by_task
    WHERE r.project = ${project} AND r.task_id IS NOT NULL AND r.task_id IN ${list(taskIds)} AND r.body IS NOT NULL`;
}

/** The board as its rows have it, with no check that they are all there. */
export function boardReads(db: Database): BoardReads {
  const best = (condition: Sql, order: Sql, count: number): Promise<Entry[]> =>
    readAll(
      db,
      chosenRows(sql`SELECT r.sequence FROM board_records r WHERE ${condition} ORDER BY ${order} LIMIT ${count}`),
    );

  return {
    get: (project, ids) =>
      readAll(
        db,
        sql`${list([...new Set(ids)])} wanted
            CROSS JOIN board_records r ON r.project = ${project} AND r.id = wanted.value`,
      ),

    byKeys: (project, keys) =>
      readAll(
        db,
        sql`board_records r INDEXED BY board_by_key
            WHERE r.project = ${project} AND r.key IS NOT NULL AND r.key IN ${list(keys)}`,
      ),

    find: (project, filter, newest) =>
      newest === undefined
        ? readAll(db, sql`board_records r WHERE ${matching(project, filter)}`)
        : best(matching(project, filter), sql`r.created_at DESC, r.sequence DESC`, newest),

    tasks: (project, filter) =>
      readAll(db, sql`board_records r WHERE ${matching(project, { ...filter, kind: "task" })}`, SUMMARY),

    subtasks: (project, parentIds) =>
      readAll(
        db,
        sql`board_records r INDEXED BY board_by_parent
            WHERE r.project = ${project} AND r.parent IS NOT NULL AND r.parent IN ${list(parentIds)}`,
        SUMMARY,
      ),

    async expiredTasks(project, from, to) {
      const rows: ExpiredRow[] = [];
      for (let isFull = true; isFull; ) {
        const page = await db.read<ExpiredRow>(sql`
          SELECT sequence, id, body ->> 'title' AS title, iif(kind = 'task', expires_at, created_at) AS expired_at,
                 kind = 'task' OR json_type(body, '$.task') IS NOT NULL AS kept
          FROM board_records INDEXED BY board_by_kind
          WHERE project = ${project} AND kind IN ('task', 'ending') AND body IS NOT NULL
            AND expired_at > ${from} AND expired_at <= ${to} AND sequence > ${rows.at(-1)?.sequence ?? 0}
            AND (kind = 'task' OR (body ->> 'reason' = 'expired' AND title != ''))
          ORDER BY sequence
          LIMIT ${EXPIRED_ROWS}`);
        rows.push(...page);
        isFull = page.length === EXPIRED_ROWS;
      }
      return rows.map(({ id, title, expired_at, kept }) => ({ id, title, expired_at, kept: kept === 1 }));
    },

    withWords(project, filter, words, count) {
      const wanted = words.map((word) => delimited([word]));
      const shared = sql`(SELECT count(*) FROM ${list(wanted)} WHERE instr(r.words, value))`;
      const order = sql`${shared} DESC, length(r.words), r.sequence DESC`;
      return best(sql`${matching(project, filter)} AND ${shared} > 0`, order, count);
    },

    async notes(project, taskIds, { skip = 0, since = Number.MIN_SAFE_INTEGER, bytes }) {
      const rows = await db.read<RecordRow & { total: number }>(sql`
        WITH ranked AS (
          SELECT r.sequence, octet_length(r.body) AS bytes, count(*) OVER () AS total,
                 row_number() OVER (
                   ORDER BY r.created_at DESC, coalesce(nullif(r.body ->> 'position', 0), r.sequence) DESC) AS place
          FROM ${notesOn(project, taskIds)} AND r.created_at >= ${since}),
        summed AS (SELECT *, sum(bytes) OVER (ORDER BY place) AS bytes_so_far FROM ranked WHERE place > ${skip})
        SELECT r.sequence, r.project, r.id, r.revision, r.key, r.body, total
        FROM summed CROSS JOIN board_records r ON r.sequence = summed.sequence
        WHERE bytes_so_far - bytes < ${Math.min(bytes, PAGE_BYTES)}
        ORDER BY place`);
      return { notes: rows.map(toRecord) as Note[], total: rows[0]?.total ?? 0 };
    },

    async countNotes(project, taskId) {
      const [row] = await db.read<{ count: number }>(sql`SELECT count(*) AS count FROM ${notesOn(project, [taskId])}`);
      return row?.count ?? 0;
    },

    allNotes: (project, taskIds) => readAll(db, notesOn(project, taskIds)),

    exportSizes(project, kinds, after, limit) {
      const openTask = sql`holder.project = ${project} AND holder.kind = 'task' AND holder.body IS NOT NULL`;
      return db.read<RecordSize>(sql`
        SELECT r.id, octet_length(r.body) + (
          SELECT total(octet_length(note.body)) FROM board_records note INDEXED BY board_by_task
          WHERE note.project = r.project AND note.task_id IS NOT NULL AND note.task_id = r.id) AS bytes
        FROM board_records r
        WHERE r.project = ${project} AND r.id > ${after} AND r.body IS NOT NULL
          AND (+r.kind IN ${list(kinds)} OR (${kinds.includes("finished")} AND ${isHandedOverTo(openTask)}))
        ORDER BY r.id
        LIMIT ${limit}`);
    },

    async settings(project) {
      const [row] = await db.read<{ settings: string }>(sql`
        SELECT settings FROM board_settings WHERE project = ${project}`);
      return JSON.parse(row?.settings ?? "{}") as BoardSettings;
    },
  };
}
