/** Turns what a caller typed into an anchor. */
import { covers, hasWildcard } from "../../board/globs.ts";
import { anchorId } from "../../board/labels.ts";
import { fingerprint } from "../../board/line-ranges.ts";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { findRoots } from "../../code/graph/roots.ts";
import { nameSegments } from "../../code/graph/terms.ts";
import type { Anchor } from "../../model/board.ts";
import type { Ref } from "../../model/catalog.ts";
import { type Artifact, isDefinition, type Span } from "../../model/code.ts";
import { HiveError } from "../../model/errors.ts";
import { isArtifactId, isSpanId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { fromFileUrl, isAbsolutePath, isBelowRoot, isIndexablePath } from "../../model/paths.ts";
import { clip } from "../../model/text.ts";
import { findCode, LINE_RANGE, noSuchCode, projectPath } from "../code/find.ts";
import type { Context } from "../context.ts";
import { filesOf, listingHash, spanHashes } from "./anchors.ts";

/** `src/cart.py:Cart.total`, also with `::` or `#`. The path has an extension, which tells it from `Cart::total`. */
const PATH_AND_NAME = /^(.+?\.\w+)(?:::?|#)(.+)$/;
/** With no folder before it, only such an ending tells a new file from a misspelt `Cart.total`. */
const FILE_EXTENSION =
  /\.(c|cc|cpp|cs|css|exs?|go|h|hpp|html|java|[cm]?[jt]sx?|json|kt|lua|mdx?|php|proto|py|rb|rs|rst|scala|sh|sql|svelte|swift|toml|txt|vue|xml|ya?ml)$|^\.\w/;
const SPANS_A_PAGE = 5000;
const NAME_ROUND_TRIPS = 3;
const CHOICES_SHOWN = 5;
/** What a first ingest calls its ref when there is no branch. */
const FIRST_REF = "main";

type Named = Pick<Span, "id" | "path" | "qualified_name">;

function placeOf(ref: Ref, { path, sha256 }: Artifact): Pick<Anchor, "ref" | "path" | "sha256"> {
  return { ref: ref.name, path, sha256 };
}

async function spanAnchor({ services }: Context, ref: Ref, file: Artifact, span: Span): Promise<Anchor> {
  const sha256 = (await spanHashes(services.code, [span])).get(span.id) ?? "";
  return { kind: "span", ...placeOf(ref, file), span: { id: span.id, name: span.qualified_name, sha256 } };
}

async function definitionsIn({ services }: Context, file: Artifact): Promise<Span[]> {
  const spans: Span[] = [];
  for (let isFull = true; isFull; ) {
    const page = await services.code.outline(file.version, spans.length, SPANS_A_PAGE);
    spans.push(...page);
    isFull = page.length === SPANS_A_PAGE;
  }
  return spans.filter(isDefinition);
}

/** Lines that are exactly a definition are anchored as that definition. */
async function linesAnchor(context: Context, ref: Ref, file: Artifact, start: number, last: number): Promise<Anchor> {
  const end = Math.min(last, file.line_count);
  if (start < 1 || end < start) {
    throw new HiveError("invalid", `${file.path} has lines 1 to ${file.line_count}. Anchor to a range within them.`);
  }
  if (end - start >= LIMITS.anchoredLines) {
    throw new HiveError(
      "too_large",
      `An anchor takes ${LIMITS.anchoredLines} lines. Anchor to the whole file instead.`,
    );
  }
  const [[text = []], definitions] = await Promise.all([
    context.services.code.lines([{ version: file.version, start_line: start, end_line: end }]),
    definitionsIn(context, file),
  ]);
  const around = definitions.findLast((span) => span.start_line <= start && span.end_line >= end);
  if (around?.start_line === start && around.end_line === end) return spanAnchor(context, ref, file, around);
  const within = around && { id: around.id, name: around.qualified_name, offset: start - around.start_line };
  return { kind: "lines", ...placeOf(ref, file), lines: { start, end, ...fingerprint(text), within } };
}

/** The definitions that a name or qualified name stands for, as trace finds them. */
async function definitionsNamed({ services }: Context, ref: Ref, term: string): Promise<Named[]> {
  const graph = new CodeGraph(services.graph, ref);
  const { result } = await graph.solve(NAME_ROUND_TRIPS, ({ loaded }) => findRoots(loaded, term));
  return result.nodes.map(({ id, file, label }) => ({ id, path: file.path, qualified_name: label }));
}

function ambiguous(typed: string, choices: Named[]): HiveError {
  const shown = choices
    .slice(0, CHOICES_SHOWN)
    .map(({ id, path, qualified_name }) => `${path}:${qualified_name} (${id})`);
  const message = `"${clip(typed, 200)}" names several definitions. Anchor to one: ${clip(shown.join(", "), 1500)}.`;
  return new HiveError("ambiguous", message, { candidates: choices.slice(0, CHOICES_SHOWN).map(({ id }) => id) });
}

/** The one definition that a name stands for. A whole qualified name wins over those that only end as it does. */
function onlyOne<Choice extends Named>(typed: string, name: string, choices: Choice[]): Choice | undefined {
  const exact = choices.filter((choice) => choice.qualified_name === name);
  const best = exact.length > 0 ? exact : choices;
  if (best.length > 1) throw ambiguous(typed, best);
  return best[0];
}

async function nameInFile(context: Context, ref: Ref, file: Artifact, name: string): Promise<Anchor> {
  const tail = `/${nameSegments(name).join("/")}`;
  const definitions = await definitionsIn(context, file);
  const named = definitions.filter(
    (span) => span.name === name || `/${nameSegments(span.qualified_name).join("/")}`.endsWith(tail),
  );
  const span = onlyOne(`${file.path}:${name}`, name, named);
  if (span) return spanAnchor(context, ref, file, span);
  const advice = "kairos_show lists what it has. For code that is still to be written, anchor to the file.";
  throw new HiveError("not_found", `${file.path} defines no "${clip(name, 200)}" on ${ref.name}. ${advice}`);
}

/** What the index has under a span id, a path, `path#10,20`, `path:name` or a qualified name. */
export async function findAnchor(context: Context, typed: string, ref: Ref): Promise<Anchor | undefined> {
  const [, rangePath, first, last = first] = LINE_RANGE.exec(typed) ?? [];
  const [, filePath = rangePath, name] = rangePath ? [] : (PATH_AND_NAME.exec(typed) ?? []);
  const path = projectPath(typed, context);
  // A file may itself be called `notes#1`.
  const listing = async (kind: "folder" | "glob"): Promise<string | undefined> =>
    listingHash(await filesOf(context.services.code, ref, { kind, path }));
  const [whole, part, sha256] = await Promise.all([
    findCode(typed, context, ref),
    filePath ? findCode(filePath, context, ref) : undefined,
    path === "" ? undefined : listing("folder"),
  ]);
  if (whole?.span) return spanAnchor(context, ref, whole.artifact, whole.span);
  if (whole) return { kind: "file", ...placeOf(ref, whole.artifact) };
  if (sha256) return { kind: "folder", ref: ref.name, path, sha256 };
  if (part && name) return nameInFile(context, ref, part.artifact, name);
  if (part) return linesAnchor(context, ref, part.artifact, Number(first), Number(last));
  // Brackets are common in paths, and `operator*` is a name, so only what matches a file is a glob for certain.
  const matched = hasWildcard(path) && isIndexablePath(path) ? await listing("glob") : undefined;
  if (matched) return { kind: "glob", ref: ref.name, path, sha256: matched };
  if (filePath || isSpanId(typed) || isArtifactId(typed) || plannedPath(context, typed)) return undefined;
  const definition = onlyOne(typed, typed, await definitionsNamed(context, ref, typed));
  return definition && findAnchor(context, definition.id, ref);
}

/** The path, if this can only be meant as that of a file or folder in the project. */
function plannedPath(context: Context, typed: string): string | undefined {
  const written = fromFileUrl(typed).replaceAll("\\", "/");
  const root = context.chosen?.root;
  if (isAbsolutePath(written) && !(root && isBelowRoot(written, root))) return undefined;
  const path = projectPath(typed, context);
  const isPath = written.includes("/") || FILE_EXTENSION.test(written);
  return isPath && isIndexablePath(path) && !LINE_RANGE.test(path) && !PATH_AND_NAME.test(path) ? path : undefined;
}

async function resolveAnchor(context: Context, typed: string): Promise<Anchor> {
  const planned = plannedPath(context, typed);
  // Work can be planned before anything is indexed.
  const ref = planned && !context.scope.ref && !context.findRef() ? undefined : context.ref;
  const anchor = ref && (await findAnchor(context, typed, ref));
  if (anchor) return anchor;
  if (!planned) throw noSuchCode(typed, context);
  context.warn(`${clip(planned, 200)} is not in the index, so its anchor is planned. Check the path if it should be.`);
  const kind = /[*?]|\{.*,.*\}/.test(planned) ? "glob" : "planned";
  // A glob past the limits is refused now, and not whenever it is read.
  covers({ kind, path: planned }, "");
  return { kind, ref: ref?.name ?? FIRST_REF, path: planned, sha256: "" };
}

/** The last of each, so that anchoring to the same code again accepts what it has become. */
export function distinctAnchors(anchors: Anchor[]): Anchor[] {
  return [...new Map(anchors.map((anchor) => [anchorId(anchor), anchor])).values()];
}

/** Ties what was typed to the code as it is now, on the ref being read. */
export async function resolveAnchors(context: Context, typed: string[] = []): Promise<Anchor[]> {
  return distinctAnchors(await Promise.all(typed.map((one) => resolveAnchor(context, one))));
}
