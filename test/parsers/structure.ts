import { expect } from "vitest";
import { parserFor } from "../../lib/indexing/parsers/registry.ts";
import { fileReferencesSchema } from "../../lib/model/references.ts";

/** Parses a file, and checks what every parser promises: definitions lie in the file and in their parents. */
export async function structureOf(path, text) {
  const structure = await (await parserFor(path, text)).parse(text, path);
  const file = { start_line: 1, end_line: text.split("\n").length };
  for (const [index, { start_line, name_line, end_line, parent }] of structure.definitions.entries()) {
    const outer = parent === undefined ? file : structure.definitions[parent];
    const lines = [outer.start_line, start_line, name_line, end_line, outer.end_line];
    expect(lines).toEqual(lines.toSorted((a, b) => a - b));
    expect(parent ?? -1).toBeLessThan(index);
  }
  fileReferencesSchema.optional().parse(structure.references);
  return structure;
}

/** One line for each definition: `3-9 method Cart.total (int tax)`. */
export function outline({ definitions }) {
  return definitions.map(({ start_line, end_line, kind, qualified_name, signature }) =>
    [`${start_line}-${end_line}`, kind, qualified_name, signature].filter(Boolean).join(" "),
  );
}
