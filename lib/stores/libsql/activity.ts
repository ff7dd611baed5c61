import sql, { join, type Sql } from "sql-template-tag";
import type { Activity, ActivityFilter, ActivityStore, RecordedActivity } from "../../model/activity.ts";
import { type Database, json, list } from "./database.ts";

type ActivityRow = Omit<RecordedActivity, "project" | "agent_id"> & { project: string | null; agent_id: string | null };

/** For a batch that logs its own change, so that neither lands without the other. */
export function insertActivity(lines: Activity[]): Sql {
  return sql`
    INSERT INTO activity (project, actor, agent_id, action, subject, detail, at)
    SELECT value ->> 'project', value ->> 'actor', value ->> 'agent_id', value ->> 'action', value ->> 'subject',
           value ->> 'detail', value ->> 'at'
    FROM json_each(${json(lines)})`;
}

function conditions(filter: ActivityFilter): Sql[] {
  return [
    filter.project !== undefined && sql`project = ${filter.project}`,
    filter.projects !== undefined && sql`project IN ${list(filter.projects)}`,
    filter.actor !== undefined && sql`actor = ${filter.actor}`,
    filter.agent_id !== undefined && sql`agent_id IS ${filter.agent_id}`,
    filter.actions !== undefined && sql`action IN ${list(filter.actions)}`,
    filter.kind !== undefined && sql`instr(action, ${`${filter.kind}.`}) = 1`,
    filter.until !== undefined && sql`at <= ${filter.until}`,
    filter.subjects !== undefined && sql`subject IN ${list(filter.subjects)}`,
    filter.beforeId !== undefined && sql`id < ${filter.beforeId}`,
    sql`id > ${filter.afterId ?? 0} AND at >= ${filter.since ?? 0}`,
  ].filter((condition) => condition !== false);
}

export function activityStore(db: Database): ActivityStore {
  return {
    async record(lines) {
      if (lines.length > 0) await db.write([insertActivity(lines)]);
    },

    async list(filter) {
      const rows = await db.read<ActivityRow>(sql`
        SELECT * FROM activity WHERE ${join(conditions(filter), " AND ")} ORDER BY id DESC LIMIT ${filter.limit}`);
      return rows.map((row) => ({ ...row, project: row.project ?? undefined, agent_id: row.agent_id ?? undefined }));
    },

    async sweep(before, limit) {
      const [deleted = []] = await db.write([
        sql`
          DELETE FROM activity
          WHERE id IN (SELECT id FROM activity ORDER BY id LIMIT ${limit}) AND at < ${before}
          RETURNING id`,
      ]);
      return deleted.length;
    },
  };
}
