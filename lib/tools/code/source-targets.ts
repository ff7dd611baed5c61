/** Finds the lines that ids, paths, ranges and names stand for. */
import * as z from "zod";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { findDefinitions } from "../../code/graph/questions.ts";
import type { LineRange } from "../../model/code.ts";
import { HiveError } from "../../model/errors.ts";
import { isArtifactId, isSpanId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { findCode, LINE_RANGE, normalForms, noSuchCode } from "./find.ts";
import { unknownTerm } from "./trace-unknown.ts";

/** A name that has more definitions than this is better asked for with its owner. */
const MAX_DEFINITIONS = 10;

export interface Target extends LineRange {
  path: string;
  /** Of the file. */
  line_count: number;
  page?: number | null;
  /** Set when it was found by name. */
  qualified_name?: string;
}

/** By id, path or range. */
async function findLines(term: string, context: Context): Promise<Target | undefined> {
  const [, path, first, last = first] = LINE_RANGE.exec(term) ?? [];
  // A file may itself be called `notes#1`.
  const [whole, ranged] = await Promise.all([findCode(term, context), path ? findCode(path, context) : undefined]);
  const artifact = (whole ?? ranged)?.artifact;
  if (!artifact) return undefined;
  if (artifact.parse_status === "skipped" && artifact.line_count === 0) {
    throw new HiveError("not_found", `${artifact.path} is not indexed: ${artifact.diagnostics[0]}`);
  }
  const { version, line_count } = artifact;
  const file = { version, path: artifact.path, line_count };
  if (whole) {
    const { start_line = 1, end_line = line_count || 1, page } = whole.span ?? {};
    return { ...file, start_line, end_line, page };
  }
  const [start_line, end_line] = [Number(first), Number(last)];
  if (start_line < 1 || end_line < start_line || start_line > line_count) {
    throw new HiveError("invalid", `${file.path} has lines 1 to ${line_count}. Ask for a range within them.`);
  }
  return { ...file, start_line, end_line: Math.min(end_line, line_count) };
}

async function findByName(names: string[], context: Context): Promise<Map<string, Target[]>> {
  if (names.length === 0) return new Map();
  const spellings = [...new Set(names.flatMap(normalForms))];
  const { result } = await findDefinitions(new CodeGraph(context.services.graph, context.ref), spellings);
  const entries = names.map((name): [string, Target[]] => {
    const found = normalForms(name).map((spelling) => result[spellings.indexOf(spelling)]);
    const { nodes = [], complete = true } = found.find((roots) => roots?.nodes.length) ?? {};
    if (nodes.length > MAX_DEFINITIONS || (nodes.length > 0 && !complete)) {
      const advice = "Put its class or module before it, as in Cart.total.";
      context.leaveOut(`Many definitions are named "${clip(name, 100)}", and only some are given. ${advice}`);
    }
    const targets = nodes.slice(0, MAX_DEFINITIONS).map(({ file, definition }) => {
      const { version, path, line_count } = file.stored;
      const { start_line = 1, end_line = line_count || 1, page, qualified_name } = definition ?? {};
      return { version, path, line_count, start_line, end_line, page, qualified_name };
    });
    return [name, targets];
  });
  return new Map(entries);
}

/** What each term stands for. Only a name takes a second round trip. */
async function findEach(terms: string[], context: Context): Promise<Target[][]> {
  const ranges = await Promise.all(terms.map((term) => findLines(term, context)));
  const names = terms.filter((term, at) => !ranges[at] && !isSpanId(term) && !isArtifactId(term));
  const named = await findByName(names, context);
  return terms.map((term, at) => (ranges[at] ? [ranges[at]] : (named.get(term) ?? [])));
}

async function notFound(term: string, context: Context): Promise<HiveError> {
  const path = LINE_RANGE.exec(term)?.[1];
  return path ? noSuchCode(path, context) : unknownTerm(term, context);
}

/** Agents also send a list as its JSON, or as text with commas or spaces. The comma of `a.py#10,20` parts nothing. */
function termsIn(text: string): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(text));
  } catch {
    return text.split(/\s*,(?!L?\d)\s*|\s+/).filter(Boolean);
  }
}

/** A heading or a path may have spaces, so a text is a list only if it names nothing and all its terms do. */
async function findInText(text: string, context: Context): Promise<Target[]> {
  const [whole = []] = await findEach([text], context);
  if (whole.length > 0) return whole;
  const terms = termsIn(text);
  const found = terms[0] !== text && terms.length <= LIMITS.termsPerRead ? await findEach(terms, context) : [];
  if (found.every(({ length }) => length === 0)) throw await notFound(text, context);
  const unknown = terms.find((_, at) => found[at]?.length === 0);
  if (unknown !== undefined) throw await notFound(unknown, context);
  return found.flat();
}

/** Of a list, the terms that name nothing are told in a warning, unless all are so. */
export async function findTargets(asked: string | string[], context: Context): Promise<Target[]> {
  if (typeof asked === "string") return findInText(asked, context);
  const found = await findEach(asked, context);
  const unknown = asked.filter((_, at) => found[at]?.length === 0);
  const errors = await Promise.all(unknown.map((term) => notFound(term, context)));
  if (errors.length === asked.length) throw errors[0];
  for (const { message } of errors) context.warn(message);
  return found.flat();
}
