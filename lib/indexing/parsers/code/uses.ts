import { type Expression, printExpression, UNKNOWN } from "../../../model/expressions.ts";
import { type Arguments, AS_VALUE, FILE_LEVEL, type Use, type UsePredicate } from "../../../model/references.ts";
import { TYPE_KINDS } from "../../../model/structure.ts";
import { type Capture, type Match, nameOf } from "./captures.ts";
import { type Expressions, endOf, isKnown, type ParsedFile, senseOf } from "./expressions.ts";
import { fits } from "./imports.ts";
import type { WayOfUse } from "./language.ts";
import type { Region } from "./outline.ts";
import type { Signatures } from "./signatures.ts";
import { lastAtOrBefore } from "./source.ts";
import { NAME } from "./spelling.ts";

const NEXT_MEMBER = new RegExp(String.raw`(?:\s*[?!&]{0,2}\.\s*|::|\??->)(${NAME})`, "uy");
/** Before a name, these make it a member, a part of a path, or PHP's variable. */
const AFTER_SEPARATOR = /(?<=(?<!\.)\.\s{0,80}|[\w>]::|\S->|\w\\|\$)/y;

const ASSIGNED = /\s*=(?![=>~])/y;
const UPDATED = /\s*(?:[-+*/%]|\|\||&&)=|\+\+|--/y;

/** Finds the lines on which a file uses something, and what. */
export class UseReader {
  /** For each name as it is written, what else its definition may be called. */
  readonly respellings = new Map<string, string[]>();
  private readonly uses = new Map<string, Use>();
  /** Where the names end that are accounted for. A name is used once, and is no use where it is defined. */
  private readonly taken: Set<number>;
  /** The stretches that name what is imported, in order. */
  private readonly imports: Capture[];

  constructor(
    private readonly file: ParsedFile,
    private readonly expressions: Expressions,
    private readonly signatures: Signatures,
  ) {
    const { definition, local, reference } = file.matches;
    const others = [
      ...definition.filter(({ variant }) => variant !== "test"),
      ...local,
      ...reference.filter(({ variant }) => variant === "not"),
    ];
    this.taken = new Set(others.map((match) => nameOf(match).end));
    this.imports = [...file.matches.import, ...file.matches.package]
      .flatMap(({ node, parts }) => [node, parts.name ?? node, parts.alias ?? node])
      .sort((a, b) => a.start - b.start || a.end - b.end);
  }

  read(calls: Match[]): Use[] {
    const { matches, outline } = this.file;
    for (const match of matches.extends) this.readBase("extends", match);
    for (const match of matches.implements) this.readBase("implements", match);
    for (const call of calls) this.readCall(call);
    for (const match of matches.reference) this.readReference(match);
    for (const match of matches.local) if (match.variant === "injected") this.readInjected(match.node, match);
    for (const match of outline.reassignments) this.readName(nameOf(match), "value");
    // A generated getter is all that uses its field.
    for (const { match, within } of outline.defined) if (match?.spelling) this.readName(nameOf(match), "value", within);
    return [...this.uses.values()].sort((a, b) => a[3] - b[3]);
  }

  private readBase(predicate: UsePredicate, match: Match): void {
    const { owner, match: region } = this.file.outline.regionAt(match.node.start);
    const extended = owner && region?.role === "extension" ? this.expressions.type(owner) : undefined;
    const user = extended?.kind === "definition" ? extended.index : undefined;
    this.add(predicate, nameOf(match), this.expressions.type(match.node), undefined, user);
  }

  private readCall(call: Match): void {
    const { language, source } = this.file;
    const name = nameOf(call);
    if (this.taken.has(name.end) || this.expressions.isVariable(call)) return;
    const target = this.expressions.target(call);
    if (call.variant === "constructs") {
      this.readConstruction(call, target);
      return;
    }
    if (call.parts.receiver && this.readWrite("calls", name, target)) return;
    this.respell("call", target);
    const passed = call.variant === "member" ? undefined : this.signatures.arguments(call);
    const word = source.of(name);
    if (!call.parts.receiver && language.selfNames?.includes(word) && target.kind === "instance") {
      // `this(…)` and `cls()` call the class. A call of any other value is no call of its type.
      this.add("calls", name, target.of, passed);
    } else if (call.variant === "base") {
      this.add("calls", name, this.baseAround(name.start), passed);
    } else {
      this.add("calls", name, target, passed);
      if (language.callOperator && this.holdsInstance(target)) {
        this.add("calls", name, this.expressions.member(target, language.callOperator), passed);
      }
    }
  }

  /** `Pump bilge(3)` names a type, and calls it. */
  private readConstruction(call: Match, type: Expression): void {
    const { before = call.node } = call.parts;
    const isBare = /^\s*[;,]/.test(this.file.source.text.slice(before.end, before.end + 2));
    this.add("references", nameOf(call), type);
    this.add("calls", nameOf(call), type, isBare ? 0 : this.signatures.arguments({ ...call, parts: { name: before } }));
  }

  /** Where assigning to `title` runs a setter, that is a use of `title=`. True if nothing reads `title` there. */
  private readWrite(predicate: UsePredicate, name: Capture, target: Expression): boolean {
    const { language, source } = this.file;
    if (!language.respell?.write || !("name" in target)) return false;
    const isAssigned = endOf(ASSIGNED, source.text, name.end) > name.end;
    if (!isAssigned && endOf(UPDATED, source.text, name.end) === name.end) return false;
    const setter = { ...target, name: `${target.name}=` };
    this.respell("write", setter);
    this.add(predicate, name, setter);
    return isAssigned;
  }

  private readInjected(name: Capture, parameter: Match): void {
    this.add("references", name, this.expressions.provider(parameter), AS_VALUE);
  }

  private respell(way: WayOfUse, target: Expression): void {
    if (!("name" in target)) return;
    const others = this.file.language.respell?.[way]?.(target.name);
    if (others?.length) this.respellings.set(target.name, others);
  }

  /** The class that the one around an offset extends. */
  private baseAround(offset: number): Expression {
    const { outline, matches } = this.file;
    let region: Region | undefined = outline.regionAt(offset);
    while (region && !(region.definition && TYPE_KINDS.has(region.definition.kind))) region = region.outer;
    const base = matches.extends.find(({ node }) => outline.regionAt(node.start) === region);
    return base ? this.expressions.type(base.node) : { kind: "unknown" };
  }

  /** Whether it is a value of a declared type, or one that was constructed. */
  private holdsInstance(value: Expression): boolean {
    const { definitions, defined } = this.file.outline;
    if (value.kind === "definition") {
      const { match, definition } = defined[value.index] ?? {};
      const isVariable = ["property", "variable", "constant"].includes(definition?.kind ?? "");
      const held = match && isVariable ? this.expressions.declared(match) : undefined;
      return held !== undefined && held.kind !== "definition" && this.holdsInstance(held);
    }
    if (value.kind !== "result") return value.kind === "instance";
    const callee = value.of;
    return /^\p{Lu}/u.test(
      callee.kind === "definition" ? (definitions[callee.index]?.name ?? "") : "name" in callee ? callee.name : "",
    );
  }

  private readReference(match: Match): void {
    const name = nameOf(match);
    if (match.variant === "not" || this.taken.has(name.end)) return;
    const isWhole = match.parts.receiver !== undefined || ["word", "member", "inferred"].includes(match.variant);
    if (!isWhole && (this.followsSeparator(name) || this.isInImport(name))) return;
    if (match.variant === "word" && this.expressions.localAt(this.file.source.of(name), name.start, "value")) return;
    if (isWhole) {
      const target = this.expressions.target(match);
      if (match.variant === "inferred") this.add("references", name, target, AS_VALUE);
      else this.addReference(name, target, match.variant === "type" ? "type" : "value");
      if (match.variant === "type") this.respell("call", target);
      this.readMembers(name.end, target);
    } else this.readName(name, senseOf(match) === "type" ? "type" : "value", undefined, match);
  }

  /** A name or a path, and then the members that follow it. */
  private readName(name: Capture, sense: "type" | "value", user?: number, match?: Match): void {
    const { language, source } = this.file;
    const word = source.of(name);
    const local = this.expressions.localAt(word, name.start, sense);
    // Most names are variables that are only passed on, and what they hold does not matter.
    if (local && local.variant !== "injected" && endOf(NEXT_MEMBER, source.text, name.end) === name.end) return;
    const target = match ? this.expressions.target(match) : this.expressions.path([word], name.end, sense);
    const isOwnWord = language.selfNames?.includes(word) || language.baseNames?.includes(word);
    if (match?.variant === "annotation") this.respell("annotation", target);
    if (local?.variant === "injected") this.readInjected(name, local);
    else if (!isOwnWord && !local) this.addReference(name, target, sense, user);
    if (sense === "value") this.readMembers(name.end, target);
  }

  private readMembers(offset: number, first: Expression): void {
    const { language, source } = this.file;
    let [holder, at] = [first, offset];
    while (isKnown(holder) || language.respell?.read) {
      NEXT_MEMBER.lastIndex = at;
      const word = NEXT_MEMBER.exec(source.text)?.[1];
      at = NEXT_MEMBER.lastIndex;
      if (word === undefined || this.taken.has(at)) return;
      const start = at - word.length;
      // `Self::total` may be a method, where `self.total` can only be a field.
      const isScoped = source.text[start - 1] === ":";
      const sense = holder.kind === "instance" && isScoped ? "type" : "value";
      holder = this.expressions.member(holder, word);
      if (isScoped) this.respell("call", holder);
      this.addReference({ start, end: at, line: source.lineAt(at - 1) }, holder, sense);
    }
  }

  private followsSeparator({ start }: Capture): boolean {
    AFTER_SEPARATOR.lastIndex = start;
    return AFTER_SEPARATOR.test(this.file.source.text);
  }

  private isInImport({ start, end }: Capture): boolean {
    const stretch = this.imports[lastAtOrBefore(this.imports, start, (each) => each.start)];
    return stretch !== undefined && end <= stretch.end;
  }

  /** A member of an unknown value could be anything; only a call of one, or what may be a getter, is worth keeping. */
  private addReference(name: Capture, target: Expression, sense: "type" | "value", user?: number): void {
    if (!isKnown(target) && !this.file.language.respell?.read) return;
    this.add("references", name, target, sense === "value" ? AS_VALUE : undefined, user);
    if (sense === "type") return;
    this.respell("read", target);
    this.readWrite("references", name, target);
  }

  private add(predicate: UsePredicate, name: Capture, target: Expression, passed?: Arguments, subject?: number): void {
    this.taken.add(name.end);
    if (target.kind !== "definition" && !("name" in target)) return;
    const user = subject ?? this.file.outline.regionAt(name.start).within ?? FILE_LEVEL;
    const whole = printExpression(target);
    const text = fits(whole) || !("name" in target) ? whole : `${UNKNOWN} ${target.name}`;
    const key = `${name.line} ${user} ${predicate} ${text} ${passed}`;
    if (!fits(text) || this.uses.has(key)) return;
    this.uses.set(
      key,
      passed === undefined ? [user, predicate, text, name.line] : [user, predicate, text, name.line, passed],
    );
  }
}
