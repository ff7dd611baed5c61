import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { workspaceAt } from "../../lib/client/workspace.ts";
import { compare } from "../../lib/code/changes/compare.ts";
import { type Breakage, findDangling } from "../../lib/code/changes/dangling.ts";
import { ingest } from "../../lib/indexing/upload/ingest.ts";
import type { Send } from "../../lib/indexing/upload/send.ts";
import { FIRST_ADMIN } from "../../lib/model/access.ts";
import { unwrap } from "../../lib/model/errors.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { createServices } from "../../lib/stores/services.ts";
import { changes } from "../../lib/tools/changes/changes.ts";
import { invoke } from "../../lib/tools/invoke.ts";
import type { Files } from "./mutations.ts";

export function git(cwd: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd, encoding: "utf8", maxBuffer: 1e8, stdio: "pipe" }).trim();
}

/** The files of a commit whose paths match, read as text. */
export function filesAt(clone: string, commit: string, wanted: RegExp): Files {
  const paths = git(clone, "ls-tree", "-r", "--name-only", commit)
    .split("\n")
    .filter((path) => wanted.test(path));
  const input = paths.map((path) => `${commit}:${path}\n`).join("");
  const blobs = execFileSync("git", ["cat-file", "--batch=%(objectsize)"], { cwd: clone, input, maxBuffer: 1e9 });
  let at = 0;
  return new Map(
    paths.map((path) => {
      const start = blobs.indexOf("\n", at) + 1;
      at = start + Number(blobs.toString("utf8", at, start)) + 1;
      return [path, blobs.toString("utf8", start, at - 1).split("\n")];
    }),
  );
}

function writeFile(root: string, path: string, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

export function folderOfFiles(files: Files): string {
  const root = mkdtempSync(join(tmpdir(), "kairos-changes-"));
  for (const [path, lines] of files) writeFile(root, path, lines.join("\n"));
  return root;
}

/** A folder outside git, with an index of its own that has the refs `before` and `after`. */
export interface Workbench {
  send: Send;
  /** Makes a ref have just these files. */
  index(ref: string, files: Files): Promise<void>;
  /** What the step from `before` to `after` breaks. */
  breakage(): Promise<Breakage>;
  /** Every test that `kairos_changes` lists for that step, best first. */
  tests(): Promise<string[]>;
  close(): void;
}

export async function openWorkbench(): Promise<Workbench> {
  const [root, store] = [folderOfFiles(new Map()), folderOfFiles(new Map())];
  const services = createServices(await openDatabase({ LIBSQL_URL: pathToFileURL(join(store, "index.db")).href }));
  const send: Send = async (tool, args) =>
    unwrap(await invoke(tool, args, { services, caller: FIRST_ADMIN, defaults: { project: "bench" } }));
  const workspace = await workspaceAt(root);
  const written = new Map<string, string>();
  return {
    send,
    async index(ref, files) {
      for (const path of written.keys()) if (!files.has(path) && written.delete(path)) rmSync(join(root, path));
      for (const [path, lines] of files) {
        const text = lines.join("\n");
        if (written.get(path) !== text) writeFile(root, path, text);
        written.set(path, text);
      }
      await ingest(workspace, { subtree: "", recursive: true, force: false, ref }, send);
      // The embedded database frees its statements only when the event loop turns.
      await setImmediate();
    },
    async breakage() {
      // The store has one project.
      const refs = await services.catalog.refs(1);
      const [before, after] = ["before", "after"].map((name) => refs.find((ref) => ref.name === name));
      if (!before || !after) throw new Error("Both refs must be indexed first.");
      return findDangling(services, { before, after, comparison: await compare(services.changes, before, after) });
    },
    async tests() {
      const paths: string[] = [];
      let cursor: string | undefined;
      do {
        const page = await send(changes, { ref: "after", base: "before", tests_only: true, cursor });
        paths.push(...page.tests.map(({ source_path }) => source_path));
        cursor = page.cursor;
      } while (cursor);
      return paths;
    },
    close() {
      for (const folder of [root, store]) rmSync(folder, { recursive: true, force: true });
    },
  };
}
