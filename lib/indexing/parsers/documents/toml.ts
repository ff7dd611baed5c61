import type { AST } from "toml-eslint-parser";
import type { Parser } from "../parser.ts";
import { type Key, keyStructure, type SyntaxFault } from "./key-paths.ts";
import { withinLimits } from "./limits.ts";

/** The syntax tree can take 500 times the memory of the text, and a broken file is parsed up to three times. */
const MAX_CHARACTERS = 100_000;

export const toml: Parser = {
  parse: (text) =>
    withinLimits(text, MAX_CHARACTERS, async () => {
      const { parseTOML, ParseError } = await import("toml-eslint-parser");
      let fault: SyntaxFault | undefined;

      function keysBefore(end: number): Key[] | undefined {
        try {
          return parseTOML(text.slice(0, Math.max(0, end)), { tomlVersion: "1.1" }).body[0].body.map(toKey);
        } catch (error) {
          if (!(error instanceof ParseError)) throw error;
          fault ??= { offset: error.index, message: error.message };
          return undefined;
        }
      }

      // The library stops at the first error, so keep what precedes its line or, failing that, its table.
      const keys =
        keysBefore(text.length) ??
        keysBefore(text.lastIndexOf("\n", (fault?.offset ?? 0) - 1)) ??
        keysBefore(text.lastIndexOf("\n[", fault?.offset));
      return keyStructure(text, keys ?? [], fault);
    }),
};

function toKey(node: AST.TOMLKeyValue | AST.TOMLTable): Key {
  const path = node.key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value));
  if (node.type === "TOMLKeyValue") {
    const { value } = node;
    return { path, range: node.range, children: () => (value.type === "TOMLInlineTable" ? value.body.map(toKey) : []) };
  }
  const positions = node.resolvedKey.filter((part) => typeof part === "number");
  const signature = positions.map((position) => `[${position}]`).join("") || undefined;
  return { path, range: node.range, signature, children: () => node.body.map(toKey) };
}
