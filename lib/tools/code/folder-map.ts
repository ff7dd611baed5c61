/** What a newcomer wants to know of a folder first: its packages and parts, their sizes, and what the rest depends on. */
import { findMostUsed } from "../../code/folders/most-used.ts";
import { type Purpose, type Survey, surveyFolder, Tally } from "../../code/folders/survey.ts";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { type Layout, layoutOf } from "../../code/rank/layout.ts";
import { roleOfPath } from "../../model/file-roles.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import { clip, oneLine, plural } from "../../model/text.ts";
import type { Context } from "../context.ts";
import type { Located } from "../links.ts";
import { fit } from "../paging.ts";
import { renderLinks, renderPlace } from "../render.ts";

const DEFINITIONS_SHOWN = 15;
const FOLDERS_SHOWN = 40;
const PACKAGES_SHOWN = 12;
const DESCRIPTION_CHARS = 120;
/** A subfolder with this much of the folder's lines is where the work is, so its own folders are listed too. */
const OPENED_SHARE = 1 / 3;
/** So many files are a list that can be read. More are better left to the rows of their folders. */
const FEW_FILES = 60;
/** The part of a reply that each of the map's lists may take. */
const BUDGET_SHARE = 1 / 6;

interface Size {
  files: number;
  lines: number;
  size_bytes: number;
  /** The one with the most lines. */
  language: string;
}

type Subfolder = Size & { path: string; purpose: Purpose };

interface ShownPackage {
  name: string;
  path: string;
  /** As its manifest has it. */
  description?: string;
  /** The file at which it starts. */
  entry?: string;
  /** The project's other packages that depend on it. */
  dependents: number;
}

type UsedDefinition = Located & { span_id: string; span_kind: string; qualified_name: string; users: number };

export interface FolderMap {
  size: Size;
  /** Those on which most others depend come first. */
  packages: ShownPackage[];
  /** By path. With many, the largest. */
  folders: Subfolder[];
  /** The files directly in it, when they are few and those in its subfolders are many. */
  own_files?: { path: string; lines: number }[];
  /** `users` counts the other files that use it, or a member of it. */
  most_used: UsedDefinition[];
  /** Whether the users were counted in a sample of the files, so that each number is a lower bound. */
  is_sampled: boolean;
}

const PURPOSES: Record<Purpose, string> = {
  product: "",
  test: "tests",
  "test-support": "tests",
  example: "examples",
  document: "documents",
  borrowed: "vendored or generated",
  unshipped: "uses the product, not shipped",
};

function sizeOf({ files, lines, size_bytes, language }: Tally): Size {
  return { files, lines, size_bytes, language };
}

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

function subfoldersOf(folder: string, { folders }: Survey, openedFrom: number): Subfolder[] {
  const children = groupBy(
    [...folders].filter(([path]) => path !== folder),
    ([path]) => parentOf(path),
  );
  const below = (parent: string): Subfolder[] =>
    (children.get(parent) ?? []).flatMap(([path, tally]) => {
      const { purpose } = tally;
      const inner = tally.lines >= openedFrom && (purpose === "product" || folder !== "") ? below(path) : [];
      // A folder that holds nothing but one other, as in `com/shop/cart`, needs no row.
      return inner[0]?.files === tally.files ? inner : [{ path, purpose, ...sizeOf(tally) }, ...inner];
    });
  return below(folder);
}

function ownFilesOf({ ownFiles }: Survey, size: Size, room: number): FolderMap["own_files"] {
  const own = ownFiles?.map(({ path, line_count }) => ({ path, lines: line_count }));
  return own && size.files - own.length > FEW_FILES && JSON.stringify(own).length <= room ? own : undefined;
}

/** Those in the folder that are no example or fixture, each once however many manifests it has. */
function packagesOf(layout: Layout, { folders, entries }: Survey): ShownPackage[] {
  const inside = layout.packages.filter(({ path }) => folders.has(parentOf(path)) && !roleOfPath(path));
  return [...groupBy(inside, ({ path }) => parentOf(path))]
    .map(([path, manifests]) => {
      const entry = manifests.flatMap((each) => each.entries).find((each) => entries.has(each));
      const description = manifests.find((each) => each.description)?.description;
      return {
        name: manifests.find(({ name }) => name)?.name ?? "",
        path,
        description: description && clip(description, DESCRIPTION_CHARS),
        entry: entry && entries.get(entry),
        dependents: Math.max(...manifests.map(({ dependents }) => dependents)),
      };
    })
    .filter(({ description, entry, dependents }) => description || entry || dependents > 0)
    .sort((a, b) => b.dependents - a.dependents || comparePaths(a.path, b.path));
}

export async function mapFolder(folder: string, context: Context): Promise<FolderMap> {
  const { services, ref } = context;
  const room = context.budget * BUDGET_SHARE;
  const layout = await layoutOf(services, ref);
  const survey = await surveyFolder(services.code, ref, folder, layout);
  const size = sizeOf(survey.folders.get(folder) ?? new Tally());
  function firstOf<Item>(all: Item[], most: number, what: string): Item[] {
    const shown = fit(all.slice(0, most), room);
    if (shown.length < all.length) context.warn(`The map has the ${shown.length} main ${what} of ${all.length}.`);
    return shown;
  }
  const subfolders = subfoldersOf(folder, survey, size.lines * OPENED_SHARE).sort(
    (a, b) => b.lines - a.lines || comparePaths(a.path, b.path),
  );

  const graph = new CodeGraph(services.graph, ref);
  const { definitions, isExact } = await findMostUsed(graph, services.code, folder, survey, DEFINITIONS_SHOWN);
  const most_used = definitions.map(({ node, users }) => ({
    span_id: node.id,
    span_kind: node.kind,
    qualified_name: node.label,
    users,
    ...context.locate({ path: node.file.path, start_line: node.line, end_line: node.line, ...node.definition }),
  }));
  return {
    size,
    packages: firstOf(packagesOf(layout, survey), PACKAGES_SHOWN, "packages"),
    folders: firstOf(subfolders, FOLDERS_SHOWN, "folders").sort((a, b) => comparePaths(a.path, b.path)),
    own_files: ownFilesOf(survey, size, room),
    most_used: fit(most_used, room),
    is_sampled: !isExact,
  };
}

export function renderSize({ files, lines, language }: Size): string {
  return `${plural(files, "file")}, ${plural(lines, "line")}${lines > 0 ? `, mostly ${language}` : ""}`;
}

function renderPackage({ name, path, description, entry, dependents }: ShownPackage): string {
  const facts = [
    description?.replace(/\.$/, ""),
    entry && `starts at ${entry}`,
    dependents > 0 && `used by ${plural(dependents, "package")}`,
  ];
  return oneLine(`Package ${name ? `${name} ` : ""}in ${path || "."}/: ${facts.filter(Boolean).join("; ")}`);
}

function renderSubfolder(folder: Subfolder): string {
  const purpose = PURPOSES[folder.purpose];
  return `${folder.path}/ ${renderSize(folder)}${purpose && ` (${purpose})`}`;
}

export function renderMap({ packages, folders, most_used, is_sampled }: FolderMap): string[] {
  const counted = is_sampled ? "in a sample of the other files" : "by other files";
  const used = most_used.map(({ provenance, span_kind, qualified_name, users }) =>
    oneLine(`${renderPlace(provenance)} ${span_kind} ${qualified_name} (${users})`),
  );
  return [
    ...packages.map(renderPackage),
    ...folders.map(renderSubfolder),
    ...(used.length > 0 ? [`Most used ${counted}:`, ...used, ...renderLinks(most_used)] : []),
  ];
}
