import type { FileReferences, Import, Lookup } from "../../../model/references.ts";
import type { DefinitionKind } from "../../../model/structure.ts";

export type ParameterStyle = "type name" | "name: type" | "name type";

export type WayOfUse = "call" | "read" | "write" | "annotation";

export interface Calling {
  /** What its first parameter gets, whatever that is called: the instance, the type, or an argument as any other. */
  first: "instance" | "type" | "argument";
  /** Whether a decorator may give it other parameters. */
  isDecorated: boolean;
}

/** Where a file stands: its path from the project's root, and the text of its `@package` capture. */
export interface Place {
  path: string;
  package?: string;
}

/** All that is particular to one programming language. `engine.ts` lists the captures that `query` may use. */
export interface Language {
  language: string;
  /** The grammar's `.wasm` file, as a package path. */
  grammar: string;
  query: string;
  /** Rewrites what the grammar cannot read, moving no offset or line. Names are still read from the original. */
  prepare?(text: string): string;
  /** Shared by languages that import each other. Default: `language`. */
  family?: string;
  lookups?: Lookup[];
  /** Words for the enclosing type or its instance: `this`, `self`, `Self`. */
  selfNames?: string[];
  /** Words for the base of the enclosing type: `super`, `parent`. */
  baseNames?: string[];
  /** Generic types that are used as their first argument is: `Promise`, `Optional`, `Box`. */
  wrapperTypes?: string[];
  /** How a parameter is written. Without it, neither parameters nor arguments are counted. */
  parameterStyle?: ParameterStyle;
  /** What stands between the name and the value of an argument, where a call can name them. */
  argumentNameMark?: "=" | ":";
  /** What is particular to a function that is declared so. `head` is the text before its name. */
  callingOf?(head: string, isMethod: boolean): Calling;
  /** The functions and types that need no import, separated by spaces. With it, any other name has to be defined. */
  builtins?: string;
  /** Its forms of comment and string, from lib/model/quoting.ts. Default: those of C's kin. */
  quoting?: string;
  /** Whether `<` and `>` always compare, so that `f(a<b, c>d)` has two arguments. */
  lacksTypeArguments?: boolean;
  /** The methods that run when their type is called, where they are not named after it. */
  constructors?: string[];
  /** Whether a block after a call's brackets is its last argument. */
  hasTrailingBlocks?: boolean;
  /** Whether a local variable hides other names in the whole of its scope, and not only from where it is set. */
  hoistsLocals?: boolean;
  /** Whether every variable outside a function has a name that starts with a capital. */
  hasCapitalGlobals?: boolean;
  /** What starts the name of a field that needs no `this`: Ruby's `@`. */
  fieldPrefix?: string;
  /** Methods of the language's own types, separated by spaces. A call of one is seldom a call of the project's. */
  commonMembers?: string;
  /** Methods whose result is as good as the value that they are called on, separated by spaces: `clone`, `tap`. */
  transparentMethods?: string;
  /** The functions that run a `@callback` with their receiver as its `this`, or as its parameter. */
  callbacks?: { asSelf?: string[]; asParameter?: string[] };
  /** What a block calls its parameter if it declares none: `it`. */
  implicitParameter?: string;
  /** What else the definition may be called, for a name that is used in each of these ways. */
  respell?: Partial<Record<WayOfUse, (name: string) => string[]>>;
  /** The kinds of its own definitions that any language's `respell` can mean. */
  respelt?: DefinitionKind[];
  /** For a test framework that passes each parameter the result of the function of that name. */
  injection?: {
    /** `head` is the text before the function's name. */
    isInjected(parameter: string, functionName: string, head: string): boolean;
    /** The keys of the modules in which those functions are looked for, nearest first. */
    providers(place: Place): string[];
  };
  /** The method that runs when an instance is called: `invoke`, `__call__`. */
  callOperator?: string;
  /** Whether other modules cannot use a member. `head` is the text before its name. Default: `head` says `private`. */
  isPrivate?(name: string, head: string): boolean;
  /** What a file in this language says besides, or in place of what the query found. */
  amend?(references: FileReferences, place: Place, text: string): FileReferences;
  /** The module keys under which the file can be imported. Default: `/` and its path without the extension. */
  modules?(place: Place): string[];
  /** The keys that an import may mean, likeliest first. Default: the specifier, with `/` between its segments. */
  locate?(specifier: string, place: Place): string[];
  /** What `@import.last` calls a module, where that is not simply its last segment. */
  lastSegment?(specifier: string): string | undefined;
  /** What the file sees without asking, such as every name of its own package. */
  implicitImports?(place: Place): Import[];
}
