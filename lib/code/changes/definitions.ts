/** Pairs the definitions of changed files with what they were. A definition has a name and a text, so no diff is needed. */
import type { Change } from "../../model/changes.ts";
import { groupBy } from "../../model/lists.ts";
import type { Definition } from "./outline.ts";

/** The share of their words that two bodies must have in common to be one definition under two names. */
const SIMILAR = 0.75;
/** Shorter bodies resemble each other by chance. */
const MIN_WORDS_TO_RESEMBLE = 12;
/** Each removed definition is compared with each added one, so beyond this only equal texts count as renamed. */
const MAX_COMPARISONS = 20_000;

export interface DefinitionChange {
  /** `moved`: the same text in another file, or in a type that was renamed. That is no change, but uses may dangle. */
  change: Change | "moved";
  before?: Definition;
  after?: Definition;
}

/** The side of a change that says where it is. */
export function placeOf({ before, after }: DefinitionChange): Definition {
  const definition = after ?? before;
  if (!definition) throw new Error("A change has at least one side");
  return definition;
}

export function changesSignature({ before, after }: DefinitionChange): boolean {
  return (
    before !== undefined && after !== undefined && unnamed(before, before.signature) !== unnamed(after, after.signature)
  );
}

function unnamed({ span }: Definition, text: string): string {
  return text.replace(/[\p{L}\p{N}_$]+/gu, (word) => (word === span.name ? "\0" : word));
}

function withoutDeclaredName(definition: Definition): string {
  const { name, name_line, start_line } = definition.span;
  const lines = definition.content.split("\n").slice(name_line - start_line);
  const words = lines.join(" ").split(/([^\p{L}\p{N}_$]+)/u);
  return words
    .with(Math.max(0, words.indexOf(name)), "")
    .join("")
    .replace(/\s+/g, " ");
}

function wordsOf(definition: Definition): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of definition.content.match(/[\p{L}\p{N}_$]+/gu) ?? []) {
    if (word !== definition.span.name) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

/** Dice's coefficient, and 0 for bodies too short to tell. */
function resemblance(one: Map<string, number>, other: Map<string, number>): number {
  let shared = 0;
  let total = 0;
  for (const [word, count] of one) shared += Math.min(count, other.get(word) ?? 0);
  for (const count of [...one.values(), ...other.values()]) total += count;
  return total < 2 * MIN_WORDS_TO_RESEMBLE ? 0 : (2 * shared) / total;
}

class Pairing {
  /** From each later definition to what it was. */
  readonly origins = new Map<Definition, Definition>();
  readonly #successors = new Map<Definition, Definition>();

  constructor(
    public before: Definition[],
    public after: Definition[],
  ) {}

  /** The name that an earlier definition would have now, if only its holders had been renamed. */
  inheritedName(definition: Definition): string {
    const { parent, span } = definition;
    const holder = parent && this.#successors.get(parent);
    if (!parent || !holder || !span.qualified_name.startsWith(parent.span.qualified_name)) return span.qualified_name;
    return holder.span.qualified_name + span.qualified_name.slice(parent.span.qualified_name.length);
  }

  /** Pairs, in order, those that are left and have the same key. */
  pairBy(keyOf: (definition: Definition) => string, isEligible = (_definition: Definition): boolean => true): void {
    if (this.before.length === 0 || this.after.length === 0) return;
    const waiting = groupBy(this.after.filter(isEligible).reverse(), keyOf);
    for (const earlier of this.before.filter(isEligible)) this.#pair(earlier, waiting.get(keyOf(earlier))?.pop());
    this.#dropPaired();
  }

  /** Pairs those that are left with their likeliest successor in the same file. */
  pairByResemblance(isEligible: (definition: Definition) => boolean): void {
    const placeOf = ({ file, span }: Definition): string => `${file.path}\0${span.kind}`;
    const later = groupBy(this.after.filter(isEligible), placeOf);
    let comparisons = 0;
    for (const [place, earlier] of groupBy(this.before.filter(isEligible), placeOf)) {
      const candidates = later.get(place) ?? [];
      comparisons += earlier.length * candidates.length;
      if (comparisons > MAX_COMPARISONS) break;
      const [earlierWords, laterWords] = [earlier.map(wordsOf), candidates.map(wordsOf)];
      const pairs = earlierWords.flatMap((one, from) =>
        laterWords.map((other, to) => ({ from: earlier[from], to: candidates[to], score: resemblance(one, other) })),
      );
      const likely = pairs.filter(({ score }) => score >= SIMILAR).sort((a, b) => b.score - a.score);
      for (const { from, to } of likely) if (from && !this.#successors.has(from)) this.#pair(from, to);
    }
    this.#dropPaired();
  }

  #pair(earlier: Definition, later: Definition | undefined): void {
    if (!later || this.origins.has(later)) return;
    this.origins.set(later, earlier);
    this.#successors.set(earlier, later);
  }

  #dropPaired(): void {
    this.before = this.before.filter((definition) => !this.#successors.has(definition));
    this.after = this.after.filter((definition) => !this.origins.has(definition));
  }
}

const depthOf = ({ parent }: Definition): number => (parent ? depthOf(parent) + 1 : 0);

/** Every difference between two sets of definitions, from the files on either side of a change. */
export function changedDefinitions(before: Definition[], after: Definition[]): DefinitionChange[] {
  const pairing = new Pairing(before, after);
  const name = (definition: Definition): string => pairing.inheritedName(definition);
  const here = (definition: Definition): string => `${definition.file.path}\0${name(definition)}`;
  const body = (definition: Definition): string => unnamed(definition, definition.content.replace(/\s+/g, " "));

  // Holders come before their members, so that the members of a renamed class are found under its new name.
  const deepest = after.reduce((most, definition) => Math.max(most, depthOf(definition)), 0);
  for (let depth = 0; depth <= deepest; depth++) {
    const isDue = (definition: Definition): boolean => depthOf(definition) <= depth;
    // Overloads share a name, so those that are still the same go first.
    pairing.pairBy((each) => `${here(each)}\0${each.ownText}`, isDue);
    pairing.pairBy((each) => `${here(each)}\0${each.signature}`, isDue);
    pairing.pairBy(here, isDue);
    pairing.pairBy((each) => `${name(each)}\0${each.ownText}`, isDue);
    const place = (each: Definition): string =>
      `${each.span.kind}\0${each.file.path}\0${each.parent && name(each.parent)}`;
    pairing.pairBy((each) => `${place(each)}\0${body(each)}`, isDue);
    // The old name may still stand in the body, as a recursive call or as something else.
    pairing.pairBy((each) => `${place(each)}\0${withoutDeclaredName(each)}`, isDue);
    pairing.pairByResemblance(isDue);
    // Moved to another file, and edited.
    pairing.pairBy((each) => `${each.span.kind}\0${name(each)}\0${each.file.language}`, isDue);
  }

  const paired = [...pairing.origins].flatMap(([later, earlier]): DefinitionChange[] => {
    const sides = { before: earlier, after: later };
    if (pairing.inheritedName(earlier) !== later.span.qualified_name) return [{ change: "renamed", ...sides }];
    if (earlier.ownText !== later.ownText) return [{ change: "changed", ...sides }];
    const isInPlace =
      earlier.file.path === later.file.path && earlier.span.qualified_name === later.span.qualified_name;
    return isInPlace ? [] : [{ change: "moved", ...sides }];
  });
  return [
    ...paired,
    ...pairing.before.map((earlier): DefinitionChange => ({ change: "removed", before: earlier })),
    ...pairing.after.map((later): DefinitionChange => ({ change: "added", after: later })),
  ];
}
