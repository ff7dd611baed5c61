import sql, { empty, raw, type Sql } from "sql-template-tag";
import type { CatalogStore, Fork, Project, Ref, Source, Wanted } from "../../model/catalog.ts";
import type { View } from "../../model/view.ts";
import { type Database, json, list } from "./database.ts";
import { addressees } from "./notices.ts";
import { viewFields, visible } from "./rows.ts";
import { requireCurrentSchema } from "./schema.ts";
import { toWell, WELL_COLUMNS, type WellRow } from "./wells.ts";

type RefRow = Omit<Ref, keyof View | "source" | "fork"> & { view: string; source: string; fork: string | null };

const PROJECT_COLUMNS = raw("key, id, remote, default_ref, shares_personal_refs, created_at");

const SELECT_REFS = raw(`
  SELECT json_object(${viewFields("s")}) AS "view",
         r.name, r.updated_at AS indexed_at, s.source, r.changed_since, s.plan ->> 'writer' AS writer,
         (SELECT json_object(${viewFields("f")},
                             'commit', f.source ->> 'commit', 'exact', json(iif(s.fork_exact, 'true', 'false')))
          FROM snapshots f WHERE f.id = s.fork) AS fork
  FROM refs r JOIN snapshots s ON s.id = r.snapshot`);

function toRef({ view, source, fork, ...row }: RefRow): Ref {
  return {
    ...(JSON.parse(view) as View),
    ...row,
    source: JSON.parse(source) as Source,
    ...(fork && { fork: JSON.parse(fork) as Fork }),
  };
}

/** The right-hand side of `IN`, for the keys of the wanted projects. */
function keysOf({ projects, others }: Pick<Wanted, "projects" | "others">): Sql {
  return sql`(
    SELECT key FROM projects WHERE id IN ${list(projects)}
    UNION SELECT key FROM (SELECT key FROM projects ORDER BY id LIMIT ${others}))`;
}

/** Each way to want a ref has its own index. */
function selectRefs(wanted: Wanted): Sql {
  const keys = keysOf(wanted);
  return sql`
    ${SELECT_REFS}
    WHERE r.rowid IN (
      SELECT d.rowid FROM projects p JOIN refs d ON d.project = p.key AND d.name = p.default_ref WHERE p.key IN ${keys}
      UNION SELECT rowid FROM refs WHERE project IN ${keys} AND branch IN ${list(wanted.refs)}
      UNION SELECT rowid FROM refs WHERE +project IN ${keys} AND folder_key IN ${list(wanted.personal?.folder_keys ?? [])}
      UNION SELECT rowid FROM refs WHERE +project IN ${keys} AND personal_branch = ${wanted.personal?.branch})`;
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

  async function namedWells(wanted: Wanted): Promise<WellRow[]> {
    if (!wanted.well) return [];
    return db.read<WellRow>(sql`
      SELECT ${WELL_COLUMNS} FROM wells w WHERE w.name = ${wanted.well} AND w.project IN ${keysOf(wanted)}`);
  }

  return {
    async lookup(wanted) {
      const [, projects, refs, folders, named, active, waiting] = await Promise.all([
        requireCurrentSchema(db),
        db.read<Project>(sql`
          SELECT ${PROJECT_COLUMNS} FROM projects WHERE key IN ${keysOf(wanted)} ORDER BY id`),
        db.read<RefRow>(selectRefs(wanted)),
        indexedFolders(wanted.folders),
        namedWells(wanted),
        db.read<WellRow & { token: string }>(sql`
          SELECT a.token, ${WELL_COLUMNS}
          FROM active_wells a JOIN wells w ON w.project = a.project AND w.name = a.well
          WHERE a.holder = ${wanted.holder} AND a.until > ${wanted.now} AND +a.project IN ${keysOf(wanted)}`),
        addressees(db, wanted.agent_id ?? "", wanted.now),
      ]);
      return {
        projects,
        hasEveryProject: projects.length < wanted.others,
        refs: refs.map(toRef),
        folders,
        namedWells: named.map(toWell),
        activeWells: active.map((row) => ({ token: row.token, well: toWell(row) })),
        addressees: waiting,
      };
    },

    async projectIds(projects, others) {
      const rows = await db.read<{ id: string }>(sql`
        SELECT id FROM projects WHERE key IN ${keysOf({ projects, others })} ORDER BY id`);
      return rows.map(({ id }) => id);
    },

    async ensureProject(id, now) {
      const [[project]] = await db.write<[[Project]]>([
        sql`
          INSERT INTO projects (id, created_at) VALUES (${id}, ${now})
          ON CONFLICT (id) DO UPDATE SET id = id
          RETURNING ${PROJECT_COLUMNS}`,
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
