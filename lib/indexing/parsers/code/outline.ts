import {
  CALLABLE_KINDS,
  DEFINITION_KINDS,
  type Definition,
  type DefinitionKind,
  TYPE_KINDS,
} from "../../../model/structure.ts";
import { type Capture, firstAtEach, type Match, type Matches, nameOf } from "./captures.ts";
import { TooComplex } from "./grammar.ts";
import { lastAtOrBefore, type Source } from "./source.ts";
import { pathNames, typeName } from "./spelling.ts";

/** Deeper than people nest functions. It bounds qualified names and every walk outward through scopes. */
const MAX_NESTING = 100;
const MAX_NAME_LENGTH = 200;
export const CONSTANT_CASE = /^_*[A-Z][A-Z\d_]+$/;
const VARIABLE_KINDS: ReadonlySet<DefinitionKind> = new Set(["constant", "variable"]);

/** What a name means inside a region: a definition, or else a local variable. */
export interface Binding {
  match: Match;
  index?: number;
  /** Set for a name that is imported inside a function, where it hides the file's own. */
  isImport?: boolean;
}

/** A stretch of the file that can hold names: the file, a definition, an extension or an unnamed scope. */
export interface Region {
  start: number;
  end: number;
  depth: number;
  outer?: Region;
  match?: Match;
  definition?: Definition;
  /** The index of the innermost definition that includes the region. */
  within?: number;
  /** The type named by a definition or extension that stands outside it. */
  owner?: Capture;
  /** In source order for each name. */
  bindings?: Map<string, Binding[]>;
}

/** A file's definitions and the names that each part of it can see. */
export class Outline {
  readonly definitions: Definition[] = [];
  /** The region of each definition. */
  readonly defined: Region[] = [];
  /** The matches that look like a definition, and assign to a name that has one already. */
  readonly reassignments: Match[] = [];
  readonly file: Region = { start: 0, end: Number.POSITIVE_INFINITY, depth: 0 };
  readonly regions: Region[] = [];
  /** The first line of each run of comments and attributes, by its last. */
  private readonly docs = new Map<number, number>();

  constructor(
    private readonly source: Source,
    matches: Matches,
  ) {
    for (const { node } of matches.doc.toSorted((a, b) => a.node.start - b.node.start)) {
      if (source.startsItsLine(node)) this.docs.set(source.endLine(node), this.docs.get(node.line - 1) ?? node.line);
    }

    // `local cart = require("cart")` looks like a definition too.
    const taken = new Set(matches.import.flatMap(({ parts }) => [parts.name?.start, parts.alias?.start]));
    const untaken = (all: Match[]): Match[] =>
      firstAtEach(all, (match) => nameOf(match).start).filter((match) => !taken.has(nameOf(match).start));
    // `TEST(Cart, Rounds) { … }` looks like a function too.
    const tests = new Set(matches.definition.flatMap(({ variant, node }) => (variant === "test" ? node.start : [])));
    const named = untaken(matches.definition).filter(
      ({ variant, node }) => variant === "test" || !tests.has(node.start),
    );
    const bodies = new Set(matches.scope.flatMap(({ variant, node }) => (variant === "not" ? node.start : [])));
    const scopes = matches.scope.filter(({ node }) => !bodies.has(node.start));
    const nested = [...this.accessors(matches.accessor, named), ...named, ...matches.extension, ...scopes];
    for (const match of nested.sort((a, b) => a.node.start - b.node.start || b.node.end - a.node.end)) this.open(match);

    for (const match of named) taken.add(nameOf(match).start);
    for (const match of untaken(matches.local)) {
      if (match.variant !== "not") this.bind(this.regionAt(match.node.start), { match });
    }
    for (const match of matches.import) {
      const name = match.parts.alias ?? match.parts.name;
      const region = this.regionAt(match.node.start);
      if (name && region !== this.file) this.bind(region, { match: { ...match, parts: { name } }, isImport: true });
    }
    for (const { node } of matches.local.filter(({ variant }) => variant === "not")) {
      const { bindings } = this.regionAt(node.start);
      for (const { match } of bindings?.get(source.of(node)) ?? []) this.reassignments.push(match);
      bindings?.delete(source.of(node));
    }
    for (const { bindings } of [this.file, ...this.regions]) {
      for (const same of bindings?.values() ?? []) same.sort((a, b) => a.match.node.start - b.match.node.start);
    }
  }

  /** The innermost region that includes the offset. */
  regionAt(offset: number): Region {
    const index = lastAtOrBefore(this.regions, offset, startOf);
    let region = (index < 0 ? undefined : this.regions[index]) ?? this.file;
    while (region.outer && region.end <= offset) region = region.outer;
    return region;
  }

  /** The getters and setters that are generated for fields, unless their class has a method of that name. */
  private accessors(fields: Match[], named: Match[]): Match[] {
    if (fields.length === 0) return [];
    const types = named.filter(({ variant }) => variant === "class");
    const inType = ({ start }: Capture, name: string): string =>
      `${types.findLast(({ node }) => node.start <= start && start < node.end)?.node.start} ${name}`;
    const written = new Set(named.map((match) => inType(match.node, this.source.of(nameOf(match)))));
    const distinct = firstAtEach(fields, (match) => 2 * nameOf(match).start + Number(match.variant === "set"));
    return distinct.flatMap(({ variant, node, pattern, parts: { name = node, type } }): Match[] => {
      const verb = variant === "get" && type && this.source.of(type) === "boolean" ? "is" : variant;
      const spelling = verb + this.source.of(name).replace(/^./u, (first) => first.toUpperCase());
      const parts = variant === "get" ? { name, type } : { name };
      return written.has(inType(node, spelling))
        ? []
        : [{ role: "definition", variant: "method", node, pattern, parts, spelling }];
    });
  }

  private open(match: Match): void {
    const { start, end } = match.node;
    let outer = this.regionAt(start);
    // One statement can declare several names, as in `int a, b;`.
    if (outer.outer && outer.definition && match.role === "definition" && outer.start === start && outer.end === end) {
      outer = outer.outer;
    }
    if (outer.depth >= MAX_NESTING) throw new TooComplex(`it nests more than ${MAX_NESTING} scopes`);
    const region: Region = { start, end, depth: outer.depth + 1, outer, match, within: outer.within };
    region.owner = match.parts.owner ?? (outer.match?.role === "extension" ? outer.owner : undefined);
    // A parameter that declares a property: the property is the class's, and the text is still the constructor's.
    if (match.variant === "property" && outer.definition?.kind === "method" && outer.outer) {
      this.define(match, region, outer.outer);
    } else if (match.role !== "definition" || this.define(match, region, outer)) this.regions.push(region);
  }

  /** False when the match is no definition after all: a local variable, or one more assignment to a name. */
  private define(match: Match, region: Region, outer: Region): boolean {
    const { name, scope } = this.nameAndScope(match);
    const isTest = match.variant === "test";
    if (!name || name.length > MAX_NAME_LENGTH || name.includes("\n")) return false;
    const parent = this.definitions[outer.within ?? -1];
    const isMember = Boolean(region.owner) || (outer.definition !== undefined && TYPE_KINDS.has(outer.definition.kind));
    const declared = match.variant === "variable" && CONSTANT_CASE.test(name) ? "constant" : kindOf(match);
    if (VARIABLE_KINDS.has(declared)) {
      if (isInsideCode(outer)) {
        this.bind(outer, { match });
        return false;
      }
      if (outer.bindings?.get(name)?.some(({ index }) => index !== undefined)) {
        this.reassignments.push(match);
        return false;
      }
    }
    const owner = region.owner && typeName(this.source.of(region.owner).replace(/<.*>$/s, ""))?.at(-1);
    const qualifier = owner && owner !== parent?.name ? [parent?.qualified_name, owner] : [parent?.qualified_name];
    const { signature } = match.parts;
    region.definition = {
      kind: isMember ? memberKind(declared) : declared,
      name,
      qualified_name: [...qualifier, scope, name].filter(Boolean).join(isTest ? " > " : "."),
      ...(signature && { signature: this.source.of(signature).replace(/\s+/g, " ").slice(0, MAX_NAME_LENGTH) }),
      start_line: this.firstLine(match.node, parent),
      end_line: this.source.endLine(match.node),
      name_line: nameOf(match).line,
      ...(parent && { parent: outer.within }),
    };
    region.within = this.definitions.push(region.definition) - 1;
    this.defined.push(region);
    // A constructor that is named after its type must not hide it.
    const isConstructor = isMember && name === parent?.name && CALLABLE_KINDS.has(declared);
    if (!region.owner && !isTest && !isConstructor) this.bind(outer, { match, index: region.within });
    return true;
  }

  /** A module declared as `Shop.Cart` is named `Cart`. Ruby declares an attribute by a symbol, `:items`. */
  private nameAndScope(match: Match): { name: string; scope?: string } {
    const written = match.spelling ?? this.source.unquoted(nameOf(match));
    if (match.variant === "test") return { name: written.replace(/\s+/g, " ").trim().slice(0, MAX_NAME_LENGTH) };
    const path = match.variant === "module" ? pathNames(written) : undefined;
    return { name: path?.pop() ?? written.replace(/^:\b/, ""), scope: path?.join(".") };
  }

  /** Takes in the comments and attributes directly above, unless they stand above the parent too. */
  private firstLine({ line }: Capture, parent: Definition | undefined): number {
    if (parent && line <= parent.name_line) return line;
    return Math.max(this.docs.get(line - 1) ?? line, parent?.start_line ?? 1);
  }

  private bind(region: Region, binding: Binding): void {
    const { name } = this.nameAndScope(binding.match);
    region.bindings ??= new Map();
    const same = region.bindings.get(name);
    if (same) same.push(binding);
    else region.bindings.set(name, [binding]);
  }
}

function startOf({ start }: Region): number {
  return start;
}

function kindOf({ variant }: Match): DefinitionKind {
  const kind = DEFINITION_KINDS.find((known) => known === variant);
  if (!kind) throw new Error(`The query captures @definition.${variant}, which is no kind of definition.`);
  return kind;
}

function memberKind(kind: DefinitionKind): DefinitionKind {
  if (kind === "function") return "method";
  return kind === "variable" ? "property" : kind;
}

function isInsideCode({ match, definition }: Region): boolean {
  return definition ? CALLABLE_KINDS.has(definition.kind) || definition.kind === "test" : match?.role === "scope";
}
