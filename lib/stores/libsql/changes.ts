import sql, { raw } from "sql-template-tag";
import type { ChangeStore, DefinitionSpan, FileVersion } from "../../model/changes.ts";
import { groupBy } from "../../model/lists.ts";
import { DAY } from "../../model/time.ts";
import type { Snapshot } from "../../model/view.ts";
import { type Database, json, list } from "./database.ts";
import { readPages } from "./pages.ts";
import { SPANS_PER_VERSION, visible } from "./rows.ts";
import { readBlocks } from "./text.ts";

/** About 3 MB. */
const ROWS_PER_PAGE = 12_000;
/** Longer than a merged branch goes on being written. */
const MERGES_KEPT = 60 * DAY;

/** The arguments of `json_object` that make a `FileVersion` of `versions v`. */
const VERSION_FIELDS = raw(`
  'version', v.id, 'path', v.path, 'sha256', v.sha256, 'kind', v.kind, 'language', v.language,
  'size_bytes', v.size_bytes, 'line_count', v.line_count, 'parse_status', v.parse_status`);

/** The snapshots in whose rows two can differ: all but a base that they share. */
function unshared(one: Snapshot, other: Snapshot): number[] {
  const all = [one.snapshot, one.base, other.snapshot, other.base];
  return one.base === other.base ? all.filter((snapshot) => snapshot !== one.base) : all;
}

function readDefinitions(db: Database, versions: number[]): Promise<(DefinitionSpan & { version: number })[]> {
  const ofVersion = raw("s.id BETWEEN v.id << 16 AND (v.id << 16) + v.definition_count - 1");
  return readPages(
    db,
    ROWS_PER_PAGE,
    (last, limit) => sql`
      SELECT json_object(
        'id', 's_' || substr(v.artifact_id, 3) || s.key, 'version', v.id, 'ordinal', s.id & 65535, 'parent', s.parent,
        'kind', s.kind, 'name', s.name, 'qualified_name', s.qualified_name,
        'start_line', s.start_line, 'end_line', s.end_line, 'name_line', s.name_line) AS item
      FROM json_each(${json(versions)}) wanted
      CROSS JOIN versions v ON v.id = wanted.value
      CROSS JOIN spans s ON ${ofVersion}
      WHERE +s.id > ${last ? last.version * SPANS_PER_VERSION + last.ordinal : 0}
      LIMIT ${limit}`,
  );
}

export function changeStore(db: Database): ChangeStore {
  return {
    async differences(before, after) {
      if (before.snapshot === after.snapshot) return { before: [], after: [] };
      const rows = await readPages<FileVersion & { is_after: number }>(
        db,
        ROWS_PER_PAGE,
        (last, limit) => sql`
          SELECT json_object(${VERSION_FIELDS}, 'is_after', ${visible(after, "v.id")}) AS item
          FROM versions v
          WHERE v.id IN (
            SELECT f.version FROM snapshot_files f
            WHERE f.snapshot IN ${list(unshared(before, after))} AND f.version > ${last?.version ?? 0})
            AND ${visible(before, "v.id")} != ${visible(after, "v.id")}
          ORDER BY v.id
          LIMIT ${limit}`,
      );
      return { before: rows.filter((row) => !row.is_after), after: rows.filter((row) => row.is_after) };
    },

    async versionsAt(snapshot, paths) {
      if (paths.length === 0) return [];
      return readPages<FileVersion>(
        db,
        ROWS_PER_PAGE,
        (last, limit) => sql`
          SELECT json_object(${VERSION_FIELDS}) AS item
          FROM versions v
          WHERE v.project = ${snapshot.project} AND v.path IN ${list(paths)}
            AND v.path > ${last?.path ?? ""} AND ${visible(snapshot, "v.id")}
          ORDER BY v.path
          LIMIT ${limit}`,
      );
    },

    async merged(project, keys) {
      if (keys.length === 0) return new Set();
      const rows = await db.read<{ key: string }>(sql`
        SELECT key FROM merged_changes WHERE project = ${project} AND key IN ${list(keys)}`);
      return new Set(rows.map(({ key }) => key));
    },

    async recordMerged(project, keys, now) {
      if (keys.length === 0) return;
      await db.write([
        sql`DELETE FROM merged_changes WHERE until <= ${now}`,
        sql`
          INSERT OR IGNORE INTO merged_changes (project, key, until)
          SELECT ${project}, value, ${now + MERGES_KEPT} FROM json_each(${json(keys)})`,
      ]);
    },

    async sources(wanted) {
      if (wanted.length === 0) return new Map();
      const versions = [...new Set(wanted)].sort((a, b) => a - b);
      const [blocks, definitions] = await Promise.all([readBlocks(db, versions), readDefinitions(db, versions)]);
      const definitionsOf = groupBy(definitions, ({ version }) => version);
      return new Map(
        versions.map((version) => [
          version,
          {
            lines: blocks.get(version)?.flatMap((block) => block.lines) ?? [],
            definitions: definitionsOf.get(version) ?? [],
          },
        ]),
      );
    },
  };
}
