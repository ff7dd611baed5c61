import { definitionExpression, definitionIndex, INSTANCE, isName, UNKNOWN } from "../../model/expressions.ts";
import {
  DEFAULT_EXPORT,
  FILE_LEVEL,
  type FileReferences,
  MAX_DECLARATIONS,
  MAX_USES,
  type Use,
  type UsePredicate,
} from "../../model/references.ts";
import { CALLABLE_KINDS } from "../../model/structure.ts";
import { firstAtEach, type Match, type Matches, nameOf } from "./captures.ts";
import { Expressions, LITERAL } from "./expressions.ts";
import { fits, readImports } from "./imports.ts";
import type { Language } from "./language.ts";
import { fileKey } from "./module-keys.ts";
import type { Outline } from "./outline.ts";
import { lastAtOrBefore, type Source } from "./source.ts";

/** Collects what one file says about other code. */
export class ReferenceReader {
  readonly diagnostics: string[] = [];
  private readonly expressions: Expressions;
  private readonly calls: Match[];

  constructor(
    private readonly language: Language,
    private readonly source: Source,
    private readonly matches: Matches,
    private readonly outline: Outline,
  ) {
    this.calls = firstAtEach(matches.call, (match) => nameOf(match).start).filter(({ variant }) => variant !== "not");
    this.expressions = new Expressions(language, source, outline, this.calls);
  }

  read(path: string): FileReferences {
    const { language, source, matches } = this;
    const declared = matches.package[0];
    const place = { path, package: declared && source.of(declared.node) };
    return {
      family: language.family ?? language.language,
      lookups: language.lookups,
      modules: (language.modules?.(place) ?? [fileKey(path)]).filter(fits),
      uses: this.bounded(this.uses(), MAX_USES),
      imports: this.bounded(readImports(matches.import, source, language, place)),
      exports: this.bounded(this.exports()),
      hidden: this.bounded(this.hidden()),
      values: this.bounded(this.values()),
      fields: this.bounded(this.fields()),
      owners: this.bounded(this.owners()),
    };
  }

  /** The first use of each target by each definition. */
  private uses(): Use[] {
    const { matches, outline, expressions } = this;
    const uses = new Map<string, Use>();
    // A name is used once: as a base type or a callee if it is one, and is never a use where it is defined.
    const taken = new Set([...matches.definition, ...matches.local].map((match) => nameOf(match).end));
    const add = (predicate: UsePredicate, match: Match, target: string, user = this.userOf(match)): void => {
      const { end, line } = nameOf(match);
      taken.add(end);
      const key = `${user} ${predicate} ${target}`;
      if (!uses.has(key) && namesSomething(target)) uses.set(key, [user, predicate, target, line]);
    };
    for (const predicate of ["extends", "implements"] as const) {
      for (const match of matches[predicate]) {
        const { owner, match: region } = outline.regionAt(match.node.start);
        const subject = owner && region?.role === "extension" ? definitionIndex(expressions.type(owner)) : undefined;
        add(predicate, match, expressions.type(match.node), subject);
      }
    }
    for (const call of this.calls) {
      const target = expressions.target(call);
      // `new this()` and `cls()` call the class. A call of any other value is no call of its type.
      const isSelf = this.language.selfNames?.includes(this.source.of(nameOf(call)));
      add("calls", call, isSelf ? target.replace(/^(#\d+) :$/, "$1") : target);
    }
    for (const match of matches.reference) {
      if (taken.has(nameOf(match).end)) continue;
      const target = expressions.target(match);
      // A member of an unknown value could be anything; only a call of one is worth a guess.
      if (!target.startsWith(UNKNOWN)) add("references", match, target);
    }
    return [...uses.values()];
  }

  private userOf(match: Match): number {
    return this.outline.regionAt(nameOf(match).start).within ?? FILE_LEVEL;
  }

  private exports(): [string, string][] {
    return this.matches.export.flatMap(({ node, variant, parts }): [string, string][] => {
      const name = variant === "default" ? DEFAULT_EXPORT : this.source.unquoted(parts.alias ?? node);
      const value = this.expressions.value(node);
      return fits(name) && isKnown(value) ? [[name, value]] : [];
    });
  }

  private hidden(): number[] {
    const marked = this.matches.public.map(({ node }) => node).sort((a, b) => a.start - b.start);
    return this.outline.defined.flatMap(({ start, match, definition }, index) => {
      const isPublic =
        marked.length === 0 || start < (marked[lastAtOrBefore(marked, start, (at) => at.start)]?.end ?? 0);
      return definition?.parent === undefined && (match?.parts.private || !isPublic) ? [index] : [];
    });
  }

  private values(): [number, string][] {
    const returned = new Map<number, string>();
    for (const { node } of this.matches.return) {
      const region = this.outline.regionAt(node.start);
      // The function of `const f = () => …` is a scope that ends where its definition does.
      const { definition, within } = region.definition || region.outer?.end !== region.end ? region : region.outer;
      if (within === undefined || !definition || !CALLABLE_KINDS.has(definition.kind)) continue;
      const value = this.expressions.value(node);
      returned.set(within, (returned.get(within) ?? value) === value ? value : UNKNOWN);
    }
    return this.outline.defined.flatMap(({ match }, index): [number, string][] => {
      const isDeclared = match && (match.parts.type || match.parts.value);
      const value = isDeclared ? this.expressions.declared(match) : returned.get(index);
      return value !== undefined && isKnown(value) ? [[index, value]] : [];
    });
  }

  private fields(): [number, string, string][] {
    const fields = new Map<string, [number, string, string]>();
    for (const match of this.matches.field) {
      const { receiver } = match.parts;
      const holder = receiver ? this.expressions.value(receiver) : this.expressions.self(match.node.start);
      const type = definitionIndex(holder.split(" ", 1)[0] ?? "");
      if (type === undefined || holder !== `${definitionExpression(type)} ${INSTANCE}`) continue;
      const name = this.source.of(match.node);
      const value = this.expressions.declared(match);
      const key = `${type} ${name}`;
      if (fits(name) && isKnown(value) && !fields.has(key)) fields.set(key, [type, name, value]);
    }
    return [...fields.values()];
  }

  private owners(): [number, string][] {
    return this.outline.defined.flatMap((region, index): [number, string][] => {
      const owner = region.owner ?? region.match?.parts.extended;
      const type = owner && this.expressions.type(owner);
      return type && isKnown(type) ? [[index, type]] : [];
    });
  }

  private bounded<Item>(items: Item[], limit = MAX_DECLARATIONS): Item[] | undefined {
    if (items.length > limit)
      this.diagnostics.push(`Only the first ${limit} of ${items.length} references are traced.`);
    return items.length > 0 ? items.slice(0, limit) : undefined;
  }
}

function isKnown(expression: string): boolean {
  return expression !== LITERAL && !expression.startsWith(UNKNOWN) && fits(expression);
}

function namesSomething(expression: string): boolean {
  const last = expression.slice(expression.lastIndexOf(" ") + 1);
  return fits(expression) && (isName(last) || definitionIndex(last) !== undefined);
}
