import sql, { join, raw, type Sql } from "sql-template-tag";
import type { BoardSettings, Note } from "../../model/board.ts";
import type { BoardReads, ExpiredTask, FinishedFilter, RecordSize } from "../../model/board-store.ts";
import { chosenRows, isPartOf, matching, PAGE_BYTES, type RecordRow, readAll, toRecord } from "./board-rows.ts";
import { type Database, list } from "./database.ts";

const SUMMARY = raw("json_remove(r.body, '$.context', '$.org', '$.task', '$.work.outcome')");
const POSITION = raw("coalesce(nullif(r.body ->> 'position', 0), r.sequence)");
/** With the longest titles, a page of these is under 1 MB. */
const EXPIRED_ROWS = 300;

type ExpiredRow = Omit<ExpiredTask, "kept"> & { sequence: number; kept: number };

function notesOn(project: string, taskIds: string[]): Sql {
  return sql`
    board_records r INDEXED BY board_by_task
    WHERE r.project = ${project} AND r.task_id IS NOT NULL AND r.task_id IN ${list(taskIds)}`;
}

/** A summary that also counts the task's expired subtasks. */
function summaryAt(now = 0): Sql {
  return sql`
    json_set(${SUMMARY}, '$.expired_parts', (
      SELECT count(*) FROM board_records part INDEXED BY board_by_parent
      WHERE part.project = r.project AND part.parent IS NOT NULL AND part.parent = r.id
        AND (part.expires_at <= ${now} OR part.body ->> 'reason' = 'expired')))`;
}

/** Whether a label such as `ann/builder` has this name: all of it, `ann` or `builder`. */
function isNamed(field: string, name: string): Sql {
  return sql`instr(lower('/' || (r.body ->> ${field}) || '/'), lower(${`/${name}/`}))`;
}

function isFinishedAs(project: string, filter: FinishedFilter): Sql {
  const { since = Number.MIN_SAFE_INTEGER, until = Number.MAX_SAFE_INTEGER } = filter;
  const { agent, assignee, tags = [], parent, before } = filter;
  const conditions = [
    sql`r.project = ${project} AND r.kind = 'ending' AND r.created_at BETWEEN ${since} AND ${until}`,
    sql`r.body ->> 'reason' = 'done'`,
    agent && sql`(${isNamed("created_by", agent)} OR ${isNamed("worker", agent)})`,
    assignee && isNamed("assignee", assignee),
    parent && sql`r.parent = ${parent}`,
    before && sql`(r.created_at, ${POSITION}) < (${before.created_at}, ${before.position})`,
    ...tags.map((tag) => sql`${tag} IN (SELECT ltrim(value, '#') FROM json_each(r.body, '$.tags'))`),
  ];
  return join(conditions.filter(Boolean), " AND ");
}

export function boardReads(db: Database): BoardReads {
  const best = <Held>(condition: Sql, order: Sql, count: number): Promise<Held[]> =>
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
      readAll(
        db,
        sql`board_records r WHERE ${matching(project, { ...filter, kind: "task" })}`,
        summaryAt(filter.liveAt),
      ),

    subtasks: (project, parentIds) =>
      readAll(
        db,
        sql`board_records r INDEXED BY board_by_parent
            WHERE r.project = ${project} AND r.parent IS NOT NULL AND r.parent IN ${list(parentIds)}`,
        SUMMARY,
      ),

    finished: (project, filter, count) =>
      best(isFinishedAs(project, filter), sql`r.created_at DESC, ${POSITION} DESC`, count),

    finishedIn: (project, paths, count) =>
      readAll(
        db,
        chosenRows(sql`
          SELECT DISTINCT sequence, finished_at FROM board_changed_files
          WHERE project = ${project} AND path IN ${list(paths)}
          ORDER BY finished_at DESC, sequence DESC
          LIMIT ${count}`),
      ),

    async expiredTasks(project, from, to) {
      const rows: ExpiredRow[] = [];
      for (let isFull = true; isFull; ) {
        const page = await db.read<ExpiredRow>(sql`
          SELECT sequence, id, body ->> 'title' AS title, iif(kind = 'task', expires_at, created_at) AS expired_at,
                 kind = 'task' OR json_type(body, '$.task') IS NOT NULL AS kept
          FROM board_records INDEXED BY board_by_kind
          WHERE project = ${project} AND kind IN ('task', 'ending')
            AND expired_at > ${from} AND expired_at <= ${to} AND sequence > ${rows.at(-1)?.sequence ?? 0}
            AND (kind = 'task' OR (body ->> 'reason' = 'expired' AND title != ''))
          ORDER BY sequence
          LIMIT ${EXPIRED_ROWS}`);
        rows.push(...page);
        isFull = page.length === EXPIRED_ROWS;
      }
      return rows.map(({ id, title, expired_at, kept }) => ({ id, title, expired_at, kept: kept === 1 }));
    },

    async notes(project, taskIds, { skip = 0, since = Number.MIN_SAFE_INTEGER, bytes }) {
      const rows = await db.read<RecordRow & { total: number }>(sql`
        WITH ranked AS (
          SELECT r.sequence, octet_length(r.body) AS bytes, count(*) OVER () AS total,
                 row_number() OVER (ORDER BY r.created_at DESC, ${POSITION} DESC) AS place
          FROM ${notesOn(project, taskIds)} AND r.created_at >= ${since}),
        summed AS (SELECT *, sum(bytes) OVER (ORDER BY place) AS bytes_so_far FROM ranked WHERE place > ${skip})
        SELECT r.sequence, r.project, r.id, r.revision, r.body, total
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
      const hasEnded = sql`r.body ->> 'reason' = 'done' OR ${isPartOf(sql`holder.kind = 'task'`)}`;
      return db.read<RecordSize>(sql`
        SELECT r.id, octet_length(r.body) + (
          SELECT total(octet_length(note.body)) FROM board_records note INDEXED BY board_by_task
          WHERE note.project = r.project AND note.task_id IS NOT NULL AND note.task_id = r.id) AS bytes
        FROM board_records r
        WHERE r.project = ${project} AND r.id > ${after}
          AND (+r.kind IN ${list(kinds)} OR (${kinds.includes("finished")} AND (${hasEnded})))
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
