import fc from "fast-check";
import { expect, test } from "vitest";
import { hiveWith } from "../support/hive.ts";
import { structureOf } from "./structure.ts";

const PIECES = {
  "Board.razor": [
    "@code {",
    "}",
    "@if (a) {",
    "@{",
    "@(",
    ")",
    "@a.B(",
    "<Row ",
    '"',
    "@*",
    "*@",
    "@inject A a",
    "it's",
  ],
  "show.erb": ["<%", "<%=", "<%#", "%>", "-%>", "<", "if a", "end", '"', "def b"],
};

test.each(Object.keys(PIECES))("in any %s, a use after the rest keeps its line", async (path) => {
  const call = path.endsWith(".erb") ? "<%= last_call(1) %>" : "@last_call(1)";
  const texts = fc.array(fc.constantFrom("\n", "\n", " ", ...PIECES[path]), { maxLength: 12 });
  const linesOfCall = async (text) => {
    const { references } = await structureOf(path, text);
    return (references.uses ?? []).filter(([, , target]) => target.endsWith("last_call")).map(([, , , line]) => line);
  };
  expect(await linesOfCall(`<p>\n\n${call}\n`)).toEqual([3]);
  await fc.assert(
    fc.asyncProperty(texts, async (pieces) => {
      const text = `${pieces.join("")}\n${call}`;
      for (const line of await linesOfCall(text)) expect(line).toBe(text.split("\n").length);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a template's markup is masked as text is, though the file is code", async () => {
  const secret = ["q7Zk2Lw9", "Xv4Rt8Bn", "3Hd6"].join("");
  const hive = await hiveWith({ "database.yml.erb": `password: ${secret}\nhost: <%= host %>\n` });
  const { matches } = await hive.ok("kairos_grep", { pattern: "password" });
  expect(matches.map(({ text }) => text)).toEqual(["password: MASKED"]);
});
