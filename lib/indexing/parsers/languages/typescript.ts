import { readStructure } from "../ecmascript/structure.ts";
import type { Parser } from "../parser.ts";

/** In a `.tsx` file `<T>x` opens an element, and in any other it is a cast. */
export const typescript: Parser = {
  parse: async (text, path) => readStructure(text, path, /\.tsx$/i.test(path) ? ["tsx"] : ["ts", "tsx"]),
};
