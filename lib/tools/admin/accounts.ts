import * as z from "zod";
import type { Account, Caller, Role } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { sha256Hex } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { projectIdSchema } from "../../model/names.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";

/** What the tools for tokens and for members have in common. */

export const projectsArgument = z
  .array(projectIdSchema)
  .min(1)
  .max(LIMITS.projectsPerAccount)
  .transform((ids) => [...new Set(ids)])
  .optional()
  .describe("Limit it to these projects; by default it has them all");

/** The name of an account that exists. Any other text is merely not found. */
export const existingNameArgument = z.string().trim().max(LIMITS.nameChars);

export const revisionArgument = z
  .string()
  .max(LIMITS.nameChars)
  .optional()
  .describe("Refuse unless it still has this revision, as listed");

/** Enough that no two states of one name are mistaken for each other. */
const REVISION_CHARS = 12;

export interface ShownAccount {
  name: string;
  role: Role;
  /** Null when it has them all. */
  projects: string[] | null;
  created_at: string;
  created_by: string;
  /** Changes with the role or the projects, and when the name is given to another token or person. */
  revision: string;
}

function revisionOf({ credential, created_at, role, projects }: Account): string {
  return sha256Hex(JSON.stringify([credential, created_at, role, projects])).slice(0, REVISION_CHARS);
}

export function shownAccount(account: Account): ShownAccount {
  const { name, role, projects = null, created_at, created_by } = account;
  return { name, role, projects, created_at: iso(created_at), created_by, revision: revisionOf(account) };
}

/** `member of shop, docs`. */
export function renderGrant({ role, projects }: Pick<Caller | ShownAccount, "role" | "projects">): string {
  return `${role} of ${projects?.join(", ") ?? "every project"}`;
}

/** An account may be made before its project, so a name that is only misspelt gets a warning. */
export async function warnOfUnknownProjects(context: Context, ids: string[] = []): Promise<void> {
  const existing = ids.length > 0 ? await context.services.catalog.projectIds(ids, 0) : [];
  const unknown = ids.filter((id) => !existing.includes(id));
  if (unknown.length > 0) context.warn(`These projects do not exist yet: ${unknown.join(", ")}.`);
}

export async function addAccount(
  context: Context,
  given: Omit<Account, "created_at" | "created_by">,
): Promise<Account> {
  const { access } = context.services;
  const account = { ...given, created_at: context.now, created_by: context.caller.name };
  const action = account.kind === "token" ? "token.created" : "member.added";
  if (await access.add(account, context.activity(action, account.name, renderGrant(account)))) {
    await warnOfUnknownProjects(context, account.projects);
    return account;
  }
  const [twin] = await access.find([account.credential]);
  if (twin) throw new HiveError("conflict", `That person is the member "${twin.name}" already.`);
  const advice = "Pick another name, or revoke or remove that one first.";
  throw new HiveError("conflict", `A token or a member is named "${account.name}" already. ${advice}`);
}

function noSuchAccount(kind: Account["kind"], name: string): HiveError {
  return new HiveError("not_found", `There is no ${kind} "${name}". \`kairos ${kind} list\` names them.`);
}

export function changedMeanwhile(kind: Account["kind"], name: string): HiveError {
  const news = `The ${kind} "${name}" has been changed or replaced since it was listed`;
  return new HiveError("conflict", `${news}, so nothing was done. Look at it again.`);
}

/** The account of that name, provided that it is at `revision` when one is given. */
export async function requireAccount(
  context: Context,
  kind: Account["kind"],
  name: string,
  revision?: string,
): Promise<Account> {
  const accounts = await context.services.access.list(kind);
  const account = accounts.find((other) => other.name.toLowerCase() === name.toLowerCase());
  if (!account) throw noSuchAccount(kind, name);
  if (revision !== undefined && revision !== revisionOf(account)) throw changedMeanwhile(kind, name);
  return account;
}

export async function removeAccount(
  context: Context,
  kind: Account["kind"],
  name: string,
  revision?: string,
): Promise<void> {
  const before = revision === undefined ? undefined : await requireAccount(context, kind, name, revision);
  const activity = context.activity(kind === "token" ? "token.revoked" : "member.removed", name);
  if (await context.services.access.remove(kind, name, activity, before)) return;
  throw before ? changedMeanwhile(kind, name) : noSuchAccount(kind, name);
}
