import sql, { raw } from "sql-template-tag";
import { expect, test } from "vitest";
import { folderWith } from "../support/files.ts";
import { openHive } from "../support/hive.ts";

const repeated = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("");

test("the writes that threads draw up store what an upload to a server does", async () => {
  const root = folderWith({
    ".env": "A=1\n",
    "cart.py": "import tax\n\nclass Cart:\n    def total(self):\n        return tax.rate()\n",
    "large.md": repeated(1300, (at) => `# Step ${at}\n\n${"Stir the pot well. ".repeat(42)}\n\n`),
    "yarn.lock": 'left-pad@1:\n  version "1.3.0"\n',
  });
  const rowsAfter = async (isNearby) => {
    const hive = await openHive();
    const sent = new Set();
    const intercept = async (name, _args, send) => {
      sent.add(name);
      return { ...(await send()), ...(!isNearby && { nearby: undefined }) };
    };
    await hive.ingest(root, { intercept });
    expect(sent.has("kairos_upload_part"), "whether the large file was sent in parts").toBe(!isNearby);
    const tables = ["spans", "text_blocks", "graph_files", "words_records"];
    return Promise.all([
      ...tables.map((table) => hive.db.read(sql`SELECT * FROM ${raw(table)} ORDER BY 1`)),
      hive.db.read(sql`SELECT path, parse_status, line_count, span_count, diagnostics, gap FROM versions ORDER BY id`),
      hive.ok("kairos_grep", { pattern: "Step 1299" }),
    ]);
  };
  const asJson = (rows) =>
    JSON.stringify(rows, (_key, value) => (value instanceof ArrayBuffer ? Buffer.from(value).toString("hex") : value));
  expect(asJson(await rowsAfter(true)) === asJson(await rowsAfter(false)), "the rows are the same").toBe(true);
});
