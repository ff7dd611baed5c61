import sql, { raw, type Sql } from "sql-template-tag";
import { LIMITS } from "../../model/limits.ts";
import type { Well, WellMember, WellStore } from "../../model/wells.ts";
import { spansWithin } from "./bounds.ts";
import type { Database } from "./database.ts";
import { fileSet } from "./files.ts";

export type WellRow = Omit<Well, "members"> & { members: string };

/** The columns of a `WellRow`, from `wells w`. `json_patch` leaves out a label that is null. */
export const WELL_COLUMNS = raw(`
  w.project, w.name, w.purpose, w.created_at,
  (SELECT json_group_array(json_patch('{}', json_object('kind', m.kind, 'id', m.id, 'label', m.label)))
   FROM well_members m WHERE m.project = w.project AND m.well = w.name) AS members`);

export function toWell({ project, name, purpose, created_at, members }: WellRow): Well {
  return { project, name, purpose, created_at, members: JSON.parse(members) as WellMember[] };
}

export function wellStore(db: Database): WellStore {
  const selectWell = (project: number, name: string): Sql =>
    sql`SELECT ${WELL_COLUMNS} FROM wells w WHERE w.project = ${project} AND w.name = ${name}`;

  return {
    async create({ project, name, purpose, created_at }) {
      const [created = []] = await db.write([
        sql`INSERT OR IGNORE INTO wells VALUES (${project}, ${name}, ${purpose}, ${created_at}) RETURNING name`,
      ]);
      return created.length > 0;
    },

    async list(project) {
      const rows = await db.read<WellRow>(sql`
        SELECT ${WELL_COLUMNS} FROM wells w WHERE w.project = ${project} ORDER BY w.name`);
      return rows.map(toWell);
    },

    async addMember(project, name, { id, kind, label }) {
      const hasRoom = sql`
        EXISTS (SELECT 1 FROM wells WHERE project = ${project} AND name = ${name})
        AND (SELECT count(*) FROM well_members WHERE project = ${project} AND well = ${name} AND id != ${id})
            < ${LIMITS.wellMembers}`;
      const results = await db.writeIf<[unknown[], WellRow[]]>(hasRoom, [
        sql`INSERT OR REPLACE INTO well_members VALUES (${project}, ${name}, ${id}, ${kind}, ${label})`,
        selectWell(project, name),
      ]);
      return results?.[1].map(toWell)[0];
    },

    async removeMember(project, name, id) {
      const [, rows] = await db.write<[unknown[], WellRow[]]>([
        sql`DELETE FROM well_members WHERE project = ${project} AND well = ${name} AND id = ${id}`,
        selectWell(project, name),
      ]);
      return rows.map(toWell)[0];
    },

    spans: (view, bounds) => spansWithin(db, view, bounds),

    async reaches(view, member) {
      if (member.kind === "span") return (await spansWithin(db, view, [member])).length > 0;
      return (await fileSet(db, view, { bounds: [[member]] })).size > 0;
    },

    async delete(project, name) {
      await db.write([
        sql`DELETE FROM active_wells WHERE project = ${project} AND well = ${name}`,
        sql`DELETE FROM well_members WHERE project = ${project} AND well = ${name}`,
        sql`DELETE FROM wells WHERE project = ${project} AND name = ${name}`,
      ]);
    },

    async activate({ project, token, holder, name, until }) {
      await db.write([
        name === undefined
          ? sql`DELETE FROM active_wells WHERE holder = ${holder} AND token = ${token} AND project = ${project}`
          : sql`INSERT OR REPLACE INTO active_wells VALUES (${holder}, ${token}, ${project}, ${name}, ${until})`,
      ]);
    },

    async sweep(now) {
      const [deleted = []] = await db.write([sql`DELETE FROM active_wells WHERE until <= ${now} RETURNING 1`]);
      return deleted.length;
    },
  };
}
