import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";

const CART = `import os

class Cart:
    """A cart."""

    def total(self):
        return 1

    LIMIT = 5
`;
const first = async (hive, query, args = {}) => (await hive.ok("kairos_search", { query, ...args })).hits[0];

describe("show and source", () => {
  test("a file is shown by its path, its id or a span's id", async () => {
    const hive = await hiveWith({ "src/cart.py": CART });
    const shown = await hive.ok("kairos_show", { artifact_id: "./src/cart.py" });
    const sha256 = createHash("sha256").update(CART).digest("hex");
    expect(shown.artifact).toMatchObject({
      source_path: "src/cart.py",
      kind: "code",
      size_bytes: CART.length,
      sha256,
      parse_status: "ok",
    });
    expect(shown.spans.map((span) => span.name)).toEqual(["", "Cart", "total", "LIMIT"]);
    for (const artifact_id of [shown.artifact.id, shown.spans[1].span_id]) {
      expect((await hive.ok("kairos_show", { artifact_id })).artifact).toEqual(shown.artifact);
    }
    expect(await hive.call("kairos_show", { artifact_id: "src/car" })).toMatchObject({ code: "not_found" });
  });

  test("a large folder comes in pages that miss nothing", async () => {
    const paths = Array.from({ length: 600 }, (_, index) => `docs/${String(index).padStart(3, "0")}.txt`);
    const hive = await hiveWith(Object.fromEntries([...paths, "docs.txt"].map((path) => [path, "x"])));
    const listed = [];
    for (let cursor; ; ) {
      const page = await hive.ok("kairos_show", { artifact_id: "docs/", cursor });
      expect(JSON.stringify(page).length).toBeLessThanOrEqual(40_000);
      listed.push(...page.files.map((file) => file.source_path));
      if (!page.truncated) break;
      cursor = page.cursor;
    }
    expect(listed).toEqual(paths);
  });

  test("source is exactly the lines that it names, with context that stops at the file's edges", async () => {
    const hive = await hiveWith({ "cart.py": CART });
    const read = (span_id, ctx_lines) => hive.call("kairos_source_content", { span_id, ctx_lines });
    expect(await read("cart.py#6,7", 0)).toMatchObject({
      content: "    def total(self):\n        return 1",
      start_line: 6,
      end_line: 7,
    });
    expect(await read("cart.py#2,8", 3)).toMatchObject({ content: CART.trimEnd(), start_line: 1, end_line: 9 });
    expect(await read("cart.py#7,6")).toMatchObject({ code: "invalid" });
    expect(await read("cart.py#50,60")).toMatchObject({ code: "invalid", error: expect.stringContaining("1 to 9") });
  });

  test("a 3 MB source file is indexed, and read whole in bounded pages", async () => {
    const text = Array.from(
      { length: 20_000 },
      (_, n) => `def handler_${n}(request):\n    return "${"x".repeat(120)}"\n`,
    ).join("");
    const hive = await hiveWith({ "big.py": text });
    expect((await first(hive, "handler_19999")).provenance.start_line).toBe(39_999);
    const page = await hive.ok("kairos_source_content", { span_id: "big.py" });
    const next = await hive.ok("kairos_source_content", { span_id: "big.py", cursor: page.cursor });
    expect(JSON.stringify(page).length).toBeLessThanOrEqual(40_000);
    expect(`${page.content}\n${next.content}`).toBe(text.split("\n", next.end_line).join("\n"));
  });
});

describe("ids", () => {
  test("a span's id follows it through edits, and is not_found once it is gone", async () => {
    const hive = await hiveWith({ "cart.py": CART });
    const { span_id } = await first(hive, "total");
    writeFiles(hive.root, { "cart.py": "# note\n".repeat(10) + CART.replace("return 1", "return 2") });
    await hive.ingest(hive.root);
    expect(await hive.ok("kairos_source_content", { span_id, ctx_lines: 0 })).toMatchObject({
      start_line: 16,
      end_line: 17,
    });
    writeFiles(hive.root, { "cart.py": CART.replace("total", "other") });
    await hive.ingest(hive.root);
    expect(await hive.call("kairos_source_content", { span_id })).toMatchObject({ code: "not_found" });
  });

  test("overloads keep their own ids when they change places", async () => {
    const overloads = ["  void add(int a) {}\n", "  void add(String a) {}\n"];
    const hive = await hiveWith({ "Sum.java": `class Sum {\n${overloads.join("")}}\n` });
    const span_id = (await hive.ok("kairos_show", { artifact_id: "Sum.java" })).spans[1].span_id;
    writeFiles(hive.root, { "Sum.java": `class Sum {\n${overloads.toReversed().join("")}}\n` });
    await hive.ingest(hive.root);
    expect((await hive.ok("kairos_source_content", { span_id, ctx_lines: 0 })).content).toContain("int a");
  });
});

describe("links", () => {
  const AWKWARD = "a b/#1 100% é(x).py";
  const ENCODED = "a%20b/%231%20100%25%20%C3%A9%28x%29.py";

  test.each([
    ["/home/ann/shop", "/home/ann/shop"],
    ["/srv/Shop/", "/srv/Shop"],
    ["C:\\dev\\shop\\", "/C:/dev/shop"],
    ["/home/ann/shop/a b", "/home/ann/shop"],
  ])("with the directory %s they point at the caller's disk", async (directory, root) => {
    const hive = await hiveWith({ [AWKWARD]: CART });
    const hit = await first(hive, "total", { directory });
    expect(hit.provenance).toEqual({
      source_path: AWKWARD,
      start_line: 6,
      end_line: 7,
      locator_str: `file://${root}/${ENCODED}#6,7`,
    });
    expect(hit.source_link).toBe(`vscode://file${root}/${ENCODED}:6`);
    const source = await hive.ok("kairos_source_content", {
      span_id: hit.provenance.locator_str,
      directory,
      ctx_lines: 0,
    });
    expect(source.content).toContain("def total");
  });

  test.each([
    ["git@github.com:Acme/Shop.git", `https://github.com/acme/shop/blob/COMMIT/${ENCODED}#L6-L7`],
    ["https://ann:secret@gitlab.com/acme/shop/", `https://gitlab.com/acme/shop/-/blob/COMMIT/${ENCODED}#L6-7`],
    ["ssh://git@git.example:2222/acme/shop", `http://localhost/p/shop/source/${ENCODED}?ref=main#L6`],
  ])("without one they are pinned to the commit at %s", async (remote, link) => {
    const [hive, root] = [await openHive(), repositoryWith({ [AWKWARD]: CART }, { remote })];
    await hive.ingest(root);
    expect((await first(hive, "total")).source_link).toBe(link.replace("COMMIT", git(root, "rev-parse", "HEAD")));
  });

  test("an uncommitted file links to the workspace until it is committed", async () => {
    const [hive, root] = [await openHive(), repositoryWith({ "cart.py": CART, "tax.py": "def tax(): pass\n" })];
    writeFiles(root, { "cart.py": `\n${CART}` });
    const { ref } = await hive.ingest(root, { ref: "~admin/shop/main" });
    const page = `http://localhost/p/shop/source/cart.py?ref=${encodeURIComponent(ref)}#L7`;
    expect((await first(hive, "total", { ref })).source_link).toBe(page);
    expect((await first(hive, "tax", { ref })).source_link).toContain("github.com");
    const commit = commitAll(root);
    await hive.ingest(root);
    expect((await first(hive, "total")).source_link).toContain(commit);
  });
});

describe("choosing a project", () => {
  test("it is the argument, else the directory, else the only one, else ambiguous", async () => {
    const hive = await hiveWith({ "src/cart.py": CART });
    expect((await hive.ok("kairos_status")).project).toBe("shop");
    await hive.ingest(folderWith({ "post.py": "x = 1" }, "Blog"));
    expect(await hive.call("kairos_status")).toMatchObject({ code: "ambiguous", projects: ["blog", "shop"] });
    expect((await hive.ok("kairos_status", { directory: "/home/ann/shop/src" })).project).toBe("shop");
    expect((await hive.ok("kairos_status", { directory: "/home/ann/shop", project: "BLOG" })).project).toBe("blog");
    const unknown = await hive.call("kairos_search", { query: "x", directory: "/home/ann/shop/unindexed" });
    expect(unknown).toMatchObject({
      code: "not_found",
      project: "unindexed",
      error: expect.stringContaining("blog, shop"),
    });
  });
});

describe("arguments", () => {
  test("strings for numbers, any case for enums and null for nothing are taken as meant", async () => {
    const hive = await hiveWith({ "cart.py": CART });
    const loose = await hive.ok("kairos_search", {
      query: "cart",
      limit: "1",
      kind: "Class",
      well: null,
      explain: "false",
    });
    expect(loose).toEqual(await hive.ok("kairos_search", { query: "cart", limit: 1, kind: "class" }));
  });

  test.each([
    [{ query: "x", limt: 1 }, "invalid", 'Unknown argument "limt". Did you mean "limit"?'],
    [{}, "invalid", "query is required"],
    [{ query: "x", limit: 101 }, "invalid", "100"],
    [{ query: "x".repeat(2001) }, "too_large", "2000"],
    [{ query: "x", ref: "nope" }, "not_found", 'no ref "nope"'],
    [["x"], "invalid", "JSON object"],
  ])("%#: a bad one is refused by name", async (args, code, words) => {
    const hive = await hiveWith({ "cart.py": CART });
    expect(await hive.call("kairos_search", args)).toMatchObject({
      status: "error",
      code,
      error: expect.stringContaining(words),
    });
  });
});
