import fc from "fast-check";
import { expect, test } from "vitest";
import { hiveWith } from "../support/hive.ts";

const pathsOf = async (hive, query, args) =>
  (await hive.ok("kairos_search", { query, ...args })).hits.map((hit) => hit.provenance.source_path).sort();

test("a phrase with a star must occur, with any end to its last word", async () => {
  const hive = await hiveWith({
    "files.txt": "We rotate log files daily.\n",
    "filter.txt": "rotate log filtering\n",
    "order.txt": "log rotate files\n",
    "apart.txt": "rotate the log file\n",
    "ending.txt": "rotating log files\n",
    "copying.txt": "log copying\n",
  });
  for (const [query, paths] of Object.entries({
    '"rotate log fi"*': ["files.txt", "filter.txt"],
    '"rotate log fi" *': ["files.txt", "filter.txt"],
    '"rotate log files"*': ["files.txt"],
    '"rotate log filteri"*': ["filter.txt"],
    '"log copy"*': ["copying.txt"],
    '"log copyin"*': ["copying.txt"],
    '"rotate log fi"* NOT daily': ["filter.txt"],
    '"rotate log fi"* daily': ["files.txt", "filter.txt"],
    '"rotate log fi"': [],
  })) {
    expect.soft(await pathsOf(hive, query), query).toEqual(paths);
  }
});

test("every start of a phrase finds it", async () => {
  const text = "generalizations denied relational hopefulness running skies";
  const hive = await hiveWith({ "a.txt": `${text}\n` });
  const starts = fc.integer({ min: 1, max: text.length }).map((length) => text.slice(0, length).trim());
  await fc.assert(
    fc.asyncProperty(starts, async (start) => {
      expect(await pathsOf(hive, `"${start}"*`)).toEqual(["a.txt"]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("what is stored as %s is found when typed as %s", async (stored, typed) => {
  const path = "café/menü.py".normalize(stored);
  const hive = await hiveWith({ [path]: "def crème():\n    return '주문 がぎ йод'\n".normalize(stored) });
  const as = (text) => text.normalize(typed);
  for (const query of ["crème", "주문", "がぎ", "йод", "menü"]) {
    expect.soft(await pathsOf(hive, as(query), { path: as("café/*ü.py") }), query).toEqual([path]);
  }
  for (const span_id of ["café/menü.py", "café/menü.py:1-2", "crème"]) {
    expect.soft((await hive.call("kairos_source_content", { span_id: as(span_id) })).end_line, span_id).toBe(2);
  }
  expect((await hive.ok("kairos_show", { artifact_id: as("café") })).files).toHaveLength(1);
});

test("escapes in JSON are found as what they stand for, and as they are written", async () => {
  const hive = await hiveWith({
    "fr.json": String.raw`{"a": 1,${"\n"}"b": "R\u00e9servation\nannul\u00e9e \u8ba2\u5355 C:\\new"}`,
    "notes.tex": String.raw`\theta`,
  });
  for (const query of ["réservation", '"réservation annulée"', "订单", "new", String.raw`annul\u00e9e`]) {
    const { hits } = await hive.ok("kairos_search", { query });
    expect.soft(hits[0]?.snippet, query).toContain("servation");
  }
  expect(await pathsOf(hive, "theta")).toEqual(["notes.tex"]);
});
