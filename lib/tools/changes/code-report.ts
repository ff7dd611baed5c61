/** The part of a report on changes that is about code alone, as a reply has it. */
import { type Comparison, compare, MAX_COMPARED_BYTES, MAX_COMPARED_FILES } from "../../code/changes/compare.ts";
import type { DanglingPlace } from "../../code/changes/dangling.ts";
import { changesSignature, type DefinitionChange, placeOf } from "../../code/changes/definitions.ts";
import { type Dependent, trailOf } from "../../code/changes/dependents.ts";
import type { FileChange } from "../../code/changes/files.ts";
import { type Impact, impactOf } from "../../code/changes/impact.ts";
import type { Inexact } from "../../code/changes/patch.ts";
import type { RankedTest } from "../../code/changes/tests.ts";
import { someOf } from "../../code/changes/unchecked.ts";
import type { Ref } from "../../model/catalog.ts";
import type { Change } from "../../model/changes.ts";
import type { SpanKind } from "../../model/code.ts";
import type { Confidence } from "../../model/graph.ts";
import { clip, plural } from "../../model/text.ts";
import type { Context } from "../context.ts";
import type { Base } from "./base.ts";

const SIGNATURE_CHARS = 200;
const REASON_CHARS = 300;

export interface ChangedFile {
  source_path: string;
  change: Change;
  previous_path?: string;
  /** With `diff`: as `git diff` writes it. */
  patch?: string;
  /** The next page has the file again, with the rest of its patch. */
  patch_continues?: true;
  inexact?: Inexact;
}

/** What the change has broken. The counts are of `dangling`, and `unchecked` says what could not be judged. */
export interface Verdict {
  broken: number;
  maybe: number;
  unchecked: string[];
}

export interface ChangedSymbol extends Pick<ChangedFile, "source_path" | "change" | "previous_path"> {
  qualified_name: string;
  span_kind: SpanKind;
  /** Absent from what was removed, whose lines are those that it had. */
  span_id?: string;
  start_line: number;
  end_line: number;
  previous_name?: string;
  signature_changed?: true;
  signature?: string;
  previous_signature?: string;
}

export interface AffectedSymbol {
  project?: string;
  qualified_name: string;
  source_path: string;
  /** Of the use that leads to the change. */
  line: number;
  span_id: string;
  depth: number;
  /** What it uses there. */
  via: string;
  confidence: Confidence;
}

export type CodeLists = {
  files: ChangedFile[];
  symbols: ChangedSymbol[];
  dangling: DanglingPlace[];
  affected: AffectedSymbol[];
  tests: RankedTest[];
};

export function shownFile({ path, change, before }: FileChange): ChangedFile {
  return { source_path: path, change, ...(change === "renamed" && { previous_path: before?.path }) };
}

/** None for code that only moved. */
export function shownSymbols(changes: DefinitionChange[]): ChangedSymbol[] {
  return changes.flatMap((each) => {
    const { change, before, after } = each;
    if (change === "moved") return [];
    const { file, span } = placeOf(each);
    const signatures = changesSignature(each) && {
      signature_changed: true as const,
      signature: clip(after?.signature ?? "", SIGNATURE_CHARS),
      previous_signature: clip(before?.signature ?? "", SIGNATURE_CHARS),
    };
    return {
      qualified_name: span.qualified_name,
      source_path: file.path,
      change,
      span_kind: span.kind,
      span_id: after?.span.id,
      start_line: span.start_line,
      end_line: span.end_line,
      ...(change === "renamed" && { previous_name: before?.span.qualified_name }),
      ...(before && before.file.path !== file.path && { previous_path: before.file.path }),
      ...signatures,
    };
  });
}

function shownAffected(dependent: Dependent): AffectedSymbol {
  const { node, line, depth, isGuess } = dependent;
  const via = trailOf(dependent)[1] ?? "";
  const confidence = isGuess ? "by_name" : "resolved";
  return { qualified_name: node.label, source_path: node.file.path, line, span_id: node.id, depth, via, confidence };
}

const somePaths = (files: FileChange[]): string => someOf(files.map(({ path }) => path));

/** Says what the lists may lack, since an empty one would otherwise pass for "there is none". */
function warnOfGaps(context: Context, { files, unread }: Comparison, { incomplete }: Impact): void {
  context.warnIfStale("names", "words");
  if (unread.length > 0) {
    const limits = `${MAX_COMPARED_FILES} files and ${MAX_COMPARED_BYTES / 1_000_000} MB`;
    context.leaveOut(
      `Definitions are compared in up to ${limits}, so not in ${plural(unread.length, "more file")} of code.`,
    );
  }
  const partial = files.filter(({ before, after }) =>
    [before, after].some((file) => file?.kind === "code" && file.parse_status === "partial"),
  );
  if (partial.length > 0)
    context.warn(`Parsed only in part, so definitions may be missed or misjudged: ${somePaths(partial)}.`);
  const data = files.filter(({ before, after }) => !["code", "document"].includes((after ?? before)?.kind ?? ""));
  if (data.length > 0)
    context.warn(`Only code that imports or names it is seen to read a file that is not code: ${somePaths(data)}.`);
  if (incomplete.length > 0)
    context.warn(
      `The change reaches further than was followed, so these lists may lack some: ${incomplete.join(", ")}.`,
    );
}

export async function readCodeReport(
  context: Context,
  ref: Ref,
  base: Base,
): Promise<{ comparison: Comparison; impact: Impact; verdict: Verdict; lists: CodeLists }> {
  const comparison = await compare(context.services.changes, base.view, ref);
  const impact = await impactOf(context.services, base.view, ref, comparison);
  warnOfGaps(context, comparison, impact);
  const { places, unchecked } = impact.breakage;
  const broken = places.filter(({ confidence }) => confidence === "resolved").length;
  const verdict = { broken, maybe: places.length - broken, unchecked };
  const lists = {
    files: comparison.files.map(shownFile),
    symbols: shownSymbols(comparison.definitions),
    dangling: places,
    affected: impact.affected.map(shownAffected),
    tests: impact.tests.map(({ source_path, reason }) => ({ source_path, reason: clip(reason, REASON_CHARS) })),
  };
  return { comparison, impact, verdict, lists };
}
