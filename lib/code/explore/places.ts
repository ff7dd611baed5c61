/** Finds the project's files among the paths that a report has, which are those of another machine. */

import { servesTests } from "../../model/file-roles.ts";
import type { Match } from "../../model/search.ts";
import { moduleOf, withoutExtension } from "../rank/file-name.ts";
import { definitionsOf, type Lookup } from "../rank/lookups.ts";
import { allOf, anyOf, exactly, factToken, pathToken, placeToken } from "../rank/matches.ts";
import type { CandidateFile } from "../rank/retrieve.ts";
import { identifiersOf, wholeOf } from "../rank/tokenizer.ts";
import type { Report } from "./report.ts";
import type { Frame } from "./stack-traces.ts";

/** How sure a match is when the paths part ways, by the segments that they share: `a/cart.py`, `b/cart.py`. */
const PARTIAL_CERTAINTY = [0, 0.3, 0.8, 1];
/** A name that more files than this may mean tells nothing. */
const MAX_FILES_MEANT = 4;

/** What a frame's certainty is multiplied by when its file has a function of that name, and when it has none. */
const NAME_CONFIRMS = 2;
const NAME_CONTRADICTS = 0.3;
const LEAST_CERTAINTY = 0.3;
const MAX_POINTERS = 40;
/** What a look-up of a file by its name is worth against one of a word. */
const PLACE_WORTH = 4;

export interface Placed {
  file: CandidateFile;
  certainty: number;
}

/** A place in the project at which a frame or an anchor points. */
export interface Pointer extends Placed {
  /** The span, by its index in the file's record. */
  index: number;
  line?: number;
  /** How many of the project's frames in its trace are nearer to the error. */
  depth: number;
  isAnchor: boolean;
}

/** A package manager's folder has the version in its name: shop@v1.2.0, shop-1.2.0. */
function segmentsOf({ path }: Frame): string[] {
  return moduleOf(path.replace(/[@-]v?\d+\.\d[^/]*(?=\/)/g, "")).filter((segment) => segment !== ".");
}

const isModule = (name = ""): Match => exactly(factToken("module", name));
const hasInPath = (name = ""): Match => exactly(pathToken(wholeOf(identifiersOf(name).at(-1) ?? "")));

/** Finds the files that a report's anchors, frames and paths may mean. */
export function lookupsOfPlaces({ anchors, frames, paths }: Report): Lookup[] {
  const lookup = (match: Match, isDecisive = false): Lookup => ({ match, worth: PLACE_WORTH, claim: 0.25, isDecisive });
  const framed = new Map(frames.map(segmentsOf).map((segments) => [segments.slice(-2).join("/"), segments]));
  const besideItsNeighbour = (segments: string[]): Match[] =>
    segments.map((name, at) =>
      allOf([isModule(name), anyOf([at - 1, at + 1].map((near) => hasInPath(segments[near])))]),
    );
  return [
    ...anchors
      .slice(0, MAX_POINTERS)
      .map(({ path }) => lookup(exactly(placeToken(path)), path !== withoutExtension(path))),
    ...[...framed.values()]
      .slice(0, MAX_POINTERS)
      .flatMap((segments) => [
        lookup(isModule(segments.at(-1))),
        lookup(allOf([isModule(segments.at(-1)), hasInPath(segments.at(-2))]), true),
      ]),
    ...paths.map((segments) => lookup(anyOf(besideItsNeighbour(segments)))),
  ];
}

/** What `pointersOf` asks of a file's record. */
export function soughtByPlaces({ anchors, frames }: Report): Match[] {
  return [...anchors, ...frames].flatMap(({ name }) => (name ? definitionsOf(name) : []));
}

function sharedEnd(a: string[], b: string[]): number {
  let count = 0;
  while (count < a.length && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}

/** The files that share most of their end with a module's segments. */
function filesLike(files: CandidateFile[], segments: string[], admits: (file: CandidateFile) => boolean): Placed[] {
  const alike = files
    .filter((file) => file.path.includes(segments.at(-1) ?? "") && admits(file))
    .map((file) => ({ file, own: moduleOf(file.path) }))
    .map(({ file, own }) => ({ file, own, shared: sharedEnd(own, segments) }))
    .filter(({ shared }) => shared > 0);
  const most = Math.max(...alike.map(({ shared }) => shared));
  const best = alike.filter(({ shared }) => shared === most);
  if (best.length > MAX_FILES_MEANT) return [];
  return best.map(({ file, own, shared }) => {
    const isWhole = shared === own.length || shared === segments.length;
    return { file, certainty: (isWhole ? 1 : (PARTIAL_CERTAINTY[shared] ?? 1)) / best.length };
  });
}

/** The files that a frame may be in. Its extension may be that of a build: `dist/cart.js` for `src/cart.ts`. */
function filesOfFrame(files: CandidateFile[], frame: Frame): Placed[] {
  const { path } = frame;
  const extension = path.slice(withoutExtension(path).length);
  const isBuilt = /^\.[cm]?js$/.test(extension);
  const admits = (file: CandidateFile): boolean =>
    file.path.endsWith(extension) || (isBuilt && /\.[cm]?[jt]sx?$/.test(file.path));
  return filesLike(files, segmentsOf(frame), admits);
}

/** The files that a dotted name or a path may mean. In `shop.cart.Cart.total` only the start is a module. */
export function filesOfName(files: CandidateFile[], segments: string[]): Placed[] {
  for (let length = segments.length; length > 0; length--) {
    const start = segments.slice(0, length);
    const hasExtension = ({ path }: CandidateFile): boolean => path.endsWith(`.${segments[length]}`);
    const isMeant = (file: CandidateFile): boolean =>
      hasExtension(file) || (file.kind === "code" && sharedEnd(moduleOf(file.path), start) > 1);
    const found = filesLike(files, start, isMeant);
    if (found.length > 0) return found;
  }
  return [];
}

/** The definition of that name that is nearest to the line, which may be another version's. Else whatever is at the line. */
function spanAt({ words }: CandidateFile, name?: string, line?: number): number | undefined {
  const distance = (index: number): number => {
    const { start_line, end_line } = words.span(index);
    return line === undefined ? 0 : Math.max(0, start_line - line, line - end_line);
  };
  const lengthOf = (index: number): number => words.span(index).end_line - words.span(index).start_line;
  const named = name ? words.find(definitionsOf(name)) : [];
  const atLine = (): number[] => (line ? [...words.lengths.keys()].filter((index) => distance(index) === 0) : []);
  const possible = named.length > 0 ? named : atLine();
  return possible.toSorted((a, b) => distance(a) - distance(b) || lengthOf(a) - lengthOf(b))[0];
}

function pointersOfFrame(frame: Frame, files: CandidateFile[]): Omit<Pointer, "depth">[] {
  const { name } = frame;
  return filesOfFrame(files, frame).flatMap(({ file, certainty: byPath }) => {
    const byName = name && (file.words.find(definitionsOf(name)).length > 0 ? NAME_CONFIRMS : NAME_CONTRADICTS);
    const certainty = Math.min(1, byPath * (byName || 1));
    // A test's frame shows who noticed the fault. And a build's lines are not those of its source.
    if (certainty < LEAST_CERTAINTY || servesTests(file.path)) return [];
    const line = file.path.endsWith(frame.path.slice(frame.path.lastIndexOf("."))) ? frame.line : undefined;
    const index = spanAt(file, name, line);
    return index === undefined ? [] : [{ file, certainty, index, line, isAnchor: false }];
  });
}

/** The frames that are in the project, whichever machine's paths they have, and a task's anchors. */
export function pointersOf({ frames, anchors }: Report, files: CandidateFile[]): Pointer[] {
  const anchored = anchors.flatMap(({ path, name, line }): Pointer[] => {
    const file = files.find((each) => each.path === path);
    const index = file && spanAt(file, name, line);
    return file && index !== undefined ? [{ file, index, line, certainty: 1, depth: 0, isAnchor: true }] : [];
  });
  const depths = new Map<number, number>();
  const framed = frames.flatMap((frame) => {
    const pointers = pointersOfFrame(frame, files);
    const depth = depths.get(frame.trace) ?? 0;
    if (pointers.length > 0) depths.set(frame.trace, depth + 1);
    return pointers.map((pointer) => ({ ...pointer, depth }));
  });
  return [...anchored, ...framed].slice(0, MAX_POINTERS);
}
