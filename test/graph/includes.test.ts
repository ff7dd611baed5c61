import { expect, test } from "vitest";
import { hiveWith } from "../support/hive.ts";
import { edgeLines } from "./fixture.ts";

const numbered = (count, fileOf) => Object.fromEntries(Array.from({ length: count }, (_, n) => fileOf(n)));
const callersOf = async (hive, term) =>
  edgeLines(await hive.ok("kairos_trace", { term, direction: "in", depth: 1, predicates: ["calls"] }));

test("a C name is resolved through a few headers, and behind very many is found as a global", async () => {
  const hive = await hiveWith({
    ...numbered(100, (n) => [`h${n}.h`, n === 99 ? '#include "inner.h"\n' : `#define H${n} 1\n`]),
    "all.h": Object.keys(numbered(100, (n) => [`#include "h${n}.h"`, ""])).join("\n"),
    "inner.h": '#include "pool.h"\n',
    "pool.h": "void *take(void);\n",
    "pool.c": "void *take(void) { return 0; }\n",
    "near.c": '#include "inner.h"\nvoid near(void) { take(); }\n',
    "far.c": '#include "all.h"\nvoid far(void) { take(); }\n',
  });
  expect(await callersOf(hive, "take")).toEqual([
    "far.c:2 far calls pool.c take (global, by name)",
    "near.c:2 near calls pool.c take (import)",
  ]);
});

test("of many headers with one name, an include means the nearest", async () => {
  const hive = await hiveWith({
    ...numbered(12, (n) => [`arch/a${n}/include/asm/io.h`, "static inline int peek(void) { return 0; }\n"]),
    "arch/a7/kernel/setup.c": "#include <asm/io.h>\nvoid setup(void) { peek(); }\n",
  });
  expect(await callersOf(hive, "peek")).toEqual([
    "arch/a7/kernel/setup.c:2 setup calls arch/a7/include/asm/io.h peek (import)",
  ]);
});

test("the callers in the product come before those in its tests", async () => {
  const tests = Array.from({ length: 30 }, (_, n) => `def test_${n}(): hub()\n`).join("");
  const hive = await hiveWith({
    "hub.py": "def hub(): pass\n",
    "a/test_hub.py": `from hub import hub\n${tests}`,
    "z/wheel.py": "from hub import hub\ndef spin(): hub()\n",
  });
  const { nodes } = await hive.ok("kairos_trace", { term: "hub", direction: "in", predicates: ["calls"], limit: 3 });
  expect(nodes.map(({ label }) => label)).toEqual(["hub", "spin", "test_0"]);
});
