import sql from "sql-template-tag";
import { describe, expect, test } from "vitest";
import { migrate } from "../../lib/stores/libsql/schema.ts";
import { grep } from "../../lib/tools/code/grep.ts";
import { renderEnvelope } from "../../lib/tools/render.ts";
import { kairos } from "../support/cli.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";
import { grepLines, pagesOf } from "./ripgrep.ts";

const SHOP = {
  "src/shop/cart.py": `from tax import rate

class Cart:
    def total(self):
        net = sum(self.items)
        return net * rate(self)

DEFAULT = rate(None)
`,
  "src/shop/app.py": "cache = Object.create(null)\n",
  "web/rate.ts": "export const rate = 0.2;\n",
};

const numbered = (count, line) => Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");
const places = ({ matches }) => matches.map(({ source_path, line }) => `${source_path}:${line}`);

test("text is found as it is written, and shown by file under its definition", async () => {
  const hive = await hiveWith(SHOP);
  expect(await hive.ok("kairos_grep", { pattern: "Object.create(null)" })).toMatchObject({
    matches: [{ source_path: "src/shop/app.py", line: 1, text: "cache = Object.create(null)" }],
    ...{ total: 1, complete: true, truncated: false, ref: "main" },
  });
  const found = await hive.ok("kairos_grep", { pattern: "rate", word: true, language: "Python", ctx_lines: 1 });
  expect(renderEnvelope(grep, found).split("\n")).toEqual([
    "src/shop/cart.py",
    "1: from tax import rate",
    "2- ",
    "@ Cart.total",
    "5-         net = sum(self.items)",
    "6:         return net * rate(self)",
    "7- ",
    "8: DEFAULT = rate(None)",
    "3 lines in shop@main, complete",
  ]);
});

test("a well holds it to its files and to the lines of its spans", async () => {
  const hive = await hiveWith(SHOP);
  const { hits } = await hive.ok("kairos_search", { query: "Cart.total" });
  await hive.ok("kairos_well_create", { name: "prices" });
  for (const id of [hits[0].span_id, "web"]) await hive.ok("kairos_well_add_member", { name: "prices", id });
  const inWell = (args) => hive.ok("kairos_grep", { pattern: "rate", well: "prices", ...args });
  expect(places(await inWell())).toEqual(["src/shop/cart.py:6", "web/rate.ts:1"]);
  expect(places(await inWell({ path: "*.py" }))).toEqual(["src/shop/cart.py:6"]);
});

test("an empty answer says what was not looked at", async () => {
  const hive = await hiveWith({ ...SHOP, "logo.png": "\x89PNG\0\0" });
  const warningsOf = async (args) => (await hive.ok("kairos_grep", { pattern: "rate", ...args })).warnings.join(" ");
  expect(await warningsOf({ path: "app.py" })).toMatch(/No file matches the path "app.py".* src\/shop\/app.py\?/);
  expect(await warningsOf({ path: "shop" })).toContain("Did you mean src/shop?");
  expect(await warningsOf({ path: "src/shop/kart.py" })).toContain("Did you mean src/shop/cart.py?");
  expect(await warningsOf({ path: "shop/*.py" })).toContain("Did you mean **/shop/*.py?");
  expect(await warningsOf({ language: "go" })).toContain("The languages here: python, typescript.");
  expect(await warningsOf({ pattern: "net.*rate" })).toMatch(/pass `regex`/);
});

describe("pages", () => {
  const FILES = Object.fromEntries(
    ["a", "b", "c"].map((name) => [`${name}.txt`, numbered(700, (at) => `row ${at} ${"-".repeat(40)}`)]),
  );

  test("together they hold every line once, and each has the total", async () => {
    const hive = await hiveWith(FILES);
    const pages = await pagesOf(hive, "kairos_grep", { pattern: "row", limit: 1000 });
    const all = Object.keys(FILES).flatMap((path) => Array.from({ length: 700 }, (_, at) => `${path}:${at + 1}`));
    expect(pages.flatMap(places)).toEqual(all);
    expect(new Set(pages.map(({ total, complete }) => `${total} ${complete}`))).toEqual(new Set(["2100 true"]));
    expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThanOrEqual(40_000);

    const files = await pagesOf(hive, "kairos_grep", { pattern: "row", files_only: true, limit: 2 });
    expect(files.map((page) => [places(page), page.total])).toEqual([
      [["a.txt:1", "b.txt:1"], 3],
      [["c.txt:1"], 3],
    ]);
  });

  test("an edit between two pages loses no other line, and is told", async () => {
    const hive = await hiveWith(FILES);
    const { cursor } = await hive.ok("kairos_grep", { pattern: "row 70 ", limit: 1 });
    writeFiles(hive.root, { "a.txt": "renamed\n" });
    await hive.ingest(hive.root);
    const rest = await hive.ok("kairos_grep", { pattern: "row 70 ", cursor });
    expect([places(rest), rest.warnings]).toEqual([
      ["b.txt:70", "c.txt:70"],
      [expect.stringContaining("have changed")],
    ]);
    expect(await hive.call("kairos_grep", { pattern: "row", cursor: "7" })).toMatchObject({ code: "invalid" });
  });

  test("a costly pattern stops early, says so, and goes on from there", async () => {
    // Almost every character of this text takes the engine to a state that it has not built yet.
    const noise = (at) => ((at * 2654435761) % 2 ** 32).toString(2).padStart(32, "0");
    const text = numbered(3000, (at) => noise(at) + noise(at + 7919));
    const hive = await hiveWith({ "bits.txt": `${text}1${"0".repeat(40)}x\n` });
    const pages = await pagesOf(hive, "kairos_grep", { pattern: "[1-9].{40}\\D", regex: true });
    expect(pages[0]).toMatchObject({ matches: [], total: 0, complete: false, truncated: true });
    expect(renderEnvelope(grep, pages[0])).toContain("NOT complete");
    expect(pages.map(({ complete }) => complete).lastIndexOf(false)).toBe(pages.length - 2);
    expect([places(pages.at(-1)), pages.at(-1).total]).toEqual([["bits.txt:3001"], 1]);
  });
});

test("a very long line is cut around its match, and a reply stays within its limit", async () => {
  const line = `${"word ".repeat(1500)}needle ${"word ".repeat(1500)}`;
  const hive = await hiveWith({ "notes.md": numbered(101, () => line) });
  const found = await hive.ok("kairos_grep", { pattern: "needle", ctx_lines: 50 });
  expect(found.matches[0]).toMatchObject({ clipped: true, text: expect.stringMatching(/^….*needle.*…$/) });
  expect([found.total, JSON.stringify(found).length <= 40_000]).toEqual([101, true]);
});

test("each ref has its own lines, before and after a sweep, and with no index of trigrams", async () => {
  const hive = await hiveWith(SHOP);
  writeFiles(hive.root, { "web/rate.ts": "export const levy = 0.2;\n" });
  await hive.ingest(hive.root, { ref: "next" });
  const constants = (ref) => grepLines(hive, { pattern: "export const", ref });
  expect(await constants("main")).toEqual(["web/rate.ts:1:export const rate = 0.2;"]);
  expect(await constants("next")).toEqual(["web/rate.ts:1:export const levy = 0.2;"]);

  await hive.ok("kairos_ref_drop", { name: "next" });
  hive.now += 3_600_000;
  await hive.ok("kairos_sweep");
  expect(await hive.db.read(sql`SELECT count(*) AS stretches FROM trigrams_stretches`)).toEqual([{ stretches: 3 }]);
  writeFiles(hive.root, { "web/rate.ts": "export const duty = 0.2;\n" });
  await hive.ingest(hive.root);
  expect(await constants("main")).toEqual(["web/rate.ts:1:export const duty = 0.2;"]);

  await hive.db.write([sql`DELETE FROM indexes WHERE name = 'trigrams'`]);
  await migrate(hive.db);
  expect(await constants("main")).toEqual(["web/rate.ts:1:export const duty = 0.2;"]);
});

test("across projects it names each line's project, keeps to the caller's, and takes no more round trips", async () => {
  const hive = await hiveWith(SHOP);
  const tripsFor = async (args) => {
    const before = hive.roundTrips;
    await hive.ok("kairos_grep", { pattern: "rate", project: "*", ...args });
    return hive.roundTrips - before;
  };
  const atOne = await tripsFor();
  for (const name of ["api", "bank", "vault"]) await hive.ingest(folderWith({ "a.py": "rate = 1\nrate += 1\n" }, name));
  expect(await tripsFor()).toBeLessThanOrEqual(atOne);

  const pages = await pagesOf(hive, "kairos_grep", { pattern: "rate +", project: "*", limit: 1 });
  expect(pages.map(({ matches: [{ project, line }] }) => `${project}:${line}`)).toEqual(["api:2", "bank:2", "vault:2"]);
  const { token } = await hive.ok("kairos_token_create", { name: "ann", role: "reader", project: ["bank"] });
  const limited = await hive.ok("kairos_grep", { pattern: "rate +", project: "*" }, token);
  expect(renderEnvelope(grep, limited)).toMatch(/^bank:a.py\n2: rate \+= 1\n1 line in /);
});

test("the command takes ripgrep's flags, and colours matches when asked to", async () => {
  const root = folderWith(SHOP);
  await kairos(root, ["ingest"]);
  const run = (args, env) => kairos(root, ["grep", ...args], { FORCE_COLOR: "0", ...env });
  const [files, context, coloured] = [
    await run(["-liw", "RATE"]),
    await run(["-F", "-C1", "sum(", "src"]),
    await run(["-e", "r[a-z]+e\\b", "-g", "*.ts"], { FORCE_COLOR: "1" }),
  ];
  expect([files.stdout, files.stderr]).toEqual([
    "src/shop/cart.py\nweb/rate.ts\n",
    expect.stringMatching(/^2 files in/),
  ]);
  expect(context.stdout).toMatch(/^4- .*\n5: .*sum.*\n6- /m);
  expect(coloured.stdout).toContain("export const \x1b[1m\x1b[31mrate\x1b[39m\x1b[22m = 0.2;");
});
