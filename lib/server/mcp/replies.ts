import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Envelope } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip } from "../../model/text.ts";
import { renderEnvelope } from "../../tools/render.ts";
import type { Declaration } from "../../tools/tool.ts";

/**
 * `both` sends a result as fields and as text. Given both, the main clients show their model the
 * fields alone, which are several times as large and have no line numbers. `text` avoids that.
 */
export const REPLY_FORMS = ["both", "text"] as const;
export type ReplyForm = (typeof REPLY_FORMS)[number];

/** The characters that a result may take. A reply that carries it twice has room for half. */
export const RESULT_BUDGETS: Record<ReplyForm, number> = {
  both: LIMITS.replyChars / 2,
  text: LIMITS.replyChars,
};

/** Room for the JSON-RPC message around a result, and for a notice below. */
const FRAME_CHARS = 500;
const CUT_NOTICES: Record<ReplyForm, string> = {
  both: "The text is cut here. structuredContent has the whole result.",
  text: "Truncated: the text is cut here. Ask for less at a time, as with a smaller limit.",
};

/** Text is measured as JSON, where a newline takes two characters. */
function textWithin(room: number, text: string, notice: string): string {
  if (JSON.stringify(text).length <= room) return text;
  return `${clip(text, Math.max(1, Math.floor(room / 2)))}\n${notice}`;
}

export function replyOf(tool: Declaration, envelope: Envelope<object>, form: ReplyForm): CallToolResult {
  const fieldChars = form === "both" ? JSON.stringify(envelope).length : 0;
  const room = LIMITS.replyChars - FRAME_CHARS - fieldChars;
  const text = textWithin(room, renderEnvelope(tool, envelope), CUT_NOTICES[form]);
  return {
    content: [{ type: "text", text }],
    ...(form === "both" && { structuredContent: envelope }),
    isError: envelope.status === "error",
  };
}
