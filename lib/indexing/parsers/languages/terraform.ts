import { definitionExpression } from "../../../model/expressions.ts";
import { EVERY_NAME, type Use } from "../../../model/references.ts";
import type { Definition, DefinitionKind } from "../../../model/structure.ts";
import { codeParser } from "../code/engine.ts";
import { folderKey, relativeKey } from "../code/module-keys.ts";
import type { Parser } from "../parser.ts";

/** A block's signature is its heading, such as `resource "aws_vpc" "main"`. */
const query = `
(config_file (body (block
  . (identifier) @signature (string_lit (template_literal) @name) @signature . (block_start)) @definition.resource))
(config_file (body (block
  . (identifier) @signature (body (attribute . (identifier) @name) @definition.resource) (#eq? @signature "locals"))))
(comment) @doc

((variable_expr) @_root @call.word . (get_attr) . (get_attr) @call.word (#eq? @_root "data"))
((variable_expr) @_root @call.word . (get_attr) @call.word (#not-any-of? @_root "data" "each" "count" "path" "self"))
(attribute . (identifier) @_key (expression (literal_value (string_lit) @import))
  (#eq? @_key "source") (#match? @import "^\\"[.]"))
`;

const blocks = codeParser({
  language: "terraform",
  grammar: "hcl",
  query,
  modules: ({ path }) => [folderKey(path)],
  locate: (source, { path }) => [relativeKey(path, source)],
  implicitImports: ({ path }) => [{ module: [folderKey(path)], name: EVERY_NAME }],
});

/** How each sort of block starts its address. Any other starts with its own keyword. */
const BLOCKS: Record<string, { prefix: string[]; kind: DefinitionKind }> = {
  resource: { prefix: [], kind: "resource" },
  variable: { prefix: ["var"], kind: "variable" },
  locals: { prefix: ["local"], kind: "variable" },
  output: { prefix: ["output"], kind: "variable" },
  module: { prefix: ["module"], kind: "module" },
};

function addressed({ signature = "", ...definition }: Definition): Definition {
  const [keyword = "", ...labels] = signature.match(/[^\s"]+/g) ?? [];
  const { prefix = [keyword], kind = "resource" } = (Object.hasOwn(BLOCKS, keyword) && BLOCKS[keyword]) || {};
  return { ...definition, kind, qualified_name: [...prefix, ...labels.slice(0, -1), definition.name].join(".") };
}

/** Terraform knows a thing by its whole address, such as `aws_vpc.main` or `var.region`, in all files of a folder. */
export const terraform: Parser = {
  async parse(text, path) {
    const structure = await blocks.parse(text, path);
    if (!structure.references) return structure;
    const definitions = structure.definitions.map(addressed);
    const exported = new Map(
      definitions.map(({ qualified_name }, index) => [qualified_name, definitionExpression(index)]),
    );
    const uses = structure.references.uses?.map(([user, , address, line]): Use => {
      return [user, "references", exported.get(address) ?? address, line];
    });
    const hidden = definitions.map((_definition, index) => index);
    return { ...structure, definitions, references: { ...structure.references, uses, exports: [...exported], hidden } };
  },
};
