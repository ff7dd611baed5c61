import sql, { empty, raw, type Sql } from "sql-template-tag";
import { messageOf } from "../../model/errors.ts";
import { pathFilter } from "../../model/globs.ts";
import type { ProjectStore } from "../../model/projects.ts";
import { insertActivity } from "./activity.ts";
import { type Database, json } from "./database.ts";

const PROBE_BYTES = 2_000_000;
const REFS_PER_STEP = 500;
const PROJECTS_PER_STEP = 10;
/** The tables in which a project has few rows. Its snapshots and versions are many, and are left to the sweep. */
const SMALL_TABLES = ["refs", "wells", "well_members", "active_wells", "repository_links"];

/** Removes what holds on to a project's files, and ends their grace periods. */
function release(project: number): Sql[] {
  return [
    ...SMALL_TABLES.map((table) => sql`DELETE FROM ${raw(table)} WHERE project = ${project}`),
    sql`UPDATE snapshots SET touched_at = 0 WHERE project = ${project}`,
  ];
}

export function projectStore(db: Database): ProjectStore {
  return {
    links: (repositoryId) =>
      db.read(sql`
        SELECT p.id AS project, l.repository_id
        FROM repository_links l JOIN projects p ON p.key = l.project
        ${repositoryId === undefined ? empty : sql`WHERE l.repository_id = ${repositoryId}`}
        ORDER BY p.id`),

    async link(project, repositoryId, activity) {
      await db.write([
        repositoryId === undefined
          ? sql`DELETE FROM repository_links WHERE project = ${project}`
          : sql`INSERT OR REPLACE INTO repository_links VALUES (${project}, ${repositoryId})`,
        insertActivity([activity]),
      ]);
    },

    async setDefaultRef(project, ref, activity) {
      await db.write([
        sql`UPDATE projects SET default_ref = ${ref} WHERE key = ${project}`,
        insertActivity([activity]),
      ]);
    },

    async setSharing(project, shares, activity) {
      await db.write([
        sql`UPDATE projects SET shares_personal_refs = ${shares} WHERE key = ${project}`,
        insertActivity([activity]),
      ]);
    },

    async delete(project, activity) {
      await db.write([
        ...release(project),
        sql`INSERT OR IGNORE INTO deleted_projects SELECT id FROM projects WHERE key = ${project}`,
        sql`DELETE FROM projects WHERE key = ${project}`,
        insertActivity([activity]),
      ]);
    },

    async wasDeleted(id) {
      const rows = await db.read(sql`SELECT 1 FROM deleted_projects WHERE id = ${id}`);
      return rows.length > 0;
    },

    async restoreWell({ project, name, purpose, created_at, members }, activity) {
      // A glob past the limits would make every search in the well fail.
      pathFilter(members);
      const isFree = sql`NOT EXISTS (SELECT 1 FROM wells WHERE project = ${project} AND name = ${name})`;
      const written = await db.writeIf(isFree, [
        sql`INSERT INTO wells VALUES (${project}, ${name}, ${purpose}, ${created_at})`,
        sql`
          INSERT INTO well_members
          SELECT ${project}, ${name}, value ->> 'id', value ->> 'kind', value ->> 'label'
          FROM json_each(${json(members)})`,
        insertActivity([activity]),
      ]);
      return written !== undefined;
    },

    async hasFullText() {
      try {
        await db.read(sql`SELECT fts5_source_id()`);
        return true;
      } catch (error) {
        if (messageOf(error).includes("no such function")) return false;
        throw error;
      }
    },

    async tryWrite() {
      await db.write([sql`INSERT OR REPLACE INTO write_probe VALUES (1, zeroblob(${PROBE_BYTES}))`]);
      await db.write([sql`DELETE FROM write_probe`]);
    },

    async dropIdleRefs(before, now) {
      const idle = sql`
        FROM refs r JOIN projects p ON p.key = r.project
        WHERE r.snapshot IS NOT NULL AND r.updated_at < ${before} AND r.name IS NOT p.default_ref
        ORDER BY r.rowid
        LIMIT ${REFS_PER_STEP}`;
      const [, , dropped = []] = await db.write([
        sql`
          INSERT INTO activity (project, actor, action, subject, detail, at)
          SELECT p.id, 'kairos', 'ref.expired', r.name, '', ${now} ${idle}`,
        sql`UPDATE snapshots SET touched_at = ${now} WHERE id IN (SELECT r.snapshot ${idle})`,
        sql`UPDATE refs SET snapshot = NULL, updated_at = ${now} WHERE rowid IN (SELECT r.rowid ${idle}) RETURNING 1`,
      ]);
      return dropped.length;
    },

    async forgetDroppedRefs(before) {
      const [forgotten = []] = await db.write([
        sql`
          DELETE FROM refs
          WHERE rowid IN (
            SELECT rowid FROM refs WHERE snapshot IS NULL AND updated_at < ${before} LIMIT ${REFS_PER_STEP})
          RETURNING 1`,
      ]);
      return forgotten.length;
    },

    async releaseDeleted() {
      // An upload that was under way at the deletion may have published since.
      const deleted = await db.read<{ project: number }>(sql`
        SELECT DISTINCT project FROM snapshots
        WHERE touched_at > 0 AND project NOT IN (SELECT key FROM projects)
        LIMIT ${PROJECTS_PER_STEP}`);
      if (deleted.length > 0) await db.write(deleted.flatMap(({ project }) => release(project)));
      return deleted.length;
    },
  };
}
