/**
 * Draws the code out of a Vue, Svelte or Astro file: its scripts, and what its markup uses. The result is one script
 * in which everything keeps its line.
 */
import { fatalErrorAt, parseSyntax } from "./syntax.ts";

export type Framework = "vue" | "svelte" | "astro";

/** Code, and the offset in the file at which it starts. */
interface Piece {
  offset: number;
  code: string;
}

const ATTRIBUTES = `(?:"[^"]*"|'[^']*'|[^>"']){0,2000}`;
/** What holds no markup. An open one runs to the end of the file, as it does in a browser. */
const BLOCK = new RegExp(
  String.raw`<!--[\s\S]*?(?:-->|$)|(<(script|style)(?=[\s>])${ATTRIBUTES}(?<!\/)>)([\s\S]*?)(?:<\/\2\s*>|$)`,
  "g",
);
const FRONT_MATTER = /^(\s*---[^\n]*\n)([\s\S]*?)^---/my;
const HOLDS_DATA = /\stype\s*=\s*["']?(?!["']|module|\w+\/(?:java|type)script|tsx?\b)|\slang\s*=\s*["']?coffee/;
/** A component: `<CartLine`, `<Form.Field`, or in Vue also `<cart-line`. */
const TAG = /<([A-Z][\w$.]*|[a-z]\w*(?:\.[\w$]+)+|[a-z]\w*(?:-\w+)+)(?=[\s/>])/g;
const VUE_EXPRESSION = /\{\{([\s\S]{0,2000}?)\}\}|\s(?:v-(?!slot)|[:@])[^\s="'<>]{1,100}=(?:"([^"]*)"|'([^']*)')/dg;
const SVELTE_DIRECTIVE = /\s(?:use|transition|in|out|animate):([\w$.]+)/dg;
/** In Svelte, `$cart` reads the store `cart`. Runes and the paths of imports start with the mark too. */
const STORE_MARK = /(?<![\w$."'/\\])\$(?=[a-z])(?!(?:state|derived|effect|props|bindable|inspect|host)\b)/g;
/** A component's type parameters. */
const GENERICS = /\bgenerics?="([^"]*)"/;
/** Svelte's `{#if …}`, `{:else if …}` and `{@html …}`. */
const BLOCK_WORD = /^(?:[#@]\w+|:else if|\.\.\.)/;
/** Longer than expressions in markup are, and it bounds the search for a closing brace. */
const MAX_EXPRESSION_LENGTH = 5000;

export function scriptOf(text: string, framework: Framework): string {
  const pieces: Piece[] = [];
  let markup = text;
  FRONT_MATTER.lastIndex = 0;
  const [whole, fence = "", code = ""] = (framework === "astro" && FRONT_MATTER.exec(text)) || [];
  if (whole) {
    pieces.push({ offset: fence.length, code });
    markup = " ".repeat(whole.length) + text.slice(whole.length);
  }
  markup = markup.replace(BLOCK, (block, tag: string, name: string, body: string, offset: number) => {
    if (name === "script" && !HOLDS_DATA.test(tag)) {
      const generics = GENERICS.exec(tag);
      if (generics) pieces.push(...statement(offset + generics.index, `function <${generics[1]}>() {}`));
      pieces.push({ offset: offset + tag.length, code: framework === "svelte" ? body.replace(STORE_MARK, "") : body });
    }
    return " ".repeat(block.length);
  });

  const expressions = framework === "vue" ? vueExpressions(markup) : bracedExpressions(markup, framework);
  for (const { 1: tag = "", index } of markup.matchAll(TAG)) {
    const name =
      framework === "vue" ? tag.replace(/(?:^(?=.*-)|-)(\w)/g, (_, first: string) => first.toUpperCase()) : tag;
    const isInExpression = framework === "astro" && expressions.some((piece) => includes(piece, index));
    if (!name.includes("-") && !isInExpression) pieces.push({ offset: index, code: `${name}(...[])` });
  }
  return assemble(text, [...pieces, ...expressions]);
}

function includes({ offset, code }: Piece, at: number): boolean {
  return offset <= at && at < offset + code.length - "()".length;
}

function vueExpressions(markup: string): Piece[] {
  return [...markup.matchAll(VUE_EXPRESSION)].flatMap((match) => {
    const group = [1, 2, 3].find((each) => match[each] !== undefined) ?? 1;
    const written = match[group] ?? "";
    const code = /^\sv-for=/.test(match[0]) ? written.replace(/^.*?\s(?:in|of)\s/, "") : written;
    return statement(match.indices?.[group]?.[0] ?? match.index, code);
  });
}

function bracedExpressions(markup: string, framework: Framework): Piece[] {
  const pieces: Piece[] = [];
  for (const { 1: code = "", indices } of framework === "svelte" ? markup.matchAll(SVELTE_DIRECTIVE) : []) {
    pieces.push(...statement(indices?.[1]?.[0] ?? 0, code));
  }
  const open: number[] = [];
  const ranges: [start: number, end: number][] = [];
  for (const { 0: brace, index } of markup.matchAll(/[{}]/g)) {
    if (brace === "{") open.push(index + 1);
    const start = brace === "}" ? open.pop() : undefined;
    if (start === undefined || index - start > MAX_EXPRESSION_LENGTH) continue;
    while ((ranges.at(-1)?.[0] ?? -1) > start) ranges.pop();
    ranges.push([start, index]);
  }
  for (const [start, end] of ranges) {
    const written = markup.slice(start, end);
    const code = /^#(?:each|await)/.test(written) ? written.replace(/\s(?:as|then|catch)\s.*/s, "") : written;
    const plain = framework === "svelte" ? code.replace(STORE_MARK, "") : code;
    const found = statement(start, plain.replace(BLOCK_WORD, ""));
    // Astro's markup inside an expression is looser than JSX, but the expressions in it can still be read.
    const inner = found.length === 0 && framework === "astro" ? bracedExpressions(written, "vue") : [];
    pieces.push(...found, ...inner.map(({ offset, code }) => ({ offset: start + offset, code })));
  }
  return pieces;
}

/** The code as a statement that can stand beside any other, or nothing if it is not code. */
function statement(offset: number, written: string): Piece[] {
  if (written.trim() === "") return [];
  const code = [`(${written})`, `{${written}}`].find((each) => fatalErrorAt(parseSyntax(each, "tsx")) === undefined);
  return code ? [{ offset, code }] : [];
}

function assemble(text: string, pieces: Piece[]): string {
  let script = "";
  let offset = 0;
  /** Lines that the script has written beyond `offset`. */
  let ahead = 0;
  for (const piece of pieces.sort((a, b) => a.offset - b.offset)) {
    const lines = countLines(text.slice(offset, piece.offset)) - ahead;
    // A tag inside the string of an expression.
    if (lines < 0) continue;
    script += `${"\n".repeat(lines)};${piece.code}`;
    offset = piece.offset;
    ahead = countLines(piece.code);
  }
  return script;
}

function countLines(text: string): number {
  return text.split("\n").length - 1;
}
