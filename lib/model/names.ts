import * as z from "zod";

/** Most ids are like this one, and are spared the milliseconds that Unicode classes take to compile. */
const PLAIN_ID = /^[a-z\d][a-z\d._-]{0,98}[a-z\d]$/;

function isProjectId(id: string): boolean {
  return PLAIN_ID.test(id) || /^[\p{Ll}\p{Lo}\p{Lm}\p{N}_][\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}._-]{0,99}$/u.test(id);
}

/** The project id that a repository's or folder's name stands for; empty when it has no letter or digit. */
export function projectIdFrom(name: string): string {
  const lower = name.normalize("NFC").toLowerCase();
  if (PLAIN_ID.test(lower)) return lower;
  const id = lower.replace(/[^\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}._-]+/gu, "-");
  return [...id.replace(/^[.-]+/, "")].slice(0, 100).join("").replace(/-+$/, "");
}

const PROJECT_ID_RULE = "a project id is up to 100 letters, digits, dots, dashes and underscores";

export const projectIdSchema = z.string().trim().toLowerCase().normalize().refine(isProjectId, PROJECT_ID_RULE);

/** As `project`: the default ref of every project that the caller can see. */
export const EVERY_PROJECT = "*";

export const projectChoiceSchema = z
  .string()
  .trim()
  .toLowerCase()
  .normalize()
  .refine((id) => id === EVERY_PROJECT || isProjectId(id), PROJECT_ID_RULE);

/** What git allows in a branch's name, and the leading `~` of a personal ref. */
export const refNameSchema = z
  .string()
  .trim()
  .refine(
    (name) => /^~?[^\p{Cc}\s~^:?*[\\]{1,250}$/u.test(name),
    "a ref is named like a git branch: up to 250 characters, with no spaces and none of ~^:?*[\\",
  );

export function isPersonalRef(name: string): boolean {
  return name.startsWith("~");
}

/** The branch that a ref is, or that a personal one follows: `feat/x` for `~ann/shop/feat/x`. */
export function branchOfRef(name: string): string {
  return isPersonalRef(name) ? name.split("/").slice(2).join("/") : name;
}

export function isPullRequestRef(name: string): boolean {
  return name.startsWith("pr/");
}

/** The last part of the personal ref that holds the commit which a checkout last compared itself with. Git allows no such branch. */
export const COMPARED_BRANCH = ".base";

/** Stands for the branch of a checkout that is on none. Git allows no branch of this name. */
export const DETACHED = "HEAD";

/** A ref that is neither personal nor a pull request's. Only such a ref can be the default. */
export function isBranchRef(name: string): boolean {
  return !isPersonalRef(name) && !isPullRequestRef(name) && name !== DETACHED;
}

/** The ref that indexes git's `refs/heads/<branch>`. A tag has none, nor has a branch with a reserved name or a merge queue's. */
export function branchOf(gitRef: string): string | undefined {
  const branch = /^refs\/heads\/(.+)$/.exec(gitRef)?.[1];
  return branch && isBranchRef(branch) && !branch.startsWith("gh-readonly-queue/") ? branch : undefined;
}

/** `git@GitHub.com:Acme/Shop.git` and `https://user:secret@github.com/acme/shop/` are both `github.com/acme/shop`. */
export function normaliseRemote(remote: string): string | undefined {
  const url = remote.trim().replace(/^(?:[^@/]+@)?([^:/]{2,}):(?!\/\/)\/?/, "ssh://$1/");
  if (!URL.canParse(url)) return undefined;
  const { hostname, pathname } = new URL(url);
  const repository = pathname.replace(/\/+$/, "").replace(/\.git$/, "");
  return hostname && repository ? `${hostname}${repository}`.toLowerCase() : undefined;
}
