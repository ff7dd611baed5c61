import { git } from "../../indexing/upload/git.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import type { Environment } from "../../model/services.ts";
import type { ForkWork, Work } from "./event.ts";
import { trustCheckout } from "./ownership.ts";

/** Finds the pull request by its head. The fork chooses nothing but the commit, so it can write no other ref. */
export async function workOnFork({ commit }: ForkWork, env: Environment): Promise<Work> {
  trustCheckout(env.GITHUB_WORKSPACE ?? ".", env);
  const heads = await git(env.GITHUB_WORKSPACE ?? ".", "ls-remote", "origin", "refs/pull/*/head").catch(
    (error: unknown) => {
      const advice = "Run actions/checkout before this step, and let it keep its credentials.";
      throw new HiveError("not_found", `The pull requests cannot be listed (${messageOf(error)}). ${advice}`);
    },
  );
  const numbers = [...heads.matchAll(new RegExp(`^${commit}\\trefs/pull/(\\d+)/head$`, "gm"))].map(([, number]) =>
    Number(number),
  );
  if (numbers.length === 0) return { kind: "skip", reason: `No pull request has ${commit} as its head any more.` };
  // A closed pull request keeps its head, and one that replaces it has a higher number.
  return { kind: "index", ref: `pr/${Math.max(...numbers)}`, commit };
}
