import type { Node, ParseError } from "jsonc-parser";
import type { Parser } from "../parser.ts";
import { type Key, keyStructure } from "./key-paths.ts";
import { withinLimits } from "./limits.ts";

/** A longer file is data, and its syntax tree would take far more memory than its text. */
const MAX_CHARACTERS = 1_000_000;

export const json: Parser = {
  parse: (text) =>
    withinLimits(text, MAX_CHARACTERS, async () => {
      const { parseTree, printParseErrorCode } = await import("jsonc-parser");
      const errors: ParseError[] = [];
      const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      const [first] = errors;
      const fault = first && { offset: first.offset, message: inWords(printParseErrorCode(first.error)) };
      return keyStructure(text, keysOf(root), fault);
    }),
};

function keysOf(node: Node | undefined): Key[] {
  if (node?.type !== "object") return [];
  return (node.children ?? []).map(({ offset, length, children: [name, value] = [] }) => ({
    path: [String(name?.value ?? "")],
    range: [offset, offset + length],
    children: () => keysOf(value),
  }));
}

/** `CommaExpected` becomes "comma expected". */
function inWords(code: string): string {
  return code.replace(/\B[A-Z]/g, " $&").toLowerCase();
}
