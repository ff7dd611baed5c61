import * as z from "zod";
import { READERS } from "../../model/access.ts";
import type { LineRange } from "../../model/code.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip, oneLine } from "../../model/text.ts";
import type { Context } from "../context.ts";
import type { Located } from "../links.ts";
import { warnOfMasking } from "../masking.ts";
import { continuation, cursorArgument, fit, offsetOf, unknownCursor } from "../paging.ts";
import { renderLines, renderLinks, renderReading } from "../render.ts";
import { defineTool } from "../tool.ts";
import { findTargets, type Target } from "./source-targets.ts";

/** More than a reply can hold of ordinary code, so that a huge range costs no more than a reply. */
const MAX_LINES = 2000;
/** What the text rendering puts before each line. */
const LINE_NUMBER = "0000";
/** The most that JSON makes of one character: `\u001b`. */
const ESCAPE_CHARS = 6;

export interface Source extends Located {
  qualified_name?: string;
  content: string;
  start_line: number;
  end_line: number;
}

/** Where a reply starts: a line of one of the targets. */
interface ReplyStart {
  target: number;
  line: number;
}

function positionOf(cursor = "0"): ReplyStart {
  const [line, target] = cursor.split("@", 2);
  return { target: offsetOf(target), line: offsetOf(line) };
}

const cursorOf = ({ target, line }: ReplyStart): string => (target === 0 ? `${line}` : `${line}@${target}`);

/** As many of a target's lines as `room` characters hold. A first line that is longer is cut. */
function sourceOf(target: Target, start_line: number, all: string[], room: number, context: Context): Source {
  const numbered = all.map((line) => LINE_NUMBER + line);
  const lines = all.slice(0, fit(numbered, room).length);
  const whole = lines.join("\n");
  const content = JSON.stringify(whole).length > room ? clip(whole, room / ESCAPE_CHARS) : whole;
  if (content !== whole) context.leaveOut(`Line ${start_line} is too long for a reply, so this is only its start.`);
  const { qualified_name } = target;
  return { qualified_name, content, start_line, end_line: start_line + lines.length - 1, ...context.locate(target) };
}

/** The sources from a position on that fit one reply, and where the next reply would start. */
async function readPage(
  targets: Target[],
  from: ReplyStart,
  ctxLines: number,
  context: Context,
): Promise<{ sources: Source[]; next?: ReplyStart }> {
  const page: { target: Target; range: LineRange; last: number }[] = [];
  let linesLeft = MAX_LINES;
  for (const target of targets.slice(from.target)) {
    if (linesLeft <= 0) break;
    const last = Math.min(target.line_count, target.end_line + ctxLines);
    const resumed = page.length === 0 ? Math.min(from.line, last) : 0;
    const start_line = Math.max(1, target.start_line - ctxLines, resumed);
    const end_line = Math.min(last, start_line + linesLeft - 1);
    page.push({ target, range: { version: target.version, start_line, end_line }, last });
    linesLeft -= end_line - start_line + 1;
  }
  const texts = await context.services.code.lines(page.map(({ range }) => range));

  const sources: Source[] = [];
  const linkRoom = 4 * LIMITS.pathChars;
  let room = context.budget - linkRoom;
  for (const [at, { target, range, last }] of page.entries()) {
    const lines = texts[at] ?? [];
    // A line is cut only when a whole reply is too small for it.
    if (at > 0 && room < linkRoom + JSON.stringify(lines[0] ?? "").length) break;
    const source = sourceOf(target, range.start_line, lines, room, context);
    sources.push(source);
    if (source.end_line < last) return { sources, next: { target: from.target + at, line: source.end_line + 1 } };
    room -= JSON.stringify(source).length + lines.length * LINE_NUMBER.length;
  }
  const target = from.target + sources.length;
  return { sources, next: target < targets.length ? { target, line: 0 } : undefined };
}

const termSchema = z
  .string()
  .trim()
  .min(1)
  .max(4 * LIMITS.pathChars);

export const sourceContent = defineTool({
  name: "kairos_source_content",
  description: "Read the exact source of definitions, files or lines. Takes several at once.",
  toolset: "code",
  command: "source",
  aliases: ["source-content", "source_content"],
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    span_id: z
      .union([termSchema, z.array(termSchema).min(1).max(LIMITS.termsPerRead)])
      .describe("A name such as Cart.total, an id, a path or path:10-20"),
    ctx_lines: z.int().min(0).default(3),
    cursor: cursorArgument,
  },
  positional: ["span_id"],

  async run({ span_id, ctx_lines, cursor }, context) {
    const from = positionOf(cursor);
    const targets = await findTargets(span_id, context);
    const { sources, next } = await readPage(targets, from, ctx_lines, context);
    const [first, ...more] = sources;
    if (!first) throw unknownCursor();
    await warnOfMasking(
      context,
      sources.map(({ provenance, content }) => ({ path: provenance.source_path, text: content })),
    );
    return { ...first, ...(more.length > 0 && { more }), ...context.reading, ...continuation(next && cursorOf(next)) };
  },

  render({ more = [], ...first }) {
    const sources = [first, ...more];
    const blocks = sources.flatMap(({ provenance, qualified_name = "", content, start_line, end_line }, at) => {
      const heading = oneLine(`${provenance.source_path}:${start_line}-${end_line} ${qualified_name}`);
      return [
        ...(at === 0 ? [`${heading} in ${renderReading(first)}`, ...renderLinks(sources)] : ["", heading]),
        ...(end_line < start_line ? [] : renderLines(content.split("\n"), start_line, end_line)),
      ];
    });
    return blocks.join("\n");
  },
});
