import fc from "fast-check";
import sql from "sql-template-tag";
import { expect, test } from "vitest";
import { FileSet } from "../../lib/model/file-set.ts";
import { HOUR } from "../../lib/model/time.ts";
import { writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

test("runs of versions add and subtract as sets do", () => {
  const versions = fc.uniqueArray(fc.integer({ min: 1, max: 40 }), { maxLength: 40 });
  const rising = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
  fc.assert(
    fc.property(versions, versions, (some, others) => {
      const [one, other] = [FileSet.of(some), FileSet.of(others)];
      expect(one.plus(other)).toEqual(FileSet.of([...some, ...others]));
      expect(one.minus(other)).toEqual(FileSet.of(some.filter((version) => !others.includes(version))));
      expect([...one]).toEqual(rising(some));
      expect(rising(others).filter((version) => one.has(version))).toEqual(
        rising(others.filter((version) => some.includes(version))),
      );
    }),
    { seed: 23 },
  );
});

const SHOP = {
  "README.md": "# Shop\n",
  "src/cart.py": "def total(): pass\n",
  "src/cart.test.ts": "export const cart = 1;\n",
  "src/carts/Cart.py": "class Cart: pass\n",
  "src/café/menu.py": "def menu(): pass\n",
  "web/page.ts": "export const page = 1;\n",
};
const mainOf = async (hive) => (await hive.services.catalog.refs(1, ["main"]))[0];
const pathsOf = (files) => [...files].map(({ path }) => path);
const glob = (id) => ({ bounds: [[{ kind: "glob", id }]] });

test("a filter admits the same files as a set and as pages, before and after an edit", async () => {
  const hive = await hiveWith(SHOP);
  const { code } = hive.services;
  const admitted = async (filter) => {
    const view = await mainOf(hive);
    const paged = [];
    for (let from = ""; from !== undefined; ) {
      const page = await code.listFiles(view, filter, { from, limit: 2 });
      paged.push(...pathsOf(page));
      from = page.length > 0 ? `${page.at(-1).path} ` : undefined;
    }
    const inSet = await code.filesOf(view, await code.fileSet(view, filter));
    expect(pathsOf(inSet.values()).sort()).toEqual(paged.toSorted());
    return paged;
  };
  expect(await admitted(glob("*.ts"))).toEqual(["src/cart.test.ts", "web/page.ts"]);
  expect(await admitted(glob("{web,src/carts}"))).toEqual(["src/carts/Cart.py", "web/page.ts"]);
  expect(await admitted(glob("src/café"))).toEqual(["src/café/menu.py"]);
  expect(await admitted({ ...glob("src/*"), language: "python" })).toEqual(["src/cart.py"]);

  expect(await admitted({ only: "tests" })).toEqual(["src/cart.test.ts"]);
  expect(await admitted({ only: "not code" })).toEqual(["README.md"]);

  writeFiles(hive.root, { "web/page.ts": null, "a.ts": "export const a = 1;\n", "src/cart.test.ts": "" });
  await hive.ingest(hive.root);
  expect(await admitted(glob("*.ts"))).toEqual(["a.ts", "src/cart.test.ts"]);
});

test("files are found by the end of their path, with any extension and in any case", async () => {
  const hive = await hiveWith(SHOP);
  const named = async (name) => pathsOf(await hive.services.code.filesNamed(await mainOf(hive), [name]));
  expect(await named("cart")).toEqual(["src/cart.py", "src/cart.test.ts", "src/carts/Cart.py"]);
  expect(await named("carts/cart.py")).toEqual(["src/carts/Cart.py"]);
  expect(await named("art")).toEqual([]);
});

test("a grep that the index cannot narrow goes through more files than one selection holds", async () => {
  const hive = await hiveWith({ "a.txt": "x\n", "b.txt": "x\n", "c.py": "x = 1\n", "d.txt": "x\n", "e.py": "x\n" });
  const { listFiles } = hive.services.code;
  // Pads each page after its first file, as if thousands of empty files followed it.
  hive.services.code.listFiles = async (view, filter, page) => {
    const [first, next] = await listFiles(view, filter, page);
    return next ? [first, ...Array(page.limit - 2).fill({ ...first, line_count: 0 }), next] : [first ?? []].flat();
  };
  const paths = (lines) => lines.map(({ source_path }) => source_path);
  const { matches, complete } = await hive.ok("kairos_grep", { pattern: "x" });
  expect({ paths: paths(matches), complete }).toEqual({
    paths: ["a.txt", "b.txt", "c.py", "d.txt", "e.py"],
    complete: true,
  });
  const { references } = await hive.ok("kairos_references", { term: "x" });
  expect(paths(references)).toEqual(["c.py", "e.py", "a.txt", "b.txt", "d.txt"]);
});

test("the totals that edits and sweeps leave are those that the files add up to", async () => {
  const hive = await hiveWith(SHOP);
  for (const edit of [{ "web/page.ts": null }, { "src/cart.py": "x = 1\n" }, SHOP, { "README.md": null }]) {
    writeFiles(hive.root, edit);
    await hive.ingest(hive.root);
    hive.now += HOUR;
    await hive.ok("kairos_sweep");
  }
  const stored = () => hive.db.read(sql`SELECT files, totals FROM snapshot_summaries JOIN refs USING (snapshot)`);
  const kept = await stored();
  await hive.db.write([sql`DELETE FROM snapshot_summaries`]);
  await hive.ok("kairos_sweep");
  expect(await stored()).toEqual(kept);
  expect((await hive.ok("kairos_status")).languages).toEqual({ python: 3, typescript: 2 });
});
