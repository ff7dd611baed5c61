/** The fields and the text of explore's reply. */
import { type Excerpt, GAP } from "../../code/explore/excerpts.ts";
import type { ReadCandidate } from "../../code/explore/reading.ts";
import { type Neighbour, RELATIONS, type Relation } from "../../code/explore/related.ts";
import type { Report } from "../../code/explore/report.ts";
import type { Ranked } from "../../code/rank/rank.ts";
import { type Snippet, snippetMaker } from "../../code/search/snippet.ts";
import type { Overlap } from "../../model/changes.ts";
import { isDefinition, type SpanKind } from "../../model/code.ts";
import type { Success } from "../../model/errors.ts";
import type { Confidence } from "../../model/graph.ts";
import { splitSpanId } from "../../model/ids.ts";
import { groupBy } from "../../model/lists.ts";
import { clip, oneLine, plural } from "../../model/text.ts";
import { type Anchored, renderAnchored } from "../board/anchored.ts";
import { renderOverlaps } from "../changes/overlaps.ts";
import type { Context } from "../context.ts";
import type { Located } from "../links.ts";
import type { Continuation } from "../paging.ts";
import { renderLines, renderLinks, renderPlace, renderReading } from "../render.ts";

interface Named extends Located {
  span_id: string;
  name: string;
  qualified_name: string;
}

/** The line that declares a definition. */
interface Heading {
  line: number;
  text: string;
}

export interface Hit extends Named, Snippet, Partial<Excerpt> {
  artifact_id: string;
  span_kind: SpanKind;
  score: number;
  heading?: Heading;
  /** The other refs that are changing it. */
  overlaps?: Overlap[];
}

export interface Related extends Named {
  /** What it is to the hit. */
  relation: Relation;
  /** The hit's `span_id`. */
  of: string;
  span_kind: SpanKind | "file";
  confidence: Confidence;
  /** Where the call is made, or the base is named. */
  line: number;
}

/** A definition that is less likely than the hits. Its name alone may tell a reader that it is the one. */
export interface Further {
  source_path: string;
  line: number;
  qualified_name: string;
  heading?: Heading;
}

export interface Explored extends Continuation {
  hits: Hit[];
  /** The likeliest first. */
  further: Further[];
  related: Related[];
  /** The hits that have, or may have, more callers, callees or tests than `related` gives. */
  more_related: string[];
  tasks: Anchored<string>["tasks"];
  memory: Anchored<string>["memories"];
  finished?: Anchored["finished"];
  ref: string;
  commit: string | null;
  well: string | null;
}

/** `content` has the code, so a snippet only says why the hit matched. */
const SNIPPET_LINES = 1;
/** A test's or a section's name may be a paragraph. */
const NAME_CHARS = 70;
const HEADING_CHARS = 140;

/** Only for those that are `headed`. */
function headingOf(candidate: ReadCandidate, headed: Set<ReadCandidate>): { heading?: Heading } {
  const { span, passages } = candidate;
  const own = headed.has(candidate) && isDefinition(span) ? passages.find((each) => each.span === span) : undefined;
  const text = own?.lines[span.name_line - span.start_line]?.trim();
  return text ? { heading: { line: span.name_line, text: clip(text, HEADING_CHARS) } } : {};
}

export function hitViewer(
  { title }: Report,
  headed: Set<ReadCandidate>,
  context: Context,
): (hit: Ranked<ReadCandidate>) => Hit {
  const snippetOf = snippetMaker({ terms: [{ type: "word", text: title }] }, SNIPPET_LINES);
  return (hit) => {
    const {
      span,
      passages: [first],
      score,
    } = hit;
    return {
      span_id: span.id,
      artifact_id: splitSpanId(span.id)[0],
      name: span.name,
      qualified_name: span.qualified_name,
      span_kind: span.kind,
      score: Math.round(score * 1000) / 1000,
      ...snippetOf(first?.lines ?? [], first?.span ?? span),
      ...headingOf(hit, headed),
      ...context.locate(span),
    };
  };
}

export function furtherOf(rest: ReadCandidate[], headed: Set<ReadCandidate>): Further[] {
  return rest.map((candidate) => {
    const { path, start_line, qualified_name } = candidate.span;
    return { source_path: path, line: start_line, qualified_name, ...headingOf(candidate, headed) };
  });
}

export function relatedOf(neighbours: Neighbour[], context: Context): Related[] {
  return neighbours.map(({ node, ...tie }) => ({
    span_id: node.id,
    name: node.name,
    qualified_name: node.label,
    span_kind: node.kind,
    ...tie,
    ...context.locate({ path: node.file.path, start_line: tie.line, end_line: tie.line, ...node.definition }),
  }));
}

const VERBS: Record<Relation, string> = {
  caller: "used by",
  callee: "calls",
  implementation: "implemented by",
  base: "derives from",
  test: "tested by",
};

function renderContent({ content, content_ranges = [], provenance }: Hit): string[] {
  const lines = content?.split("\n") ?? [];
  const rows = content_ranges.flatMap(([first, last], at) => {
    const gap = at > 0 ? lines.splice(0, 1) : [];
    return [...gap, ...renderLines(lines.splice(0, last - first + 1), first, first)];
  });
  const [first = provenance.start_line] = content_ranges[0] ?? [];
  const [, last = provenance.end_line] = content_ranges.at(-1) ?? [];
  return [...(first > provenance.start_line ? [GAP] : []), ...rows, ...(last < provenance.end_line ? [GAP] : [])];
}

/** A user is placed at its use, and anything else at its definition. A path is left out while it stays the same. */
function renderRelated(related: Related[], hitPath: string): string {
  let lastPath = hitPath;
  const items = related.map(({ relation, qualified_name, span_kind, provenance, line, confidence }) => {
    const path = provenance.source_path === lastPath ? "" : provenance.source_path;
    lastPath = provenance.source_path;
    const place = `${path}:${relation === "caller" || relation === "test" ? line : provenance.start_line}`;
    return `${span_kind === "file" ? "" : qualified_name} ${place}${confidence === "by_name" ? " (by name)" : ""}`;
  });
  return oneLine(items.join(", "));
}

function renderHit(hit: Hit, { related, more_related }: Explored): string[] {
  const { span_id, provenance } = hit;
  const relations = RELATIONS.flatMap((relation) => {
    const own = related.filter((each) => each.of === span_id && each.relation === relation);
    return own.length > 0 ? `  ${VERBS[relation]} ${renderRelated(own, provenance.source_path)}` : [];
  });
  return [
    `\n${oneLine(`${renderPlace(provenance)} ${hit.span_kind} ${hit.qualified_name}`)}`,
    ...renderOverlaps(hit.overlaps ?? []).map((line) => `  ${line}`),
    ...renderContent(hit),
    ...relations,
    ...(more_related.includes(span_id) ? ["  (kairos_trace may have more)"] : []),
  ];
}

/** A line for each, under its file. The files are in the order of their likeliest. */
function renderNames(hits: Hit[], further: Further[]): string[] {
  const named = hits.map(
    ({ provenance: { source_path, start_line, end_line }, qualified_name, span_kind, heading }) => ({
      source_path,
      heading,
      line: start_line,
      qualified_name: isDefinition({ kind: span_kind }) ? qualified_name : `to ${end_line} ${qualified_name}`,
    }),
  );
  return [...groupBy([...named, ...further], ({ source_path }) => source_path)].flatMap(([path, own]) => [
    oneLine(path),
    ...own.map(({ line, qualified_name, heading }) =>
      heading ? ` ${heading.line} ${heading.text}` : ` ${line} ${clip(oneLine(qualified_name), NAME_CHARS).trim()}`,
    ),
  ]);
}

export function renderExplored(result: Success<Explored>): string {
  const { hits, tasks, memory, finished } = result;
  const well = result.well === null ? "" : `, well ${oneLine(result.well)}`;
  const heading = `${plural(hits.length, "hit")} in ${renderReading(result)}${well}`;
  if (hits.length === 0) return `${heading}. No code has these words; try those that the code itself would use.`;
  const hasMoreThanName = ({ content, overlaps, span_id }: Hit): boolean =>
    content !== undefined || overlaps !== undefined || result.related.some(({ of }) => of === span_id);
  const inFull = hits.filter(hasMoreThanName);
  const names = renderNames(
    hits.filter((hit) => !hasMoreThanName(hit)),
    result.further,
  );
  return [
    `${heading}, likeliest first`,
    ...renderLinks(hits),
    ...renderAnchored({ tasks, memories: memory, finished }),
    ...inFull.flatMap((hit) => renderHit(hit, result)),
    ...(names.length > 0 && inFull.length > 0 ? ["\nAlso:"] : []),
    ...names,
  ].join("\n");
}
