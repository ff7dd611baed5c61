/**
 * What one file says about other code, as the file states it and in no language's terms. `lib/code/graph` resolves it
 * against the ref being read. A number that names a definition is its index in the file's list of definitions.
 * `expressions.ts` describes the expressions.
 *
 * A **module key** is a `/`-separated name under which files can be imported. Several files can share one, as those of
 * a package do. An import's key that starts with `/` must equal a file's key. Any other may match its last segments.
 */
import * as z from "zod";
import { DEFINITION_KINDS } from "./structure.ts";

/** Stands for the file itself where a definition's index is expected. */
export const FILE_LEVEL = -1;
/** As an import's `name`: every name of the module. */
export const EVERY_NAME = "*";
/** As the name of an import or export: the one value that stands for the module. */
export const DEFAULT_EXPORT = "default";
/** As an import's `alias`: whatever the module calls itself, in its `moduleName`. */
export const DECLARED_NAME = "?";
/** As a mount's prefix: its key is a folder in which `top-level-modules` start. */
export const IMPORT_ROOT = ".";
/** The module key that all files with `globals` share. */
export const GLOBALS_KEY = "/<globals>";

/** Far more than hand-written files hold; they keep one file's graph row well inside a database reply. */
export const MAX_USES = 50_000;
export const MAX_DECLARATIONS = 20_000;
export const MAX_REFERENCE_LENGTH = 500;
export const MAX_MODULE_KEYS = 16;
/** A call with more arguments than this is recorded without them. */
export const MAX_ARGUMENTS = 32;
/** As the most arguments that a function takes: any number. */
export const ANY_NUMBER = -1;
/** In place of the arguments, on a use that `references`: where a type has the same name, the value is meant. */
export const AS_VALUE = 0;

export const USE_PREDICATES = ["calls", "extends", "implements", "references", "links_to", "mentions"] as const;
export type UsePredicate = (typeof USE_PREDICATES)[number];

/** How a language finds a name that the file neither defines nor imports. */
export const LOOKUPS = [
  /** Among the members of the enclosing types, inherited ones included. */
  "implicit-self",
  /** As the first segment of a module key: `shop.cart.total()` needs no import. */
  "qualified-names",
  /** As a module inside the one that it is taken from: `from shop import cart`. `qualified-names` implies it. */
  "submodules",
  /** Among the top-level definitions of any file. Such an edge is `by_name`. */
  "globals",
  /** What a module imports, its own importers can get from it. */
  "transitive-imports",
  /** Functions of one name and scope are different functions. */
  "overloads",
  /** Types of one name and scope are different types, if their type parameters differ. */
  "overloaded-types",
  /** Of a file's functions with one qualified name, a condition of the build or a trait chooses, and not their order. */
  "rival-definitions",
  /** Among the members of any module or type of the same qualified name: a namespace, a partial class. */
  "reopened-types",
  /** Among the members that the project adds to types that are not its own. Such an edge is `by_name`. */
  "extension-methods",
  /** A key without `/` never starts inside another module: `json` is not `shop/json` when `shop` is a module. */
  "top-level-modules",
  /** Among the macros of any file. Such an edge is `by_name`. */
  "global-macros",
  /** Among the `globals` of any file. Such an edge is `by_name`, since a build may leave that file out. */
  "declared-globals",
  /** A method and a field or variable of one name are different things. */
  "methods-apart",
  /** A type implements each interface whose methods it has, without saying so. Only those methods are overridden. */
  "structural-interfaces",
  /** A value may be given for any interface or alias whose members it has. That makes no edge, but a rename minds it. */
  "structural-types",
  /** Files of one module that define the same name are alternatives, of which a build takes one. */
  "build-variants",
  /** A call cannot name its arguments, so `(total: …` declares a parameter. */
  "unnamed-arguments",
  /** A block may run with any value as its `this`, so a bare call may mean any method. Such an edge is `by_name`. */
  "receiver-blocks",
  /** Among the constants of the enums beside it. */
  "open-enums",
  /** An import's path may end in a type, whose members it takes. `qualified-names` implies it. */
  "imported-members",
] as const;
export type Lookup = (typeof LOOKUPS)[number];

const text = z.string().min(1).max(MAX_REFERENCE_LENGTH);
const definition = z.int().min(0);
const line = z.int().min(1);
const moduleKeys = z.array(text).max(MAX_MODULE_KEYS);

function declarations<Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> {
  return z.array(item).max(MAX_DECLARATIONS).optional();
}

const importSchema = z.object({
  /** The keys that the module may have, likeliest first. */
  module: moduleKeys,
  /** What is taken from the module. Without it, the module itself. */
  name: text.optional(),
  /** What this file calls it, when not `name`. */
  alias: text.optional(),
  /** Set when the import is also an export. */
  exported: z.boolean().optional(),
  /** Absent from what a language imports unasked, such as the file's own package. */
  line: line.optional(),
});
export type Import = z.infer<typeof importSchema>;

/** How many arguments a call passes or, where they have names or choose an overload, an expression for each. */
const argumentsSchema = z.union([z.int().min(0).max(MAX_ARGUMENTS), z.array(text).max(MAX_ARGUMENTS)]);
export type Arguments = z.infer<typeof argumentsSchema>;

/**
 * `[user, predicate, target, line, arguments]`; a tuple because there are very many. The target is an expression,
 * except that `links_to` takes a path from the project's root with an optional `#anchor`, and `mentions` a name like
 * `Cart.total`. There is one for each line of a target.
 */
const useSchema = z.tuple([z.int().min(FILE_LEVEL), z.enum(USE_PREDICATES), text, line, argumentsSchema.optional()]);
export type Use = z.infer<typeof useSchema>;

export const fileReferencesSchema = z.object({
  /** Languages that can use each other's definitions share a family. Documents have none. */
  family: z.string().max(40).optional(),
  lookups: z.array(z.enum(LOOKUPS)).max(LOOKUPS.length).optional(),
  /** The language's forms of comment and string, as `quoting.ts` names them. */
  quoting: text.optional(),
  /** The methods that run when their type is called, where they are not named after it. */
  constructors: declarations(text),
  /** This file's module keys, each starting with `/`. */
  modules: moduleKeys.optional(),
  /** What the file's module calls itself, where an import's path need not tell. */
  moduleName: text.optional(),
  /** From a manifest: `[prefix, key]` says that import keys starting with `prefix` are found under `key`. */
  mounts: declarations(z.tuple([text, text])),
  imports: declarations(importSchema),
  /** `[name, expression]`: what importers get under a name that no top-level definition has. */
  exports: declarations(z.tuple([text, text])),
  /** Top-level definitions that importing every name does not bring, and members that other modules cannot use. */
  hidden: declarations(definition),
  /** The names of the macros that only some builds define. */
  conditional: declarations(text),
  /** The types that say that they go on in other files. */
  partialTypes: declarations(definition),
  /** The top-level names that it declares for every file, as TypeScript's `declare global` does. */
  globals: declarations(text),
  /** `[definition, expression]`: what a variable holds or a function returns. Of several, it is any or all. */
  values: declarations(z.tuple([definition, text])),
  /**
   * `[definition, name, expression]`: what a field holds that is assigned but has no definition. The name `$0` is the
   * first parameter of a function or function type, `$0$1` the second of that one, and `()` what a call of a value of this type gives.
   */
  fields: declarations(z.tuple([definition, text, text])),
  /** `[definition, expression]`: the type that a member declared outside it belongs to. */
  owners: declarations(z.tuple([definition, text])),
  /** `[definition, expression]`: the base that a method's own block implements, as an `impl` or an unnamed class does. */
  implemented: declarations(z.tuple([definition, text])),
  /** `[definition, least, most, types]`: the arguments that a function takes, with their types where it has overloads. */
  parameters: declarations(
    z.tuple([definition, z.int().min(0), z.int().min(ANY_NUMBER), z.array(text).max(MAX_ARGUMENTS).optional()]),
  ),
  /** `[definition, signature]`, as `signatures.ts` describes it, where that says more than `parameters`. */
  signatures: declarations(z.tuple([definition, text])),
  /** The members without a body, which a type that derives from theirs has to supply. */
  required: declarations(definition),
  /** `[definition, name]`: the fields that `fields` lacks, because what they hold is unknown. */
  untypedFields: declarations(z.tuple([definition, text])),
  /** The names that it uses and the language provides. Absent where the parser has no list of those. */
  builtins: declarations(text),
  /**
   * `[written, declared]`: a name that it uses, and another by which the definition may go. Kotlin writes `draught`
   * for Java's `getDraught`.
   */
  respellings: declarations(z.tuple([text, text])),
  /** The kinds of its own definitions that `respellings` can mean. */
  respelt: declarations(z.enum(DEFINITION_KINDS)),
  /** `[function, holder, field]`: a function that is put into a field. The field `$2` is the third of its struct. */
  slots: declarations(z.tuple([text, text, text])),
  /** The members that it calls and that the language's own types have too. They are guessed only in its imports. */
  commonplace: declarations(text),
  /** `[first, last]`: the lines of each comment or string that has several. */
  quotations: declarations(z.tuple([line, line])),
  /** `[name, first, last]`: the lines on which a parameter or local variable hides a name of the file's top level. */
  shadows: declarations(z.tuple([text, line, line])),
  uses: z.array(useSchema).max(MAX_USES).optional(),
});
export type FileReferences = z.infer<typeof fileReferencesSchema>;
