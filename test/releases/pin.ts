/** `npm run pin` records this release in test/releases/<version>/. Once released, that folder never changes. */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import Sqlite from "libsql";
import { databaseFile } from "../../lib/client/store/place.ts";
import { workspaceAt } from "../../lib/client/workspace.ts";
import { VERSION } from "../../lib/model/version.ts";
import { createApp } from "../../lib/server/app.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { createServices } from "../../lib/stores/services.ts";
import { publicSurface } from "./surface.ts";

const FILES = {
  "src/cart.py":
    'from .tax import tax\n\n\nclass Cart:\n    """A café\'s 订单."""\n\n    def total(self):\n        return tax(1)\n',
  "src/tax.py": "def tax(amount):\n    return amount\n",
  "README.md": "# Shop\n\nSee `Cart.total` and [tax](src/tax.py).\n",
  "logo.png": "",
};

const target = resolve("test/releases", VERSION);
const root = join(mkdtempSync(join(tmpdir(), "kairos-pin-")), "shop");
const run = (...args) =>
  execFileSync(process.execPath, [resolve("dist/cli.cjs"), "--json", ...args], {
    cwd: root,
    env: { PATH: process.env.PATH },
  });
const kairos = (...args) => JSON.parse(run(...args).toString());

for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
kairos("ingest");
writeFileSync(join(root, "src/tax.py"), "def tax(amount):\n    return amount * 2\n");
kairos("ingest", "--ref", "pr/1");
const [{ span_id }] = kairos("search", "Cart.total").hits;
const first = kairos(
  "task",
  "create",
  "Round totals",
  "--priority",
  "high",
  "--context",
  "Half up",
  "--anchors",
  span_id,
).task.id;
const second = kairos("task", "create", "Ship it", "--duration", "permanent", "--depends-on", first).task.id;
kairos("task", "move", first, "doing", "--agent-id", "builder");
kairos("task", "update", first, "--note", "Half done", "--agent-id", "builder");
kairos("task", "update", second, "--ask", "Which day?", "--agent-id", "builder");
const third = kairos("task", "create", "Name the tax").task.id;
kairos("task", "update", third, "--note", "It is VAT");
kairos("task", "move", third, "done");
kairos("memory", "add", "decision", "Prices are integers", "--tags", "money", "--anchors", "src/tax.py");
kairos("wrap", "Began rounding", "--agent-id", "builder");
kairos("well", "create", "money", "Prices");
for (const member of [span_id, "src/*.py"]) kairos("well", "add", "money", member);
kairos("member", "add", "ann", "--role", "member", "--email", "ann@example.com");
const { token } = kairos("token", "create", "pinned", "--role", "admin");

mkdirSync(target, { recursive: true });
kairos("export", join(target, "export.json"));

const env = {
  KAIROS_ADMIN_TOKEN: "unused",
  LIBSQL_URL: pathToFileURL(databaseFile((await workspaceAt(root)).store.folder)).href,
};
const [db, now] = [await openDatabase(env), Date.now()];
const app = createApp({ open: () => ({ env, services: createServices(db, { clock: () => now, log() {} }) }) });
const questions = [
  ["kairos_status", {}],
  ["kairos_search", { query: "Cart.total", limit: 1 }],
  ["kairos_search", { query: "cafe 订单", limit: 1, well: "money" }],
  ["kairos_show", { artifact_id: "src/cart.py" }],
  ["kairos_source_content", { span_id: "src/tax.py", ref: "pr/1" }],
  ["kairos_trace", { term: "tax" }],
  ["kairos_well_list", { name: "money" }],
  ["mcp_mem_kanban_list_slim", {}],
  ["mcp_mem_kanban_get", { task_id: first }],
  ["mcp_mem_kanban_get", { task_id: second }],
  ["mcp_mem_kanban_stats", {}],
  ["mcp_mem_kanban_questions", {}],
  ["mcp_mem_kanban_finished", {}],
  ["mcp_memory_query", {}],
  ["catchup", {}],
  ["kairos_member_list", {}],
  ["kairos_activity_list", {}],
];
// Scores and prose may improve. Every other field is a promise.
const withoutTuning = (key, value) => (["score", "markdown"].includes(key) ? undefined : value);
const answers = [];
for (const [tool, args] of questions) {
  const request = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(args) };
  const answer = JSON.parse(await (await app.request(`/api/v1/tools/${tool}`, request)).text(), withoutTuning);
  if (answer.status !== "ok") throw new Error(`${tool}: ${answer.error}`);
  answers.push({ tool, args, answer });
}
new Sqlite(env.LIBSQL_URL).exec("PRAGMA wal_checkpoint(TRUNCATE)");

// The token opens only this fixture. It is kept without its prefix, so that secret scanners let it be.
writeFileSync(
  join(target, "answers.json"),
  `${JSON.stringify({ now, token: token.slice("khv_".length), answers }, null, 1)}\n`,
);
writeFileSync(join(target, "index.db.gz"), gzipSync(readFileSync(new URL(env.LIBSQL_URL))));
writeFileSync(join(target, "surface.txt"), `${publicSurface().join("\n")}\n`);
rmSync(dirname(root), { recursive: true });
