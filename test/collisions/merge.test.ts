import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { carriedOver, conflicts, hunksBetween } from "../../lib/code/collisions/merge.ts";
import { folderWith, writeFiles } from "../support/files.ts";

/** Like code, it repeats its blank lines and closing braces. */
const BASE = ["a", "b", "c", "d"].flatMap((name) => [`${name}() {`, `  ${name}1`, `  ${name}2`, "}", ""]);
const edited = (side) =>
  fc
    .record({
      at: fc.nat(BASE.length),
      removed: fc.nat(2),
      added: fc.constantFrom([], [side], ["same"], [`${side}() {`, "}", ""]),
    })
    .map(({ at, removed, added }) => BASE.toSpliced(at, removed, ...added));

test("two edits conflict exactly when git says so", () => {
  const cwd = folderWith();
  fc.assert(
    fc.property(edited("ours"), edited("theirs"), (ours, theirs) => {
      const texts = Object.entries({ ours, base: BASE, theirs }).map(([name, lines]) => [
        name,
        `${lines.join("\n")}\n`,
      ]);
      writeFiles(cwd, Object.fromEntries(texts));
      const gitStops = spawnSync("git", ["merge-file", "-p", "ours", "base", "theirs"], { cwd }).status !== 0;
      expect(conflicts(hunksBetween(BASE, ours), hunksBetween(BASE, theirs)).length > 0).toBe(gitStops);
    }),
    { seed: 25, numRuns: 200 },
  );
});

test("hunks make the later text of the earlier", () => {
  const text = fc.array(fc.constantFrom("a", "b", "}", ""), { maxLength: 12 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const apply = (lines, { start, end, lines: added }) => lines.toSpliced(start, end - start, ...added);
      expect(hunksBetween(before, after).reduceRight(apply, before)).toEqual(after);
    }),
    { seed: 25, numRuns: 500 },
  );
});

test("a hunk keeps its lines when others are added above it", () => {
  const hunks = hunksBetween(BASE, BASE.with(6, "  changed"));
  expect(carriedOver(hunks, hunksBetween(BASE, ["one", "two", ...BASE]))).toMatchObject([{ start: 8, end: 9 }]);
});
