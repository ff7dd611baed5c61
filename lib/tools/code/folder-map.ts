/** What a newcomer wants to know of a folder first: its parts, their sizes, and what the rest depends on. */
import { findMostUsed } from "../../code/explore/most-used.ts";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths, isWithin } from "../../model/paths.ts";
import { oneLine, plural } from "../../model/text.ts";
import type { ListedFile } from "../../model/view.ts";
import type { Context } from "../context.ts";
import type { Located } from "../links.ts";
import { fit } from "../paging.ts";
import { renderLinks, renderPlace } from "../render.ts";

const DEFINITIONS_SHOWN = 15;
const FOLDERS_SHOWN = 40;
/** A subfolder with this much of the folder's lines is where the work is, so its own folders are listed too. */
const OPENED_SHARE = 1 / 3;
/** So many files are a list that can be read. More are better left to the rows of their folders. */
const FEW_FILES = 60;
/** The part of a reply that each of the map's lists may take. */
const BUDGET_SHARE = 1 / 5;

interface Size {
  files: number;
  lines: number;
  size_bytes: number;
  /** The one with the most lines. */
  language: string;
}

type Subfolder = Size & { path: string };
type UsedDefinition = Located & { span_id: string; span_kind: string; qualified_name: string; users: number };

export interface FolderMap {
  size: Size;
  /** By path. With many, the largest. */
  folders: Subfolder[];
  /** The files directly in it, when they are few and those in its subfolders are many. */
  own_files?: { path: string; lines: number }[];
  /** `users` counts other files. */
  most_used: UsedDefinition[];
  /** Whether the users were counted in a sample of the files, so that each number is a lower bound. */
  is_sampled: boolean;
}

const linesOf = (files: ListedFile[]): number => files.reduce((sum, { line_count }) => sum + line_count, 0);

function sizeOf(files: ListedFile[]): Size {
  const byLanguage = [...groupBy(files, ({ language }) => language)];
  const [[language] = [""]] = byLanguage.sort(([, a], [, b]) => linesOf(b) - linesOf(a));
  const size_bytes = files.reduce((sum, file) => sum + file.size_bytes, 0);
  return { files: files.length, lines: linesOf(files), size_bytes, language };
}

function subfoldersOf(folder: string, files: ListedFile[], openedFrom: number): Subfolder[] {
  const start = folder === "" ? 0 : folder.length + 1;
  const deeper = files.filter(({ path }) => path.includes("/", start));
  return [...groupBy(deeper, ({ path }) => path.slice(0, path.indexOf("/", start)))].flatMap(([path, own]) => {
    const subfolder = { path, ...sizeOf(own) };
    const inner = subfolder.lines >= openedFrom ? subfoldersOf(path, own, openedFrom) : [];
    // A folder that holds nothing but one other, as in `com/shop/cart`, needs no row.
    return inner[0]?.files === own.length ? inner : [subfolder, ...inner];
  });
}

function ownFilesOf(folder: string, files: ListedFile[], room: number): FolderMap["own_files"] {
  const own = files
    .filter(({ path }) => !path.slice(folder.length).includes("/", 1))
    .map(({ path, line_count }) => ({ path, lines: line_count }))
    .sort((a, b) => comparePaths(a.path, b.path));
  const hasManyBelow = files.length - own.length > FEW_FILES;
  return hasManyBelow && JSON.stringify(own).length <= room ? own : undefined;
}

export async function mapFolder(folder: string, context: Context): Promise<FolderMap> {
  const { services, ref } = context;
  const all = await services.code.files(ref);
  const files = [...all.values()].filter(({ path }) => isWithin(path, folder));
  const size = sizeOf(files);
  const subfolders = subfoldersOf(folder, files, size.lines * OPENED_SHARE).sort(
    (a, b) => b.lines - a.lines || comparePaths(a.path, b.path),
  );
  const folders = fit(subfolders.slice(0, FOLDERS_SHOWN), context.budget * BUDGET_SHARE);
  if (folders.length < subfolders.length) {
    context.warn(`The map has the ${folders.length} largest of ${subfolders.length} folders.`);
  }

  const { definitions, isExact } = await findMostUsed(
    new CodeGraph(services.graph, ref),
    all,
    folder,
    DEFINITIONS_SHOWN,
  );
  const most_used = definitions.map(({ node, users }) => ({
    span_id: node.id,
    span_kind: node.kind,
    qualified_name: node.label,
    users,
    ...context.locate({ path: node.file.path, start_line: node.line, end_line: node.line, ...node.definition }),
  }));
  return {
    size,
    folders: folders.sort((a, b) => comparePaths(a.path, b.path)),
    own_files: ownFilesOf(folder, files, context.budget * BUDGET_SHARE),
    most_used: fit(most_used, context.budget * BUDGET_SHARE),
    is_sampled: !isExact,
  };
}

export function renderSize({ files, lines, language }: Size): string {
  return `${plural(files, "file")}, ${plural(lines, "line")}${lines > 0 ? `, mostly ${language}` : ""}`;
}

export function renderMap({ folders, most_used, is_sampled }: FolderMap): string[] {
  const counted = is_sampled ? "in a sample of the other files" : "by other files";
  const used = most_used.map(({ provenance, span_kind, qualified_name, users }) =>
    oneLine(`${renderPlace(provenance)} ${span_kind} ${qualified_name} (${users})`),
  );
  return [
    ...folders.map((folder) => `${folder.path}/ ${renderSize(folder)}`),
    ...(used.length > 0 ? [`Most used ${counted}:`, ...used, ...renderLinks(most_used)] : []),
  ];
}
