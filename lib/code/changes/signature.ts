import type { DefinitionSpan } from "../../model/changes.ts";
import { hasTrait } from "../../model/formats.ts";
import { CALLABLE_KINDS } from "../../model/structure.ts";

/** Longer than any list of parameters that people write. */
const MAX_HEADER_LINES = 60;

/** Strings, comments to the end of a line, arrows, and every mark that opens, closes or ends something. */
const MARKS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'(?!\w)|(?<=\s)(?:\/\/|# ).*|=>|[()[\]{}<>=:;\n]/g;
/** After these a header goes on, on the next line. */
const CONTINUES = /^\s*(?:[(:]|->|where\b|throws\b|extends\b|implements\b)/;

/** How a definition is declared, from the line of its name up to its body or value, with layout taken out. */
export function signatureOf({ kind, name_line, end_line }: DefinitionSpan, lines: string[], language: string): string {
  const text = lines.slice(name_line - 1, Math.min(end_line, name_line + MAX_HEADER_LINES)).join("\n");
  const endsAtColon = hasTrait(language, "colon-blocks") && (CALLABLE_KINDS.has(kind) || kind === "class");
  let header = "";
  let from = 0;
  let depth = 0;
  let angles = 0;
  let hasParameters = false;
  for (const { 0: mark, index } of text.matchAll(MARKS)) {
    header += text.slice(from, index);
    from = index + mark.length;
    if (mark.startsWith("//") || mark.startsWith("# ")) continue;
    if (depth === 0) {
      if (mark === "<") angles++;
      if (mark === ">" && angles > 0) angles--;
      // In `const total = (items) => …` the parameters come after the `=`.
      const startsValue = mark === "=" && (hasParameters || !CALLABLE_KINDS.has(kind));
      const startsBody = mark === "{" || mark === "=>" || mark === ";" || (mark === ":" && endsAtColon);
      const endsLine = mark === "\n" && !CONTINUES.test(text.slice(from, from + 40));
      if (angles === 0 && (startsValue || startsBody || endsLine)) return withoutLayout(header);
    }
    if ("([{".includes(mark)) depth++;
    if (")]}".includes(mark)) depth = Math.max(0, depth - 1);
    hasParameters ||= mark === ")";
    header += mark;
  }
  return withoutLayout(header + text.slice(from));
}

function withoutLayout(header: string): string {
  return header
    .replace(/\s+/g, " ")
    .replace(/([([]) /g, "$1")
    .replace(/,? ?([)\]])/g, "$1")
    .trim();
}
