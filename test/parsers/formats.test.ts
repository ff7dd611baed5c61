import { expect, test } from "vitest";
import { loadParser, parserFor } from "../../lib/indexing/parsers/registry.ts";
import { FORMATS, formatOf } from "../../lib/model/formats.ts";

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
  for (const format of FORMATS.filter(({ parser }) => parser)) {
    expect((await loadParser(format)).extractText !== undefined, format.files).toBe(format.extracted ?? false);
  }
});
