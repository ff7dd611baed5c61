import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { brotliDecompress } from "node:zlib";
import { Language as Grammar, type Node, Parser, Query, type QueryMatch } from "web-tree-sitter";
import { TooComplex } from "../parser.ts";
import type { Language } from "./language.ts";

/** Over ten times what ordinary code takes, so that a busy machine does not lose structure. */
const TIME_LIMIT_MS = 3000;
const TIME_LIMIT_MS_PER_CHARACTER = 0.004;
/**
 * The parser reports progress every 100 steps. Memory follows the steps: ordinary code takes 6,000 reports a megabyte,
 * and code that is nothing but calls takes nine times as many.
 */
const MAX_PROGRESS_REPORTS = 50_000;

export { TooComplex };
/** The time limit alone depends on the machine, so it may not be met again. */
export class TooSlow extends TooComplex {}

export interface LoadedGrammar {
  parser: Parser;
  query: Query;
}

let runtime: Promise<void> | undefined;

/** The WebAssembly of a grammar in `grammars/`, where it is kept compressed to a twentieth. */
export async function readGrammar(name: string): Promise<Uint8Array> {
  const path = createRequire(import.meta.url).resolve(`#grammars/${name}.wasm.br`);
  return promisify(brotliDecompress)(await readFile(path));
}

export async function loadGrammar(language: Language): Promise<LoadedGrammar> {
  runtime ??= Parser.init();
  const name = language.grammar.split("/")[1] ?? language.grammar;
  const [wasm] = await Promise.all([readGrammar(name), runtime]);
  const grammar = await Grammar.load(wasm);
  return { parser: new Parser().setLanguage(grammar), query: new Query(grammar, language.query) };
}

/** Gives `read` the query's matches and the line of the first syntax error. Nodes are valid only during that call. */
export function withMatches<Result>(
  { parser, query }: LoadedGrammar,
  text: string,
  read: (matches: QueryMatch[], errorLine: number | undefined) => Result,
): Result {
  const deadline = performance.now() + TIME_LIMIT_MS + text.length * TIME_LIMIT_MS_PER_CHARACTER;
  const isLate = (): boolean => performance.now() > deadline;
  let reports = 0;
  const tree = parser.parse(text, null, { progressCallback: () => ++reports > MAX_PROGRESS_REPORTS || isLate() });
  try {
    if (reports > MAX_PROGRESS_REPORTS) throw new TooComplex("its syntax tree would take too much memory");
    const matches = tree && query.matches(tree.rootNode, { progressCallback: isLate });
    if (!tree || !matches || isLate()) throw new TooSlow("it takes too long to parse");
    return read(matches, firstErrorLine(tree.rootNode));
  } finally {
    tree?.delete();
    // A cancelled parse would otherwise resume on the next file.
    parser.reset();
  }
}

function firstErrorLine(root: Node): number | undefined {
  let innermost: Node | undefined;
  for (let node = root.hasError ? root : undefined; node; node = node.children.find((child) => child.hasError)) {
    innermost = node;
  }
  return innermost && innermost.startPosition.row + 1;
}
