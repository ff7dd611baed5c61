import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { workspaceAt } from "../../lib/client/workspace.ts";
import { ingest } from "../../lib/indexing/upload/ingest.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { clientIn, defining, ingested } from "./checkout.ts";

/** Set SYNC_RUNS for a longer search. */
const RUNS = Number(process.env.SYNC_RUNS ?? 3);
const NAMES = ["apple", "banana", "cherry"];
// `pkg` is by turns a file and a folder.
const FILES = ["a.py", "b c.py", "pkg", "pkg/c.py", "pkg/sub/d.py", "gen/e.py", "node_modules/f.py", "é.py"];
const FOLDERS = ["pkg", "pkg/sub", "gen", "moved"];
const START = { "keep.py": defining("keep"), "a.py": defining("apple"), "pkg/c.py": defining("banana") };

const file = fc.constantFrom(...FILES);
const name = fc.constantFrom(...NAMES);
const branch = fc.constantFrom("main", "one", "two");
const edit = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.constant("write"), file, name, name) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("delete"), fc.constantFrom(...FILES, ...FOLDERS)) },
  fc.tuple(fc.constant("move"), file, file),
  fc.tuple(fc.constant("move"), fc.constantFrom(...FOLDERS), fc.constantFrom(...FOLDERS)),
  fc.tuple(
    fc.constant("set"),
    fc.constantFrom(".gitignore", "pkg/.gitignore", ".git/info/exclude"),
    fc.constantFrom("", "gen/", "sub", "*.py\n!keep.py"),
  ),
  fc.tuple(fc.constant("set"), fc.constant("kairos.toml"), fc.constantFrom("", 'exclude = ["sub/"]')),
);
const gitStep = fc.oneof(
  { weight: 3, arbitrary: fc.constant(["commit"]) },
  branch.map((to) => ["git", "switch", "-C", to]),
  branch.map((to) => ["git", "switch", to]),
  branch.map((onto) => ["git", "rebase", "--autostash", onto]),
  branch.map((from) => ["git", "merge", "--no-edit", from]),
  file.map((path) => ["git", "rm", "--cached", "-r", path]),
  file.map((path) => ["git", "add", "-f", path]),
  fc
    .constantFrom(
      "reset --hard",
      "reset --hard HEAD~",
      "reset --soft HEAD~",
      "stash -u",
      "stash pop",
      "switch -d HEAD~",
    )
    .map((command) => ["git", ...command.split(" ")]),
);

const ACTIONS = {
  write: (root, path, own, called) => writeFiles(root, { [path]: `def ${own}():\n    return ${called}()\n` }),
  set: (root, path, text) =>
    (path.startsWith(".git/") && !existsSync(join(root, ".git"))) || writeFiles(root, { [path]: text }),
  delete: (root, path) => rmSync(join(root, path), { recursive: true, force: true }),
  move(root, from, to) {
    mkdirSync(dirname(join(root, to)), { recursive: true });
    renameSync(join(root, from), join(root, to));
  },
  commit: (root) => commitAll(root),
  git: (root, ...args) => git(root, ...args),
};

/** A step that the system or git refuses, or that stops at a conflict, is a state to be followed like any other. */
function perform(root, [action, ...args]) {
  try {
    ACTIONS[action](root, ...args);
  } catch {}
}

async function observe(ok) {
  const { files, commit, dirty } = await ok("kairos_file_hashes");
  const { hits } = await ok("kairos_search", { query: NAMES.join(" "), limit: 100 });
  return { files, commit, dirty, hits: hits.map((hit) => `${hit.span_id} ${hit.snippet}`).sort() };
}

test.each([
  ["a repository", repositoryWith, fc.oneof(edit, gitStep)],
  ["a plain folder", folderWith, edit],
])(
  "in %s, after any edits and git operations, reads equal those of a fresh ingest",
  async (_name, make, step) => {
    const rounds = fc.array(fc.tuple(fc.array(step, { minLength: 1, maxLength: 4 }), fc.boolean()), {
      minLength: 6,
      maxLength: 6,
    });
    const property = fc.asyncProperty(rounds, async (drawn) => {
      const root = make(START);
      const [watching, reference] = [await ingested(root), await openHive()];
      for (const [round, [steps, isNewProcess]] of drawn.entries()) {
        for (const one of steps) perform(root, one);
        const client = isNewProcess ? clientIn(root, { watches: false }) : watching;
        // A conflict may leave kairos.toml unreadable, which stops an ingest too.
        if ((await client.call("kairos_status")).code === "invalid") continue;
        const [project, ref] = [`fresh-${round}`, "~admin/fresh/main"];
        const send = (tool, args) => reference.ok(tool.name, { ...args, project });
        const whole = { subtree: "", recursive: true, force: true, isOwnDatabase: true };
        await ingest(await workspaceAt(root), { ...whole, ref }, send);
        expect(await observe(client.ok)).toEqual(
          await observe((tool, args) => reference.ok(tool, { ...args, project, ref })),
        );
      }
    });
    await fc.assert(property, { seed: 13, numRuns: RUNS });
  },
  120_000 * RUNS,
);
