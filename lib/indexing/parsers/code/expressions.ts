import { type Expression, type Step, UNKNOWN_EXPRESSION as UNKNOWN } from "../../../model/expressions.ts";
import { CALLABLE_KINDS, TYPE_KINDS } from "../../../model/structure.ts";
import type { Brackets } from "./brackets.ts";
import { type Capture, type Match, type Matches, nameOf } from "./captures.ts";
import { ExpectedTypes } from "./expected-types.ts";
import type { Language } from "./language.ts";
import type { Binding, Outline, Region } from "./outline.ts";
import { Scopes, type Sense } from "./scopes.ts";
import { lastAtOrBefore, type Source } from "./source.ts";
import { type KnownTypes, MAX_SPELLING_LENGTH, NAME, pathNames, spelledType, typeName } from "./spelling.ts";

/** One file, as far as it has been read before its references are. */
export interface ParsedFile {
  language: Language;
  source: Source;
  brackets: Brackets;
  matches: Matches;
  outline: Outline;
}

/** A string, number or list written in place. Its members are the language's own, so their use is not recorded. */
export const LITERAL: Expression = { kind: "list", of: UNKNOWN };

/** How many variables and calls are followed back to learn what one value is, and how many steps that may give. */
const MAX_HOPS = 12;
const MAX_STEPS = 60;

const LITERAL_START = /(?:[a-z]{0,2}["'`]|[\d[/]|\{(?:\}|\s*["']))/y;
const NO_VALUE = /^(?:None|null|nil|NULL|nullptr|undefined)$/;
const TRANSPARENT_PREFIX = /(?:[&*\s]|(?:await|try|mut)\s)*/y;
const PATH_START = new RegExp(String.raw`(?:::|\\)?${NAME}(?:(?:::|\\)${NAME})*`, "uy");
/** What can follow a value: a member, an index, Go's `.(T)`, `as T`, or a mark that only unwraps it. */
const POSTFIX = new RegExp(
  String.raw`\s*(?:(?:[?!&]{0,2}\.|::|\??->)\s*(?<member>${NAME})|(?<index>\[)|\.\((?<asserted>[^()]+)\)| as[?!]? (?<cast>.+)|[!?]|(?:::)?<[^()]*>(?=\.|::))`,
  "suy",
);
const CAST = /^\(\s*([\w.:]+(?:<[^()]*>)?(?:\[\]|[ *])*)\)\s*[\w("]/;
/** Go's `new(T)` and `make([]T, n)`, and its `[]T{…}`. */
const ALLOCATION = /^(?:(?:new|make)\(([^,()]+)[,)]|((?:\[[\w.]*\]|map\[)[\w.*[\]]+)\{)/;

/** Turns source text into the expressions of lib/model/expressions.ts, putting each local variable's value for it. */
export class Expressions {
  readonly scopes: Scopes;
  private readonly language: Language;
  private readonly source: Source;
  /** Chained calls start at one offset. Each list has the innermost first. */
  private readonly callsByStart = new Map<number, Match[]>();
  private readonly known = new Map<Match, Expression>();
  private readonly expectedTypes: ExpectedTypes;
  private readonly transparentMethods: string[];
  private readonly knownTypes: KnownTypes;
  private hops = 0;

  constructor(
    private readonly file: ParsedFile,
    calls: Match[],
  ) {
    this.language = file.language;
    this.source = file.source;
    this.expectedTypes = new ExpectedTypes(file);
    this.transparentMethods = file.language.transparentMethods?.split(/\s+/) ?? [];
    const own = new Set(file.outline.definitions.flatMap(({ kind, name }) => (TYPE_KINDS.has(kind) ? name : [])));
    this.knownTypes = { wrappers: file.language.wrapperTypes, own };
    this.scopes = new Scopes(file.language, file.outline);
    for (const call of calls) {
      const chain = this.callsByStart.get(call.node.start);
      if (chain) chain.push(call);
      else this.callsByStart.set(call.node.start, [call]);
    }
  }

  /** What a call or reference names. */
  target(match: Match): Expression {
    // Only a call is asked for again, as the start of a longer chain.
    return match.role === "call" ? this.once(match, () => this.named(match)) : this.named(match);
  }

  private named(match: Match): Expression {
    const { receiver } = match.parts;
    const name = nameOf(match);
    const text = this.source.of(name);
    if (receiver) return /\s/.test(text) ? UNKNOWN : this.member(this.value(receiver), text.replace(/^:/, ""));
    if (match.variant === "member") return this.member(UNKNOWN, text.replace(/^:/, ""));
    if (match.variant === "inferred") return this.inferred(match);
    const sense = senseOf(match);
    const names = match.variant === "word" ? [text.replace(/^:/, "")] : (pathNames(text) ?? typeName(text));
    return this.path(names, name.start, sense);
  }

  private inferred({ node, parts: { name } }: Match): Expression {
    const expected = this.expectedTypes.at(node.start);
    const type = expected ? this.type(expected) : UNKNOWN;
    const member = name && this.source.of(name);
    return member && member !== "new" && !this.language.constructors?.includes(member)
      ? this.member(type, member)
      : type;
  }

  /** What a variable, field or function is declared to hold or return. */
  declared(match: Match): Expression {
    return this.once(match, () => {
      const { type, value, each } = match.parts;
      if (type) return this.instance(this.source.of(type), type.start);
      if (match.variant === "injected") return step("result", this.provider(match));
      if (each) return step("element", this.value(each));
      if (!value) return UNKNOWN;
      const via = Object.keys(match.parts).find((part) => part.startsWith("via."));
      return via ? step("result", this.member(this.value(value), via.slice("via.".length))) : this.value(value);
    });
  }

  /** The function that an injected parameter is named after. One that takes its own name takes another's result. */
  provider({ node }: Match): Expression {
    const { outline } = this.file;
    const { outer, within } = outline.regionAt(node.start);
    const name = this.source.of(node);
    const index = [outer, outline.file]
      .flatMap((region) => region?.bindings?.get(name) ?? [])
      .find((binding) => binding.index !== undefined && binding.index !== within)?.index;
    return index === undefined ? { kind: "name", name } : { kind: "definition", index };
  }

  type(capture: Capture): Expression {
    return this.path(typeName(this.source.of(capture), this.knownTypes), capture.start, "type");
  }

  /** A value of the type that is written so at an offset. */
  instance(text: string, offset: number): Expression {
    const { names, lists } = spelledType(text, this.knownTypes);
    const type = this.path(names, offset, "type");
    // `Self` and a type parameter stand for an instance already.
    let value = type.kind === "instance" ? type : step("instance", type);
    for (let count = 0; count < lists; count++) value = { kind: "list", of: value };
    return value;
  }

  value({ start, end }: Pick<Capture, "start" | "end">): Expression {
    const { text } = this.source;
    const from = this.longestCall(start, end) ? start : endOf(TRANSPARENT_PREFIX, text, start);
    const head = text.slice(from, Math.min(end, from + MAX_SPELLING_LENGTH));
    const cast = CAST.exec(head)?.[1];
    const allocated = this.language.parameterStyle === "name type" ? ALLOCATION.exec(head) : null;
    const type = cast ?? allocated?.[1] ?? allocated?.[2];
    const call = this.longestCall(from, end);
    if (type && !(cast && call)) return this.instance(type, from);

    if (call?.parts.receiver && this.transparentMethods.includes(this.source.of(nameOf(call)))) {
      return this.withPostfix(this.inner(call.parts.receiver), call.node.end, end);
    }
    if (call) {
      const callee = this.target(call);
      const isVariable = this.isVariable(call);
      return this.withPostfix(isVariable ? callee : step("result", callee), call.node.end, end);
    }
    if (endOf(LITERAL_START, text, from) > from) return LITERAL;
    if (text[from] === "(") {
      const close = this.file.brackets.end(from, end);
      if (close === undefined) return UNKNOWN;
      return this.withPostfix(this.inner({ start: from + 1, end: close - 1 }), close, end);
    }
    const pathEnd = Math.min(end, endOf(PATH_START, text, from));
    const path = text.slice(from, pathEnd);
    const named = NO_VALUE.test(path) ? UNKNOWN : this.path(pathNames(path), from, "value");
    // A variable that a macro or an unusual pattern binds.
    const isUnseenLocal = this.language.hasCapitalGlobals && named.kind === "name" && /^\p{Ll}/u.test(named.name);
    return this.withPostfix(isUnseenLocal ? UNKNOWN : named, pathEnd, end);
  }

  private inner(part: Pick<Capture, "start" | "end">): Expression {
    if (this.hops >= MAX_HOPS) return UNKNOWN;
    this.hops++;
    const value = this.value(part);
    this.hops--;
    return value;
  }

  /** Whether what looks like a call is a local variable, as a bare word in Ruby may be. */
  isVariable(call: Match): boolean {
    const name = nameOf(call);
    if (call.variant !== "word" || name.start !== call.node.start || name.end !== call.node.end) return false;
    return this.localAt(this.source.of(name), name.start, "value") !== undefined;
  }

  /** The declaration of the parameter or local variable that a name means there, if it means one. */
  localAt(name: string, offset: number, sense: Sense): Match | undefined {
    const binding = this.scopes.find(name, offset, sense);
    return binding?.index === undefined ? binding?.match : undefined;
  }

  /** The value of `this` at an offset. */
  self(offset: number): Expression {
    let inMember = false;
    for (let region: Region | undefined = this.file.outline.regionAt(offset); region; region = region.outer) {
      const { definition, within: index, match } = region;
      if (match?.parts.self) return this.inner(match.parts.self);
      const isType = definition !== undefined && TYPE_KINDS.has(definition.kind);
      const type = isType ? undefined : (region.owner ?? match?.parts.base);
      if (type && type.start !== offset) return step("instance", this.type(type));
      if (!definition || index === undefined) continue;
      const holder: Expression = { kind: "definition", index };
      if (isType) return step("instance", holder);
      // A method outside a type belongs to an object that its parent holds or returns.
      if (inMember) return CALLABLE_KINDS.has(definition.kind) ? step("result", holder) : holder;
      if (definition.kind === "module") return holder;
      inMember = definition.kind === "method";
    }
    return UNKNOWN;
  }

  member(holder: Expression, name: string): Expression {
    // The project may add a method to strings.
    if (holder === LITERAL && !this.language.lookups?.includes("extension-methods")) return holder;
    // Java's `Outer.this` and `Cart.class`.
    if (this.language.baseNames?.length && name === "this") return step("instance", holder);
    if (this.language.selfNames?.includes("this") && name === "class")
      return step("instance", { kind: "name", name: "Class" });
    return { kind: "member", of: canGrow(holder) ? holder : UNKNOWN, name };
  }

  path(names: string[] | undefined, offset: number, sense: Sense): Expression {
    const [first, ...members] = names ?? [];
    if (!first || /\s/.test(first)) return UNKNOWN;
    // `T::parse` starts at a type parameter.
    const startSense = members.length === 0 ? sense : this.localAt(first, offset, "type") ? "type" : "value";
    const start = this.name(first, offset, startSense);
    return members.reduce((holder, name) => this.member(holder, name), start);
  }

  private withPostfix(value: Expression, from: number, end: number): Expression {
    if (from >= end) return value;
    if (end - from > MAX_SPELLING_LENGTH) return UNKNOWN;
    const text = this.source.text.slice(from, end).trimEnd();
    let result = value;
    for (let at = 0; at < text.length; ) {
      POSTFIX.lastIndex = at;
      const found = POSTFIX.exec(text);
      if (!found) return UNKNOWN;
      at = POSTFIX.lastIndex;
      const { member, index, asserted, cast } = found.groups ?? {};
      const type = asserted ?? cast;
      if (member) result = this.member(result, member);
      else if (type) result = this.instance(type, from);
      else if (index) {
        const close = this.file.brackets.end(from + at - 1, end);
        if (close === undefined) return UNKNOWN;
        const isSlice = /^[^"'[]*(?::|\.\.)/.test(text.slice(at, close - from));
        result = isSlice ? result : step("element", result);
        at = close - from;
      }
    }
    return result;
  }

  private longestCall(start: number, end: number): Match | undefined {
    const chain = this.callsByStart.get(start);
    return chain?.[lastAtOrBefore(chain, end, ({ node }) => node.end)];
  }

  private name(name: string, offset: number, sense: Sense): Expression {
    const { selfNames, baseNames, fieldPrefix, callbacks } = this.language;
    if (selfNames?.includes(name)) return this.self(offset);
    if (baseNames?.includes(name)) return step("base", this.self(offset));
    if (fieldPrefix && name.startsWith(fieldPrefix)) return this.member(this.self(offset), name);
    const binding = this.scopes.find(name, offset, sense);
    const receiver = callbacks?.asSelf && sense !== "type" ? this.blockReceiver(name, offset, binding) : undefined;
    if (receiver && canGrow(receiver)) return { kind: "member", of: { kind: "within", of: receiver }, name };
    if (!binding) return { kind: "name", name };
    return binding.index === undefined ? this.declared(binding.match) : { kind: "definition", index: binding.index };
  }

  /** The `this` of a block around the offset, as in `gate.apply { … }`, if the name may be a member of it. */
  private blockReceiver(name: string, offset: number, binding?: Binding): Expression | undefined {
    const isTaken = binding && this.file.outline.definitions[binding.index ?? -1]?.parent === undefined;
    if (isTaken || !/^\p{Ll}/u.test(name)) return undefined;
    let region: Region | undefined = this.file.outline.regionAt(offset);
    while (region?.match?.role === "scope" && !region.match.parts.self) region = region.outer;
    const self = region?.match?.parts.self;
    return self && this.inner(self);
  }

  /** Remembers the answer, and ends the regress of `a = b; b = a`. */
  private once(match: Match, evaluate: () => Expression): Expression {
    let expression = this.known.get(match);
    if (expression !== undefined) return expression;
    if (this.hops >= MAX_HOPS) return UNKNOWN;
    this.known.set(match, UNKNOWN);
    this.hops++;
    expression = evaluate();
    this.hops--;
    this.known.set(match, expression);
    return expression;
  }
}

/** Where a sticky pattern that is tried at an offset ends, or else that offset. */
export function endOf(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}

export function senseOf({ role, variant }: Match): Sense {
  if (variant === "type" || variant === "annotation" || variant === "constructs") return "type";
  return role === "call" ? "callee" : "value";
}

function step(kind: Step, of: Expression): Expression {
  return of !== LITERAL && canGrow(of) ? { kind, of } : UNKNOWN;
}

/** Whether an expression says something of its value. A list of unknown things does: it is a list. */
export function isKnown(expression: Expression): boolean {
  return expression.kind === "list" || ("of" in expression ? isKnown(expression.of) : expression.kind !== "unknown");
}

function canGrow(expression: Expression): boolean {
  let steps = 0;
  for (let inner = expression; "of" in inner; inner = inner.of) steps++;
  return steps < MAX_STEPS && isKnown(expression);
}
