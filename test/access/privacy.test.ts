import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import Sqlite from "libsql";
import sql from "sql-template-tag";
import { describe, expect, test } from "vitest";
import { web } from "../../lib/server/web/routes.ts";
import { innermost, listedArguments } from "../../lib/tools/arguments.ts";
import { TOOLS } from "../../lib/tools/registry.ts";
import { renderEnvelope } from "../../lib/tools/render.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN, openHive } from "../support/hive.ts";
import { signedIn } from "../web/workspace.ts";

/** It stands only in bodies, comments and strings, never in a name or a signature. */
const CANARY = "yellowcanary";
const price = (body) => `def price(amount):\n    ${body}\n\n\ndef total():\n    return price(1)\n`;

/** Values that share a line with a name. */
const values = (text) => ({
  "values.py": `KEY = "${text}"\n\n\ndef key(): return "${text}"\n\n\nclass Keys:\n    first: str = "${text}"\n`,
  "values.ts": `export const key = "${text}";\nexport const get = () => "${text}";\nexport type Key = { a: 1 };\n`,
  "values.go": `package values\n\nconst Key = "${text}"\n\nvar Keys = []string{"${text}"}\n`,
  "values.yaml": `key: ${text}\n`,
  "values.md": `# Values\n\nIt is ${text}.\n`,
});

/** Ann has a commit and an edit on her personal ref, with a task and a memory anchored there. */
async function teamAtWork() {
  const [hive, root] = [await openHive(), repositoryWith({ "cart.py": price("return amount"), ...values("old") })];
  await hive.ingest(root);
  const tokens = {};
  for (const [name, role] of Object.entries({ ann: "member", bob: "member", rita: "reader", robot: "ci" })) {
    tokens[name] = (await hive.ok("kairos_token_create", { name, role })).token;
  }
  writeFiles(root, { "cart.py": price("return amount + 1") });
  await hive.ingest(root, { caller: { name: "bob", role: "member" } });
  git(root, "switch", "-qc", "plan");
  writeFiles(root, { "plan.py": `def plan():\n    return price("${CANARY}")\n` });
  writeFiles(root, values(CANARY));
  commitAll(root);
  writeFiles(root, { "cart.py": price(`return amount * 2  # price ${CANARY}`) });
  const { ref, upload_id } = await hive.ingest(root, { caller: { name: "ann", role: "member" } });

  const anchors = ["price", "plan.py", "cart.py#2,2"];
  const { task } = await hive.ok("mcp_mem_kanban_create", { title: "Price", ref, anchors }, tokens.ann);
  await hive.ok("mcp_memory_add", { type: "decision", content: "Price", ref, anchors }, tokens.ann);
  const { hits } = await hive.ok("kairos_search", { query: CANARY, ref }, tokens.ann);
  const names = ["price", "cart.py", "plan.py", "plan.py#1,2", task.id, ...hits.map((hit) => hit.span_id)];
  return { hive, root, ref, tokens, task, names, upload_id };
}

/** Arguments for a tool with `text` wherever text is needed, and with `isFull` every switch on. */
function argumentsFor(tool, text, isFull) {
  const fields = Object.entries(listedArguments(tool)).flatMap(([name, schema]) => {
    const { type, options } = innermost(schema);
    if (type === "boolean") return isFull && !["force", "delete", "tests_only"].includes(name) ? [[name, true]] : [];
    const wanted = isFull ? ["query", "task_id", "path"] : ["query"];
    if (schema.safeParse(undefined).success && !wanted.includes(name)) return [];
    return [[name, { enum: options?.[0], number: 1, array: [text] }[type] ?? text]];
  });
  return Object.fromEntries(fields);
}

/** The tools whose fields or text have the canary, for one token. */
async function leakingTools({ hive, root, ref, names, task }, token) {
  const leaking = new Set();
  const [, checkout] = ref.split("/");
  const scopes = [{}, { ref }, { ref: "plan" }, { ref: `${checkout}/plan` }, { directory: root }, { project: "*" }];
  const tools = TOOLS.filter(({ effect }) => effect !== "destructive");
  for (const tool of tools.filter(({ scope }) => scope !== "workspace")) {
    const calls = names.flatMap((text) => [argumentsFor(tool, text, false), argumentsFor(tool, text, true)]);
    const asBase = "base" in tool.input ? calls.map((args) => ({ ...args, base: ref })) : [];
    const onTask = "task_id" in tool.input ? [{ task_id: task.id }] : [];
    const distinct = new Map([...calls, ...asBase, ...onTask, {}].map((args) => [JSON.stringify(args), args]));
    for (const args of distinct.values()) {
      for (const scope of tool.scope === "ref" ? scopes : scopes.slice(0, 2)) {
        const reply = await hive.call(tool.name, { project: "shop", ...args, ...scope }, token);
        if (`${JSON.stringify(reply)} ${renderEnvelope(tool, reply)}`.includes(CANARY)) leaking.add(tool.name);
      }
    }
  }
  return [...leaking];
}

/** The routes whose page has the canary, for one token. */
async function leakingPages({ hive, ref, task }, token) {
  const browser = await signedIn(hive, token);
  const asked = { q: "price", term: "price", name: "price", path: "cart.py", diff: "cart.py", file: "cart.py" };
  const queries = [{ ref }, { ref, mode: "text" }, { base: ref }, { task: task.id }];
  const routes = new Set(web.routes.filter(({ method }) => method === "GET").map(({ path }) => path));
  const leaking = new Set();
  for (const route of routes) {
    const path = route
      .replace(":project", "shop")
      .replace(/:path\S*/, "cart.py")
      .replace(/:\w+/, task.id);
    for (const query of queries) {
      const page = await browser.text(`${path}?${new URLSearchParams({ ...asked, ...query })}`);
      if (page.includes(CANARY)) leaking.add(route);
    }
  }
  return [...leaking];
}

describe("the text of a personal ref", () => {
  test("reaches another member through no tool and no page", async () => {
    const team = await teamAtWork();
    expect(await leakingPages(team, team.tokens.bob)).toEqual([]);
    expect(await leakingTools(team, team.tokens.bob)).toEqual([]);
  });

  test("is found by the same walk when its owner takes it", async () => {
    const team = await teamAtWork();
    expect((await leakingPages(team, team.tokens.ann)).length).toBeGreaterThan(2);
    expect(await leakingTools(team, team.tokens.ann)).toEqual(
      expect.arrayContaining(["kairos_search", "kairos_grep", "kairos_source_content", "mcp_mem_kanban_next"]),
    );
  });

  test("is refused by name, while its paths, names and overlaps are told", async () => {
    const { hive, ref, tokens, upload_id } = await teamAtWork();
    expect(await hive.call("kairos_grep", { pattern: CANARY, ref }, tokens.rita)).toMatchObject({
      code: "forbidden",
      error: expect.stringContaining("private"),
    });
    expect(await hive.call("kairos_upload_report", { upload_id }, tokens.robot)).toMatchObject({ code: "not_found" });
    const { symbols, overlaps } = await hive.ok("kairos_changes", { ref }, tokens.rita);
    expect(symbols.map((symbol) => symbol.qualified_name)).toEqual(expect.arrayContaining(["plan", "price"]));
    expect(overlaps).toMatchObject([{ ref: expect.stringMatching(/^~bob\//), qualified_name: "price" }]);
    const { refs } = await hive.ok("kairos_ref_list", {}, tokens.rita);
    expect(refs.find(({ name }) => name === ref)).toMatchObject({ private: true });
  });

  test("is read by an admin, and by everyone while the project shares it", async () => {
    const { hive, ref, tokens } = await teamAtWork();
    const grep = (token) => hive.call("kairos_grep", { pattern: CANARY, ref }, token);
    expect((await grep(ADMIN_TOKEN)).total).toBeGreaterThan(0);
    await hive.ok("kairos_project_share", { name: "shop" });
    expect((await grep(tokens.rita)).total).toBeGreaterThan(0);
    await hive.ok("kairos_project_unshare", { name: "shop" });
    expect(await grep(tokens.rita)).toMatchObject({ code: "forbidden" });
  });
});

test("the migration takes back the new files that release 0.2.0 synced, and keeps the edits", async () => {
  const stored = gunzipSync(readFileSync(join(import.meta.dirname, "../releases/0.2.0/index.db.gz")));
  const file = join(folderWith({ "index.db": stored }), "index.db");
  const ref = "~ann/shop/main";
  // Its pr/1 has an edit of src/tax.py. This makes that Ann's ref, with README.md as an untracked file.
  const earlier = new Sqlite(file);
  earlier.exec(`
    UPDATE refs SET name = '${ref}' WHERE name = 'pr/1';
    UPDATE versions SET origin = 'token:ann' WHERE origin = 'ref:pr/1' OR path = 'README.md';
    UPDATE snapshot_files SET snapshot = 2 WHERE version IN (SELECT id FROM versions WHERE path = 'README.md');
    UPDATE snapshots
    SET plan = json_set(plan, '$.origin', 'token:ann'),
        source = json_set(source, '$.uncommitted', json_array('README.md', 'src/tax.py'))
    WHERE id = 2`);
  earlier.close();

  const hive = await openHive({ env: { LIBSQL_URL: pathToFileURL(file).href } });
  const { files } = await hive.ok("kairos_file_hashes", { ref });
  expect(files.map(({ path }) => path)).toEqual(["logo.png", "src/cart.py", "src/tax.py"]);
  await hive.ok("kairos_sweep");
  expect(await hive.db.read(sql`SELECT 1 FROM versions WHERE path = 'README.md'`)).toEqual([]);
});
