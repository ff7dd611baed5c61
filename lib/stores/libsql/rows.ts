import sql, { raw, type Sql } from "sql-template-tag";
import type { Snapshot } from "../../model/view.ts";

/** A span's row id is `version << 16 | ordinal`, so a full-text match names its file without a join. */
export const SPANS_PER_VERSION = 2 ** 16;

/** The columns of a `Span`, from `spans s` joined with `versions v`. */
export const SPAN_COLUMNS = raw(`
  's_' || substr(v.artifact_id, 3) || s.key AS id, v.id AS version, v.path, s.id & 65535 AS ordinal, s.parent, s.kind,
  s.name, s.qualified_name, s.start_line, s.end_line, s.name_line, s.text_end, s.page`);

/** The arguments of `json_object` that make a `View` of the row of `snapshots` with this alias. */
export function viewFields(alias: string): string {
  return `
    'project', ${alias}.project, 'snapshot', ${alias}.id, 'base', ${alias}.base, 'stamp', ${alias}.stamp,
    'base_stamp', (SELECT stamp FROM snapshots WHERE id = ${alias}.base),
    'unfinished', json((SELECT json_group_array(name) FROM indexes WHERE last_version IS NOT NULL))`;
}

/** Whether the row id `id` belongs to a span of `version`. */
export function spanOf(id: string, version: Sql | number): Sql {
  return sql`${raw(id)} BETWEEN ${version} << 16 AND (${version} << 16) + 65535`;
}

/** Whether a snapshot has the version that the expression `version` gives: its own word if any, else its base's. */
export function visible(
  view: { snapshot: Snapshot["snapshot"] | Sql; base: Snapshot["base"] | Sql },
  version: string,
): Sql {
  return sql`coalesce(
    (SELECT present FROM snapshot_files WHERE snapshot = ${view.snapshot} AND version = ${raw(version)}),
    (SELECT present FROM snapshot_files WHERE snapshot = ${view.base} AND version = ${raw(version)}),
    0)`;
}

/** Whether `v.path` lies below a folder and after a path, as one range of the index: `0` comes after `/`. */
export function below(folder: string, after = ""): Sql {
  if (folder === "") return sql`v.path > ${after}`;
  return sql`(v.path > max(${`${folder}/`}, ${after}) AND v.path < ${`${folder}0`})`;
}
