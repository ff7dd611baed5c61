import {
  DEFAULT_EXPORT,
  EVERY_NAME,
  type Import,
  MAX_MODULE_KEYS,
  MAX_REFERENCE_LENGTH,
} from "../../../model/references.ts";
import type { Match } from "./captures.ts";
import { importsInTree, type StatedImport } from "./import-trees.ts";
import type { Language, Place } from "./language.ts";
import { segmentsKey } from "./module-keys.ts";
import type { Source } from "./source.ts";

const LAST_SEGMENT = /^(.*?)[./:\\]*([^./:\\]+)$/s;

/** Whether the upload format takes this text. */
export function fits(text: string): boolean {
  return text.length > 0 && text.length <= MAX_REFERENCE_LENGTH;
}

export function readImports(matches: Match[], source: Source, language: Language, place: Place): Import[] {
  function toImport({ variant, specifier, name, alias, line }: StatedImport, exported: boolean): Import[] {
    if (![specifier, name, alias].every((text) => text === undefined || fits(text))) return [];

    const [, head = "", last] = LAST_SEGMENT.exec(specifier) ?? [];
    if (variant === "all") name = EVERY_NAME;
    if (variant === "default") name = DEFAULT_EXPORT;
    if (variant === "last") alias ??= language.lastSegment?.(specifier) ?? last;
    if (variant === "member" && head) [specifier, name] = [head, last];
    else if (variant === "member") alias ??= last;

    const keys = language.locate?.(specifier, place) ?? [segmentsKey(specifier)];
    return [
      {
        module: keys.filter(fits).slice(0, MAX_MODULE_KEYS),
        ...(name && { name }),
        ...(alias && { alias }),
        ...(exported && { exported: true }),
        line,
      },
    ];
  }

  const stated = matches.flatMap((match) =>
    statedBy(match, source).flatMap((each) => toImport(each, match.parts.exported !== undefined)),
  );
  // A pattern for any import of a module also matches those that a closer pattern describes.
  const described = new Set(stated.filter(bindsSomething).map(({ module }) => module.join()));
  const distinct = stated.filter((each) => bindsSomething(each) || !described.has(each.module.join()));
  return [...distinct, ...(language.implicitImports?.(place) ?? [])];
}

function statedBy({ node, variant, parts }: Match, source: Source): StatedImport[] {
  if (variant === "tree") return importsInTree(node, source);
  const [name, alias] = [parts.name, parts.alias].map((part) => part && source.unquoted(part));
  return [{ variant, specifier: source.unquoted(node), name, alias, line: (parts.name ?? node).line }];
}

function bindsSomething({ name, alias }: Import): boolean {
  return name !== undefined || alias !== undefined;
}
