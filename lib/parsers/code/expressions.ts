import { BASE, definitionExpression, INSTANCE, RESULT, UNKNOWN } from "../../model/expressions.ts";
import { MAX_REFERENCE_LENGTH } from "../../model/references.ts";
import { CALLABLE_KINDS, TYPE_KINDS } from "../../model/structure.ts";
import { type Capture, type Match, nameOf } from "./captures.ts";
import type { Language } from "./language.ts";
import type { Binding, Outline, Region } from "./outline.ts";
import { lastAtOrBefore, type Source } from "./source.ts";
import { MAX_SPELLING_LENGTH, memberNames, pathNames, typeName } from "./spelling.ts";

/** A string, number or list written in place. Its members are the language's own, so their use is not recorded. */
export const LITERAL = "";

/** How many variables and calls are followed back to learn what one value is. */
const MAX_HOPS = 12;
/** How far back among the assignments to one name a use looks. */
const MAX_ASSIGNMENTS = 8;
const LITERAL_START = /^(?:[a-z]?["'`]|[\d[/]|\{\})/;
const TRANSPARENT_PREFIX = /^(?:[(&*\s]|(?:await|try|mut)\s)+/;

/** Turns source text into the expressions of lib/model/references.ts, putting each local variable's value for it. */
export class Expressions {
  /** Chained calls start at one offset. Each list has the innermost first. */
  private readonly callsByStart = new Map<number, Match[]>();
  private readonly known = new Map<Match, string>();
  private hops = 0;

  constructor(
    private readonly language: Language,
    private readonly source: Source,
    private readonly outline: Outline,
    calls: Match[],
  ) {
    for (const call of calls) {
      const chain = this.callsByStart.get(call.node.start);
      if (chain) chain.push(call);
      else this.callsByStart.set(call.node.start, [call]);
    }
  }

  /** What a call or reference names. */
  target(match: Match): string {
    return this.once(match, () => {
      const { receiver } = match.parts;
      const name = nameOf(match);
      const text = this.source.of(name);
      if (!receiver && match.variant === "word") return this.path([text], name.start, false);
      if (!receiver)
        return this.path(pathNames(text) ?? typeName(text) ?? [text], name.start, match.variant === "type");
      const value = this.value(receiver);
      return /\s/.test(text) ? UNKNOWN : extend(value, [text]);
    });
  }

  /** What a variable, field or function is declared to hold or return. */
  declared(match: Match): string {
    return this.once(match, () => {
      const { type, value, member } = match.parts;
      const whole = type ? this.instance(type) : value ? this.value(value) : UNKNOWN;
      return member && whole !== UNKNOWN ? extend(whole, [this.source.of(member)]) : whole;
    });
  }

  type(capture: Capture): string {
    return this.path(typeName(this.source.of(capture), this.language.wrapperTypes), capture.start, true);
  }

  value(capture: Capture): string {
    const head = this.source.text.slice(capture.start, Math.min(capture.end, capture.start + MAX_SPELLING_LENGTH));
    const names = head.length === capture.end - capture.start ? pathNames(head) : undefined;
    // Where a call needs no brackets, as in Ruby's `Cart.new`, it is spelt like a path.
    if (names && !this.longestCall(capture.start, capture.end)?.parts.name)
      return this.path(names, capture.start, false);

    const skipped = TRANSPARENT_PREFIX.exec(head)?.[0].length ?? 0;
    const call = this.longestCall(capture.start, capture.end) ?? this.longestCall(capture.start + skipped, capture.end);
    if (!call) {
      if (LITERAL_START.test(head)) return LITERAL;
      return this.path(pathNames(head.slice(skipped).replace(/[)!]+$/, "")), capture.start, false);
    }
    const members = memberNames(this.source.text.slice(call.node.end, capture.end));
    const callee = members ? this.target(call) : UNKNOWN;
    return members && callee !== UNKNOWN && callee !== LITERAL ? extend(callee, [RESULT, ...members]) : UNKNOWN;
  }

  /** The value of `this` at an offset. */
  self(offset: number): string {
    let inMember = false;
    for (let region: Region | undefined = this.outline.regionAt(offset); region; region = region.outer) {
      const { owner, definition, within } = region;
      if (owner && owner.start !== offset) return extend(this.type(owner), [INSTANCE]);
      if (!definition || within === undefined) continue;
      const holder = definitionExpression(within);
      if (TYPE_KINDS.has(definition.kind)) return extend(holder, [INSTANCE]);
      // A method outside a type belongs to an object that its parent holds or returns.
      if (inMember) return CALLABLE_KINDS.has(definition.kind) ? extend(holder, [RESULT]) : holder;
      if (definition.kind === "module") return holder;
      inMember = definition.kind === "method";
    }
    return UNKNOWN;
  }

  private longestCall(start: number, end: number): Match | undefined {
    const chain = this.callsByStart.get(start) ?? [];
    return chain[lastAtOrBefore(chain, end, ({ node }) => node.end)];
  }

  private instance(capture: Capture): string {
    const type = this.type(capture);
    return type === UNKNOWN || type.endsWith(INSTANCE) ? type : extend(type, [INSTANCE]);
  }

  private path(names: string[] | undefined, offset: number, isType: boolean): string {
    const [first, ...members] = names ?? [];
    if (!first || /\s/.test(first)) return UNKNOWN;
    return extend(this.name(first, offset, isType && members.length === 0), members);
  }

  private name(name: string, offset: number, isType: boolean): string {
    if (this.language.selfNames?.includes(name)) return this.self(offset);
    if (this.language.baseNames?.includes(name)) return extend(this.self(offset), [BASE]);
    for (let region: Region | undefined = this.outline.regionAt(offset); region; region = region.outer) {
      const same = region.bindings?.get(name);
      const binding = same && this.choose(same, region, offset, isType);
      if (!binding) continue;
      return binding.index === undefined ? this.declared(binding.match) : definitionExpression(binding.index);
    }
    return name;
  }

  /** The last binding that is complete before the offset, or else the first. */
  private choose(same: Binding[], region: Region, offset: number, isType: boolean): Binding | undefined {
    const last = lastAtOrBefore(same, offset, ({ match }) => match.node.start);
    const near = same.slice(Math.max(0, last + 1 - MAX_ASSIGNMENTS), last + 1 + MAX_ASSIGNMENTS);
    const visible = near.filter((binding) => this.isVisible(binding, region, offset, isType));
    const type = isType && visible.find(({ match }) => match.parts.typeonly);
    if (type) return type;
    return visible.findLast(({ match }) => (match.parts.value ?? match.node).end <= offset) ?? visible[0];
  }

  private isVisible({ index, match }: Binding, region: Region, offset: number, isType: boolean): boolean {
    const kind = this.outline.definitions[index ?? -1]?.kind;
    if (!kind) return isType === (match.variant === "type");
    // A function can be a constructor.
    if (isType ? !TYPE_KINDS.has(kind) && kind !== "module" && kind !== "function" : match.parts.typeonly) return false;
    const inType = region.definition !== undefined && TYPE_KINDS.has(region.definition.kind);
    if (!inType) return kind !== "method" && kind !== "property";
    if (this.language.lookups?.includes("implicit-self")) return true;
    return kind !== "method" && kind !== "property" ? this.outline.regionAt(offset) === region : false;
  }

  /** Remembers the answer, and ends the regress of `a = b; b = a`. */
  private once(match: Match, evaluate: () => string): string {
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

function extend(expression: string, steps: string[]): string {
  const last = steps.at(-1);
  if (last === undefined || expression === LITERAL) return expression;
  const whole = `${expression} ${steps.join(" ")}`;
  if (!expression.startsWith(UNKNOWN) && whole.length <= MAX_SPELLING_LENGTH) return whole;
  const isMark = last === RESULT || last === INSTANCE || last === BASE;
  return isMark || last.length > MAX_REFERENCE_LENGTH / 2 ? UNKNOWN : `${UNKNOWN} ${last}`;
}
