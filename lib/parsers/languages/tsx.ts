import { codeParser } from "../code/engine.ts";
import { JSX_QUERY } from "./javascript.ts";
import { TYPESCRIPT } from "./typescript.ts";

export const tsx = codeParser({
  ...TYPESCRIPT,
  grammar: "tree-sitter-wasm/tsx/tree-sitter-tsx.wasm",
  query: TYPESCRIPT.query + JSX_QUERY,
});
