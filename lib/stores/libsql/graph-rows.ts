/** How a file's references are packed into its row of `graph_files`. */
import { type Arguments, USE_PREDICATES, type Use } from "../../model/references.ts";

const NUMBERS_PER_USE = 4;

/** A target, with the arguments of a call where they are known. */
type Target = string | [target: string, passed: Arguments];

/** Each distinct target once, then four small numbers a use. Users and lines are steps from the use before. */
type PackedUses = [targets: Target[], numbers: number[]];

export function packUses(uses: Use[]): PackedUses {
  const indexes = new Map<string, number>();
  const targets: Target[] = [];
  const numbers: number[] = [];
  let lastUser = 0;
  let lastLine = 0;
  for (const [user, predicate, target, line, passed] of uses) {
    const key = passed === undefined ? target : `${target}\n${JSON.stringify(passed)}`;
    const index = indexes.get(key) ?? targets.push(passed === undefined ? target : [target, passed]) - 1;
    indexes.set(key, index);
    numbers.push(user - lastUser, USE_PREDICATES.indexOf(predicate), index, line - lastLine);
    lastUser = user;
    lastLine = line;
  }
  return [targets, numbers];
}

/** All the uses, or only those whose target has `word` in it. */
export function unpackUses(packed: string, word = ""): Use[] {
  const [targets, numbers] = JSON.parse(packed) as PackedUses;
  const wanted = targets.map((target) => (typeof target === "string" ? target : target[0]).includes(word));
  const uses: Use[] = [];
  let user = 0;
  let line = 0;
  for (let at = 0; at < numbers.length; at += NUMBERS_PER_USE) {
    user += numbers[at] ?? 0;
    line += numbers[at + 3] ?? 0;
    const index = numbers[at + 2] ?? 0;
    if (!wanted[index]) continue;
    const predicate = USE_PREDICATES[numbers[at + 1] ?? 0] ?? "references";
    const target = targets[index] ?? "";
    uses.push(
      typeof target === "string" ? [user, predicate, target, line] : [user, predicate, target[0], line, target[1]],
    );
  }
  return uses;
}
