import { hash } from "node:crypto";
import { statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Session } from "../../lib/client/session.ts";
import { sizeIfRuledOut } from "../../lib/client/sync/disk-filters.ts";
import { ingest } from "../../lib/client/tools/ingest.ts";
import { partThatMayMatch } from "../../lib/code/grep/gaps.ts";
import { compile } from "../../lib/code/grep/matcher.ts";
import { TextFilter } from "../../lib/code/grep/text-filter.ts";
import { maskSecrets } from "../../lib/code/secrets/mask.ts";
import { gapOfText } from "../../lib/indexing/upload/gaps.ts";
import { grep } from "../../lib/tools/code/grep.ts";
import { references } from "../../lib/tools/code/references.ts";
import { folderWith } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

const noise = (seed) => hash("sha256", `${seed}`, "base64").replace(/\W/g, "");
const AWS_KEY = `AKIA${noise(1).slice(0, 16).toUpperCase()}`;
const notebook = { cells: [{ cell_type: "code", outputs: [{ text: ["needle_total\n"] }], source: ["run()\n"] }] };

const SEARCHED = {
  "app.py": "needle_total = 1\n",
  "app.min.js": "var needle_total=1;",
  "external-secrets.yaml": "kind: ExternalSecret\nname: needle_total\n",
  "package-lock.json": '{"name": "needle_total"}\n',
  "zone.db": "needle_total IN A 192.0.2.1\n",
};
const MASKED = {
  "aws.py": `KEY = "${AWS_KEY}"\n`,
  "logo.png": Buffer.from([0x89, 0x50, 0, 0]),
  "menu.txt": Buffer.from("caf\xe9\n", "latin1"),
  "tls/server.key": `-----BEGIN PRIVATE ${"KEY"}-----\n${noise(2)}\n-----END PRIVATE ${"KEY"}-----\n`,
};
const LEFT_OUT = {
  ".env": "A=1\nNAME=needle_total\n",
  "bundle.js": `${"a;".repeat(500_001)}needle_total\n`,
  "plot.ipynb": JSON.stringify(notebook, null, 1),
};
const paths = (rows = []) => rows.map(({ source_path }) => source_path);

describe("on a server", () => {
  let hive;
  beforeAll(async () => {
    hive = await hiveWith({ ...SEARCHED, ...MASKED });
  });
  const search = (args) => hive.ok("kairos_grep", args);

  test("lock files, minified files and misleading names are searched, but stay out of search", async () => {
    const found = await search({ pattern: "needle_total" });
    expect(paths(found.matches)).toEqual(Object.keys(SEARCHED).sort());
    expect(found.complete).toBe(true);
    expect(await hive.ok("kairos_source_content", { span_id: "package-lock.json#1,1" })).toMatchObject({
      content: SEARCHED["package-lock.json"].trim(),
    });
    const { hits } = await hive.ok("kairos_search", { query: "needle_total" });
    expect(hits.map(({ provenance }) => provenance.source_path).sort()).toEqual(["app.py", "external-secrets.yaml"]);
  });

  test.each([
    ["kairos_grep", { pattern: "needle_total" }],
    ["kairos_references", { term: "needle_total" }],
  ])("%s names the files that could hold a match", async (tool, args) => {
    const { ".env": env, "plot.ipynb": plot } = LEFT_OUT;
    const other = await hiveWith({ "src/a.py": "x = 1\n", "private/.env": env, "private/plot.ipynb": plot });
    expect(await other.ok(tool, { ...args, path: "src" })).toMatchObject({ complete: true });
    const found = await other.ok(tool, args);
    expect(found.complete).toBe(false);
    expect(paths(found.unsearched)).toEqual(["private/.env", "private/plot.ipynb"]);
    expect(found.warnings.join(" ")).toContain("private/.env, private/plot.ipynb (its outputs)");
  });

  test.each([
    ["AKIA", ["aws.py", "tls/server.key"]],
    ["BEGIN PRIVATE", ["tls/server.key"]],
    ["café crème", ["menu.txt"]],
    ["KEY = ", []],
  ])("%s could be in %j", async (pattern, files) => {
    expect(paths((await search({ pattern })).unsearched)).toEqual(files);
  });

  test("a right guess at a secret gets the answer that a wrong one gets", async () => {
    const guess = (start) => search({ pattern: `KEY = "${start}` });
    expect(await guess(AWS_KEY.slice(0, 9))).toEqual(await guess("AKIA0Q0Q0"));
  });
});

test("a file of over 8 MB is searched, sent in parts", async () => {
  const hive = await hiveWith({ "a.py": "x = 1\n", "rows.csv": `${`${"0,".repeat(500)}\n`.repeat(8500)}needle\n` });
  expect(await hive.ok("kairos_grep", { pattern: "needle" })).toMatchObject({
    matches: [{ source_path: "rows.csv", line: 8501 }],
    complete: true,
  });
});

describe("beside the files", () => {
  let session;
  beforeAll(async () => {
    session = new Session({ cwd: folderWith({ ...SEARCHED, ...MASKED, ...LEFT_OUT }), env: {}, watches: false });
    await session.call(ingest);
  });
  const ALL = Object.keys({ ...SEARCHED, ...LEFT_OUT }).sort();

  test("what the index lacks is searched on disk, and a secret file's line is not shown", async () => {
    const found = await session.call(grep, { pattern: "needle_total" });
    expect(paths(found.matches)).toEqual(ALL);
    expect(found).toMatchObject({ total: ALL.length, complete: true });
    expect(found.matches[0]).toEqual({ source_path: ".env", line: 2, text: "MASKED" });
    expect(await session.call(references, { term: "needle_total" })).toMatchObject({
      total: ALL.length,
      complete: true,
    });
  });

  test("a match inside a secret is counted and not shown", async () => {
    const found = await session.call(grep, { pattern: "AKIA" });
    expect(found).toMatchObject({
      matches: [{ source_path: "aws.py", text: 'KEY = "MASKED"' }],
      total: 1,
      complete: true,
    });
  });

  test.each([1, 3])("pages of %i hold every line once", async (limit) => {
    const listed = [];
    for (let cursor, isFirst = true; cursor || isFirst; isFirst = false) {
      const page = await session.call(grep, { pattern: "needle_total", limit, cursor });
      expect(page.matches.length).toBeLessThanOrEqual(limit);
      expect(page.total).toBe(ALL.length);
      listed.push(...paths(page.matches));
      cursor = page.cursor;
    }
    expect(listed).toEqual(ALL);
  });
});

test("a file that a filter rules out is read again once it changes, even to the same size and time", async () => {
  const cwd = folderWith({ "app.py": "x = 1\n", ".env": "NAME=absent_total\n" });
  const session = new Session({ cwd, env: {}, watches: false });
  await session.call(ingest);
  const file = join((await session.workspace()).root, ".env");
  utimesSync(file, 1000, 1000);
  // A file that was written a moment ago gets no filter.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const search = (pattern) => session.call(grep, { pattern });
  for (let call = 0; call < 3; call++) expect(await search("needle_total")).toMatchObject({ total: 0, complete: true });
  expect(sizeIfRuledOut(file, [["needle_total"]])).toBe(statSync(file).size);
  expect(await search("absent_total")).toMatchObject({ total: 1, complete: true });

  writeFileSync(file, "NAME=needle_total\n");
  utimesSync(file, 1000, 1000);
  expect(await search("needle_total")).toMatchObject({ total: 1, complete: true });
});

test("a text's filter never rules out a pattern that matches it", async () => {
  const texts = fc.array(fc.constantFrom(..."abSsKk_ (9éÉſ\u212a漢😀"), { minLength: 1, maxLength: 30 });
  const property = fc.asyncProperty(texts, fc.nat(), fc.nat(12), fc.boolean(), async (chars, at, more, ignore_case) => {
    const start = at % chars.length;
    const piece = chars.slice(start, start + 1 + more).join("");
    const { literals } = await compile(ignore_case ? piece.toUpperCase() : piece, { ignore_case });
    expect(new TextFilter(chars.join("")).mayMatch(literals), `${piece} is in ${chars.join("")}`).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  const { literals } = await compile("task_list", { ignore_case: true });
  expect(new TextFilter("list of tasks").mayMatch(literals), "absent words are ruled out").toBe(false);
});

test("any piece of a line that masking hides is either found or said to be unsearched", async () => {
  const password = fc.oneof(fc.nat().map(noise), fc.constantFrom("hunter2", "correcthorse", "total_price"));
  const pieces = fc.tuple(password, fc.nat(90), fc.integer({ min: 1, max: 40 }));
  for (const [secret, start, length] of fc.sample(pieces, { seed: 7, numRuns: 300 })) {
    const line = `dsn = "mysql://app:${secret}@db" or "redis://:${secret}@cache"`;
    const masked = maskSecrets(line);
    const piece = line.slice(start % line.length).slice(0, length);
    if (masked.text.includes(piece)) continue;
    expect(await partThatMayMatch(gapOfText(masked), await compile(piece)), `${piece} in ${line}`).toBe("secrets");
  }
});
