import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { workspaceAt } from "../../lib/client/workspace.ts";
import { ingest } from "../../lib/indexing/upload/ingest.ts";
import type { Send } from "../../lib/indexing/upload/send.ts";
import { FIRST_ADMIN } from "../../lib/model/access.ts";
import { unwrap } from "../../lib/model/errors.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { createServices } from "../../lib/stores/services.ts";
import { changes } from "../../lib/tools/changes/changes.ts";
import { invoke } from "../../lib/tools/invoke.ts";

/** A clone of a repository that may be edited, with an index of its own. */
export interface Workbench {
  root: string;
  git(...args: string[]): string;
  send: Send;
  /** Makes a ref match the files as they are. */
  index(ref: "before" | "after"): Promise<void>;
  /** Every test that `kairos_changes` lists for the step from `before` to `after`, best first. */
  tests(): Promise<string[]>;
  close(): void;
}

export async function openWorkbench(repository: string): Promise<Workbench> {
  const folder = mkdtempSync(join(tmpdir(), "kairos-changes-"));
  const root = join(folder, basename(repository));
  execFileSync("git", ["clone", "--quiet", "--shared", repository, root], { stdio: "ignore" });
  const services = createServices(await openDatabase({ LIBSQL_URL: pathToFileURL(join(folder, "index.db")).href }));
  const send: Send = async (tool, args) =>
    unwrap(await invoke(tool, args, { services, caller: FIRST_ADMIN, defaults: { project: "bench" } }));
  return {
    root,
    send,
    git: (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8", maxBuffer: 1e8, stdio: "pipe" }).trim(),
    async index(ref) {
      await ingest(await workspaceAt(root), { subtree: "", recursive: true, force: false, ref }, send);
      // The embedded database frees its statements only when the event loop turns.
      await setImmediate();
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
    close: () => rmSync(folder, { recursive: true, force: true }),
  };
}
