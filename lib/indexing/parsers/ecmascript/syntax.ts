/** The way to oxc, the native parser of JavaScript and TypeScript. */
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { type ParseResult, type ParserOptions, parseSync, rawTransferSupported } from "oxc-parser";
import { TooComplex } from "../parser.ts";
import { CLOSERS, forEachToken, isCloser } from "./tokens.ts";

export type Dialect = NonNullable<ParserOptions["lang"]>;

/**
 * oxc recurses without a limit, and to overflow a native stack ends the whole process. A level of syntax takes up to
 * 2 kB, so this many fit into the smallest stack that it runs on, the 4 MB of a thread.
 */
const SAFE_DEPTH = 1000;
/** A tree takes about 300 bytes a token, so this keeps one file under half a gigabyte. */
const MAX_TOKENS = 1_200_000;
/** These nest across commas and semicolons: `A<b, A<b, …`, `if (a) b; else if …`. */
const LASTING_TOKENS = new Set(["<", "else"]);

/** Runs in a process of its own, in a thread with a smaller stack than any that the real parse may get. */
const TRIAL = `
  const [parser, lang] = process.argv.slice(1);
  const workerData = { parser, lang, text: require("node:fs").readFileSync(0, "utf8") };
  const work = "const { parser, lang, text } = require('node:worker_threads').workerData;" +
    "require(parser).parseSync('', text, { lang });";
  new (require("node:worker_threads").Worker)(work, { eval: true, workerData, resourceLimits: { stackSizeMb: 3 } });`;

/** Reads the tree from oxc's own memory and not as JSON. That reserves gigabytes of addresses, which may be refused. */
let rawTransfer = rawTransferSupported();

/** Throws `TooComplex` rather than risk the process. */
export function parseSyntax(text: string, lang: Dialect): ParseResult {
  if (text.length > SAFE_DEPTH) {
    const { depth, tokens } = measure(text);
    if (tokens > MAX_TOKENS) throw new TooComplex("its syntax tree would take too much memory");
    if (depth > SAFE_DEPTH && !survivesTrial(text, lang)) throw new TooComplex("it nests too deeply");
  }
  const options = { lang, sourceType: "unambiguous", preserveParens: false } as const;
  try {
    return parseSync("", text, { ...options, rawTransfer });
  } catch (error) {
    // Only a tree that is too deep for the stack is no reason to give it up for good.
    if (!(error instanceof RangeError && /stack/.test(error.message))) rawTransfer = false;
    return parseSync("", text, options);
  }
}

/** Whether to parse the text takes a trial in another process. */
export function mayBeTooDeep(text: string): boolean {
  return measure(text).depth > SAFE_DEPTH;
}

/** oxc reads on after most errors that a compiler would only complain of. After any other it gives no statement. */
export function fatalErrorAt(result: ParseResult): number | undefined {
  const error = result.errors.at(-1);
  if (!error || result.program.body.length > 0) return undefined;
  return Math.max(0, ...error.labels.map(({ start }) => start));
}

/** The depth is an upper bound: it takes each token of a statement to open a level. */
function measure(text: string): { depth: number; tokens: number } {
  const outer: { base: number; depth: number }[] = [];
  let base = 0;
  let depth = 0;
  let deepest = 0;
  let tokens = 0;
  forEachToken(text, (token) => {
    tokens++;
    if (token === ";" || token === ",") depth = base;
    else if (isCloser(token)) ({ base, depth } = outer.pop() ?? { base, depth });
    else deepest = Math.max(deepest, ++depth);

    if (LASTING_TOKENS.has(token)) base++;
    if (token.length === 1 && CLOSERS[token]) {
      outer.push({ base, depth });
      base = depth;
    }
  });
  return { depth: deepest, tokens };
}

function survivesTrial(text: string, lang: Dialect): boolean {
  const parser = createRequire(import.meta.url).resolve("oxc-parser");
  const { error, status } = spawnSync(process.execPath, ["--eval", TRIAL, parser, lang], { input: text });
  if (error) throw error;
  return status === 0;
}
