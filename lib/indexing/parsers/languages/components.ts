import { posix } from "node:path";
import { type Framework, scriptOf } from "../ecmascript/markup.ts";
import { readStructure } from "../ecmascript/structure.ts";
import { indexedByLines, type Parser, TooComplex } from "../parser.ts";

/** A file of markup and scripts. It defines a component that is named after it, and is its default export. */
function componentParser(framework: Framework): Parser {
  return {
    async parse(text, path) {
      const name = posix.basename(path, posix.extname(path));
      const component = { name, lines: text.trimEnd().split("\n").length };
      try {
        return readStructure(scriptOf(text, framework), path, ["ts", "tsx"], text.trim() ? component : undefined);
      } catch (error) {
        if (error instanceof TooComplex) return indexedByLines(error);
        throw error;
      }
    },
  };
}

export const vue = componentParser("vue");
export const svelte = componentParser("svelte");
export const astro = componentParser("astro");
