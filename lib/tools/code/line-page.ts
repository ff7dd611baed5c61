/** What `kairos_grep` and `kairos_references` share: their filters, and how one page of lines becomes a reply. */
import * as z from "zod";
import { gapsIn, partThatMayMatch } from "../../code/grep/gaps.ts";
import type { Matcher } from "../../code/grep/matcher.ts";
import type { MatchedLine } from "../../code/grep/scan.ts";
import type { Filter, LinePosition } from "../../code/grep/selection.ts";
import { enclosingNames, neighboursOf } from "../../code/grep/surroundings.ts";
import type { Ref } from "../../model/catalog.ts";
import { quickHash } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import { clip } from "../../model/text.ts";
import type { Bounds, Well } from "../../model/wells.ts";
import type { Context, Reading } from "../context.ts";
import { warnOfMasking } from "../masking.ts";
import { type Continuation, continuation, fit } from "../paging.ts";
import { appliedWell, wellArgument } from "../wells/applied.ts";
import { whyNoFiles } from "./empty-filters.ts";
import { projectPath } from "./find.ts";
import { type Counts, type LineCursor, lineCursorArgument, readCursor, writeCursor } from "./line-cursor.ts";
import type { ListedLine } from "./line-text.ts";
import { UNSEARCHED_CHARS, type Unsearched, type UnsearchedFile, unsearchedWarning } from "./unsearched.ts";

export const LINE_ARGUMENTS = {
  limit: z.int().min(1).max(1000).default(100),
  well: wellArgument,
  path: z.string().max(LIMITS.pathChars).optional().describe("A glob or a folder"),
  cursor: lineCursorArgument,
};

interface LineArguments {
  well?: string;
  path?: string;
  language?: string;
  cursor?: string;
}

/** How much of a cut line is shown before the end of its first match. */
const LEAD_CHARS = 400;

export type Ending = Reading &
  Continuation &
  Unsearched & {
    /** Over all the pages. While `complete` is false, it counts only what has been read. */
    total: number;
    complete: boolean;
    well: string | null;
    /** Across projects: what was read of each that has a line on this page. */
    projects?: (Reading & { project: string })[];
  };

/** How far a call has read. */
interface Progress {
  /** What lies before `next`. */
  shown: Counts;
  next?: LinePosition;
  /** All that this call read, which is all that there is if `isExhausted`. */
  seen: Counts;
  isExhausted: boolean;
  undecided?: LinePosition[];
  /** Set when lines may be missing for a reason that the tool tells of. */
  isPartial?: boolean;
  /** What text that the index lacks would have to match to be listed. Without it, none would be. */
  matcher?: Matcher;
}

export class LinePage {
  readonly refs: Ref[];
  readonly #well?: Well;
  readonly #path?: string;
  readonly #state: string;
  readonly #cursor?: LineCursor;
  #gaps: Awaited<ReturnType<typeof gapsIn>>[] = [];

  constructor(
    private readonly context: Context,
    private readonly args: LineArguments,
    /** The other arguments that decide which lines there are. */
    question: unknown,
  ) {
    this.refs = context.refs;
    this.#well = context.isAcrossProjects ? undefined : appliedWell(args.well, context);
    this.#path = args.path && projectPath(args.path, context);
    const stamps = this.refs.map(({ stamp }) => stamp);
    this.#state = quickHash(JSON.stringify([question, this.#filter, stamps])).toString(36);
    this.#cursor = args.cursor ? readCursor(args.cursor) : undefined;
    if (this.#cursor && this.#cursor.state !== this.#state) {
      this.#cursor.total = undefined;
      context.warn("The files or the arguments have changed since the page before. Start again for an exact total.");
    }
  }

  get #filter(): Filter {
    const within: Bounds[] = this.#well ? [this.#well.members] : [];
    if (this.#path) within.push([{ kind: "glob", id: this.#path }]);
    return { within, language: this.args.language || undefined };
  }

  /** Where to look, from where, and whether what follows the page has to be counted. */
  get scope(): Filter & { from?: LinePosition; count: boolean } {
    const cursor = this.#cursor;
    return { ...this.#filter, from: cursor && this.#positionOf(cursor), count: !cursor?.total };
  }

  /** The refs are in order of project. Should the cursor's be gone, the list goes on with the next. */
  #positionOf({ project, isLate, path, line }: LineCursor): LinePosition {
    const projects = this.refs.map((ref) => this.#projectIn(ref) ?? "");
    const view = projects.filter((id) => id < project).length;
    return projects[view] === project ? { view, isLate, path, line } : { view, path: "", line: 0 };
  }

  #projectIn(ref: Ref | undefined): string | undefined {
    return ref && this.context.isAcrossProjects ? this.context.projectOf(ref) : undefined;
  }

  /** The leading lines that fit the reply, with what stands around them. It takes one round trip. */
  async rows<Line extends MatchedLine, Fields extends object>(
    all: Line[],
    fieldsOf: (line: Line) => Fields,
    contextLines = 0,
  ): Promise<(ListedLine & Fields)[]> {
    const { context, refs } = this;
    const forProjects = context.isAcrossProjects ? context.budget / 8 : 0;
    const budget = context.budget - LIMITS.pathChars - UNSEARCHED_CHARS - forProjects;
    const lines = all.slice(
      0,
      fit(
        all.map(({ path, text }) => path + clip(text, LIMITS.shownLineChars)),
        budget,
      ).length,
    );
    const [gaps, names, neighbours] = await Promise.all([
      Promise.all(refs.map((ref) => gapsIn(context.services, ref, this.#filter))),
      enclosingNames(context.services, lines),
      contextLines > 0 ? neighboursOf(context.services, lines, contextLines) : undefined,
      ...[...groupBy(lines, ({ view }) => view)].map(([view, shown]) => warnOfMasking(context, shown, refs[view])),
    ]);
    this.#gaps = gaps;

    const rows = lines.slice(0, neighbours?.length).map((line, index) => {
      const project = this.#projectIn(refs[line.view]);
      const around = neighbours?.[index];
      return {
        ...(project && { project }),
        source_path: line.path,
        line: line.line,
        ...excerpt(line),
        ...fieldsOf(line),
        ...(names[index] && { within: names[index] }),
        ...(around && clipNeighbours(around, budget / 2)),
      };
    });
    const kept = fit(rows, budget);
    if (kept.some((row) => row.clipped)) {
      context.warn(`A line of over ${LIMITS.shownLineChars} characters is cut at "…". kairos_source_content has more.`);
    }
    return kept;
  }

  /** The fields that close a reply. */
  async end(
    rows: ListedLine[],
    { shown, seen, next, isExhausted, undecided = [], isPartial = false, matcher }: Progress,
  ): Promise<[Ending, Counts]> {
    const { context, refs } = this;
    const earlier = this.#cursor?.before ?? { listed: 0, elsewhere: 0 };
    const total = this.#cursor?.total ?? sum(earlier, seen);
    const isCounted = isExhausted || this.#cursor?.total !== undefined;
    if (!isCounted) context.warn("Not all the text was read, so the total may grow. A narrower `path` reads less.");
    const hasPassedOver = undecided.length > 0 || this.#cursor?.hasPassedOver;
    if (hasPassedOver) {
      const places = undecided.map(({ path, line }) => `${clip(path, 200)}:${line}`).join(", ");
      context.warn(
        `The pattern is too costly for a very long line: ${places || "see the earlier pages"}. Simplify it.`,
      );
    }
    const isIndexing = refs.some(({ source }) => source.unfinished);
    const completeness = await this.#completeness(isCounted && !hasPassedOver && !isPartial && !isIndexing, matcher);
    if (isCounted && total.listed + total.elsewhere === 0) await this.#explainNothing();

    const cursor =
      next &&
      writeCursor({
        before: sum(earlier, shown),
        total: isCounted ? total : undefined,
        hasPassedOver,
        state: this.#state,
        line: next.line,
        isLate: next.isLate,
        project: this.#projectIn(refs[next.view]) ?? "",
        path: next.path,
      });
    const ending = { total: total.listed, ...completeness, ...context.reading, well: this.#well?.name ?? null };
    if (!context.isAcrossProjects) return [{ ...ending, ...continuation(cursor) }, total];
    const named = new Set(rows.map(({ project }) => project));
    const projects = refs
      .map((ref) => ({ ...context.reading, ...context.whereFrom(ref), project: context.projectOf(ref) }))
      .filter(({ project }) => named.has(project))
      .slice(0, context.budget / 8 / 200);
    return [{ ...ending, projects, ...continuation(cursor) }, total];
  }

  /** `isIndexRead` says that the pages hold every match that the index has. */
  async #completeness(isIndexRead: boolean, matcher?: Matcher): Promise<Unsearched & { complete: boolean }> {
    const { context } = this;
    if (!matcher) return { complete: isIndexRead };
    const knowsAll = this.#gaps.every(({ isAll }) => isAll);
    if (!knowsAll) context.warn("Too many files are skipped or masked to tell whether they could hold a match.");
    const files: UnsearchedFile[] = [];
    for (const [view, gaps] of this.#gaps.entries()) {
      const project = this.#projectIn(this.refs[view]);
      for (const { path, gap } of gaps.files) {
        const part = await partThatMayMatch(gap, matcher);
        if (part) files.push({ ...(project && { project }), source_path: path, part });
      }
    }
    if (files.length === 0) return { complete: isIndexRead && knowsAll };
    context.warn(unsearchedWarning(files));
    // A client that has the files needs them all, and passes none of them on.
    const unsearched = context.scope.checkout?.digest ? files : fit(files, UNSEARCHED_CHARS);
    return {
      complete: false,
      unsearched,
      rest_complete: isIndexRead && knowsAll && unsearched.length === files.length,
    };
  }

  /** An empty list must not pass for "there is none" where nothing was looked at. */
  async #explainNothing(): Promise<void> {
    const reason = await whyNoFiles(this.context.services.code, this.refs, this.#path, this.args.language);
    if (reason) this.context.warn(reason);
  }
}

function sum(a: Counts, b: Counts): Counts {
  return { listed: a.listed + b.listed, elsewhere: a.elsewhere + b.elsewhere };
}

/** A whole line or, of a very long one, the part from a little before its first match. */
export function excerpt({ text, matchEnd = 0 }: Pick<MatchedLine, "text" | "matchEnd">): {
  text: string;
  clipped?: true;
} {
  if (text.length <= LIMITS.shownLineChars) return { text };
  const start = matchEnd - LEAD_CHARS;
  const rest = start > 0 ? `…${text.slice(start).replace(/^[\udc00-\udfff]/, "")}` : text;
  return { text: clip(rest, LIMITS.shownLineChars), clipped: true };
}

/** Cut as any line is, and further where one match with its neighbours would not fit in `budget`. */
export function clipNeighbours(
  around: Pick<Required<ListedLine>, "before" | "after">,
  budget: number,
  chars: number = LIMITS.shownLineChars,
): Pick<ListedLine, "before" | "after"> {
  const cut = (lines: string[]): string[] => lines.map((line) => clip(line, chars));
  const clipped = { before: cut(around.before), after: cut(around.after) };
  return chars === 1 || JSON.stringify(clipped).length <= budget ? clipped : clipNeighbours(around, budget, chars >> 1);
}
