/** The functions that are put into fields, and so run when those fields are called. */
import { type Expression, printExpression, UNKNOWN } from "../../../model/expressions.ts";
import type { Capture, Match } from "./captures.ts";
import { type Expressions, isKnown, type ParsedFile } from "./expressions.ts";
import { fits } from "./imports.ts";
import { CONSTANT_CASE } from "./outline.ts";
import { lastAtOrBefore } from "./source.ts";

type Slot = [filler: string, holder: string, field: string];

export function readSlots(file: ParsedFile, expressions: Expressions): Slot[] {
  const { matches, source, outline, brackets } = file;
  if (matches.slot.length === 0) return [];
  const startOf = ({ node }: Match): number => node.start;
  const variables = matches.definition
    .filter(({ variant }) => variant === "variable")
    .sort((a, b) => startOf(a) - startOf(b));
  const itemsByList = new Map<number, Capture[]>();

  function fillerOf(name: Capture): Expression | undefined {
    const word = source.of(name);
    if (CONSTANT_CASE.test(word) || expressions.localAt(word, name.start, "value")) return undefined;
    const filler = expressions.path([word], name.start, "value");
    return filler.kind !== "definition" || outline.definitions[filler.index]?.kind === "function" ? filler : undefined;
  }

  function holderOf({ node, parts: { receiver, type } }: Match): Expression | undefined {
    if (receiver) return expressions.value(receiver);
    const variable = variables[lastAtOrBefore(variables, node.start, startOf)];
    const written = type ?? (variable && node.end <= variable.node.end ? variable.parts.type : undefined);
    return written && expressions.instance(source.of(written), written.start);
  }

  function fieldOf({ node, parts: { name, list = node } }: Match): string {
    if (name) return source.of(name);
    const items = itemsByList.get(list.start) ?? brackets.items(list.start, list.end) ?? [];
    itemsByList.set(list.start, items);
    return `$${lastAtOrBefore(items, node.start, ({ start }) => start)}`;
  }

  const slots = matches.slot.flatMap((match): Slot[] => {
    const filler = fillerOf(match.node);
    if (!filler) return [];
    const holder = holderOf(match);
    return [[printExpression(filler), holder && isKnown(holder) ? printExpression(holder) : UNKNOWN, fieldOf(match)]];
  });
  return [...new Map(slots.filter((slot) => slot.every(fits)).map((slot) => [slot.join("\n"), slot])).values()];
}
