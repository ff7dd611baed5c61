/** Keeps a reply that is text alone within what every client shows its model. */
import type { Envelope, Success } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { renderEnvelope } from "../../tools/render.ts";
import type { Declaration } from "../../tools/tool.ts";

/** VS Code moves a longer result to a file, and shows the model only its start. */
export const TEXT_BYTES = 8192;
/** A result's JSON is seldom more than this many times as long as its text. */
const JSON_PER_TEXT = 3;
/** What `invoke` takes from a budget for the envelope, and the least that leaves room for a result. */
const ENVELOPE_CHARS = 2000;
export const LEAST_BUDGET = 2 * ENVELOPE_CHARS;
const MAX_SHRINKS = 2;
/** For the line that gives the cursor, and for a page beside many notes. */
const CURSOR_LINE_BYTES = 60;
const LEAST_PAGE_BYTES = 1000;
/** Goes on inside one result's text: `text:8000:12` is from character 8000 of the page at the cursor `12`. */
const TEXT_CURSOR = /^text:(\d{1,9}):(.*)$/s;

type Call = (args: object, budget: number) => Promise<Envelope<object>>;

const encoder = new TextEncoder();
const bytesOf = (text: string): number => encoder.encode(text).length;

/** The text without its warnings and notices, which every page of it carries. */
function bodyOf(tool: Declaration, result: Success<object>): string {
  return renderEnvelope(tool, { ...result, warnings: undefined, notices: undefined });
}

function notesOf(tool: Declaration, result: Success<object>): string {
  return renderEnvelope({ ...tool, render: () => "", isTextWhole: () => true }, result);
}

/** A tool's own pages stand alone, with their headings, so a read is asked for less before its text is cut. */
async function shrunk(
  tool: Declaration,
  first: Success<object>,
  room: number,
  call: (budget: number) => ReturnType<Call>,
): Promise<Success<object>> {
  let result = first;
  for (let shrinks = 0; shrinks < MAX_SHRINKS; shrinks++) {
    const excess = bytesOf(bodyOf(tool, result) + notesOf(tool, { ...result, notices: undefined })) / room;
    if (excess <= 1) break;
    const chars = JSON.stringify({ ...result, notices: undefined }).length;
    const smaller = await call(Math.max(LEAST_BUDGET, Math.floor((0.9 * chars) / excess) + ENVELOPE_CHARS));
    if (smaller.status === "error") break;
    const notices = [...(result.notices ?? []), ...(smaller.notices ?? [])];
    // Without a cursor the rest would be lost, unless it is source that the caller can ask for by name.
    const losesNothing = "cursor" in smaller || "budget" in tool.input;
    result = { ...(losesNothing ? smaller : result), notices };
    if (!losesNothing) break;
  }
  return result;
}

/** The start of a text, in whole lines where it has any. */
function leadingBytes(text: string, bytes: number): string {
  const { read } = encoder.encodeInto(text, new Uint8Array(bytes));
  return read === text.length ? text : text.slice(0, text.lastIndexOf("\n", read - 1) + 1 || read);
}

/** Runs a tool, and gives at most `most` bytes of its text with a cursor to the rest. */
export async function textPage(
  tool: Declaration,
  sent: Record<string, unknown>,
  most: number,
  call: Call,
): Promise<{ text: string; isError: boolean }> {
  const isRead = tool.effect === "read";
  const [, from, inner] = (isRead && TEXT_CURSOR.exec(String(sent.cursor))) || [];
  const { cursor: given, ...uncursored } = sent;
  const cursor = from === undefined ? given : inner || undefined;
  const args = cursor === undefined ? uncursored : { ...uncursored, cursor };
  // A caller that asks for more source than fits knows its client.
  const room = Math.min(Number(sent.budget) > most ? most + Number(sent.budget) : most, LIMITS.replyChars * 0.9);

  const budget = Math.min((isRead ? JSON_PER_TEXT : 1) * room + ENVELOPE_CHARS, LIMITS.replyChars);
  const first = await call(args, budget);
  if (first.status === "error") return { text: leadingBytes(renderEnvelope(tool, first), room), isError: true };
  const result = isRead ? await shrunk(tool, first, room, (less) => call(args, less)) : first;

  const offset = Number(from ?? 0);
  const [rest, notes] = [bodyOf(tool, result).slice(offset), notesOf(tool, result)];
  if (bytesOf(rest + notes) <= room) return { text: rest + notes, isError: false };
  const spare = room - bytesOf(notes + JSON.stringify(cursor ?? "")) - CURSOR_LINE_BYTES;
  const page = leadingBytes(rest, Math.max(spare, LEAST_PAGE_BYTES));
  const next = JSON.stringify(`text:${offset + page.length}:${cursor ?? ""}`);
  const ending = isRead
    ? `Truncated. For the rest, pass cursor ${next}.`
    : "Truncated. The change was made; a read shows it all.";
  return { text: page === rest ? rest + notes : `${page.replace(/\n$/, "")}\n${ending}${notes}`, isError: false };
}
