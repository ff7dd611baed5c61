/**
 * Works out which pieces of text a line must have for a pattern to match it. They choose the text to read, and may
 * let through lines that do not match, but never hold back one that does.
 */
import type { Literals } from "../../model/grep.ts";
import { type CharSet, membersOf } from "./char-sets.ts";
import type { PatternTree } from "./tree.ts";

/** A class with more members than this says too little to be spelt out. */
const MAX_CLASS_MEMBERS = 8;
/** How many ways there may be to spell one stretch of a pattern before it is split in two. */
const MAX_SPELLINGS = 16;
/** More clauses than these hardly narrow the search, and each costs a pass over the text. */
const MAX_CLAUSES = 3;
/** The start of a long literal is as good as all of it. */
const MAX_LITERAL_CHARS = 48;

/** A plain search for a clause may compare all its characters at each place in the text. */
const MAX_CHARS_TRIED = 128;
const MAX_LITERALS_TRIED = 64;

/** The long s and the Kelvin sign, the only other letters that fold to ASCII ones. */
const RARE_CASES = new Map([
  ["\u017f", "s"],
  ["\u212a", "k"],
]);

interface Knowledge {
  /** All the texts that this part can match, if they are few. */
  spellings?: string[];
  /** What any match of it has. */
  clauses: Literals;
}

export function literalsOf(tree: PatternTree): Literals {
  const rareCases = new Set<string>();
  const clauses = bestFirst(clausesOf(knowledgeOf(tree, rareCases))).slice(0, MAX_CLAUSES);
  // Spelling them out would double the spellings at every `s` and `k`. Any line that has one is let through instead.
  return clauses.map((clause) => [
    ...new Set([...clause.map((literal) => shortened(literal, MAX_LITERAL_CHARS)), ...rareCases]),
  ]);
}

/** Clauses that let through all that these do, and are cheap to look for in any text. */
export function quickToTry(literals: Literals): Literals {
  return literals
    .filter(({ length }) => length <= MAX_LITERALS_TRIED)
    .map((clause) => clause.map((literal) => shortened(literal, MAX_CHARS_TRIED / clause.length)));
}

function shortened(literal: string, chars: number): string {
  return [...literal].slice(0, chars).join("");
}

function knowledgeOf(tree: PatternTree, rareCases: Set<string>): Knowledge {
  const of = (part: PatternTree): Knowledge => knowledgeOf(part, rareCases);
  switch (tree.is) {
    case "char":
      return { spellings: spellingsOf(tree.set, rareCases), clauses: [] };
    case "position":
      return { spellings: [""], clauses: [] };
    case "sequence":
      return inSequence(tree.parts.map(of));
    case "choice":
      return anyOf(tree.parts.map(of));
    case "repeat":
      return repeated(of(tree.part), tree.min, tree.max);
  }
}

function spellingsOf(set: CharSet, rareCases: Set<string>): string[] | undefined {
  const members = membersOf(set, MAX_CLASS_MEMBERS);
  // The database would take a NUL for the end of the literal.
  if (!members || members.includes("\0")) return undefined;
  const spellings = new Set(members.map((char) => (/[A-Z]/.test(char) ? char.toLowerCase() : char)));
  for (const [rare, plain] of RARE_CASES) {
    if (spellings.has(plain) && spellings.delete(rare)) rareCases.add(rare);
  }
  return [...spellings];
}

/** `ab[cd].e` has one of `abc` and `abd`, and it has `e`. */
function inSequence(parts: Knowledge[]): Knowledge {
  const clauses: Literals = [];
  let stretch = [""];
  for (const part of parts) {
    const { spellings } = part;
    if (spellings && stretch.length * spellings.length <= MAX_SPELLINGS) {
      stretch = stretch.flatMap((start) => spellings.map((rest) => start + rest));
    } else {
      clauses.push(stretch, ...part.clauses);
      stretch = spellings ?? [""];
    }
  }
  return clauses.length === 0 ? { spellings: stretch, clauses } : { clauses: [...clauses, stretch] };
}

/** `ab.c|de` has one of `ab` and `de`: the best clause of each branch. */
function anyOf(branches: Knowledge[]): Knowledge {
  if (branches.every(({ spellings }) => spellings)) {
    return { spellings: branches.flatMap(({ spellings = [] }) => spellings), clauses: [] };
  }
  return { clauses: [branches.flatMap((branch) => bestFirst(clausesOf(branch))[0] ?? [""])] };
}

function repeated(part: Knowledge, min: number, max: number): Knowledge {
  if (min === 0) return max === 1 ? anyOf([part, { spellings: [""], clauses: [] }]) : { clauses: [] };
  const least = inSequence(Array.from({ length: Math.min(min, MAX_LITERAL_CHARS) }, () => part));
  return min === max && min <= MAX_LITERAL_CHARS ? least : { clauses: clausesOf(least) };
}

function clausesOf({ spellings, clauses }: Knowledge): Literals {
  return spellings ? [spellings] : clauses;
}

/** A clause is as good as its shortest literal. One that lists the empty text says nothing, and is left out. */
function bestFirst(clauses: Literals): Literals {
  const shortest = (clause: string[]): number => Math.min(...clause.map(({ length }) => length));
  return clauses
    .filter((clause) => shortest(clause) > 0)
    .sort((a, b) => shortest(b) - shortest(a) || a.length - b.length);
}
