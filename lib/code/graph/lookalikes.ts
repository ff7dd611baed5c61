/** Finds what a mistyped name may mean by looking up each likely spelling, so no list of names is read. */
import type { CodeGraph } from "./code-graph.ts";
import type { Node } from "./nodes.ts";
import { TERMS } from "./terms.ts";

/** The spellings of a longer name would not fit one round trip. */
const MAX_NAME_CHARS = 32;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** A short name is one slip away from many. */
const MAX_NAMES = 10;
const FILES_PER_NAME = 2;
/** The spellings that are defined, and then their files. */
const ROUND_TRIPS = 2;

/** `round_cents`, `ROUND_CENTS`, `roundCents` and `RoundCents`, from any of them. */
function inEveryStyle(name: string): string[] {
  const words = name.split(/_+|(?<=[\p{Ll}\d])(?=\p{Lu})/u).map((word) => word.toLowerCase());
  const capitalised = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  const snake = words.join("_");
  return [snake, snake.toUpperCase(), capitalised.join(""), words[0] + capitalised.slice(1).join("")];
}

/** With one character dropped, swapped with the next, in the other case, replaced or added. */
function withOneSlip(name: string): string[] {
  const keys = [...(name === name.toUpperCase() ? LETTERS.toUpperCase() : LETTERS), "_"];
  return Array.from({ length: name.length + 1 }, (_, at) => {
    const [before, own, next, rest] = [name.slice(0, at), name.charAt(at), name.charAt(at + 1), name.slice(at + 2)];
    const inPlace = ["", own.toUpperCase(), own.toLowerCase()];
    const typed = name.length > MAX_NAME_CHARS ? [] : keys.flatMap((key) => [key, key + own]);
    return [before + next + own + rest, ...[...inPlace, ...typed].map((text) => before + text + next + rest)];
  }).flat();
}

/** Some definitions of the name, and of the names that are nearly it. */
export async function findLookalikes(graph: CodeGraph, name: string): Promise<Node[]> {
  const slips = name.length < 3 || name.length > 3 * MAX_NAME_CHARS ? [] : withOneSlip(name);
  const spellings = [...new Set([name, ...inEveryStyle(name), ...slips])];
  const { result } = await graph.solve(ROUND_TRIPS, ({ loaded }) =>
    spellings
      .map((spelling) => {
        const listed = loaded.list({ terms: [TERMS.defines(spelling)], limit: FILES_PER_NAME - 1, contentUpTo: 0 });
        return { spelling, listed };
      })
      .filter(({ listed }) => listed.length > 0)
      .slice(0, MAX_NAMES)
      .flatMap(({ spelling, listed }) => loaded.load(listed).flatMap((file) => file.named(spelling))),
  );
  return result;
}
