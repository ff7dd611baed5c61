/** `conflict` against `git merge-tree`, on every pair of features of some CooperBench tasks. */
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { refDrop } from "../../lib/tools/admin/refs.ts";
import { git, openCheckout } from "./checkout.ts";
import { Tally } from "./tally.ts";

/** The folder of each set of tasks, and the name of its repository's clone. */
const TASKS = {
  dottxt_ai_outlines_task: "outlines",
  dspy_task: "dspy",
  openai_tiktoken_task: "tiktoken",
  typst_task: "typst",
};

const foldersIn = (folder: string, prefix: string): string[] =>
  readdirSync(folder).filter((name) => name.startsWith(prefix));

function conflictedFiles(cwd: string, one: string, other: string): string[] {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", one, other];
  return spawnSync("git", args, { cwd, encoding: "utf8" }).stdout.trim().split("\n").slice(1);
}

export async function measureConflicts(dataset: string, clones: string): Promise<object> {
  const [pairs, files] = [new Tally(), new Tally()];
  for (const [set, repository] of Object.entries(TASKS)) {
    const { root, index, overlaps, send, close } = await openCheckout(join(clones, repository));
    for (const task of foldersIn(join(dataset, set), "task").map((name) => join(dataset, set, name))) {
      const [, base = ""] = /BASE_COMMIT="(\w+)/.exec(readFileSync(join(task, "setup.sh"), "utf8")) ?? [];
      git(root, "checkout", "-q", "-B", "main", base);
      await index("main");
      const features = foldersIn(task, "feature");
      for (const feature of features) {
        git(root, "checkout", "-q", "-B", feature, base);
        execFileSync("git", ["apply", "--index", join(task, feature, "feature.patch")], { cwd: root, stdio: "ignore" });
        git(root, "commit", "-q", "-m", feature);
        await index(feature);
      }
      for (const [at, one] of features.entries()) {
        const conflicts = (await overlaps(one)).filter(({ kind }) => kind === "conflict");
        for (const other of features.slice(at + 1)) {
          const truth = conflictedFiles(root, one, other);
          const found = conflicts.filter(({ ref }) => ref === other).map(({ source_path }) => source_path);
          pairs.add(truth.length > 0, found.length > 0, `${task} ${one} ${other}`);
          for (const path of new Set([...truth, ...found])) files.add(truth.includes(path), found.includes(path));
        }
      }
      for (const ref of features) await send(refDrop, { name: ref });
    }
    close();
  }
  return { pairs: pairs.figures(), files: files.figures() };
}
