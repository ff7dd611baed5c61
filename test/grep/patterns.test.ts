import { hash } from "node:crypto";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { literalsOf } from "../../lib/code/grep/literals.ts";
import { compile } from "../../lib/code/grep/matcher.ts";
import { parseRegex } from "../../lib/code/grep/parse.ts";
import { hiveWith } from "../support/hive.ts";
import { randomLine, randomSearch } from "./random-patterns.ts";
import { grepLines, HAS_RIPGREP, pagesOf, ripgrep } from "./ripgrep.ts";

describe.runIf(HAS_RIPGREP)("beside real ripgrep", () => {
  let hive;
  beforeAll(async () => {
    // Many small files, so that the index must choose between them, and one of several stretches.
    const lines = fc.sample(randomLine, { seed: 3, numRuns: 400 });
    const files = Object.fromEntries(
      Array.from({ length: 80 }, (_, at) => [`f${100 + at}.txt`, `${lines.slice(at * 4, at * 4 + 4).join("\n")}\n`]),
    );
    const long = lines.slice(320).map((line) => `${line}\n${"0 ".repeat(300)}`);
    hive = await hiveWith({ ...files, "long.txt": long.join("\n") });
  });

  test("random patterns give exactly its lines", async () => {
    let matched = 0;
    for (const search of fc.sample(randomSearch, { seed: 11, numRuns: 120 })) {
      const expected = ripgrep(hive.root, search);
      expect(await grepLines(hive, search), JSON.stringify(search)).toEqual(expected);
      if (expected.length > 0) matched++;
    }
    expect(matched).toBeGreaterThan(60);
  });

  test.each([
    "^$",
    "a|",
    "a**",
    "a{ 1, 2 }b",
    "(?x) lo ad # a comment",
    "(?i)lo(?-i)AD",
    "a(?i)b|LOAD",
    "(?P<name>ab)+",
    "(?i)\\P{Lu}\\p{greek}",
    "(?i)[[:^lower:]]t",
    "[--a]b",
    "[\\p{sc=Han}&&[^单]]",
    "\\Aload|task\\z",
    "\\bé\\b",
    "\\p{Co}|\\p{Lowercase Letter}{6}",
  ])("%s gives exactly its lines", async (pattern) => {
    const search = { pattern, regex: true };
    const expected = ripgrep(hive.root, search);
    expect([await grepLines(hive, search), expected.length > 0]).toEqual([expected, true]);
  });
});

test.each([
  ["\\<load", ["load it", "a loader", "-load"]],
  ["load\\>", ["load it", "unload", "éload", "-load"]],
  ["\\b{start-half}-load\\b{end}", ["-load"]],
  ["(?<name>un)load|\\/", ["unload"]],
])("%s, which ripgrep has since its version 14, is understood", async (pattern, expected) => {
  const matcher = await compile(pattern, { regex: true });
  const found = await matcher.linesIn("load it\na loader\nunload\néload\n-load");
  const lines = found.lines.map(({ text }) => text);
  expect(lines).toEqual(expected);
});

test.each([
  ["foo(", "`(` is never closed"],
  ["foo)", "`)` closes no group"],
  ["[a", "`[` is never closed"],
  ["*.py", "`*` has nothing to repeat"],
  ["a {", "starts no count"],
  ["a{3,2}", "first number is above"],
  ["[z-a]", "ends before it starts"],
  ["(a)\\1", "backreference"],
  ["a(?!b)", "look-ahead"],
  ["(?<=a)b", "look-behind"],
  ["\\q", "\\q is not an escape"],
  ["a\\", "lone backslash"],
  ["\\p{Klingon}", "not a Unicode property"],
  ["\\x{d800}", "is no character"],
  ["[^\\s\\S]", "has no characters"],
  ["(?-u)a", "always matched as Unicode"],
  ["a\\nb", "line break"],
  ["a{1001}", "above 1000"],
  ["(a{100}){100}", "too large"],
  ["(a{40}){40}", "repeat count"],
  ["(".repeat(40), "nests more than"],
])("%s is invalid, with the reason", async (pattern, reason) => {
  await expect(compile(pattern, { regex: true })).rejects.toMatchObject({
    code: "invalid",
    message: expect.stringContaining(reason),
  });
});

test("any text is either a pattern or invalid", async () => {
  const texts = fc.string({ unit: fc.constantFrom(..."()[]{}?*+|^$\\.-:&~<>=!,12apPxiué😀 #"), maxLength: 8 });
  for (const text of fc.sample(texts, { seed: 5, numRuns: 1000 })) {
    const outcome = await compile(text, { regex: true }).then(
      async (matcher) => typeof [await matcher.linesIn("a é"), ...matcher.rangesIn("a é")],
      (error) => error.code,
    );
    expect(["object", "invalid"], text).toContain(outcome);
  }
});

test.each([
  ["Object\\.create\\(", [["object.create("]]],
  ["def \\w+_(?:file|path)\\(", [["_file(", "_path("], ["def "]]],
  ["colou?r|paint.*brush", [["colour", "color", "paint"]]],
  ["(?i)task", [["task", "ſ", "\u212a"]]],
  ["\\w+|load", []],
])("the text to read for %s is chosen by %j", (pattern, literals) => {
  expect(literalsOf(parseRegex(pattern, false))).toEqual(literals);
});

test.each(["Ωω\u2126", "Åå\u212b", "Θθϑϴ", "Kk\u212a", "Σσς"])(
  "without case, each of %s finds the others, also at the start of a pattern",
  async (cases) => {
    const lines = [...cases].map((letter) => `5 ${letter}hm`);
    const hive = await hiveWith({ "units.txt": `${lines.join("\n")}\n` });
    for (const letter of cases) {
      const { matches } = await hive.ok("kairos_grep", { pattern: `${letter}HM`, ignore_case: true });
      expect(matches.map(({ text }) => text)).toEqual(lines);
    }
  },
);

describe("a costly pattern on a very long line", () => {
  const image = Array.from({ length: 4000 }, (_, at) => hash("sha512", `${at}`, "base64url")).join("");
  const search = { pattern: "[A-Z].{900}\\d\\s", regex: true };

  test("is answered when a simpler pattern rules the line out", async () => {
    const hive = await hiveWith({ "logo.md": `![](data:image/png;base64,${image})\n` });
    expect(await hive.ok("kairos_grep", search)).toMatchObject({ total: 0, complete: true });
  });

  test("lets other requests in, names the line, and goes on behind it", async () => {
    const hive = await hiveWith({ "a.md": `![](${image}) 1 \n`, "b.md": `A${"-".repeat(900)}1 \n` });
    let turns = 0;
    const timer = setInterval(() => turns++, 1);
    const pages = await pagesOf(hive, "kairos_grep", search).finally(() => clearInterval(timer));
    expect(turns).toBeGreaterThan(10);
    expect(pages[0].warnings.join(" ")).toContain("a very long line: a.md:1");
    expect(pages.at(-1)).toMatchObject({ matches: [{ source_path: "b.md" }], total: 1, complete: false });
  });
});
