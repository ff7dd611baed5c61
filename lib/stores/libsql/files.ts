/** The ways to some of a view's files. None of them holds the whole list. */
import { LRUCache } from "lru-cache";
import sql, { raw, type Sql } from "sql-template-tag";
import type { FileFilter } from "../../model/code.ts";
import { isTest } from "../../model/file-roles.ts";
import { FileSet } from "../../model/file-set.ts";
import { pathFilter, pathPrefixes } from "../../model/globs.ts";
import { splitSpanId } from "../../model/ids.ts";
import { chunks } from "../../model/lists.ts";
import type { FileKind, ParseStatus } from "../../model/structure.ts";
import type { FileList, ListedFile, View } from "../../model/view.ts";
import type { Bounds } from "../../model/wells.ts";
import { type Database, json, list } from "./database.ts";
import { readPage, readPages } from "./pages.ts";
import { visible } from "./rows.ts";
import { summaryOf } from "./summaries.ts";

/** About 400 kB, and under the 5 MB that a value may have even if every path is at the limit. */
const FILES_PER_PAGE = 4000;
/** Where a filter admits most files, a first page of this size is enough for a short list. */
const LEAST_FILES_PER_PAGE = 50;
const FILES_PER_NAME = 50;
/** Sorts after every character. */
const END = raw("char(1114111)");

export type FileRow = [
  version: number,
  path: string,
  kind: FileKind,
  language: string,
  size_bytes: number,
  line_count: number,
  parse_status: ParseStatus,
  definition_count: number,
];

/** A `FileRow` of `versions v`. */
export const FILE_ROW = raw(`json_array(
  v.id, v.path, v.kind, v.language, v.size_bytes, v.line_count, v.parse_status, v.definition_count)`);

export function toFile(row: FileRow): ListedFile {
  const [version, path, kind, language, size_bytes, line_count, parse_status, definition_count] = row;
  return { version, path, kind, language, size_bytes, line_count, parse_status, definition_count };
}

export async function filesOf(db: Database, view: View, versions: Iterable<number>): Promise<FileList> {
  const select = (some: number[]): Promise<FileRow[]> =>
    readPages<FileRow>(
      db,
      FILES_PER_PAGE + 1,
      (last, limit) => sql`
        SELECT ${FILE_ROW} AS item
        FROM json_each(${json(some)}) wanted CROSS JOIN versions v ON v.id = wanted.value
        WHERE wanted.value > ${last?.[0] ?? 0}
        LIMIT ${limit}`,
    );
  const rising = [...new Set(versions)].sort((a, b) => a - b);
  const [{ files }, ...pages] = await Promise.all([summaryOf(db, view), ...chunks(rising, FILES_PER_PAGE).map(select)]);
  return new Map(pages.flat().flatMap((row) => (files.has(row[0]) ? [[row[0], toFile(row)]] : [])));
}

export async function filesNamed(db: Database, view: View, names: string[]): Promise<ListedFile[]> {
  if (names.length === 0) return [];
  const wanted = [...new Set(names)].map((name) => [name.slice(name.lastIndexOf("/") + 1), `/${name}.`]);
  // A slash is the character after the dot.
  const rows = await db.read<{ found: string }>(sql`
    SELECT (
      SELECT json_group_array(json(item))
      FROM (
        SELECT ${FILE_ROW} AS item
        FROM versions v INDEXED BY versions_by_name
        WHERE v.project = ${view.project}
          AND v.file_name >= lower(wanted.value ->> 0) || '.' AND v.file_name < lower(wanted.value ->> 0) || '/'
          AND instr(lower('/' || v.path || '.'), lower(wanted.value ->> 1))
          AND ${visible(view, "v.id")}
        ORDER BY length(v.path), v.path
        LIMIT ${FILES_PER_NAME})) AS found
    FROM json_each(${json(wanted)}) wanted`);
  const found = rows.flatMap((row) => JSON.parse(row.found) as FileRow[]);
  return [...new Map(found.map((row) => [row[0], toFile(row)])).values()];
}

/** The same bounds, with the file of each span in its place. */
async function asPaths(db: Database, view: View, bounds: Bounds): Promise<Bounds> {
  const artifacts = bounds.flatMap(({ kind, id }) => (kind === "span" ? splitSpanId(id)[0] : []));
  const paths = await db.read<{ id: string }>(sql`
    SELECT DISTINCT path AS id FROM versions WHERE project = ${view.project} AND artifact_id IN ${list(artifacts)}`);
  return [...bounds.filter(({ kind }) => kind !== "span"), ...paths.map(({ id }) => ({ kind: "path" as const, id }))];
}

/** A filter as the paths below which to look, and the test of what is found there. */
interface Search {
  prefixes: string[];
  /** The part of the test that SQL can make. */
  condition: Sql;
  admits(file: ListedFile): boolean;
}

const hasSpans = (bounds: Bounds): boolean => bounds.some(({ kind }) => kind === "span");

function searchFor(all: Bounds[], { language, only }: FileFilter): Search {
  const tests = [...all.map(pathFilter), ...(only === "tests" ? [isTest] : [])];
  const isCode = only && only !== "not code";
  const shortest = (prefixes: string[]): number => Math.min(...prefixes.map(({ length }) => length));
  const [prefixes = [""]] = all.map(pathPrefixes).sort((a, b) => shortest(b) - shortest(a));
  return {
    prefixes,
    condition: sql`
      v.language = coalesce(${language || null}, v.language) AND (v.kind = 'code') = coalesce(${isCode}, v.kind = 'code')`,
    admits: (file) =>
      (!language || file.language === language) &&
      (!only || (file.kind === "code") === isCode) &&
      tests.every((test) => test(file.path)),
  };
}

/** Waits only where a member is a span, so that other filters share the caller's round trip. */
function withSearch<Result>(
  db: Database,
  view: View,
  filter: FileFilter,
  then: (search: Search) => Promise<Result>,
): Promise<Result> {
  const { bounds = [] } = filter;
  if (!bounds.some(hasSpans)) return then(searchFor(bounds, filter));
  return Promise.all(bounds.map((each) => asPaths(db, view, each))).then((all) => then(searchFor(all, filter)));
}

/** A path has a row for each of its versions, on any ref, so a page goes on after both. */
function selectPage(view: View, { prefixes, condition }: Search, after: string, version: number, limit: number): Sql {
  return sql`
    SELECT ${FILE_ROW} AS item
    FROM json_each(${json(prefixes)}) prefix
    CROSS JOIN versions v INDEXED BY versions_by_path
    WHERE v.project = ${view.project} AND v.path >= max(prefix.value, ${after}) AND v.path < prefix.value || ${END}
      AND (v.path > ${after} OR v.id > ${version}) AND ${condition}
    LIMIT ${limit}`;
}

/** Gives the view's files that a search admits to `take`, a page at a time in order of path, until it says no more. */
async function scan(
  db: Database,
  view: View,
  search: Search,
  { from = "", pageSize }: { from?: string; pageSize: number },
  take: (files: ListedFile[]) => boolean,
): Promise<void> {
  let [after, version] = [from, 0];
  for (let size = pageSize; ; size *= 4) {
    size = Math.min(Math.max(size, LEAST_FILES_PER_PAGE), FILES_PER_PAGE);
    const [{ files }, page] = await Promise.all([
      summaryOf(db, view),
      readPage<FileRow>(db, size, (limit) => selectPage(view, search, after, version, limit)),
    ]);
    const wantsMore = take(page.items.map(toFile).filter((file) => files.has(file.version) && search.admits(file)));
    const last = page.items.at(-1);
    if (!wantsMore || page.isLast || !last) return;
    [version, after] = last;
  }
}

export function listFiles(
  db: Database,
  view: View,
  filter: FileFilter,
  { from, limit }: { from?: string; limit: number },
): Promise<ListedFile[]> {
  return withSearch(db, view, filter, async (search) => {
    const found: ListedFile[] = [];
    await scan(db, view, search, { from, pageSize: 2 * limit }, (files) => found.push(...files) < limit);
    return found.slice(0, limit);
  });
}

/** What a filter made of the last snapshot that it was asked about. The next one on that base is nearly the same. */
const filtered = new LRUCache<string, { all: FileSet; admitted: FileSet }>({ max: 32 });

export function fileSet(db: Database, view: View, filter: FileFilter = {}): Promise<FileSet> {
  if (!filter.language && !filter.only && !filter.bounds?.length) return summaryOf(db, view).then(({ files }) => files);
  const key = `${view.base_stamp} ${JSON.stringify(filter)}`;
  const known = filtered.get(key);
  return withSearch(db, view, filter, async (search) => {
    let admitted = new FileSet();
    const take = (files: ListedFile[]): boolean => {
      admitted = admitted.plus(FileSet.of(files.map(({ version }) => version)));
      return true;
    };
    if (!known) await scan(db, view, search, { pageSize: FILES_PER_PAGE }, take);
    const { files: all } = await summaryOf(db, view);
    if (known?.all === all) return known.admitted;
    if (known) {
      admitted = known.admitted.minus(known.all.minus(all));
      take([...(await filesOf(db, view, all.minus(known.all))).values()].filter(search.admits));
    }
    filtered.set(key, { all, admitted });
    return admitted;
  });
}
