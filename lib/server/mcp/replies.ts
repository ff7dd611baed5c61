import type { CallToolResult } from "@modelcontextprotocol/server";
import { type Envelope, HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip } from "../../model/text.ts";
import { renderEnvelope } from "../../tools/render.ts";
import type { Declaration } from "../../tools/tool.ts";
import { LEAST_BUDGET, TEXT_BYTES, textPage } from "./text-pages.ts";

/**
 * `both` sends a result as fields and as text. Given both, the main clients show their model the
 * fields alone, which are several times as large and have no line numbers. `text` avoids that.
 */
export const REPLY_FORMS = ["both", "text"] as const;
export type ReplyForm = (typeof REPLY_FORMS)[number];

/** Room for the JSON-RPC message around a result, and for the notice below. */
const FRAME_CHARS = 500;
const CUT_NOTICE = "The text is cut here. structuredContent has the whole result.";

export interface Replies {
  form: ReplyForm;
  /** The most that a reply of text alone holds. */
  textBytes: number;
}

/** Reads the settings of a connection, from its URL or its command line. */
export function repliesFor(form = "both", bytes = String(TEXT_BYTES)): Replies {
  const known = REPLY_FORMS.find((name) => name === form.trim().toLowerCase());
  if (!known) throw new HiveError("invalid", `reply takes one of: ${REPLY_FORMS.join(", ")}.`);
  const textBytes = Number(bytes);
  if (Number.isInteger(textBytes) && textBytes >= LEAST_BUDGET && textBytes <= LIMITS.replyChars) {
    return { form: known, textBytes };
  }
  throw new HiveError("invalid", `reply_bytes takes a number from ${LEAST_BUDGET} to ${LIMITS.replyChars}.`);
}

/** Text is measured as JSON, where a newline takes two characters. */
function textWithin(room: number, text: string): string {
  if (JSON.stringify(text).length <= room) return text;
  return `${clip(text, Math.max(1, Math.floor(room / 2)))}\n${CUT_NOTICE}`;
}

export async function replyTo(
  tool: Declaration,
  args: Record<string, unknown>,
  { form, textBytes }: Replies,
  call: (args: object, budget: number) => Promise<Envelope<object>>,
): Promise<CallToolResult> {
  if (form === "text") {
    const { text, isError } = await textPage(tool, args, textBytes, call);
    return { content: [{ type: "text", text }], isError };
  }
  // A reply that carries its result twice has room for half.
  const envelope = await call(args, LIMITS.replyChars / 2);
  const room = LIMITS.replyChars - FRAME_CHARS - JSON.stringify(envelope).length;
  return {
    content: [{ type: "text", text: textWithin(room, renderEnvelope(tool, envelope)) }],
    structuredContent: envelope,
    isError: envelope.status === "error",
  };
}
