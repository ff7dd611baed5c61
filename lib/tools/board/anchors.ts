/** Reads anchors as they stand now. anchor-targets.ts makes them. */
import { type Area, covers, folderOfGlob } from "../../board/globs.ts";
import { anchorId } from "../../board/labels.ts";
import { findLines } from "../../board/line-ranges.ts";
import type { Anchor, AnchoredLines } from "../../model/board.ts";
import type { Ref } from "../../model/catalog.ts";
import type { Artifact, CodeStore, LineRange, Span } from "../../model/code.ts";
import { artifactId, sha256Hex } from "../../model/ids.ts";
import { chunks, groupBy } from "../../model/lists.ts";
import { branchOfRef } from "../../model/names.ts";
import { oneLine, plural } from "../../model/text.ts";
import type { View } from "../../model/view.ts";
import type { Context } from "../context.ts";

/** A folder is told to have changed by this many of its files. */
const FOLDER_FILES = 2000;
/** A glob is looked for among so many times that many files. */
const GLOB_PAGES = 5;
const MATCHES_NAMED = 10;
/** Each bounds the text that one round trip brings. */
const SPANS_A_READ = 100;
const RANGES_A_READ = 10;
/** How far above and below their expected place anchored lines are looked for. */
const LINES_SEARCHED = 1000;
/** The part of a reply that one entry's anchors may take with their links. */
const BUDGET_SHARE = 1 / 2;

export interface AnchorView {
  /** What to pass to set, accept or remove this anchor: a span's id, a path, or a path with lines. */
  id: string;
  state: "current" | "changed" | "gone" | "planned";
  ref: string;
  path: string;
  name?: string;
  start_line?: number;
  end_line?: number;
  source_link?: string;
  /** For an anchor that is gone: a file that now holds exactly what its file held. */
  moved_to?: string;
  /** For a glob: how many files it matches, and the first few. */
  files?: number;
  matches?: string[];
}

/** An anchor as it stands, and where its text is if it has any that the caller may read. */
export interface LocatedAnchor {
  view: AnchorView;
  range?: LineRange;
}

/** What one ref has of the code that some anchors name. */
interface CodeOnRef {
  files: Map<string, Artifact>;
  spans: Map<string, Span>;
  /** The files of each folder and glob. */
  listings: Map<string, Artifact[]>;
}

/** The first files of a folder or a glob, by path. */
export async function filesOf(code: CodeStore, view: View, area: Area): Promise<Artifact[]> {
  if (area.kind !== "glob") return code.folder(view, area.path, "", FOLDER_FILES);
  const matches: Artifact[] = [];
  let after: string | undefined = "";
  for (let pages = 0; after !== undefined && pages < GLOB_PAGES; pages++) {
    const page: Artifact[] = await code.folder(view, folderOfGlob(area.path), after, FOLDER_FILES);
    matches.push(...page.filter(({ path }) => covers(area, path)));
    after = page.length === FOLDER_FILES ? page.at(-1)?.path : undefined;
  }
  return matches;
}

export function listingHash(files: Artifact[]): string | undefined {
  return files.length > 0 ? sha256Hex(files.map((file) => `${file.path} ${file.sha256}`).join("\n")) : undefined;
}

export async function spanHashes(code: CodeStore, spans: Span[]): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  for (const some of chunks(spans, SPANS_A_READ)) {
    const texts = await code.lines(some);
    for (const [index, span] of some.entries()) hashes.set(span.id, sha256Hex(texts[index]?.join("\n") ?? ""));
  }
  return hashes;
}

const isPlanned = ({ kind, sha256 }: Anchor): boolean => kind === "planned" || (kind === "glob" && sha256 === "");

function unlocated(anchor: Anchor, ref = anchor.ref, movedTo?: Artifact): AnchorView {
  const name = (anchor.span ?? anchor.lines?.within)?.name;
  const state = isPlanned(anchor) ? "planned" : "gone";
  const moved = movedTo && { moved_to: movedTo.path };
  return { id: anchorId(anchor), ref, path: anchor.path, ...(name && { name }), state, ...moved };
}

async function readCodeOnRef(code: CodeStore, ref: Ref, anchors: Anchor[]): Promise<CodeOnRef> {
  const pathsOf = (some: Anchor[]): string[] => [...new Set(some.map((anchor) => anchor.path))];
  const wide = anchors.filter(({ kind }) => kind === "folder" || kind === "glob" || kind === "planned");
  const areas = [...new Map(wide.map((anchor) => [anchor.path, anchor])).values()];
  const spanIds = anchors.flatMap(({ span, lines }) => span?.id ?? lines?.within?.id ?? []);
  const [files, spans, ...listings] = await Promise.all([
    code.artifacts(ref, pathsOf(anchors).map(artifactId)),
    code.spans(ref, spanIds),
    ...areas.map((area) => filesOf(code, ref, area)),
  ]);
  return {
    files: new Map(files.map((file) => [file.path, file])),
    spans: new Map(spans.map((span) => [span.id, span])),
    listings: new Map(areas.map(({ path }, index) => [path, listings[index] ?? []])),
  };
}

/** Where anchored lines are now, and whether they read as they did. */
interface FollowedLines {
  range: LineRange;
  same: boolean;
}

/** Looks for lines in a file that has changed. Lines that were edited are taken to have moved with their definition. */
async function followLines(
  code: CodeStore,
  lines: AnchoredLines,
  file: Artifact,
  definition: Span | undefined,
): Promise<FollowedLines | undefined> {
  const { version } = file;
  const length = lines.end - lines.start + 1;
  const expected = definition ? definition.start_line + (lines.within?.offset ?? 0) : lines.start;
  const first = Math.max(1, expected - LINES_SEARCHED);
  const [text = []] = await code.lines([{ version, start_line: first, end_line: expected + length + LINES_SEARCHED }]);
  // The same few lines may well stand in another definition too, and those are not the ones meant.
  const [from, to] = definition ? [Math.max(0, definition.start_line - first), definition.end_line - first + 1] : [0];
  const index = findLines(lines, text.slice(from, to), expected - first - from);
  if (index !== undefined) {
    const start_line = first + from + index;
    return { range: { version, start_line, end_line: start_line + length - 1 }, same: true };
  }
  if (lines.within && !definition) return undefined;
  const last = definition?.end_line ?? file.line_count;
  const start_line = Math.min(expected, last);
  return last === 0
    ? undefined
    : { range: { version, start_line, end_line: Math.min(start_line + length - 1, last) }, same: false };
}

async function followAllLines(
  code: CodeStore,
  anchors: Anchor[],
  { files, spans }: CodeOnRef,
): Promise<Map<Anchor, FollowedLines | undefined>> {
  const followed = new Map<Anchor, FollowedLines | undefined>();
  const follow = async (anchor: Anchor): Promise<void> => {
    const { lines, path } = anchor;
    const file = files.get(path);
    if (lines && file) followed.set(anchor, await followLines(code, lines, file, spans.get(lines.within?.id ?? "")));
  };
  const ranges = anchors.filter((anchor) => anchor.lines);
  for (const some of chunks(ranges, RANGES_A_READ)) await Promise.all(some.map(follow));
  return followed;
}

async function locateOnRef(context: Context, ref: Ref, anchors: Anchor[]): Promise<[Anchor, LocatedAnchor][]> {
  const { code } = context.services;
  const found = await readCodeOnRef(code, ref, anchors);
  const { files, spans, listings } = found;
  const folderHashes = new Map([...listings].map(([path, listed]) => [path, listingHash(listed)]));
  const hashNow = ({ kind, path }: Anchor): string | undefined =>
    kind === "folder" || kind === "glob" ? folderHashes.get(path) : files.get(path)?.sha256;

  // Only an anchor whose file has changed needs its text read.
  const touched = anchors.filter((anchor) => !isPlanned(anchor) && hashNow(anchor) !== anchor.sha256);
  const missing = touched.filter((anchor) => hashNow(anchor) === undefined).map((anchor) => anchor.sha256);
  const [hashes, followed, copies] = await Promise.all([
    spanHashes(code, [...new Set(touched.flatMap((anchor) => spans.get(anchor.span?.id ?? "") ?? []))]),
    followAllLines(code, touched, found),
    missing.length > 0 ? code.withContent(ref, missing) : [],
  ]);

  /** Undefined if the code is not there. A folder has no range. */
  function place(anchor: Anchor): { range?: LineRange; same: boolean } | undefined {
    const { kind, path, span, lines } = anchor;
    const file = files.get(path);
    const same = isPlanned(anchor) || hashNow(anchor) === anchor.sha256;
    if (kind === "folder" || kind === "glob" || !file)
      return folderHashes.get(path) && !span && !lines ? { same } : undefined;
    const { version } = file;
    if (lines)
      return same ? { range: { version, start_line: lines.start, end_line: lines.end }, same } : followed.get(anchor);
    if (!span) return { range: { version, start_line: 1, end_line: file.line_count }, same };
    const range = spans.get(span.id);
    return range && { range, same: same || hashes.get(span.id) === span.sha256 };
  }

  function locate(anchor: Anchor): LocatedAnchor {
    const { range, same } = place(anchor) ?? {};
    if (same === undefined) {
      const [copy, another] = copies.filter((candidate) => candidate.sha256 === anchor.sha256);
      return { view: unlocated(anchor, ref.name, another ? undefined : copy) };
    }
    const view: AnchorView = { ...unlocated(anchor, ref.name), state: same ? "current" : "changed" };
    if (anchor.kind === "glob") {
      const matches = listings.get(anchor.path)?.map(({ path }) => path) ?? [];
      return { view: { ...view, files: matches.length, matches: matches.slice(0, MATCHES_NAMED) } };
    }
    if (!range) return { view };
    const { start_line, end_line } = range;
    const { source_link } = context.locate({ ...range, path: anchor.path }, ref);
    const id = anchor.lines ? `${anchor.path}#${start_line},${end_line}` : view.id;
    return { view: { ...view, id, start_line, end_line, source_link }, ...(context.mayReadText(ref) && { range }) };
  }
  return anchors.map((anchor) => [anchor, locate(anchor)]);
}

/**
 * Gives a function from an anchor to the ref that it is read on. A checkout reads the anchors of its
 * branch on its own files. Others read them on their own ref, else its branch's, else the default.
 */
export async function refsOf(context: Context, anchors: Anchor[]): Promise<(anchor: Anchor) => Ref | undefined> {
  const project = context.chosen?.record;
  if (!project || anchors.length === 0) return () => undefined;
  const names = new Set([...anchors.flatMap(({ ref }) => [ref, branchOfRef(ref)]), project.default_ref ?? ""]);
  const refs = await context.everyRef([...names]);
  const named = (name: string | null): Ref | undefined => refs.find((ref) => ref.name === name);
  const own = context.scope.checkout && context.findRef();
  return ({ ref }) => {
    const branch = branchOfRef(ref);
    if (own && branch === branchOfRef(own.name)) return own;
    return named(ref) ?? named(branch) ?? named(project.default_ref);
  };
}

export async function locateAnchors(context: Context, anchors: Anchor[]): Promise<(anchor: Anchor) => LocatedAnchor> {
  const groups = groupBy(anchors, await refsOf(context, anchors));
  if (groups.get(undefined)?.some((anchor) => !isPlanned(anchor))) {
    context.warn("Anchors read as gone until their code is indexed. Run `kairos ingest`.");
  }
  const read = await Promise.all([...groups].map(([ref, some]) => (ref ? locateOnRef(context, ref, some) : [])));
  const located = new Map(read.flat());
  return (anchor) => located.get(anchor) ?? { view: unlocated(anchor) };
}

export async function readAnchors(context: Context, anchors: Anchor[]): Promise<(anchor: Anchor) => AnchorView> {
  const locate = await locateAnchors(context, anchors);
  return (anchor) => locate(anchor).view;
}

/** One entry's anchors. A link spells its path at up to nine times the length, so links go first when room is short. */
export function fitAnchors(context: Context, views: AnchorView[]): AnchorView[] {
  if (JSON.stringify(views).length <= context.budget * BUDGET_SHARE) return views;
  context.leaveOut("The reply has no room for the links of some anchors. kairos_show gives them.");
  return views.map(({ source_link: _link, matches: _matches, ...view }) => view);
}

export function renderAnchor({ id, state, path, name, start_line, end_line, moved_to, files }: AnchorView): string {
  const lines = start_line ? `#${start_line},${end_line}` : "";
  const place = id.startsWith(path) ? `${id}${name ? ` in ${name}` : ""}` : `${path}${lines} ${name} (${id})`;
  return oneLine(
    `${place}: ${state}${files ? `, ${plural(files, "file")}` : ""}${moved_to ? `, now at ${moved_to}` : ""}`,
  );
}
