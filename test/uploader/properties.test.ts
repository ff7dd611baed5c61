import fc from "fast-check";
import { expect, test } from "vitest";
import { parserFor } from "../../lib/indexing/parsers/registry.ts";
import { cover } from "../../lib/indexing/upload/cover.ts";
import { splitLines } from "../../lib/model/text.ts";
import { DAY } from "../../lib/model/time.ts";
import { spanProblem } from "../../lib/model/upload.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

const NAMES = ["apple", "banana", "cherry", "damson"];
const PATHS = ["a.py", "b.py", "pkg/c.py", "pkg/d.py", "pkg/sub/e.py"];
const name = fc.constantFrom(...NAMES);
const path = fc.constantFrom(...PATHS);
const piece = fc.oneof(
  fc.tuple(name, name).map(([own, called]) => `def ${own}():\n    return ${called}()\n`),
  fc.tuple(path, name).map(([from, taken]) => `from ${from.slice(0, -3).replaceAll("/", ".")} import ${taken}\n`),
  name.map((word) => `\n# ${word} → é\n`),
);
const step = fc.record({
  change: fc.constantFrom("write", "write", "delete", "rename", "none"),
  from: path,
  to: path,
  text: fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join("")),
  subtree: fc.constantFrom("", "pkg", "pkg/sub", "a.py"),
  sweeps: fc.boolean(),
});

async function observe(hive) {
  const seen = { ranked: {}, matches: {}, edges: {} };
  for (const query of NAMES) {
    const { hits } = await hive.ok("kairos_search", { query, limit: 100 });
    seen.ranked[query] = hits;
    seen.matches[query] = hits.map((hit) => `${hit.span_id} ${hit.provenance.locator_str}`).sort();
    const { edges = [] } = await hive.call("kairos_trace", { term: query });
    seen.edges[query] = edges.map((edge) => JSON.stringify(edge)).sort();
  }
  return seen;
}

test("any history of edits and partial ingests equals a fresh ingest, and after a sweep ranks the same", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 12 }), async (steps) => {
    const onDisk = { "keep.py": "def apple():\n    banana()\n" };
    const expected = { ...onDisk };
    const hive = await hiveWith(onDisk);
    for (const { change, from, to, text, subtree, sweeps } of steps) {
      const moved = onDisk[from] ?? null;
      const changes =
        { write: { [to]: text }, delete: { [from]: null }, rename: { [from]: null, [to]: moved } }[change] ?? {};
      writeFiles(hive.root, changes);
      Object.assign(onDisk, changes);
      await hive.ingest(hive.root, { subtree, force: true });
      for (const file of PATHS) if (file.startsWith(subtree)) expected[file] = onDisk[file] ?? null;
      hive.now += DAY;
      if (sweeps) await sweep(hive.services, 10);
    }
    const fresh = await observe(await hiveWith(expected));
    const { matches, edges } = await observe(hive);
    expect({ matches, edges }).toEqual({ matches: fresh.matches, edges: fresh.edges });
    expect(edges.apple).not.toEqual([]);

    expect((await sweep(hive.services, 10)).failed).toEqual([]);
    expect(await observe(hive)).toEqual(fresh);
    for (const { span_id, provenance: at } of Object.values(fresh.ranked).flat()) {
      const { content } = await hive.ok("kairos_source_content", { span_id, ctx_lines: 0 });
      expect(content).toBe(
        expected[at.source_path]
          .split("\n")
          .slice(at.start_line - 1, at.end_line)
          .join("\n"),
      );
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("spans cover every line that is not blank, and make each word searchable exactly once", async () => {
  const line = fc.constantFrom(
    "",
    "class A {",
    "  run() {",
    "function f() {",
    "  call(x);",
    "}",
    "// note",
    "const a = 1, b = 2;",
    "x\n".repeat(70),
  );
  const property = fc.asyncProperty(fc.array(line, { maxLength: 30 }), async (pieces) => {
    const text = pieces.join("\n");
    const lines = splitLines(text);
    const spans = cover(lines, (await (await parserFor("a.ts")).parse(text, "a.ts")).definitions, "code");
    expect(spanProblem(spans, lines.length)).toBeUndefined();
    const within = (last) => (index) => spans.some((span) => span.start_line <= index + 1 && index + 1 <= span[last]);
    expect(lines.filter((content, index) => content.trim() !== "" && !within("end_line")(index))).toEqual([]);
    expect(lines.filter((content, index) => /\w/.test(content) && !within("text_end")(index))).toEqual([]);
  });
  await fc.assert(property, { seed: 2, numRuns: 200 });
});
