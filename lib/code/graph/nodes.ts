import { definitionExpression, type Expression, parseExpression } from "../../model/expressions.ts";
import { type Confidence, derives, type GraphDefinition, type GraphFile, type Predicate } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import {
  ANY_NUMBER,
  FILE_LEVEL,
  type Import,
  type Lookup,
  USE_PREDICATES,
  type Use,
  type UsePredicate,
} from "../../model/references.ts";
import { parseSignature, splitArgument } from "../../model/signatures.ts";
import { usedName } from "./terms.ts";

const BASE_PREDICATES = USE_PREDICATES.filter((predicate) => derives({ predicate }));

const SURE_RULES = ["nesting", "scope", "import", "package", "self", "type", "link", "structure", "dispatch"] as const;
const GUESSING_RULES = ["overload", "global", "member", "pointer", "mention"] as const;

/** How an edge was found. docs/trace.md explains each. */
export type Rule = (typeof SURE_RULES)[number] | (typeof GUESSING_RULES)[number];

export function confidenceOf(rule: Rule): Confidence {
  return GUESSING_RULES.some((guess) => guess === rule) ? "by_name" : "resolved";
}

export interface Edge {
  subject: Node;
  predicate: Predicate;
  object: Node;
  rule: Rule;
  /** In the subject's file; for `contains`, in the object's. */
  line: number;
  /** The use that makes the edge, with all its lines. */
  use?: StatedUse;
}

/** All the uses that one definition makes of one target in the same way. */
export interface StatedUse {
  user: Node;
  predicate: UsePredicate;
  /** As it is stored: a path for `links_to`, a qualified name for `mentions`, and else the text of `target`. */
  text: string;
  target: Expression;
  /** The name that stands on the lines, or the path that is linked. */
  name: string;
  lines: [first: number, ...others: number[]];
  /** For a call, where the parser could tell. */
  argumentCount?: number;
  argumentValues?: Expression[];
  /** Of the arguments that are passed by name. */
  argumentNames?: string[];
}

/** The arguments that a function takes. */
export interface Parameters {
  least: number;
  most: number;
  types?: Expression[];
}

/** A file or a definition. There is one object for each, so nodes compare by identity. */
export class Node {
  readonly children: Node[] = [];
  /** These are set from the lists of `FileReferences` that have the like names. */
  values?: Expression[];
  owner?: Expression;
  implemented?: Expression;
  fields?: Map<string, Expression>;
  parameters?: Parameters;
  /** As lib/model/signatures.ts describes it. */
  signature?: string;
  hidden = false;
  isPartial = false;
  #byName?: Map<string, Node[]>;

  constructor(
    readonly file: File,
    readonly index: number,
    readonly definition?: GraphDefinition,
    readonly parent?: Node,
  ) {
    parent?.children.push(this);
  }

  get id(): string {
    return this.definition?.id ?? this.file.stored.id;
  }

  get name(): string {
    return this.definition?.name ?? this.file.path;
  }

  get label(): string {
    return this.definition?.qualified_name ?? this.file.path;
  }

  get kind(): GraphDefinition["kind"] | "file" {
    return this.definition?.kind ?? "file";
  }

  /** The line on which its name stands. */
  get line(): number {
    return this.definition?.name_line ?? 1;
  }

  /** A test's title is no name that code can use. */
  get isTest(): boolean {
    return this.kind === "test";
  }

  /** Whether it adds a method to a type that it does not stand in. That type may be any, as in C#'s `this T item`. */
  get isExtension(): boolean {
    if (!this.file.looksUp("extension-methods")) return false;
    return (
      this.owner !== undefined || (this.file.looksUp("overloads") && parseSignature(this.signature ?? "").hasReceiver)
    );
  }

  /** Whether a use under another spelling can mean it, as Kotlin's `draught` means `getDraught`. */
  get isRespelt(): boolean {
    return this.file.stored.references.respelt?.some((kind) => kind === this.kind) ?? false;
  }

  /** The children that code can name. */
  childrenNamed(name: string): Node[] {
    const opened = (child: Node): Node[] =>
      child.kind === "enum" && this.file.looksUp("open-enums") ? [...child.children, child] : [child];
    this.#byName ??= groupBy(this.children.filter(({ isTest }) => !isTest).flatMap(opened), (child) => child.name);
    return this.#byName.get(name) ?? [];
  }
}

/** A stored file, arranged for looking things up. */
export class File {
  readonly root: Node;
  readonly definitions: Node[] = [];
  readonly path: string;
  readonly family?: string;
  readonly imports: Import[];
  /** The imports by the name that each binds; wildcards are under `*`. */
  readonly bindings: Map<string, Import[]>;
  readonly exports: Map<string, Expression>;
  #globals?: Set<string>;
  #respellings?: Map<string, [written: string, declared: string][]>;
  #byName?: Map<string, Node[]>;
  readonly #usesByName = new Map<string, StatedUse[]>();
  #basesByType?: Map<Node, StatedUse[]>;
  #usesByUser?: Map<number, Use[]>;
  readonly #statedByUser = new Map<Node, StatedUse[]>();

  constructor(readonly stored: GraphFile) {
    const { family, imports = [], exports = [] } = stored.references;
    this.path = stored.path;
    this.family = family;
    this.imports = imports;
    this.bindings = groupBy(imports, ({ name, alias }) => alias ?? name ?? "");
    this.exports = new Map(exports.map(([name, text]) => [name, parseExpression(text)]));
    this.root = new Node(this, FILE_LEVEL);
    for (const [index, definition] of stored.definitions.entries()) {
      const parent = this.definitions[definition.parent ?? FILE_LEVEL] ?? this.root;
      this.definitions.push(new Node(this, index, definition, parent));
    }
    this.#describeNodes();
  }

  #describeNodes(): void {
    const { values, owners, implemented, parameters, hidden, fields } = this.stored.references;
    for (const [index, text] of values ?? []) {
      const node = this.node(index);
      node.values ??= [];
      node.values.push(parseExpression(text));
    }
    for (const [index, text] of owners ?? []) this.node(index).owner = parseExpression(text);
    for (const [index, text] of implemented ?? []) this.node(index).implemented = parseExpression(text);
    for (const [index, least, most, types] of parameters ?? []) {
      const bound = most === ANY_NUMBER ? Number.POSITIVE_INFINITY : most;
      this.node(index).parameters = { least, most: bound, types: types?.map(parseExpression) };
    }
    for (const index of this.stored.references.partialTypes ?? []) this.node(index).isPartial = true;
    for (const [index, text] of this.stored.references.signatures ?? []) this.node(index).signature = text;
    for (const index of hidden ?? []) this.node(index).hidden = true;
    for (const [index, name, text] of fields ?? []) {
      const type = this.node(index);
      const value = parseExpression(text);
      type.fields = (type.fields ?? new Map()).set(name, value);
      for (const declared of type.childrenNamed(name)) if (declared.kind === "property") declared.values ??= [value];
    }
  }

  /** The definition at an index, or else the file itself. */
  node(index: number): Node {
    return this.definitions[index] ?? this.root;
  }

  /** The innermost definition that has all these lines, or else the file itself. */
  nodeAround(first: number, last = first): Node {
    const includes = ({ definition }: Node): boolean =>
      definition !== undefined && definition.start_line <= first && last <= definition.end_line;
    return this.definitions.findLast(includes) ?? this.root;
  }

  /** Its definitions of that name, at any depth. */
  named(name: string): Node[] {
    this.#byName ??= groupBy(this.definitions, (node) => node.name);
    return this.#byName.get(name) ?? [];
  }

  /** What else the definition may be called, where this file writes a name. */
  declaredNames(written: string): string[] {
    this.#respellings ??= groupBy(this.stored.references.respellings ?? [], ([name]) => name);
    return this.#respellings.get(written)?.map(([, declared]) => declared) ?? [];
  }

  /** The uses that may mean a definition of that name, and are written with another. */
  usesRespelling(declared: string): StatedUse[] {
    const { respellings = [] } = this.stored.references;
    return respellings.flatMap(([written, name]) => (name === declared ? this.usesOf(written) : []));
  }

  /** Whether a comment or string goes on there from an earlier line. */
  isInQuotation(line: number): boolean {
    return this.stored.references.quotations?.some(([first, last]) => first < line && line <= last) ?? false;
  }

  /** Whether a parameter or local variable hides that name of the top level there. */
  isShadowed(name: string, line: number): boolean {
    const { shadows = [] } = this.stored.references;
    return shadows.some(([hidden, first, last]) => hidden === name && first <= line && line <= last);
  }

  declaresGlobal(name: string): boolean {
    this.#globals ??= new Set(this.stored.references.globals);
    return this.#globals.has(name);
  }

  looksUp(way: Lookup): boolean {
    return this.stored.references.lookups?.includes(way) ?? false;
  }

  /** The uses whose target ends in that name, or is that `#3`. */
  usesOf(name: string): StatedUse[] {
    const uses =
      this.#usesByName.get(name) ??
      this.#stated(this.stored.uses({ word: name }).filter((use) => usedName(use) === name));
    this.#usesByName.set(name, uses);
    return uses;
  }

  /** The uses that are written with that name, of the file's own definitions too. */
  usesSpelt(name: string): StatedUse[] {
    const own = this.named(name).map(({ index }) => definitionExpression(index));
    return [name, ...own].flatMap((each) => this.usesOf(each));
  }

  usesBy(user: Node): StatedUse[] {
    this.#usesByUser ??= groupBy(this.stored.uses(), ([index]) => index);
    const uses = this.#statedByUser.get(user) ?? this.#stated(this.#usesByUser.get(user.index) ?? []);
    this.#statedByUser.set(user, uses);
    return uses;
  }

  /** The `extends` and `implements` of a type. Most files are read for these alone. */
  basesStatedBy(type: Node): StatedUse[] {
    this.#basesByType ??= groupBy(this.#stated(this.stored.uses({ predicates: BASE_PREDICATES })), ({ user }) => user);
    return this.#basesByType.get(type) ?? [];
  }

  #stated(uses: Use[]): StatedUse[] {
    const stated = new Map<string, StatedUse>();
    for (const use of uses) {
      const [user, predicate, text, line, passed] = use;
      const key = `${user} ${predicate} ${text}\n${passed}`;
      const earlier = stated.get(key);
      if (earlier) {
        earlier.lines.push(line);
        continue;
      }
      const target = parseExpression(text);
      const listed = Array.isArray(passed) ? passed.map(splitArgument) : undefined;
      stated.set(key, {
        user: this.node(user),
        predicate,
        text,
        target,
        name: target.kind === "definition" ? this.node(target.index).name : usedName(use),
        lines: [line],
        argumentCount: Array.isArray(passed) ? passed.length : passed,
        argumentValues: listed?.map(({ expression }) => parseExpression(expression)),
        argumentNames: listed?.flatMap(({ name }) => name ?? []),
      });
    }
    return [...stated.values()];
  }
}
