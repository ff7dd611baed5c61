import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { readGrammar } from "../../lib/indexing/parsers/code/grammar.ts";

const sources = JSON.parse(readFileSync("grammars/sources.json", "utf8"));

it("ships each pinned grammar with its licence, and no other", async () => {
  const expected = Object.keys(sources).flatMap((name) => [`${name}.LICENSE`, `${name}.wasm.br`]);
  expect(readdirSync("grammars").sort()).toEqual([...expected, "README.md", "sources.json"].sort());
  for (const [name, { sha256 }] of Object.entries(sources)) {
    const actual = createHash("sha256").update(await readGrammar(name));
    expect([name, actual.digest("hex")]).toEqual([name, sha256]);
  }
});
