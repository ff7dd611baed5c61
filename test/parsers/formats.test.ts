import { expect, test } from "vitest";
import { FORMATS } from "../../lib/indexing/parsers/formats.ts";
import { formatOf, parserFor } from "../../lib/indexing/parsers/registry.ts";

test.each([
  ["logs/app.log", "log", "log"],
  ["deploy/Dockerfile", "dockerfile", "config"],
  ["CMakeLists.txt", "cmake", "config"],
])("%s is %s, and has no parser", async (path, language, kind) => {
  expect(formatOf(path)).toMatchObject({ language, kind });
  expect(await parserFor(path)).toBeUndefined();
});

test("no two formats claim the same files", () => {
  const patterns = FORMATS.flatMap(({ files }) => files.split(" "));
  expect(patterns.filter((pattern, index) => patterns.indexOf(pattern) !== index)).toEqual([]);
});

test("every parser loads, and extracts text exactly if its format says so", async () => {
  for (const { load, extracted = false, files } of FORMATS.filter((format) => format.load)) {
    expect((await load()).extractText !== undefined, files).toBe(extracted);
  }
});
