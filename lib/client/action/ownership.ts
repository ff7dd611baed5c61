import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../../model/services.ts";
import { nearestWith } from "../repository.ts";

/**
 * In a container job the checkout belongs to the runner's user, so git refuses it. This trusts it for
 * the rest of this process, in a global settings file of its own: older gits take the setting from no
 * other place.
 */
export function trustCheckout(folder: string, env: Environment): void {
  const top = nearestWith(realpathSync(folder), ".git");
  if (!top) return;
  const home = mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), "kairos-git-"));
  const file = join(home, "git", "config");
  const earlier = env.GIT_CONFIG_GLOBAL ?? join(env.XDG_CONFIG_HOME ?? join(homedir(), ".config"), "git", "config");
  const quoted = (path: string): string => JSON.stringify(path.replaceAll("\\", "/"));
  mkdirSync(join(home, "git"));
  writeFileSync(file, `[include]\npath = ${quoted(earlier)}\n[safe]\ndirectory = ${quoted(top)}\n`);
  Object.assign(process.env, env.GIT_CONFIG_GLOBAL ? { GIT_CONFIG_GLOBAL: file } : { XDG_CONFIG_HOME: home });
}
