import { codeParser } from "../code/engine.ts";
import { relativeKey } from "../code/module-keys.ts";

const ASSIGNMENT = "(variable_assignment name: (variable_name) @name)";

const query = `
(function_definition name: (_) @name) @definition.function
(program [${ASSIGNMENT} (declaration_command ${ASSIGNMENT})] @definition.variable)
(heredoc_body) @quotation
(function_definition (_ (declaration_command [(variable_name) @local (variable_assignment name: (_) @local)])))
((comment) @doc (#not-match? @doc "^#!"))

(command name: (command_name (word) @name)) @call.word
(variable_name) @reference.word

((command name: (_) @_loader . argument: (_) @import.all) (#any-of? @_loader "source" "."))
`;

export const bash = codeParser({
  language: "bash",
  grammar: "bash",
  query,
  quoting: `#_ " '`,
  lookups: ["globals", "transitive-imports"],
  modules: ({ path }) => [`/${path}`],
  locate(specifier, { path }) {
    // In "$(dirname "$0")/lib/cart.sh", only what follows the last expansion is known.
    const known = specifier.replace(/["']/g, "").replace(/^.*(?:[)}]|\$\w+)\/?/s, "");
    return known ? [relativeKey(path, known), known.replace(/^(?:\.{0,2}\/)+/, "")] : [];
  },
});
