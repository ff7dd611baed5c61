/** The ways to some of a view's files. None of them holds the whole list. */
import { LRUCache } from "lru-cache";
import sql, { type Sql } from "sql-template-tag";
import type { FileFilter, FolderEntry } from "../../model/code.ts";
import { isTest } from "../../model/file-roles.ts";
import { FileSet } from "../../model/file-set.ts";
import { pathFilter, pathPrefixes } from "../../model/globs.ts";
import { splitSpanId } from "../../model/ids.ts";
import { comparePaths } from "../../model/paths.ts";
import type { ListedFile, View } from "../../model/view.ts";
import type { Bounds } from "../../model/wells.ts";
import { type Database, json, list } from "./database.ts";
import { eachFile } from "./file-pages.ts";
import { END_OF_PATHS, FILE_ROW, FILES_PER_READ, type FileRow, filesOf, toFile } from "./file-rows.ts";
import { readPage } from "./pages.ts";
import { visible } from "./rows.ts";
import { summaryOf } from "./summaries.ts";

/** Where a filter admits most files, a first page of this size is enough for a short list. */
const LEAST_FILES_PER_PAGE = 50;
const FILES_PER_NAME = 50;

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
    WHERE v.project = ${view.project} AND v.path >= max(prefix.value, ${after}) AND v.path < prefix.value || ${END_OF_PATHS}
      AND (v.path > ${after} OR v.id > ${version}) AND ${condition}
    LIMIT ${limit}`;
}

export function listFiles(
  db: Database,
  view: View,
  filter: FileFilter,
  { from = "", limit }: { from?: string; limit: number },
): Promise<ListedFile[]> {
  return withSearch(db, view, filter, async (search) => {
    const found: ListedFile[] = [];
    let [after, version] = [from, 0];
    for (let size = Math.max(2 * limit, LEAST_FILES_PER_PAGE); ; size *= 4) {
      size = Math.min(size, FILES_PER_READ);
      const [{ files }, page] = await Promise.all([
        summaryOf(db, view),
        readPage<FileRow>(db, size, (most) => selectPage(view, search, after, version, most)),
      ]);
      found.push(...page.items.map(toFile).filter((file) => files.has(file.version) && search.admits(file)));
      const last = page.items.at(-1);
      if (found.length >= limit || page.isLast || !last) return found.slice(0, limit);
      [version, after] = last;
    }
  });
}

/** What is directly in a folder: its folders, then its files, each by name. */
export async function entriesOf(db: Database, view: View, folder: string): Promise<FolderEntry[]> {
  const prefix = folder && `${folder}/`;
  const entries = new Map<string, FolderEntry>();
  await eachFile(db, view, [prefix], (files) => {
    for (const { path, size_bytes } of files.filter((file) => file.path.startsWith(prefix))) {
      const name = path.slice(prefix.length, path.indexOf("/", prefix.length) + 1 || undefined);
      const entry = entries.get(name) ?? { name, files: 0, size_bytes: 0 };
      entries.set(name, { name, files: entry.files + 1, size_bytes: entry.size_bytes + size_bytes });
    }
  });
  const isFile = ({ name }: FolderEntry): number => Number(!name.endsWith("/"));
  return [...entries.values()].sort((a, b) => isFile(a) - isFile(b) || comparePaths(a.name, b.name));
}

/** What a filter made of the last snapshot that it was asked about. The next one on that base is nearly the same. */
const filtered = new LRUCache<string, { all: FileSet; admitted: FileSet }>({ max: 32 });

export function fileSet(db: Database, view: View, filter: FileFilter = {}): Promise<FileSet> {
  if (!filter.language && !filter.only && !filter.bounds?.length) return summaryOf(db, view).then(({ files }) => files);
  const key = `${view.base_stamp} ${JSON.stringify(filter)}`;
  const known = filtered.get(key);
  return withSearch(db, view, filter, async (search) => {
    const found: number[] = [];
    const take = (files: ListedFile[]): void => {
      for (const file of files) if (search.admits(file)) found.push(file.version);
    };
    if (!known) await eachFile(db, view, search.prefixes, take);
    const { files: all } = await summaryOf(db, view);
    if (known?.all === all) return known.admitted;
    if (known) take([...(await filesOf(db, view, all.minus(known.all))).values()]);
    const admitted = FileSet.of(found).plus(known?.admitted.minus(known.all.minus(all)) ?? new FileSet());
    filtered.set(key, { all, admitted });
    return admitted;
  });
}
