/** Says what the name at one place of a file means. */
import { definitionIndex, isName } from "../../model/expressions.ts";
import { type Confidence, isInProse } from "../../model/graph.ts";
import { confidenceOf, type File, type Node, type StatedUse } from "../graph/nodes.ts";
import type { Resolution, Resolver } from "../graph/resolver.ts";
import { isMember, isProse } from "../graph/values.ts";
import { lineSyntaxOf, type Occurrence, occurrencesIn, wordPattern } from "./occurrences.ts";

export interface Cursor {
  line: number;
  /** The line's text, and the offset in it. */
  text: string;
  offset: number;
}

export interface NameMeaning {
  /** Empty where the cursor is on no name. */
  name: string;
  /** `outside`: it is the language's or a package's. `local`: a parameter or variable that is no definition. */
  origin: "project" | "outside" | "local" | "unknown";
  confidence: Confidence;
  nodes: Node[];
}

/** The marks around a word are part of some names: `#dispatch`, `empty?`. */
const NAME = /([#@$]?)([\p{L}\p{N}\p{M}_$]+)([?!]?)/gu;

export function nameAt(resolver: Resolver, file: File, { line, text, offset }: Cursor): NameMeaning {
  const found = [...text.matchAll(NAME)].find(
    ({ index, 0: whole }) => index <= offset && offset < index + whole.length,
  );
  if (!found) return { name: "", origin: "unknown", confidence: "by_name", nodes: [] };
  const [, prefix = "", word = "", suffix = ""] = found;
  const start = found.index + prefix.length;
  const occurrences = occurrencesIn(text, wordPattern(word), lineSyntaxOf(file.stored.references));
  const occurrence = occurrences.find((each) => each.start === start);
  const place = {
    resolver,
    file,
    line,
    occurrence,
    before: text.slice(0, found.index),
    isAlone: occurrences.length < 2,
  };

  const setter = occurrence?.action === "write" ? [`${word}=`] : [];
  for (const name of new Set([...setter, prefix + word, word + suffix, word])) {
    const stated = statedAt(place, name);
    if (stated && (stated.nodes.length > 0 || stated.origin === "outside")) return { name, ...stated };
  }
  return guessedAt(place, prefix === "#" ? prefix + word : word);
}

interface NamePlace {
  resolver: Resolver;
  file: File;
  line: number;
  occurrence?: Occurrence;
  /** The text of the line before the name. */
  before: string;
  /** Whether the line has the word only once. */
  isAlone: boolean;
}

type Answer = Omit<NameMeaning, "name">;

/** What the parser stated there: a definition, an import or a use. */
function statedAt(place: NamePlace, name: string): Answer | undefined {
  const { resolver, file, line, occurrence, before } = place;
  const imports = file.imports.filter((stated) => stated.line === line);
  const taking = imports.filter((stated) => stated.name === name || stated.alias === name);
  if (taking.length > 0 && !occurrence?.isQuoted) {
    const taken = taking.map((stated) => resolver.resolveImport(file, stated));
    const values = taking.map((stated) => resolver.evaluator.names.imported(stated, file, "value"));
    const nodes = values.flatMap((value) => (value.is === "definition" ? value.node : []));
    return { ...answerOf(taken), ...(nodes.length > 0 && { nodes: [...new Set(nodes)] }) };
  }

  const defined = file.named(name).filter((node) => node.line === line && !node.isTest);
  const isFirst = !wordPattern(name).test(before);
  if (defined.length > 0 && isFirst) return { origin: "project", confidence: "resolved", nodes: defined };

  const uses = file.usesSpelt(name).filter((use) => use.lines.includes(line) && (isInProse(use) || fits(use, place)));
  if (uses.length > 0)
    return answerOf(
      nearest(uses, before).map((use) => resolver.resolveUse(use)),
      true,
    );

  // A word of a module's path leads to the module.
  const naming = imports.filter(({ module }) => module.some((key) => key.split(/[/.-]/).includes(name)));
  if (naming.length === 0) return undefined;
  const nodes = naming.flatMap(({ module }) => resolver.modules.files(module, file).map(({ root }) => root));
  return { origin: nodes.length > 0 ? "project" : "outside", confidence: "resolved", nodes: [...new Set(nodes)] };
}

/** Whether a use is written as this occurrence is, where the line has several. */
function fits({ target }: StatedUse, { occurrence, isAlone }: NamePlace): boolean {
  if (isAlone || !occurrence) return true;
  const isOfMember = target.kind === "member" && target.of.kind !== "within";
  return isOfMember ? occurrence.isMember || occurrence.mayBeKey : !occurrence.isMember;
}

/** Of `cart.total + tax.total`, the use whose receiver is the word before the name, if that tells. */
function nearest(uses: StatedUse[], before: string): StatedUse[] {
  const receiver = /([\p{L}\p{N}_$]+)(?:\([^()]*\))?\W{1,3}$/u.exec(before.slice(-200))?.[1]?.toLowerCase();
  const receiverOf = ({ text, user }: StatedUse): string | undefined =>
    text
      .split(" ")
      .map((part) => user.file.definitions[definitionIndex(part) ?? -1]?.name ?? part)
      .filter(isName)
      .at(-2)
      ?.toLowerCase();
  const isOwn = receiver === "this" || receiver === "self";
  const fitting = uses.filter((use) => receiverOf(use) === (isOwn ? use.user.parent?.name.toLowerCase() : receiver));
  return fitting.length > 0 ? fitting : uses;
}

/** `areRivals`: each resolution may be of another occurrence on the line, so they are sure only if they agree. */
function answerOf(resolutions: Resolution[], areRivals = false): Answer {
  const nodes = [...new Set(resolutions.flatMap((each) => each.nodes))];
  const isOutside = nodes.length === 0 && resolutions.every(({ meaning }) => meaning === "foreign");
  if (isOutside) return { origin: "outside", confidence: "resolved", nodes };
  const isSure = ({ meaning, rule, nodes: own }: Resolution): boolean =>
    meaning === "project" && confidenceOf(rule) === "resolved" && (!areRivals || own.length === nodes.length);
  const confidence = resolutions.every(isSure) ? "resolved" : "by_name";
  return { origin: nodes.length > 0 ? "project" : "unknown", confidence, nodes };
}

/** The parser states no local variable, and no member of a value whose type it does not know. */
function guessedAt({ resolver, file, line, occurrence }: NamePlace, name: string): NameMeaning {
  const isPlain = occurrence && !occurrence.isMember && !occurrence.mayBeKey && !occurrence.isQuoted;
  if (isPlain && file.family && !file.stored.partial && !file.isInQuotation(line)) {
    const value = resolver.evaluator.settle(resolver.evaluator.evaluate(file.nodeAround(line), { kind: "name", name }));
    const isStated = file.usesOf(name).some((use) => use.lines.includes(line));
    if (file.isShadowed(name, line) || (value.is === "foreign" && !isStated)) {
      return { name, origin: "local", confidence: "by_name", nodes: [] };
    }
  }
  const anywhere = resolver.evaluator.names.definers(name) ?? [];
  const named = [...new Set([...file.named(name), ...anywhere])].filter((node) => !isProse(node) && !node.isTest);
  const members = occurrence?.isMember ? named.filter(isMember) : [];
  const nodes = members.length > 0 ? members : named;
  return { name, origin: nodes.length > 0 ? "project" : "unknown", confidence: "by_name", nodes };
}
