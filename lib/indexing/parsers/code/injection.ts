/** The parameters that a test framework fills by their names, as pytest does with fixtures. */
import type { Import } from "../../../model/references.ts";
import { type Match, nameOf } from "./captures.ts";
import type { ParsedFile } from "./expressions.ts";
import { fits } from "./imports.ts";
import type { Place } from "./language.ts";

/** Gives their matches the variant `injected`, and returns them. */
export function markInjected({ language: { injection }, source, outline }: ParsedFile): Match[] {
  if (!injection) return [];
  const injected: Match[] = [];
  for (const { match, definition, bindings } of outline.defined) {
    const list = match?.parts.parameters;
    if (!list || !definition || !bindings) continue;
    const head = source.text.slice(match.node.start, nameOf(match).start);
    for (const [name, [first]] of bindings) {
      if (!first || first.match.node.end > list.end || !injection.isInjected(name, definition.name, head)) continue;
      // One with a default is passed nothing.
      if (!/^\s*=/.test(source.text.slice(first.match.node.end, list.end))) injected.push(first.match);
    }
  }
  for (const match of injected) match.variant = "injected";
  return injected;
}

/** The names that the file does not import itself come from the providers, as if it did. */
export function injectedImports(file: ParsedFile, injected: Match[], stated: Import[], place: Place): Import[] {
  const names = new Set(injected.map(({ node }) => file.source.of(node)));
  for (const { name, alias } of stated) names.delete(alias ?? name ?? "");
  const providers = names.size > 0 ? (file.language.injection?.providers(place) ?? []) : [];
  return [...names].filter(fits).flatMap((name) => providers.filter(fits).map((key) => ({ module: [key], name })));
}
