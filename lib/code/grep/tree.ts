import type { CharSet } from "./char-sets.ts";

/** A place between two characters. A "word" is a run of what `\w` matches. */
export type Boundary =
  | "line-start"
  | "line-end"
  | "boundary"
  | "no-boundary"
  | "word-start"
  | "word-end"
  | "after-no-word"
  | "before-no-word";

/** A parsed pattern. Flags are already applied: a letter that ignores case is the set of its cases. */
export type PatternTree =
  | { is: "char"; set: CharSet }
  | { is: "position"; position: Boundary }
  | { is: "sequence"; parts: PatternTree[] }
  | { is: "choice"; parts: PatternTree[] }
  | { is: "repeat"; part: PatternTree; min: number; max: number; lazy: boolean };

/** Every position that the pattern asks for. */
export function positionsIn(tree: PatternTree): Boundary[] {
  if (tree.is === "char") return [];
  if (tree.is === "position") return [tree.position];
  return tree.is === "repeat" ? positionsIn(tree.part) : tree.parts.flatMap(positionsIn);
}

/** The pattern's characters and positions, with each counted repetition written out. */
export function sizeOf(tree: PatternTree): number {
  if (tree.is === "char" || tree.is === "position") return 1;
  if (tree.is === "repeat") return sizeOf(tree.part) * Math.max(1, Number.isFinite(tree.max) ? tree.max : tree.min);
  return tree.parts.reduce((sum, part) => sum + sizeOf(part), 0) || 1;
}

/** The set of each character of the pattern, as it is written. */
export function setsIn(tree: PatternTree): CharSet[] {
  if (tree.is === "char") return [tree.set];
  if (tree.is === "position") return [];
  return tree.is === "repeat" ? setsIn(tree.part) : tree.parts.flatMap(setsIn);
}

/** `a.+b` for `a.{900}b`. */
export function withoutCounts(tree: PatternTree): PatternTree {
  if (tree.is === "char" || tree.is === "position") return tree;
  if (tree.is !== "repeat") return { ...tree, parts: tree.parts.map(withoutCounts) };
  const max = tree.max > 1 ? Number.POSITIVE_INFINITY : tree.max;
  return { ...tree, part: withoutCounts(tree.part), min: Math.min(tree.min, 1), max };
}

/** The most characters that a match can have. */
export function longestMatch(tree: PatternTree): number {
  if (tree.is === "char" || tree.is === "position") return Number(tree.is === "char");
  if (tree.is === "repeat") return tree.max === 0 ? 0 : tree.max * Math.max(1, longestMatch(tree.part));
  const lengths = tree.parts.map(longestMatch);
  return tree.is === "choice" ? Math.max(0, ...lengths) : lengths.reduce((sum, length) => sum + length, 0);
}
