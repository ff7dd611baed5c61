import { escapeToBuffer } from "hono/utils/html";
import { SECOND } from "../../model/time.ts";

/**
 * Some grammars are quadratic on text that is not ordinary code: C# takes 10 seconds over 50 kB of bare words. So a
 * file is coloured a piece at a time, with other requests served in between, and stays plain after the deadline.
 */
const PIECE_CHARS = 16_000;
const MAX_LINE_CHARS = 500;
const DEADLINE = 3 * SECOND;

/** Each is evaluated when a file first needs it, so that none adds to a server's start. */
const GRAMMARS = {
  bash: () => import("highlight.js/lib/languages/bash"),
  c: () => import("highlight.js/lib/languages/c"),
  cpp: () => import("highlight.js/lib/languages/cpp"),
  csharp: () => import("highlight.js/lib/languages/csharp"),
  elixir: () => import("highlight.js/lib/languages/elixir"),
  go: () => import("highlight.js/lib/languages/go"),
  java: () => import("highlight.js/lib/languages/java"),
  javascript: () => import("highlight.js/lib/languages/javascript"),
  json: () => import("highlight.js/lib/languages/json"),
  kotlin: () => import("highlight.js/lib/languages/kotlin"),
  lua: () => import("highlight.js/lib/languages/lua"),
  markdown: () => import("highlight.js/lib/languages/markdown"),
  php: () => import("highlight.js/lib/languages/php"),
  python: () => import("highlight.js/lib/languages/python"),
  ruby: () => import("highlight.js/lib/languages/ruby"),
  rust: () => import("highlight.js/lib/languages/rust"),
  scala: () => import("highlight.js/lib/languages/scala"),
  swift: () => import("highlight.js/lib/languages/swift"),
  toml: () => import("highlight.js/lib/languages/ini"),
  tsx: () => import("highlight.js/lib/languages/typescript"),
  typescript: () => import("highlight.js/lib/languages/typescript"),
  yaml: () => import("highlight.js/lib/languages/yaml"),
};

function escaped(text: string): string {
  const buffer: [string] = [""];
  escapeToBuffer(text, buffer);
  return buffer[0];
}

interface ColouredLine {
  html: string;
  /** It starts inside a comment or a string. */
  continues: boolean;
}

/** A comment or a string may run over several lines, and each line must stand alone as HTML. */
function balancedLines(html: string): ColouredLine[] {
  const open: string[] = [];
  return html.split("\n").map((line) => {
    const reopened = open.join("");
    for (const [tag] of line.matchAll(/<[^>]+>/g)) {
      if (tag === "</span>") open.pop();
      else open.push(tag);
    }
    return { html: reopened + line + "</span>".repeat(open.length), continues: reopened !== "" };
  });
}

/** Colours one piece, from `start` on. It stops short of a comment or a string that it would cut. */
function nextPiece(lines: string[], start: number, colour: (text: string) => string): string[] {
  let text = "";
  let end = start;
  for (; end < lines.length && text.length < PIECE_CHARS; end++) text += `${colourable(lines[end] ?? "")}\n`;
  const piece = balancedLines(colour(text));
  const cleanCut = end < lines.length ? piece.findLastIndex((line) => !line.continues) : 0;
  return piece.slice(0, cleanCut || end - start).map(({ html }, index) => {
    const line = lines[start + index] ?? "";
    return colourable(line) === line ? html : escaped(line);
  });
}

function colourable(line: string): string {
  return line.length <= MAX_LINE_CHARS ? line : "";
}

/** Each line as HTML: coloured where the language is known and time allows, and always escaped. */
export async function highlight(lines: string[], language: string): Promise<string[]> {
  if (!Object.hasOwn(GRAMMARS, language)) return lines.map(escaped);
  const { default: hljs } = await import("highlight.js/lib/core");
  const { default: grammar } = await GRAMMARS[language as keyof typeof GRAMMARS]();
  if (!hljs.listLanguages().includes(language)) hljs.registerLanguage(language, grammar);
  const colour = (text: string): string => hljs.highlight(text, { language, ignoreIllegals: true }).value;

  const coloured: string[] = [];
  const deadline = performance.now() + DEADLINE;
  while (coloured.length < lines.length && performance.now() < deadline) {
    coloured.push(...nextPiece(lines, coloured.length, colour));
    await new Promise((resume) => setTimeout(resume));
  }
  return coloured.concat(lines.slice(coloured.length).map(escaped));
}
