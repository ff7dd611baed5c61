import { posix } from "node:path";
import { EVERY_NAME } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import { segmentsKey } from "../code/module-keys.ts";

const HEAD = "(identifier) @name (call target: (identifier) @name (arguments) @signature)";
const CLAUSE = `(arguments . [${HEAD} (binary_operator left: [${HEAD}] operator: "when")])`;
const TYPED = `(binary_operator left: [${HEAD} (binary_operator left: [${HEAD}])])`;

/** Everything in Elixir is a call, so a form is known by the word that it starts with. */
function form(words: string, rest: string, role = ""): string {
  return `((call target: (identifier) @_word ${rest}) ${role} (#match? @_word "^(${words})$"))`;
}

function attribute(words: string, rest: string, role = ""): string {
  return `(unary_operator operator: "@" operand: ${form(words, rest)}) ${role}`;
}

const query = `
${form("defmodule|defprotocol", "(arguments . (alias) @name @package)", "@definition.module")}
${form("defimpl", "(arguments . (alias) @name)", "@definition.module")}
${form("defp?|defdelegate|defguardp?|defnp?", CLAUSE, "@definition.function @call.not")}
${form("defmacrop?", CLAUSE, "@definition.macro @call.not")}
${form("describe|test|property", "(arguments . (string) @name) (do_block)", "@definition.test")}
${attribute("typep?|opaque", `(arguments ${TYPED})`, "@definition.type")}
${attribute("callback|macrocallback", `(arguments ${TYPED})`, "@definition.function")}
${attribute("doc|typedoc|spec|impl|deprecated", "", "@doc")}
(comment) @doc

${attribute("spec|typep?|opaque|callback|macrocallback", `(arguments ${TYPED})`, "@call.not")}
(unary_operator operator: "@" operand: (call target: (identifier) @name)) @call.not
((call target: (identifier) @name) @call.word
  (#not-match? @name "^(def|defp|defmodule|defmacro|alias|import|require|use|if|unless|case|cond|with|for|quote)$"))
(call target: (dot left: [(alias) (atom)] @receiver right: (identifier) @name)) @call.word
(binary_operator operator: "|>" right: (identifier) @call.word)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @call.word operator: "/"))
(alias) @reference.type
${attribute("behaviour", "(arguments (alias) @implements)")}
${form("use", "(arguments . (alias) @extends)")}

${form("alias", "(arguments . [(alias) (dot)] @import.tree .)")}
${form("alias", "(arguments . (alias) @import.member (keywords (pair value: (alias) @alias)))")}
${form("import", "(arguments . (alias) @import.all)")}
`;

export const elixir = codeParser({
  language: "elixir",
  grammar: "elixir",
  query,
  quoting: `# """ " '`,
  lookups: ["implicit-self", "qualified-names", "overloads", "reopened-types"],
  selfNames: ["__MODULE__"],
  // The file of Shop.Cart gives Shop its member Cart.
  modules: (place) => [posix.dirname(`/${segmentsKey(place.package ?? "")}`)],
  implicitImports: () => [{ module: ["/"], name: EVERY_NAME }],
  locate: (specifier) => [`/${segmentsKey(specifier)}`],
});
