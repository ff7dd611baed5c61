import { readStructure } from "../ecmascript/structure.ts";
import type { Parser } from "../parser.ts";

/** Types in a JavaScript file are Flow's, most of which TypeScript's syntax reads too. */
export const javascript: Parser = {
  parse: async (text, path) => readStructure(text, path, ["jsx", "tsx"]),
};
