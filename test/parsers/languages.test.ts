import { cpSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { globby } from "globby";
import { describe, expect, it } from "vitest";
import { edgeLines } from "../graph/fixture.ts";
import { folderWith } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { outline, structureOf } from "./structure.ts";

/** In test/fixtures/languages, each language has one small shop with a cart. */
const CARTS = [
  "bash/lib/cart.sh",
  "c/src/cart.c",
  "cpp/include/shop/cart.h",
  "csharp/Shop/Cart.cs",
  "dart/lib/cart.dart",
  "elixir/lib/shop/cart.ex",
  "go/cart/cart.go",
  "java/shop/Cart.java",
  "kotlin/shop/Cart.kt",
  "lua/shop/cart.lua",
  "php/src/Cart.php",
  "ruby/lib/shop/cart.rb",
  "rust/src/cart.rs",
  "scala/shop/Cart.scala",
  "swift/Sources/Shop/Cart.swift",
];

const OUTWARD = { direction: "out", limit: 100 };
const USES = ["imports", "calls", "extends", "implements"];

const fixture = (name) => fileURLToPath(new URL(`../fixtures/languages/${name}`, import.meta.url));

async function shopIn(...languages) {
  const root = folderWith();
  for (const name of languages)
    cpSync(fixture(name), `${root}/${name}`, { recursive: true, filter: (from) => !from.endsWith(".txt") });
  const hive = await openHive();
  await hive.ingest(root);
  return hive;
}

it("tells a C header from a C++ one", async () => {
  const hive = await shopIn("c", "cpp");
  const headers = async (language) => {
    const { hits } = await hive.ok("kairos_search", { query: "cart", path: "**/*.h", language });
    return [...new Set(hits.map(({ provenance }) => provenance.source_path))];
  };
  expect(await headers("c")).toEqual(["c/src/cart.h"]);
  expect(await headers("cpp")).toEqual(["cpp/include/shop/cart.h"]);
});

describe.each(CARTS)("%s", (path) => {
  const [language] = path.split("/");
  const text = readFileSync(fixture(path), "utf8");

  it("yields its definitions with their doc comments, qualified names and signatures", async () => {
    const structure = await structureOf(path, text);
    expect(structure.diagnostics).toEqual([]);
    await expect(`${outline(structure).join("\n")}\n`).toMatchFileSnapshot(fixture(`${language}/outline.txt`));
  });

  it("resolves imports, calls and inheritance across files", async () => {
    const hive = await shopIn(language);
    const edges = new Set();
    for (const file of await globby("**", { cwd: fixture(language), ignore: ["*.txt"] })) {
      const { nodes } = await hive.ok("kairos_trace", {
        ...OUTWARD,
        term: `${language}/${file}`,
        depth: 4,
        predicates: ["contains"],
      });
      for (const { id } of nodes) {
        const trace = await hive.ok("kairos_trace", { ...OUTWARD, term: id, depth: 1, predicates: USES });
        for (const line of edgeLines(trace)) edges.add(line.replace(new RegExp(`\\b${language}/`, "g"), ""));
      }
    }
    await expect(`${[...edges].sort().join("\n")}\n`).toMatchFileSnapshot(fixture(`${language}/edges.txt`));
  });

  it("gives the same lines after an emoji and without a final newline", async () => {
    const variant = text.replace(/Holds items|Sums the prices|holds items/, "🛒 → $&").trimEnd();
    expect(variant).toContain("🛒");
    expect(outline(await structureOf(path, variant))).toEqual(outline(await structureOf(path, text)));
  });

  it("keeps definitions nested and named when any stretch is cut out", async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(text.length), fc.nat(60), async (start, length) => {
        const { definitions } = await structureOf(path, text.slice(0, start) + text.slice(start + length));
        for (const { name, qualified_name } of definitions) expect(qualified_name.endsWith(name)).toBe(true);
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});
