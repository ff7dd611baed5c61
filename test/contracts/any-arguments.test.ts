import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { innermost, listedArguments } from "../../lib/tools/arguments.ts";
import { TOOLS } from "../../lib/tools/registry.ts";
import { renderEnvelope } from "../../lib/tools/render.ts";
import { hiveWith } from "../support/hive.ts";

const ODD_TEXT = ["", "0", "nope", "a.py#9,1", "**/{a,b}*", "{a,b}".repeat(9), "[", "file://%", "\ud800", "__proto__"];
/** A project with an index, one with a board alone, one that does not exist, a ref that does not, and all projects. */
const SCOPES = [
  { project: "shop" },
  { project: "plans" },
  { project: "nope" },
  { project: "shop", ref: "nope" },
  { project: "*" },
];

function valuesFor(schema, texts) {
  const inner = innermost(schema);
  if (inner.type === "enum") return fc.constantFrom(...inner.options);
  if (inner.type === "array") return fc.array(valuesFor(inner.element, texts), { maxLength: 2 });
  if (inner.type === "number") return fc.constantFrom(1, 2, Number.MAX_SAFE_INTEGER);
  return inner.type === "boolean" ? fc.boolean() : texts;
}

test("no arguments make a tool fail unexpectedly, or leave a rejection that would end the server", async () => {
  const rejections = [];
  const record = (error) => rejections.push(error);
  process.on("unhandledRejection", record);
  onTestFinished(() => process.off("unhandledRejection", record));

  for (const tool of TOOLS.filter(({ toolset }) => toolset)) {
    const hive = await hiveWith({ "a.py": "def total():\n    return total()\n" });
    await hive.ok("kairos_well_create", { name: "a.py", project: "plans" });
    await hive.ok("kairos_well_create", { name: "a.py", project: "shop" });
    const { task } = await hive.ok("mcp_mem_kanban_quick", { title: "Plan", project: "shop" });
    const { hits } = await hive.ok("kairos_search", { query: "total", project: "shop" });
    const texts = fc.oneof(fc.constantFrom("a.py", task.id, hits[0].span_id), fc.constantFrom(...ODD_TEXT));
    const fields = Object.entries(listedArguments(tool)).map(([name, schema]) => {
      const value = valuesFor(schema, texts);
      return [
        name,
        schema.safeParse(undefined).success ? fc.oneof(fc.constant(null), fc.constant(null), value) : value,
      ];
    });
    for (const args of fc.sample(fc.record(Object.fromEntries(fields)), { seed: 7, numRuns: 12 })) {
      for (const scope of SCOPES) {
        const sent = { ...args, ref: null, ...scope };
        const envelope = await hive.call(tool.name, sent);
        const call = `${tool.name} ${JSON.stringify(sent)} ${JSON.stringify(hive.logs.at(-1))}`;
        expect(["internal", "unavailable"], call).not.toContain(envelope.code);
        expect(renderEnvelope(tool, envelope), call).not.toMatch(/undefined|\[object /);
      }
    }
  }
  expect(rejections).toEqual([]);
}, 120_000);
