import { type Expression, printExpression, UNKNOWN } from "../../../model/expressions.ts";
import {
  DEFAULT_EXPORT,
  type FileReferences,
  type Import,
  MAX_DECLARATIONS,
  MAX_USES,
  type Use,
} from "../../../model/references.ts";
import { CALLABLE_KINDS } from "../../../model/structure.ts";
import { type Capture, firstAtEach, type Match, nameOf } from "./captures.ts";
import { Expressions, isKnown, LITERAL, type ParsedFile } from "./expressions.ts";
import { fits, readImports } from "./imports.ts";
import { injectedImports, markInjected } from "./injection.ts";
import { fileKey } from "./module-keys.ts";
import type { Region } from "./outline.ts";
import { Signatures, type Taken } from "./signatures.ts";
import { readSlots } from "./slots.ts";
import { MAX_SPELLING_LENGTH } from "./spelling.ts";
import { UseReader } from "./uses.ts";

/** The name in `*next`, `name[8]` or `(*press)(int)`, but not in a method's `size()`. */
const DECLARED_FIELD = /^(?:[\s*&(]|const\b)*(\w+)\s*(?:[)[]|$)/;

/** Collects what one file says about other code. */
export class ReferenceReader {
  readonly diagnostics: string[] = [];
  private readonly expressions: Expressions;
  private readonly signatures: Signatures;
  private readonly calls: Match[];

  constructor(private readonly file: ParsedFile) {
    this.calls = firstAtEach(file.matches.call, (match) => nameOf(match).start).filter(
      ({ variant }) => variant !== "not",
    );
    this.expressions = new Expressions(file, this.calls);
    this.signatures = new Signatures(file, this.expressions);
  }

  read(path: string): FileReferences {
    const { language, source, matches } = this.file;
    const declared = matches.package[0];
    const place = { path, package: declared && source.of(declared.node) };
    const injected = markInjected(this.file);
    const stated = readImports(matches.import, source, language, place);
    const provided = injected.filter((match) => this.expressions.provider(match).kind === "name");
    const imports = [...stated, ...injectedImports(this.file, provided, stated, place)];
    const reader = new UseReader(this.file, this.expressions, this.signatures);
    const uses = firstUsesFirst(reader.read(this.calls));
    const fields = this.fields();
    const taken = this.parameters();
    const references: FileReferences = {
      family: language.family ?? language.language,
      lookups: language.lookups,
      quoting: language.quoting,
      constructors: language.constructors,
      modules: (language.modules?.(place) ?? [fileKey(path)]).filter(fits),
      uses: this.bounded(uses, MAX_USES),
      imports: this.bounded(imports),
      exports: this.bounded(this.exports()),
      hidden: this.bounded(this.hidden()),
      partialTypes: this.bounded(
        this.file.outline.defined.flatMap(({ match }, at) => (match?.parts.partial ? at : [])),
      ),
      values: this.bounded(this.values()),
      fields: this.bounded(fields.filter(([, , value]) => value !== UNKNOWN)),
      untypedFields: this.bounded(
        fields.flatMap(([index, name, value]): [number, string][] => (value === UNKNOWN ? [[index, name]] : [])),
      ),
      owners: this.bounded(this.typesOf(({ owner, match }) => owner ?? match?.parts.extended)),
      implemented: this.bounded(this.typesOf(({ outer }) => outer?.match?.parts.base)),
      parameters: this.bounded(taken.map(([index, { counts }]) => [index, ...counts])),
      signatures: this.bounded(
        taken.flatMap(([index, { signature = "" }]): [number, string][] =>
          fits(signature) ? [[index, signature]] : [],
        ),
      ),
      required: this.bounded(this.required()),
      builtins: this.builtins(uses),
      respellings: this.bounded(
        [...reader.respellings].flatMap(([written, others]) =>
          others.filter(fits).flatMap((declared): [string, string][] => (fits(written) ? [[written, declared]] : [])),
        ),
      ),
      respelt: language.respelt,
      slots: this.bounded(readSlots(this.file, this.expressions)),
      commonplace: this.bounded(this.commonplace()),
      quotations: this.bounded(this.quotations()),
      shadows: this.bounded(this.shadows(imports)),
    };
    return language.amend?.(references, place, source.text) ?? references;
  }

  private exports(): [string, string][] {
    const { matches, source } = this.file;
    return matches.export.flatMap(({ node, variant, parts }): [string, string][] => {
      const name = variant === "default" ? DEFAULT_EXPORT : source.unquoted(parts.alias ?? node);
      const value = textOf(this.expressions.value(node));
      return fits(name) && value ? [[name, value]] : [];
    });
  }

  private hidden(): number[] {
    const { language, source, outline } = this.file;
    const { isPrivate = (_name, head) => /\bprivate\b/.test(head) } = language;
    return outline.defined.flatMap(({ match, definition }, index) => {
      if (!match || !definition) return [];
      if (definition.kind !== "method") return definition.parent === undefined && match.parts.private ? [index] : [];
      const { start } = nameOf(match);
      const head = source.text.slice(Math.max(match.node.start, start - MAX_SPELLING_LENGTH), start);
      return !match.spelling && isPrivate(definition.name, head) ? [index] : [];
    });
  }

  private values(): [number, string][] {
    const { matches, outline } = this.file;
    const returned = new Map<number, string>();
    for (const { node } of matches.return) {
      const { definition, within } = outline.regionAt(node.start);
      if (within === undefined || !definition || !CALLABLE_KINDS.has(definition.kind)) continue;
      const value = textOf(this.expressions.value(node)) ?? UNKNOWN;
      returned.set(within, (returned.get(within) ?? value) === value ? value : UNKNOWN);
    }
    return outline.defined.flatMap(({ match }, index): [number, string][] => {
      const isDeclared = match && (match.parts.type || match.parts.value);
      const value = isDeclared ? textOf(this.expressions.declared(match)) : returned.get(index);
      return value !== undefined && value !== UNKNOWN ? [[index, value]] : [];
    });
  }

  private fields(): [number, string, string][] {
    const fields = new Map<string, [number, string, string]>();
    // A literal often only holds the place of what is assigned later.
    const isLiteral = (match: Match): number => Number(this.expressions.declared(match) === LITERAL);
    for (const match of this.file.matches.field.toSorted((a, b) => isLiteral(a) - isLiteral(b))) {
      const { receiver } = match.parts;
      const holder = receiver ? this.expressions.value(receiver) : this.expressions.self(match.node.start);
      if (holder.kind !== "instance" || holder.of.kind !== "definition") continue;
      const written = this.file.source.of(match.node);
      const name = match.variant === "declarator" ? (DECLARED_FIELD.exec(written)?.[1] ?? "") : written;
      const value = textOf(this.expressions.declared(match)) ?? UNKNOWN;
      const key = `${holder.of.index} ${name}`;
      if (fits(name) && (fields.get(key)?.[2] ?? UNKNOWN) === UNKNOWN) fields.set(key, [holder.of.index, name, value]);
    }
    return [...fields.values()];
  }

  /** For each definition, the type that `captureOf` finds written, if any. */
  private typesOf(captureOf: (region: Region) => Capture | undefined): [number, string][] {
    return this.file.outline.defined.flatMap((region, index): [number, string][] => {
      const capture = captureOf(region);
      const type = capture && textOf(this.expressions.type(capture));
      return type ? [[index, type]] : [];
    });
  }

  private parameters(): [number, Taken][] {
    return this.file.outline.defined.flatMap(({ match, definition }, index): [number, Taken][] => {
      const isMethod = definition?.kind === "method";
      const isWanted = match && (isMethod || definition?.kind === "function");
      const taken = isWanted ? this.signatures.parameters(match, isMethod) : undefined;
      return taken ? [[index, taken]] : [];
    });
  }

  private required(): number[] {
    return this.file.outline.defined.flatMap(({ match, definition, outer }, index) => {
      if (!match || match.spelling || definition?.kind !== "method") return [];
      const isInInterface = outer?.definition?.kind === "interface" || outer?.definition?.kind === "trait";
      return this.signatures.isRequired(match, isInInterface) ? [index] : [];
    });
  }

  private builtins(uses: Use[]): string[] | undefined {
    const used = new Set(uses.map(([, , target]) => target.slice(target.lastIndexOf(" ") + 1)));
    return this.file.language.builtins?.split(/\s+/).filter((name) => used.has(name));
  }

  private commonplace(): string[] {
    const { language, source } = this.file;
    if (!language.commonMembers) return [];
    const called = new Set(this.calls.flatMap((call) => (call.parts.receiver ? source.of(nameOf(call)) : [])));
    return language.commonMembers.split(/\s+/).filter((name) => called.has(name));
  }

  private quotations(): [number, number][] {
    const { matches, source } = this.file;
    return [...matches.doc, ...matches.quotation]
      .filter(({ role, node }) => role === "quotation" || /^(?:\/\*|--\[|=begin)/.test(source.of(node)))
      .map(({ node }): [number, number] => [node.line, source.endLine(node)])
      .filter(([first, last]) => first < last)
      .sort(([a], [b]) => a - b);
  }

  private shadows(imports: Import[]): [string, number, number][] {
    const { outline, source } = this.file;
    const imported = new Set(imports.map(({ name, alias }) => alias ?? name));
    return outline.regions.flatMap((region) =>
      [...(region.bindings ?? [])].flatMap(([name, same]): [string, number, number][] => {
        const local = same.find(({ index, isImport }) => index === undefined && !isImport);
        if (
          !local ||
          local.match.variant === "injected" ||
          !fits(name) ||
          !(imported.has(name) || outline.file.bindings?.has(name))
        )
          return [];
        return [[name, nameOf(local.match).line, source.endLine({ ...region, line: 0 })]];
      }),
    );
  }

  private bounded<Item>(items: Item[], limit = MAX_DECLARATIONS): Item[] | undefined {
    if (items.length > limit)
      this.diagnostics.push(`Only the first ${limit} of ${items.length} references are traced.`);
    return items.length > 0 ? items.slice(0, limit) : undefined;
  }
}

/** Where there are too many, a definition's first use of each target matters most. */
function firstUsesFirst(uses: Use[]): Use[] {
  if (uses.length <= MAX_USES) return uses;
  const firsts = new Set(new Map(uses.toReversed().map((use) => [use.slice(0, 3).join(" "), use])).values());
  return [...uses.filter((use) => firsts.has(use)), ...uses.filter((use) => !firsts.has(use))];
}

/** The stored form of an expression, if it says anything. */
function textOf(expression: Expression): string | undefined {
  const text = isKnown(expression) ? printExpression(expression) : "";
  return fits(text) ? text : undefined;
}
