/** Keeps a reply that is text alone within what every client shows its model. */
import type { Envelope, Success } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { SECOND } from "../../model/time.ts";
import { renderEnvelope } from "../../tools/render.ts";
import type { Declaration } from "../../tools/tool.ts";

/** VS Code moves a longer result to a file, and shows the model only its start. */
export const TEXT_BYTES = 8192;
/** What `invoke` takes from a budget for the envelope, and the least that leaves room for a result. */
const ENVELOPE_CHARS = 2000;
export const LEAST_BUDGET = 2 * ENVELOPE_CHARS;
/** A call is made again with a smaller budget this often at most, and only while that is quick. */
const MAX_SHRINKS = 2;
const SHRINK_WITHIN = 2 * SECOND;
/** The part of a page that a smaller budget aims for, since text does not shrink evenly. */
const AIM = 0.9;
/** For the line that gives the cursor, and for a page beside many notes. */
const CURSOR_LINE_BYTES = 70;
const LEAST_PAGE_BYTES = 1000;
/** Goes on inside one result's text: `text:` the character to start at, the call's budget, and its own cursor. */
const TEXT_CURSOR = /^text:(\d{1,9}):(\d{1,5}):(.*)$/s;

type Call = (args: object, budget: number) => Promise<Envelope<object>>;

interface Answer {
  result: Success<object>;
  budget: number;
}

const encoder = new TextEncoder();
const bytesOf = (text: string): number => encoder.encode(text).length;

/** The text without its warnings and notices, which every page of it carries. */
function bodyOf(tool: Declaration, result: Success<object>): string {
  return renderEnvelope(tool, { ...result, warnings: undefined, notices: undefined });
}

function notesOf(tool: Declaration, result: Success<object>): string {
  return renderEnvelope({ ...tool, render: () => "", isTextWhole: () => true }, result);
}

/** The budget whose text should fit, where this one's is `excess` times as long as that. */
function smallerBudget({ result, budget }: Answer, excess: number): number {
  const chars = JSON.stringify(result).length;
  // A result that used most of its budget shows how much of that the tool keeps back.
  const keptBack = chars > budget / 2 ? budget - chars : ENVELOPE_CHARS;
  return Math.max(LEAST_BUDGET, Math.floor((AIM * chars) / excess) + keptBack);
}

/** A tool's own pages stand alone, with their headings, so a read is asked for less before its text is cut. */
async function shrunk(
  tool: Declaration,
  first: Answer,
  { room, until }: { room: number; until: number },
  call: (budget: number) => ReturnType<Call>,
): Promise<Answer> {
  let answer = first;
  for (let shrinks = 0; shrinks < MAX_SHRINKS && Date.now() < until; shrinks++) {
    const excess = bytesOf(renderEnvelope(tool, answer.result)) / room;
    if (excess <= 1) break;
    const budget = smallerBudget(answer, excess);
    const result = await call(budget);
    if (result.status === "error") break;
    // Without a cursor the rest would be lost, unless it is source that the caller can ask for by name.
    const losesNothing = "cursor" in result || "budget" in tool.input;
    const notices = [...(answer.result.notices ?? []), ...(result.notices ?? [])];
    const kept = losesNothing ? { result, budget } : answer;
    answer = { ...kept, result: { ...kept.result, notices } };
    if (!losesNothing) break;
  }
  return answer;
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
  const [, from, earlierBudget, inner] = (isRead && TEXT_CURSOR.exec(String(sent.cursor))) || [];
  const { cursor: given, ...uncursored } = sent;
  const cursor = from === undefined ? given : inner || undefined;
  const args = cursor === undefined ? uncursored : { ...uncursored, cursor };
  // A caller that asks for more source than fits knows its client.
  const room = Math.min(Number(sent.budget) > most ? most + Number(sent.budget) : most, AIM * LIMITS.replyChars);

  const wanted = Number(earlierBudget ?? (isRead ? LIMITS.replyChars : room + ENVELOPE_CHARS));
  const firstBudget = Math.min(Math.max(wanted, LEAST_BUDGET), LIMITS.replyChars);
  const until = isRead && from === undefined ? Date.now() + SHRINK_WITHIN : 0;
  const first = await call(args, firstBudget);
  if (first.status === "error") return { text: leadingBytes(renderEnvelope(tool, first), room), isError: true };
  const answer = { result: first, budget: firstBudget };
  const { result, budget } = await shrunk(tool, answer, { room, until }, (less) => call(args, less));

  const offset = Number(from ?? 0);
  const [rest, notes] = [bodyOf(tool, result).slice(offset), notesOf(tool, result)];
  const spare = room - bytesOf(notes + JSON.stringify(cursor ?? "")) - CURSOR_LINE_BYTES;
  const page = bytesOf(rest + notes) <= room ? rest : leadingBytes(rest, Math.max(spare, LEAST_PAGE_BYTES));
  if (page === rest) return { text: rest + notes, isError: false };
  const next = JSON.stringify(`text:${offset + page.length}:${budget}:${cursor ?? ""}`);
  const ending = isRead ? `For the rest, pass cursor ${next}.` : "The change was made, and a read shows it all.";
  return { text: `${page.replace(/\n$/, "")}\nTruncated. ${ending}${notes}`, isError: false };
}
