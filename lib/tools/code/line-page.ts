/** What `kairos_grep` and `kairos_references` share: their filters, and how one page of lines becomes a reply. */
import * as z from "zod";
import type { MatchedLine } from "../../code/grep/scan.ts";
import type { Filter, LinePosition } from "../../code/grep/selection.ts";
import { enclosingNames, neighboursOf } from "../../code/grep/surroundings.ts";
import type { Ref } from "../../model/catalog.ts";
import { pathFilter } from "../../model/globs.ts";
import { quickHash } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import { clip, plural } from "../../model/text.ts";
import type { Bounds, Well } from "../../model/wells.ts";
import type { Context, Reading } from "../context.ts";
import { warnOfMasking } from "../masking.ts";
import { type Continuation, continuation, fit } from "../paging.ts";
import { appliedWell, wellArgument } from "../wells/applied.ts";
import { whyNoFiles } from "./empty-filters.ts";
import { projectPath } from "./find.ts";
import { type Counts, type LineCursor, lineCursorArgument, readCursor, writeCursor } from "./line-cursor.ts";
import type { ListedLine } from "./line-text.ts";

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
const SKIPPED_NAMED = 3;
const SKIPPED_COUNTED = 5000;

export type Ending = Reading &
  Continuation & {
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
}

export class LinePage {
  readonly refs: Ref[];
  readonly #well?: Well;
  readonly #path?: string;
  readonly #state: string;
  readonly #cursor?: LineCursor;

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
    const budget = context.budget - LIMITS.pathChars - (context.isAcrossProjects ? context.budget / 8 : 0);
    const lines = all.slice(
      0,
      fit(
        all.map(({ path, text }) => path + clip(text, LIMITS.shownLineChars)),
        budget,
      ).length,
    );
    const [names, neighbours] = await Promise.all([
      enclosingNames(context.services, lines),
      contextLines > 0 ? neighboursOf(context.services, lines, contextLines) : undefined,
      ...[...groupBy(lines, ({ view }) => view)].map(([view, shown]) => warnOfMasking(context, shown, refs[view])),
    ]);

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
    { shown, seen, next, isExhausted, undecided = [] }: Progress,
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
    const complete = isCounted && !hasPassedOver;
    if (complete && total.listed + total.elsewhere === 0) await this.#explainNothing();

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
    const ending = { total: total.listed, complete, ...context.reading, well: this.#well?.name ?? null };
    if (!context.isAcrossProjects) return [{ ...ending, ...continuation(cursor) }, total];
    const named = new Set(rows.map(({ project }) => project));
    const projects = refs
      .map((ref) => ({ ...context.reading, ...context.whereFrom(ref), project: context.projectOf(ref) }))
      .filter(({ project }) => named.has(project))
      .slice(0, context.budget / 8 / 200);
    return [{ ...ending, projects, ...continuation(cursor) }, total];
  }

  /** An empty list must not pass for "there is none" where nothing was looked at, or something could not be. */
  async #explainNothing(): Promise<void> {
    const { context } = this;
    const { code } = context.services;
    const reason = await whyNoFiles(code, this.refs, this.#path, this.args.language);
    if (reason) return context.warn(reason);

    const hasPath = this.#path ? pathFilter([{ kind: "glob", id: this.#path }]) : () => true;
    const [lists, notebooks] = await Promise.all([
      Promise.all(this.refs.map((ref) => code.skipped(ref, "", SKIPPED_COUNTED))),
      Promise.all(this.refs.map((ref) => code.totals(ref))),
    ]);
    const skipped = lists.flat().filter(({ path }) => hasPath(path));
    if (skipped.length > 0) {
      const named = skipped.slice(0, SKIPPED_NAMED).map(({ path }) => clip(path, 80));
      context.warn(`Not searched: ${plural(skipped.length, "skipped file")}, such as ${named.join(", ")}.`);
    }
    if (notebooks.some(({ languages }) => languages.jupyter)) {
      context.warn("Of a notebook, only the source of its cells was searched.");
    }
  }
}

function sum(a: Counts, b: Counts): Counts {
  return { listed: a.listed + b.listed, elsewhere: a.elsewhere + b.elsewhere };
}

/** A whole line or, of a very long one, the part from a little before its first match. */
function excerpt({ text, matchEnd = 0 }: MatchedLine): { text: string; clipped?: true } {
  if (text.length <= LIMITS.shownLineChars) return { text };
  const start = matchEnd - LEAD_CHARS;
  const rest = start > 0 ? `…${text.slice(start).replace(/^[\udc00-\udfff]/, "")}` : text;
  return { text: clip(rest, LIMITS.shownLineChars), clipped: true };
}

/** Cut as any line is, and further where one match with its neighbours would not fit in `budget`. */
function clipNeighbours(
  around: Pick<Required<ListedLine>, "before" | "after">,
  budget: number,
  chars: number = LIMITS.shownLineChars,
): Pick<ListedLine, "before" | "after"> {
  const cut = (lines: string[]): string[] => lines.map((line) => clip(line, chars));
  const clipped = { before: cut(around.before), after: cut(around.after) };
  return chars === 1 || JSON.stringify(clipped).length <= budget ? clipped : clipNeighbours(around, budget, chars >> 1);
}
