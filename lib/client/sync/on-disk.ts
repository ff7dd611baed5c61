/**
 * Completes a reply of grep or references from the checkout: the server names the files that could
 * hold a further match, and they are searched here. A secret's line is listed with its mask.
 */
import { join } from "node:path";
import { compile, type Matcher } from "../../code/grep/matcher.ts";
import { comparePositions, type LinePosition } from "../../code/grep/selection.ts";
import { linesOnDisk, MAX_BYTES_ON_DISK, sizeOnDisk } from "../../indexing/upload/lines-on-disk.ts";
import type { Success } from "../../model/errors.ts";
import { MASK } from "../../model/masking.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { readCursor } from "../../tools/code/line-cursor.ts";
import { clipNeighbours, type Ending, excerpt } from "../../tools/code/line-page.ts";
import type { ListedLine } from "../../tools/code/line-text.ts";
import { UNSEARCHED_CHARS, type UnsearchedFile, unsearchedWarning } from "../../tools/code/unsearched.ts";
import { continuation, fit } from "../../tools/paging.ts";
import type { Tool } from "../../tools/tool.ts";
import { readAndRemember, sizeIfRuledOut } from "./disk-filters.ts";

/** Room for all of a reply but its lines. */
const OTHER_FIELDS_CHARS = 5000;
const MASKED_MATCH = `A line with ${MASK} may match inside the secret, which is not shown.`;

export type LinesReply = Success<Ending & { matches?: ListedLine[]; references?: ListedLine[]; word?: string }>;

export interface Question {
  root: string;
  tool: Tool;
  /** With the server's own cursor. */
  args: Record<string, unknown>;
  /** How many lines of this page of the server's the earlier replies held. */
  given: number;
  budget: number;
}

interface Options {
  pattern?: string;
  regex?: boolean;
  ignore_case?: boolean;
  word?: boolean;
  files_only?: boolean;
  ctx_lines?: number;
  limit: number;
  cursor?: string;
}

async function searchFile(root: string, path: string, matcher: Matcher, options: Options, budget: number) {
  const { files_only = false, ctx_lines = 0 } = options;
  const found = await linesOnDisk(path, readAndRemember(join(root, path)), matcher);
  if (!found) return undefined;
  const { matches, shown, hasIndexedMatch } = found;
  const wanted = files_only ? matches.slice(0, hasIndexedMatch ? 0 : 1) : matches;
  return wanted.map(({ index, matchEnd }): ListedLine => {
    const before = shown.slice(Math.max(0, index - ctx_lines), index);
    const around = ctx_lines > 0 && { before, after: shown.slice(index + 1, index + 1 + ctx_lines) };
    const text = excerpt({ text: shown[index] ?? "", matchEnd });
    return { source_path: path, line: index + 1, ...text, ...(around && clipNeighbours(around, budget / 2)) };
  });
}

async function searchFiles({ root, budget }: Question, files: UnsearchedFile[], matcher: Matcher, options: Options) {
  const found: ListedLine[][] = [];
  const left: UnsearchedFile[] = [];
  let room = MAX_BYTES_ON_DISK;
  for (const file of files) {
    try {
      const path = file.source_path;
      const ruledOut = sizeIfRuledOut(join(root, path), matcher.literals);
      const size = ruledOut ?? sizeOnDisk(root, path) ?? Number.POSITIVE_INFINITY;
      // A file that is ruled out takes its room too, so that each page of an answer covers the same files.
      let lines: ListedLine[] | undefined;
      if (size <= room) lines = ruledOut === undefined ? await searchFile(root, path, matcher, options, budget) : [];
      if (lines) room -= size;
      found.push(lines ?? []);
      // What could not be decoded for the index cannot be decoded here.
      if (!lines || file.part === "undecoded characters") left.push(file);
    } catch {
      left.push(file);
    }
  }
  return { lines: found.flat(), left };
}

const placeOf = ({ source_path, line }: ListedLine): LinePosition => ({ view: 0, path: source_path, line });

/** A page of grep with the further lines that lie between its cursors. */
function inOrder(page: ListedLine[], further: ListedLine[], from?: string, to?: string): ListedLine[] {
  const isBefore = (line: ListedLine, cursor: string): boolean =>
    comparePositions(placeOf(line), { ...readCursor(cursor), view: 0 }) < 0;
  const own = further.filter((line) => !(from && isBefore(line, from)) && (!to || isBefore(line, to)));
  return [...page, ...own].sort((a, b) => comparePositions(placeOf(a), placeOf(b)));
}

export async function completeOnDisk(reply: LinesReply, question: Question): Promise<LinesReply> {
  const { unsearched = [], rest_complete = false, cursor, warnings = [], ...rest } = reply;
  const { given, budget } = question;
  const options = parseArguments(question.tool, question.args) as unknown as Options;
  const matcher = await (reply.word ? compile(reply.word, { word: true }) : compile(options.pattern ?? "", options));
  const { lines, left } = await searchFiles(question, unsearched, matcher, options);

  // References list code first, and text last.
  const asText = (cursor ? [] : lines).map((line) => ({ ...line, kind: "text", confidence: "text" }));
  const all = reply.matches
    ? inOrder(reply.matches, lines, options.cursor, cursor)
    : [...(reply.references ?? []), ...asText];
  const rows = fit(all.slice(given, given + options.limit), budget - OTHER_FIELDS_CHARS);
  const end = given + rows.length;
  const isOfDisk = (row: ListedLine): boolean => !(reply.matches ?? reply.references)?.includes(row);
  const notes = [
    ...warnings.filter((warning) => warning !== unsearchedWarning(unsearched)),
    ...(left.length > 0 ? [unsearchedWarning(left)] : []),
    ...(rows.some((row) => isOfDisk(row) && row.text.includes(MASK)) ? [MASKED_MATCH] : []),
  ];
  return {
    ...rest,
    [reply.matches ? "matches" : "references"]: rows,
    total: reply.total + lines.length,
    complete: (reply.complete || rest_complete) && left.length === 0,
    ...(left.length > 0 && { unsearched: fit(left, UNSEARCHED_CHARS), rest_complete }),
    ...continuation(end < all.length ? `+${end}:${options.cursor ?? ""}` : cursor),
    ...(notes.length > 0 && { warnings: notes }),
  };
}
