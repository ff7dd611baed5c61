import { Composer, type CST, isMap, isNode, isScalar, Lexer, Parser as TokenParser } from "yaml";
import type { Parser } from "../parser.ts";
import { type Key, keyStructure } from "./key-paths.ts";
import { TokenAllowance, withinLimits } from "./limits.ts";

/** A file of this length can take a second or two, and the syntax tree far more memory than the text. */
const MAX_CHARACTERS = 250_000;
/** About 12,000 lines of keys and values. */
const MAX_TOKENS = 100_000;
/** The library recurses with the nesting, and a stack overflow inside it can end the process. */
const MAX_NESTING = 100;

export const yaml: Parser = {
  parse: (text) =>
    withinLimits(text, MAX_CHARACTERS, async () => {
      // The syntax tree is read as it stands. No alias is expanded, so none can multiply the work.
      function keysOf(node: unknown, signature?: string): Key[] {
        if (!isMap(node)) return [];
        return node.items.flatMap(({ key, value }): Key[] => {
          if (!isScalar(key) || !key.range || key.source === "<<") return [];
          const end = (isNode(value) ? value.range?.[1] : undefined) ?? key.range[1];
          return [{ path: [key.source ?? ""], range: [key.range[0], end], signature, children: () => keysOf(value) }];
        });
      }

      // The check for repeated keys is quadratic.
      const documents = [...new Composer({ uniqueKeys: false }).compose(shallowTokens(text))];
      const keys = documents.flatMap(({ contents }, index) =>
        keysOf(contents, index > 0 ? `document ${index + 1}` : undefined),
      );
      const [error] = documents.flatMap(({ errors }) => errors);
      return keyStructure(text, keys, error && { offset: error.pos[0], message: error.message });
    }),
};

function shallowTokens(text: string): CST.Token[] {
  const parser = new TokenParser();
  const tokens: CST.Token[] = [];
  const allowance = new TokenAllowance(MAX_TOKENS);
  for (const lexeme of new Lexer().lex(text)) {
    allowance.spend();
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_NESTING) throw new RangeError("The nesting is too deep.");
  }
  return [...tokens, ...parser.end()];
}
