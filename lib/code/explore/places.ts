/** Finds the project's files among the paths that a report has, which are those of another machine. */

import { servesTests } from "../../model/file-roles.ts";
import { groupBy } from "../../model/lists.ts";
import type { FileList, ListedFile } from "../../model/view.ts";
import type { Evidence } from "./evidence.ts";
import type { Report } from "./report.ts";
import type { Frame } from "./stack-traces.ts";

/** A file with one of these names stands for its folder. */
const FOLDER_FILES = new Set(["index", "mod", "__init__"]);
/** How sure a match is when the paths part ways, by the segments that they share: `a/cart.py`, `b/cart.py`. */
const PARTIAL_CERTAINTY = [0, 0.3, 0.8, 1];
/** A name that more files than this may mean tells nothing. */
const MAX_FILES_MEANT = 4;

/** What a frame's certainty is multiplied by when its file has a function of that name, and when it has none. */
const NAME_CONFIRMS = 2;
const NAME_CONTRADICTS = 0.3;
const LEAST_CERTAINTY = 0.3;
const MAX_POINTERS = 40;

export interface Placed {
  file: ListedFile;
  certainty: number;
}

/** A place in the project at which a frame or an anchor points. */
export interface Pointer extends Placed, Pick<Frame, "name" | "line"> {
  /** How many of the project's frames in its trace are nearer to the error. */
  depth: number;
  isAnchor: boolean;
  spanId?: string;
}

const withoutExtension = (path: string): string => path.replace(/(?<=[^/])\.[^./]*$/, "");

/** The segments by which a file is imported: `shop/cart/__init__.py` gives `shop` and `cart`. */
function moduleOf(path: string): string[] {
  const segments = withoutExtension(path).split("/");
  return FOLDER_FILES.has(segments.at(-1) ?? "") && segments.length > 1 ? segments.slice(0, -1) : segments;
}

const filesByName = new WeakMap<FileList, Map<string | undefined, ListedFile[]>>();

function filesNamed(files: FileList, name: string | undefined): ListedFile[] {
  const known = filesByName.get(files) ?? groupBy(files.values(), ({ path }) => moduleOf(path).at(-1));
  filesByName.set(files, known);
  return known.get(name) ?? [];
}

function sharedEnd(a: string[], b: string[]): number {
  let count = 0;
  while (count < a.length && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}

/** The files that share most of their end with a module's segments. */
function filesLike(files: FileList, segments: string[], admits: (file: ListedFile) => boolean): Placed[] {
  const alike = filesNamed(files, segments.at(-1))
    .filter(admits)
    .map((file) => ({ file, own: moduleOf(file.path) }))
    .map(({ file, own }) => ({ file, own, shared: sharedEnd(own, segments) }));
  const most = Math.max(...alike.map(({ shared }) => shared));
  const best = alike.filter(({ shared }) => shared === most);
  if (best.length > MAX_FILES_MEANT) return [];
  return best.map(({ file, own, shared }) => {
    const isWhole = shared === own.length || shared === segments.length;
    return { file, certainty: (isWhole ? 1 : (PARTIAL_CERTAINTY[shared] ?? 1)) / best.length };
  });
}

/** The files that a frame may be in. Its extension may be that of a build: `dist/cart.js` for `src/cart.ts`. */
function filesOfFrame(files: FileList, { path }: Frame): Placed[] {
  // A package manager's folder has the version in its name: shop@v1.2.0, shop-1.2.0.
  const segments = moduleOf(path.replace(/[@-]v?\d+\.\d[^/]*(?=\/)/g, ""));
  const extension = path.slice(withoutExtension(path).length);
  const isBuilt = /^\.[cm]?js$/.test(extension);
  const admits = (file: ListedFile): boolean =>
    file.path.endsWith(extension) || (isBuilt && /\.[cm]?[jt]sx?$/.test(file.path));
  return filesLike(
    files,
    segments.filter((segment) => segment !== "."),
    admits,
  );
}

/** The files that a dotted name or a path may mean. In `shop.cart.Cart.total` only the start is a module. */
export function filesOfName(files: FileList, segments: string[]): Placed[] {
  for (let length = segments.length; length > 0; length--) {
    const start = segments.slice(0, length);
    const hasExtension = ({ path }: ListedFile): boolean => path.endsWith(`.${segments[length]}`);
    const isMeant = (file: ListedFile): boolean =>
      hasExtension(file) || (file.kind === "code" && sharedEnd(moduleOf(file.path), start) > 1);
    const found = filesLike(files, start, isMeant);
    if (found.length > 0) return found;
  }
  return [];
}

function pointersOfFrame(frame: Frame, { files, definitionsOf }: Evidence): Omit<Pointer, "depth">[] {
  const { name, line } = frame;
  return filesOfFrame(files, frame).flatMap(({ file, certainty: byPath }) => {
    const byName = name && (definitionsOf(name).has(file.version) ? NAME_CONFIRMS : NAME_CONTRADICTS);
    const certainty = Math.min(1, byPath * (byName || 1));
    // A test's frame shows who noticed the fault. And a build's lines are not those of its source.
    if (certainty < LEAST_CERTAINTY || servesTests(file.path)) return [];
    const isSameText = file.path.endsWith(frame.path.slice(frame.path.lastIndexOf(".")));
    return [{ file, certainty, name, line: isSameText ? line : undefined, isAnchor: false }];
  });
}

/** The frames that are in the project, whichever machine's paths they have, and a task's anchors. */
export function pointersOf({ frames, anchors }: Report, evidence: Evidence): Pointer[] {
  const anchored = anchors.flatMap(({ path, ...place }): Pointer[] => {
    const file = filesNamed(evidence.files, moduleOf(path).at(-1)).find((each) => each.path === path);
    return file ? [{ file, ...place, certainty: 1, depth: 0, isAnchor: true }] : [];
  });
  const depths = new Map<number, number>();
  const framed = frames.flatMap((frame) => {
    const pointers = pointersOfFrame(frame, evidence);
    const depth = depths.get(frame.trace) ?? 0;
    if (pointers.length > 0) depths.set(frame.trace, depth + 1);
    return pointers.map((pointer) => ({ ...pointer, depth }));
  });
  return [...anchored, ...framed].slice(0, MAX_POINTERS);
}
