import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../support/files.ts";
import { changesOf, hiveWithEdits } from "./report.ts";

/** The patches of every page, joined. */
async function wholePatch(hive) {
  let [patch, cursor] = ["", undefined];
  do {
    const page = await hive.ok("kairos_changes", { ref: "topic", base: "main", diff: true, cursor });
    expect(JSON.stringify(page).length).toBeLessThanOrEqual(40_000);
    patch += page.files.map((file) => file.patch).join("");
    cursor = page.cursor;
  } while (cursor);
  return patch;
}

async function expectRebuilt(before, edits) {
  const patch = await wholePatch(await hiveWithEdits(before, edits));
  const cwd = folderWith(before);
  execFileSync("git", ["apply", "--whitespace=nowarn", "--allow-empty"], { cwd, input: patch });
  const read = (path) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), "utf8") : null);
  expect(Object.fromEntries(Object.keys(edits).map((path) => [path, read(path)]))).toEqual(edits);
}

test("git applies the patch of every kind of change, as people really save files", async () => {
  await expectRebuilt(
    {
      "a.py": "one = 1\n",
      "gone.md": "# Gone\n",
      "old name.txt": "kept\n",
      "windows.txt": "a\r\nb\r\n",
      "marked.txt": "\ufeffa\n",
      "unended.txt": "a\nb",
      "emptied.txt": "a\n",
    },
    {
      "a.py": "one = 2\n",
      "gone.md": null,
      "old name.txt": null,
      "new näme.txt": "kept\n",
      'with "quotes".yml': "a: 1\n",
      "with space.txt": "words\n",
      "windows.txt": "a\r\nc\r\n",
      "marked.txt": "\ufeffb\n",
      "unended.txt": "a\nb\n",
      "emptied.txt": "",
      "pkg/__init__.py": "",
    },
  );
});

test("git applies the patch between any two texts", async () => {
  const text = fc.array(fc.constantFrom("a\n", "b\n", "\n", "-- c\n", "\\ é\n", " ")).map((parts) => parts.join(""));
  const pairs = fc.sample(fc.tuple(text, text), { seed: 24, numRuns: 40 });
  const side = (at) => Object.fromEntries(pairs.map((pair, number) => [`${number}.txt`, pair[at]]));
  await expectRebuilt(side(0), side(1));
});

test("a patch that is longer than a reply goes on in the next", async () => {
  const lines = (word) => Array.from({ length: 2500 }, (_, line) => `${word} "${line}" of many\n`).join("");
  await expectRebuilt({ "long.txt": lines("old") }, { "long.txt": lines("new"), "z.txt": "last\n" });
});

const SECRET = ["ghp", "R8kq2LmZx7Vb4Nw9Tc1Yh6Js3Df5Ga0Pe8Uo"].join("_");
const WITH_SECRET = { "a.py": `token = "${SECRET}"\n\n\nlimit = 1\n` };

test("a patch says so where masking changed its lines, and never has the secret", async () => {
  const report = await changesOf(WITH_SECRET, { "a.py": ["token", "key"] }, { diff: true });
  expect(report.files).toMatchObject([{ inexact: "masked" }]);
  expect(JSON.stringify(report)).not.toContain(SECRET);
});

test("a secret on other lines leaves the patch whole", async () => {
  await expectRebuilt(WITH_SECRET, { "a.py": WITH_SECRET["a.py"].replace("limit = 1", "limit = 2") });
});

test("`path` chooses the files", async () => {
  const { files } = await changesOf({ "a.py": "" }, { "b.py": "b\n", "c.md": "c\n" }, { diff: true, path: "*.md" });
  expect(files).toMatchObject([{ source_path: "c.md", patch: expect.stringContaining("+c\n") }]);
});
