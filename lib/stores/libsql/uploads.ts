import sql, { raw } from "sql-template-tag";
import type { RefPointer, Upload, UploadCounts, UploadPlan, UploadStore } from "../../model/upload-store.ts";
import { type Database, json } from "./database.ts";
import { sweepSnapshots, sweepVersions } from "./garbage.ts";
import { inSubtree, listPage } from "./manifest.ts";
import { storePart } from "./parts.ts";
import { publishUpload, retire, reviewUpload } from "./publish.ts";
import { visible } from "./rows.ts";
import { storeFiles } from "./versions.ts";

interface UploadRow extends Pick<Upload, "id" | "project" | "state" | "listed_to" | "listed"> {
  parent: number | null;
  parent_base: number;
  plan: string;
  outcome: string | null;
  fork_exact: number;
}

function toUpload({ parent, parent_base, plan, outcome, ...row }: UploadRow): Upload {
  return {
    ...row,
    parent: parent === null ? null : { project: row.project, snapshot: parent, base: parent_base },
    fork_exact: row.fork_exact === 1,
    plan: JSON.parse(plan) as UploadPlan,
    outcome: outcome === null ? null : (JSON.parse(outcome) as UploadCounts),
  };
}

export function uploadStore(db: Database): UploadStore {
  return {
    async pointer(project, ref) {
      const [pointer] = await db.read<RefPointer>(sql`
        SELECT snapshot, sequence FROM refs WHERE project = ${project} AND name = ${ref}`);
      return pointer;
    },

    async begin({ project, parent, plan, source }, now) {
      const [[draft]] = await db.write<[[{ id: number }]]>([
        sql`
          INSERT INTO snapshots (project, parent, state, plan, source, touched_at, stamp)
          VALUES (${project}, ${parent?.snapshot}, 'listing', ${json(plan)}, ${json(source)}, ${now}, hex(randomblob(8)))
          RETURNING id`,
      ]);
      return draft.id;
    },

    async find(id) {
      const rows = await db.read<UploadRow>(sql`
        SELECT s.id, s.project, s.state, s.listed_to, s.listed, s.plan, s.outcome, s.fork_exact,
               s.parent, p.base AS parent_base
        FROM snapshots s LEFT JOIN snapshots p ON p.id = s.parent
        WHERE s.id = ${id} AND (s.parent IS NULL OR p.id IS NOT NULL)`);
      return rows.map(toUpload)[0];
    },

    list: (upload, page, now) => listPage(db, upload, page, now),
    store: (upload, files, now) => storeFiles(db, upload, files, now),
    storePart: (upload, part, now) => storePart(db, upload, part, now),
    review: (upload) => reviewUpload(db, upload),
    publish: (upload, publication) => publishUpload(db, upload, publication),

    remarks: ({ id, project, plan }, limit) =>
      db.read(sql`
        SELECT v.path, v.parse_status = 'skipped' AS skipped,
               (SELECT group_concat(value, ' ') FROM json_each(v.diagnostics)) AS reason
        FROM snapshots s CROSS JOIN versions v
        WHERE s.id = ${id} AND v.project = ${project} AND v.diagnostics != '[]' AND ${inSubtree(plan)}
          AND ${visible({ snapshot: id, base: raw("s.base") }, "v.id")}
        ORDER BY skipped DESC, v.path
        LIMIT ${limit}`),

    async dropRef(project, ref, sequence, now) {
      const isLatest = sql`
        (SELECT sequence FROM refs WHERE project = ${project} AND name = ${ref}) > ${sequence} IS NOT TRUE`;
      const written = await db.writeIf(isLatest, [
        retire(project, ref, now),
        sql`
          INSERT INTO refs (project, name, sequence, updated_at) VALUES (${project}, ${ref}, ${sequence}, ${now})
          ON CONFLICT DO UPDATE
          SET snapshot = NULL, sequence = coalesce(excluded.sequence, sequence), updated_at = excluded.updated_at`,
      ]);
      return written !== undefined;
    },

    sweepSnapshots: (cutoffs) => sweepSnapshots(db, cutoffs),
    sweepVersions: (cutoffs) => sweepVersions(db, cutoffs),
  };
}
