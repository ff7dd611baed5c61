import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { globbySync } from "globby";
import { expect, test } from "vitest";
import { toolReference } from "../lib/client/cli/reference.ts";

/** The folders that each folder of lib/ may import, besides itself. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  model: [],
  code: ["model"],
  board: ["model", "code"],
  tools: ["model", "code", "board"],
  stores: ["model", "code", "board"],
  server: ["model", "code", "board", "tools"],
  indexing: ["model", "code", "tools"],
  client: ["model", "code", "board", "tools", "stores", "server", "indexing"],
};
const ON_NODE = ["indexing", "client"];
/** Workers and Deno have it natively, and the web's own compression cannot be called without waiting. */
const ON_EVERY_RUNTIME = ["node:zlib"];

const sources = globbySync("lib/**/*.{ts,tsx}").map((path) => {
  const text = readFileSync(path, "utf8");
  const imports = [...text.matchAll(/(?:^import [^;]*?from |^} from |\bimport\()"([^"]+)"/gm)].map((match) => match[1]);
  return { path, folder: path.split("/")[1], text, imports };
});

test("imports run one way", () => {
  const strays = sources.flatMap(({ path, folder, imports }) =>
    imports
      .filter((specifier) => /^\..*\.tsx?$/.test(specifier))
      .map((specifier) => posix.join(posix.dirname(path), specifier))
      .filter((target) => ![folder, ...MAY_IMPORT[folder]].includes(target.split("/")[1]))
      .map((target) => `${path} imports ${target}`),
  );
  expect(sources.length).toBeGreaterThan(100);
  expect(strays).toEqual([]);
});

/** The first circle that a walk along these links meets. */
function circleIn(links) {
  const cleared = new Set();
  function walk(from, trail) {
    if (trail.includes(from)) return [...trail.slice(trail.indexOf(from)), from];
    if (cleared.has(from)) return undefined;
    for (const next of links.get(from) ?? []) {
      const circle = walk(next, [...trail, from]);
      if (circle) return circle;
    }
    cleared.add(from);
    return undefined;
  }
  return [...links.keys()].map((start) => walk(start, [])).find(Boolean);
}

test("no circle of imports joins folders or files, not even by types", () => {
  const files = sources.map(({ path, imports }) => [
    path,
    imports.filter((name) => name.startsWith(".")).map((name) => posix.join(posix.dirname(path), name)),
  ]);
  expect(circleIn(new Map(Object.entries({ a: ["b"], b: ["c"], c: ["b"] })))).toEqual(["b", "c", "b"]);
  expect(circleIn(new Map(Object.entries(MAY_IMPORT)))).toBeUndefined();
  expect(circleIn(new Map(files))).toBeUndefined();
});

test.each(["code", "indexing", "server"])("no circle of imports joins the parts of lib/%s", (folder) => {
  const partOf = (path) => path.split("/")[2];
  const links = new Map();
  for (const { path, imports } of sources.filter((file) => file.folder === folder)) {
    const others = imports
      .filter((name) => name.startsWith("."))
      .map((name) => posix.join(posix.dirname(path), name))
      .filter((target) => target.startsWith(`lib/${folder}/`) && partOf(target) !== partOf(path))
      .map(partOf);
    links.set(partOf(path), [...new Set([...(links.get(partOf(path)) ?? []), ...others])]);
  }
  expect(links.size).toBeGreaterThan(1);
  expect(circleIn(links)).toBeUndefined();
});

test("what a Worker runs touches no Node API, and only the libSQL store has SQL", () => {
  const usesNode = ({ imports, text }) =>
    imports.some((name) => name.startsWith("node:") && !ON_EVERY_RUNTIME.includes(name)) ||
    /\b(process\.\w|Buffer\.)/.test(text);
  // A Worker opens its database by itself.
  const isForNode = ({ folder, path }) =>
    ON_NODE.includes(folder) || /^lib\/stores\/libsql\/(open|embedded)\.ts$/.test(path);
  expect(sources.filter((file) => !isForNode(file) && usesNode(file)).map(({ path }) => path)).toEqual([]);
  const withSql = sources.filter(({ imports }) => imports.includes("sql-template-tag")).map(({ path }) => path);
  expect(withSql.filter((path) => !path.startsWith("lib/stores/libsql/"))).toEqual([]);
});

test("the tool reference is current; if not, run `npm run docs`", () => {
  expect(readFileSync("docs/tools.md", "utf8")).toBe(toolReference());
});

test("every link between the docs leads to a file", () => {
  const broken = globbySync(["*.md", "docs/*.md"]).flatMap((page) =>
    [
      ...readFileSync(page, "utf8")
        .replace(/`[^`]*`/g, "")
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ]
      .filter(([, target]) => !existsSync(posix.join(posix.dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});
