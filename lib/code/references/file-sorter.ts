import type { Expression } from "../../model/expressions.ts";
import { derives, isInProse } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import { AS_VALUE } from "../../model/references.ts";
import type { File, Node, StatedUse } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { isFunction, isProse, type Sense } from "../graph/values.ts";
import { type Meaning, Meanings } from "./meanings.ts";
import { type LineSyntax, lineSyntaxOf, type Occurrence, occurrencesIn } from "./occurrences.ts";
import type { Target } from "./target.ts";

export const REFERENCE_KINDS = ["definition", "call", "import", "type", "read", "write", "text"] as const;
export type ReferenceKind = (typeof REFERENCE_KINDS)[number];

/** What one occurrence of a word is. */
export interface Finding {
  kind: ReferenceKind;
  meaning: Meaning;
  /** Where the parser knew it as a use or an import: what to evaluate, should another project publish it. */
  stated?: { place: Node; expression: Expression };
}

type LineFinding = Finding & { line: number };

export const IN_TEXT: Finding = { kind: "text", meaning: "unknown" };

const UNPARSED_SYNTAX = lineSyntaxOf();

/** A line that only passes names on. */
const IMPORT_OR_EXPORT =
  /^\s*(?:import\b|export\s*(?:type\s*)?\{|export\s+default\s+[\w$]+;?\s*$|from\s|(?:pub\S*\s+)?use\s)/;

export function senseOf({ predicate, argumentCount }: StatedUse, target: Target): Sense {
  if (predicate === "calls") return "callee";
  // A method that is named and not called, as in `Cart::total`, is stated as a type is.
  if (argumentCount !== AS_VALUE && target.inCode.some(isFunction)) return "callee";
  return target.isType ? "type" : "value";
}

export function kindOf(use: StatedUse, target: Target): ReferenceKind {
  if (use.predicate === "calls") return "call";
  return use.predicate !== "references" || target.isType ? "type" : "read";
}

/** To the parser, an assignment and an export are uses like any other. */
function kindOnLine({ kind }: Finding, occurrences: Occurrence[], text: string): ReferenceKind {
  if ((kind === "read" || kind === "type") && IMPORT_OR_EXPORT.test(text)) return "import";
  const isWrite = occurrences.some(({ isQuoted, action }) => action === "write" && !isQuoted);
  return kind === "read" && isWrite ? "write" : kind;
}

function doubted(meaning: Meaning): Meaning {
  return meaning === "target" ? "unknown" : meaning;
}

/** All that can be said of a line of a file whose structure is not known. */
export function readUnparsed(text: string, target: Target): Finding[] {
  return occurrencesIn(text, target.pattern, UNPARSED_SYNTAX).map(({ isQuoted, action }) =>
    isQuoted ? IN_TEXT : { kind: action, meaning: "unknown" },
  );
}

/** Says what the target's word means on each line of one file. */
export class FileSorter {
  readonly #meanings: Meanings;
  readonly #syntax: LineSyntax;
  /** What the parser stated, by line. */
  readonly #stated: Map<number, LineFinding[]>;

  constructor(
    resolver: Resolver,
    private readonly file: File,
    private readonly target: Target,
  ) {
    this.#meanings = new Meanings(resolver, target);
    this.#syntax = lineSyntaxOf(file.stored.references);
    this.#stated = groupBy([...this.#definitions(), ...this.#imports(), ...this.#uses()], ({ line }) => line);
  }

  /** One finding for each occurrence, or fewer where the parser counts several as one. */
  findingsOn(line: number, text: string): Finding[] {
    const { file, target } = this;
    const occurrences = occurrencesIn(text, target.pattern, this.#syntax);
    const stated = (this.#stated.get(line) ?? []).map(
      (finding): Finding => ({
        ...finding,
        kind: kindOnLine(finding, occurrences, text),
        meaning: this.#isWrittenAsStated(finding, occurrences) ? finding.meaning : doubted(finding.meaning),
      }),
    );
    if (stated.length >= occurrences.length) return stated;

    const inCode = file.isInQuotation(line) ? [] : occurrences.filter(({ isQuoted }) => !isQuoted);
    const guesses = stated.length < inCode.length ? this.#unstated(inCode, stated) : [];
    return [
      ...stated,
      ...guesses.map((occurrence) => this.#guess(occurrence, line, text)),
      ...(inCode.length < occurrences.length ? [IN_TEXT] : []),
    ];
  }

  /**
   * The parser states a local variable as the value that it holds: after `const { load } = store`, `load()` is a call
   * of `store.load`. That line reaches the target, but its word is the variable's name.
   */
  #isWrittenAsStated({ kind, line, stated }: LineFinding, occurrences: Occurrence[]): boolean {
    if (!stated || kind === "import" || occurrences.some(({ isMember }) => isMember)) return true;
    const isKey = kind !== "call" && occurrences.some(({ mayBeKey }) => mayBeKey);
    if (stated.expression.kind === "member") return isKey || this.file.looksUp("implicit-self");
    return !this.file.isShadowed(this.target.word, line) || occurrences.length > 1;
  }

  #definitions(): LineFinding[] {
    return this.file
      .named(this.target.word)
      .filter((node) => (!isProse(node) && node.kind !== "test") || this.target.is(node))
      .map((node) => ({ line: node.line, kind: "definition", meaning: this.#meanings.ofDefinition(node) }));
  }

  #imports(): LineFinding[] {
    const { file, target } = this;
    return file.imports.flatMap((stated): LineFinding[] => {
      const { line, name, alias } = stated;
      if (line === undefined || (name !== target.word && alias !== target.word)) return [];
      const expression: Expression = { kind: "name", name: alias ?? target.word };
      const meaning = this.#meanings.ofImport(file, stated);
      return [{ line, kind: "import", meaning, stated: { place: file.root, expression } }];
    });
  }

  #uses(): LineFinding[] {
    return this.file
      .usesSpelt(this.target.word)
      .filter((use) => !isInProse(use))
      .flatMap((use) => {
        const place = derives(use) ? (use.user.parent ?? use.user) : use.user;
        const meaning = this.#meanings.ofExpression(place, use.target, senseOf(use, this.target));
        const kind = kindOf(use, this.target);
        return use.lines.map((line) => ({ line, kind, meaning, stated: { place, expression: use.target } }));
      });
  }

  /** The occurrences that the parser may have passed over: members if it stated too few of them, and so for names. */
  #unstated(occurrences: Occurrence[], stated: Finding[]): Occurrence[] {
    const statedMembers = stated.filter((finding) => finding.stated?.expression.kind === "member").length;
    const members = occurrences.filter(({ isMember }) => isMember);
    const names = occurrences.filter(({ isMember }) => !isMember);
    return [
      ...(members.length > statedMembers ? members : []),
      ...(names.length > stated.length - statedMembers ? names : []),
    ];
  }

  /** The parser leaves out local variables, keys, labels and members of values whose type it does not know. */
  #guess({ isMember, mayBeKey, action }: Occurrence, line: number, text: string): Finding {
    const { file, target } = this;
    const { word } = target;
    const isListed = IMPORT_OR_EXPORT.test(text);
    const isOfType = action === "read" && target.isType;
    const kind = isListed ? "import" : isOfType ? "type" : action;
    if (isMember || (mayBeKey && target.mayBeMember) || file.stored.partial) return { kind, meaning: "unknown" };

    // Where a method and a variable may share a name, only a call can mean the method.
    const isOfMethod = !target.isUndefined && target.inCode.every((node) => node.kind === "method");
    const isVariable = isOfMethod && action !== "call" && !isListed && file.looksUp("methods-apart");
    if (isVariable || file.isShadowed(word, line)) return { kind, meaning: "other" };
    const place = file.nodeAround(line);
    if (this.#meanings.isUnbound(place, word)) {
      const isDefinedHere = file.named(word).some((node) => target.is(node) && !target.mayBeMember);
      return { kind, meaning: isListed || isDefinedHere || target.isUndefined ? "unknown" : "other" };
    }
    const meaning = this.#meanings.ofExpression(place, { kind: "name", name: word }, isOfType ? "type" : "value");
    // The name would mean the target here, but it may be a key or a label.
    return { kind, meaning: isListed ? meaning : doubted(meaning) };
  }
}
