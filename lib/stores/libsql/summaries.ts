/**
 * Which files a snapshot has, and what they add up to, in one row. It is made from the parent's and
 * the upload's changes, so neither publishing nor reading goes through the list of files.
 */
import { LRUCache } from "lru-cache";
import sql, { type Sql } from "sql-template-tag";
import { type IndexTotals, NO_TOTALS } from "../../model/code.ts";
import { FileSet, type Run } from "../../model/file-set.ts";
import type { Upload } from "../../model/upload-store.ts";
import type { Snapshot, View } from "../../model/view.ts";
import { type Database, json } from "./database.ts";
import { visible } from "./rows.ts";

export interface Summary {
  files: FileSet;
  totals: IndexTotals;
}

type Counts = Omit<IndexTotals, "languages">;

const NOTHING: Summary = { files: new FileSet(), totals: NO_TOTALS };

/** A run takes about 70 bytes, so this is 7 MB. */
const CACHED_RUNS = 100_000;
/** What the totals count for among the runs. */
const RUNS_PER_SUMMARY = 50;

const cached = new LRUCache<string, Summary>({
  maxSize: CACHED_RUNS,
  sizeCalculation: ({ files }) => Math.min(files.runs.length + RUNS_PER_SUMMARY, CACHED_RUNS / 2),
});

/** `changes` selects a `version` and whether it is `present` now, for each that has come or gone. */
async function changed(db: Database, before: Summary | Promise<Summary>, changes: Sql): Promise<Summary> {
  const [{ files, totals }, runs, byLanguage] = await Promise.all([
    before,
    // Within a run, a version and its place among the others rise together.
    db.read<{ present: number; runs: string }>(sql`
      SELECT present, json_group_array(json_array(low, high)) AS runs
      FROM (
        SELECT present, min(version) AS low, max(version) AS high
        FROM (
          SELECT version, present, version - row_number() OVER (PARTITION BY present ORDER BY version) AS run
          FROM (${changes}))
        GROUP BY present, run)
      GROUP BY present`),
    db.read<Counts & { language: string }>(sql`
      SELECT v.language,
             total(sign * (v.parse_status != 'skipped')) AS artifacts,
             total(sign * (v.parse_status = 'skipped')) AS skipped,
             total(sign * (v.parse_status = 'partial')) AS partial,
             total(sign * v.span_count) AS spans,
             total(sign * v.definition_count) AS entities,
             total(sign * v.relation_count) AS relations,
             total(sign * (v.line_count > 0)) AS text_files,
             total(sign * (v.line_count > 0) * v.size_bytes) AS text_bytes
      FROM (SELECT version, iif(present, 1, -1) AS sign FROM (${changes})) c
      CROSS JOIN versions v ON v.id = c.version
      GROUP BY v.language`),
  ]);
  const those = (present: number): FileSet => {
    const found = JSON.parse(runs.find((row) => row.present === present)?.runs ?? "[]") as Run[];
    return new FileSet(found.sort((a, b) => a[0] - b[0]));
  };
  return { files: files.minus(those(0)).plus(those(1)), totals: added(totals, byLanguage) };
}

function added(before: IndexTotals, byLanguage: (Counts & { language: string })[]): IndexTotals {
  const totals = { ...before };
  const languages = new Map(Object.entries(before.languages));
  for (const { language, ...counts } of byLanguage) {
    for (const field of Object.keys(counts) as (keyof Counts)[]) totals[field] += counts[field];
    languages.set(language, (languages.get(language) ?? 0) + counts.artifacts);
  }
  const commonestFirst = [...languages]
    .filter(([, files]) => files > 0)
    .sort(([one, files], [other, otherFiles]) => otherFiles - files || (one < other ? -1 : 1));
  return { ...totals, languages: Object.fromEntries(commonestFirst) };
}

/** Each bound is stored as its distance from the one before, which keeps the row short. */
function packFiles({ runs }: FileSet): number[] {
  return runs.flatMap(([first, last], at) => [first - (runs[at - 1]?.[1] ?? 0), last - first]);
}

export function unpackFiles(steps: number[]): FileSet {
  const runs: Run[] = [];
  for (let at = 0, last = 0; at < steps.length; at += 2) {
    const first = last + (steps[at] ?? 0);
    last = first + (steps[at + 1] ?? 0);
    runs.push([first, last]);
  }
  return new FileSet(runs);
}

/** A summary is derived, so one that is missing is made from the snapshot's rows. */
export async function readSummary(db: Database, snapshot: Snapshot): Promise<Summary> {
  const [row] = await db.read<{ files: string; totals: string }>(sql`
    SELECT files, totals FROM snapshot_summaries WHERE snapshot = ${snapshot.snapshot}`);
  if (row)
    return { files: unpackFiles(JSON.parse(row.files) as number[]), totals: JSON.parse(row.totals) as IndexTotals };
  const everyFile = sql`
    SELECT DISTINCT f.version, 1 AS present
    FROM snapshot_files f
    WHERE f.snapshot IN (${snapshot.snapshot}, ${snapshot.base}) AND ${visible(snapshot, "f.version")}`;
  return changed(db, NOTHING, everyFile);
}

export async function summaryOf(db: Database, view: View): Promise<Summary> {
  const summary = cached.get(view.stamp) ?? (await readSummary(db, view));
  cached.set(view.stamp, summary);
  return summary;
}

export function insertSummary(snapshot: number, { files, totals }: Summary): Sql {
  return sql`
    INSERT OR REPLACE INTO snapshot_summaries (snapshot, files, totals)
    SELECT id, ${json(packFiles(files))}, ${json(totals)} FROM snapshots WHERE id = ${snapshot}`;
}

/** The statement that stores an upload's summary. Its draft must still list only how it differs from its parent. */
export async function summarizeUpload(db: Database, { id, parent }: Upload): Promise<Sql> {
  const changes = sql`SELECT version, present FROM snapshot_files WHERE snapshot = ${id}`;
  return insertSummary(id, await changed(db, parent ? readSummary(db, parent) : NOTHING, changes));
}
