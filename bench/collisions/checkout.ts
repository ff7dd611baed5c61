import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Session } from "../../lib/client/session.ts";
import { ingest } from "../../lib/client/tools/ingest.ts";
import type { Send } from "../../lib/indexing/upload/send.ts";
import type { Collision } from "../../lib/model/changes.ts";
import { unwrap } from "../../lib/model/errors.ts";
import { changes } from "../../lib/tools/changes/changes.ts";

export function git(cwd: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  return execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", maxBuffer: 1e8, stdio: "pipe" }).trim();
}

/** A clone that may be edited, with a store of its own. */
export interface Checkout {
  root: string;
  send: Send;
  /** Makes a ref show the commit that is checked out. */
  index(ref: string): Promise<void>;
  /** All the pages of them. */
  overlaps(ref: string): Promise<Collision[]>;
  close(): void;
}

/** Without a repository to clone, it is a new one. It has no remote, so its own `main` is the trunk. */
export async function openCheckout(repository?: string): Promise<Checkout> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "kairos-collisions-")));
  const root = join(folder, "bench");
  git(folder, ...(repository ? ["clone", "-q", "--shared", repository] : ["init", "-q", "-b", "main"]), root);
  if (repository) git(root, "remote", "remove", "origin");
  const session = new Session({ cwd: root, env: {}, watches: false });
  const send: Send = async (tool, args) => session.sender(await session.workspace())(tool, args);
  return {
    root,
    send,
    async index(ref) {
      unwrap(await session.call(ingest, { ref }));
      // The embedded database frees its statements only when the event loop turns.
      await setImmediate();
    },
    async overlaps(ref) {
      const found: Collision[] = [];
      let cursor: string | undefined;
      do {
        const page = await send(changes, { ref, cursor });
        found.push(...page.overlaps);
        cursor = found.length < page.totals.overlaps ? page.cursor : undefined;
      } while (cursor);
      return found;
    },
    close: () => rmSync(folder, { recursive: true, force: true }),
  };
}
