import { isDefinition } from "../../model/code.ts";
import { spanKey } from "../../model/ids.ts";
import type { UploadedSpan } from "../../model/upload.ts";

/**
 * The part of each span's id that is its own. A definition's comes from its qualified name, with its signature where
 * names repeat and its text where those do too. An unnamed span's comes from its text. None depends on line numbers.
 */
export function spanKeys(spans: UploadedSpan[], lines: string[]): string[] {
  const textOf = (span: UploadedSpan): string => lines.slice(span.start_line - 1, span.text_end).join("\n");
  const refinements = [(span: UploadedSpan) => `${span.kind} ${span.signature ?? ""}`, textOf];

  let identities = spans.map((span) =>
    isDefinition(span) ? span.qualified_name : `${span.qualified_name}\0${textOf(span)}`,
  );
  for (const refine of refinements) {
    const uses = new Map<string, number>();
    for (const identity of identities) uses.set(identity, (uses.get(identity) ?? 0) + 1);
    identities = spans.map((span, index) => {
      const identity = identities[index] ?? "";
      return uses.get(identity) === 1 ? identity : `${identity}\n${refine(span)}`;
    });
  }

  // Spans that are alike in every way are numbered.
  const copies = new Map<string, number>();
  const taken = new Set<string>();
  return identities.map((identity) => {
    let copy = copies.get(identity) ?? 0;
    let key: string;
    do key = spanKey(`${copy++}\n${identity}`);
    while (taken.has(key));
    copies.set(identity, copy);
    taken.add(key);
    return key;
  });
}
