import sql, { empty, raw } from "sql-template-tag";
import type { CatalogStore, Fork, Project, Ref, Source, Wanted } from "../../model/catalog.ts";
import { type Database, json, list } from "./database.ts";
import { visible } from "./rows.ts";
import { requireCurrentSchema } from "./schema.ts";
import { toWell, WELL_COLUMNS, type WellRow } from "./wells.ts";

type RefRow = Omit<Ref, "source" | "fork"> & { source: string; fork: string | null };

const SELECT_REFS = raw(`
  SELECT r.project, r.name, r.snapshot, s.base, r.updated_at AS indexed_at, s.source,
         r.changed_since, s.plan ->> 'writer' AS writer,
         (SELECT json_object('project', f.project, 'snapshot', f.id, 'base', f.base,
                             'commit', f.source ->> 'commit', 'exact', json(iif(s.fork_exact, 'true', 'false')))
          FROM snapshots f WHERE f.id = s.fork) AS fork
  FROM refs r JOIN snapshots s ON s.id = r.snapshot`);

function toRef({ source, fork, ...row }: RefRow): Ref {
  return { ...row, source: JSON.parse(source) as Source, ...(fork && { fork: JSON.parse(fork) as Fork }) };
}

export function catalogStore(db: Database): CatalogStore {
  async function indexedFolders(folders: Wanted["folders"]): Promise<Wanted["folders"]> {
    if (folders.length === 0) return [];
    const rows = await db.read<{ id: string; folder: string }>(sql`
      SELECT p.id, f.value ->> 1 AS folder
      FROM json_each(${json(folders)}) f JOIN projects p ON p.id = f.value ->> 0
      WHERE EXISTS (
        SELECT 1
        FROM versions v
        JOIN refs r ON r.project = p.key AND r.name = p.default_ref
        JOIN snapshots s ON s.id = r.snapshot
        WHERE v.project = p.key AND v.path > (f.value ->> 1) || '/' AND v.path < (f.value ->> 1) || '0'
          AND ${visible({ snapshot: raw("s.id"), base: raw("s.base") }, "v.id")})`);
    return rows.map((row) => [row.id, row.folder]);
  }

  async function namedWells(name?: string): Promise<WellRow[]> {
    return name ? db.read<WellRow>(sql`SELECT ${WELL_COLUMNS} FROM wells w WHERE w.name = ${name}`) : [];
  }

  return {
    async lookup(wanted) {
      const [, projects, refs, folders, named, active] = await Promise.all([
        requireCurrentSchema(db),
        db.read<Project>(sql`SELECT key, id, remote, default_ref, created_at FROM projects ORDER BY id`),
        db.read<RefRow>(sql`
          ${SELECT_REFS}
          WHERE r.branch IN (SELECT value FROM json_each(${json(wanted.refs)}) UNION SELECT default_ref FROM projects)
             OR r.folder_key IN ${list(wanted.personal?.folder_keys ?? [])}
             OR r.personal_branch = ${wanted.personal?.branch}`),
        indexedFolders(wanted.folders),
        namedWells(wanted.well),
        db.read<WellRow & { token: string }>(sql`
          SELECT a.token, ${WELL_COLUMNS}
          FROM active_wells a JOIN wells w ON w.project = a.project AND w.name = a.well
          WHERE a.holder = ${wanted.holder} AND a.until > ${wanted.now}`),
      ]);
      return {
        projects,
        refs: refs.map(toRef),
        folders,
        namedWells: named.map(toWell),
        activeWells: active.map((row) => ({ token: row.token, well: toWell(row) })),
      };
    },

    async ensureProject(id, now) {
      const [[project]] = await db.write<[[Project]]>([
        sql`
          INSERT INTO projects (id, created_at) VALUES (${id}, ${now})
          ON CONFLICT (id) DO UPDATE SET id = id
          RETURNING key, id, remote, default_ref, created_at`,
      ]);
      return project;
    },

    async refs(project, names) {
      const rows = await db.read<RefRow>(sql`
        ${SELECT_REFS}
        WHERE r.project = ${project} ${names ? sql`AND r.name IN ${list(names)}` : empty}
        ORDER BY r.updated_at DESC, r.name`);
      return rows.map(toRef);
    },
  };
}
