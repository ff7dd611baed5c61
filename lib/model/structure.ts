/** What a parser says about one file. Lines are 1-based and inclusive. */

export const DEFINITION_KINDS = [
  "function",
  "method",
  "class",
  "interface",
  "struct",
  "enum",
  "trait",
  "type",
  "module",
  "macro",
  "constant",
  "variable",
  "property",
  "test",
  "table",
  "resource",
  "section",
  "key",
  "page",
] as const;
export type DefinitionKind = (typeof DEFINITION_KINDS)[number];

/** Kinds that have instances and members. */
export const TYPE_KINDS: ReadonlySet<DefinitionKind> = new Set([
  "class",
  "interface",
  "struct",
  "enum",
  "trait",
  "type",
]);
export const CALLABLE_KINDS: ReadonlySet<DefinitionKind> = new Set(["function", "method", "macro"]);

export const FILE_KINDS = ["code", "document", "config", "log", "text"] as const;
export type FileKind = (typeof FILE_KINDS)[number];

/** `partial`: some structure was lost, though all the text is searchable. `skipped`: only the path is known. */
export const PARSE_STATUSES = ["ok", "partial", "skipped"] as const;
export type ParseStatus = (typeof PARSE_STATUSES)[number];

/** A named region of a file: a function, a class, a heading's section, a key, a page. */
export interface Definition {
  kind: DefinitionKind;
  name: string;
  /** The name after those of its enclosing definitions: `Cart.total`. */
  qualified_name: string;
  /** Tells overloads apart; usually the parameter list. */
  signature?: string;
  /** The first line of its doc comment or decorators, when it has any. */
  start_line: number;
  end_line: number;
  /** The line on which the name stands. */
  name_line: number;
  /** The index of the enclosing definition, which comes earlier in the list and whose lines include these. */
  parent?: number;
  /** Set for every definition of a paged document. */
  page?: number;
}
