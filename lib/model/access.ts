import * as z from "zod";
import type { Activity } from "./activity.ts";

export const ROLES = ["reader", "member", "ci", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const READERS: readonly Role[] = ["reader", "member", "admin"];
export const MEMBERS: readonly Role[] = ["member", "admin"];
export const UPLOADERS: readonly Role[] = ["member", "ci", "admin"];
export const ADMINS: readonly Role[] = ["admin"];

/** Whoever a request's credential stands for. */
export interface Caller {
  name: string;
  role: Role;
  /** The projects that the credential is limited to; absent when it has them all. */
  projects?: string[];
  /** Narrows the role `ci` for a job that signed in with its forge's own token. */
  job?: Job;
}

/** The holder of `KAIROS_ADMIN_TOKEN`, and whoever works on an embedded workspace directly. */
export const FIRST_ADMIN: Caller = { name: "admin", role: "admin" };

/** What one CI run may do. It follows from what the forge signed, and never from what the job says. */
export interface Job {
  /** The one ref that it may write, if any. It may drop that ref too. */
  writes?: string;
  /** The other refs that it may drop, when its event does not say which one has ended. */
  drops?: "pull_requests" | "branches";
  /** Whether its event brings new commits to `writes`, which may close tasks. */
  pushed: boolean;
  /** The branch into which its pull request has been merged, which may close tasks too. */
  merged?: string;
  /** Whether its event is about an issue, whose task it may keep in step. */
  tracks?: boolean;
  /** The run's id. It stands in for any sequence that the job sends. */
  sequence: number;
}

/** The first admin's name, and the one under which the sweep logs. */
const RESERVED_NAMES = ["admin", "kairos"];

/** A name goes into personal refs and agents' labels, so it has no slash. Only CI jobs' names have a colon. */
export const accountNameSchema = z
  .string()
  .trim()
  .regex(/^[a-z0-9][\w.-]{0,62}$/i, "a name is up to 63 ASCII letters, digits, dots, dashes and underscores")
  .refine((name) => !RESERVED_NAMES.includes(name.toLowerCase()), "that name is reserved; pick another");

/** A token or a member. They share one set of names, in which letter case makes no difference. */
export interface Account extends Omit<Caller, "job"> {
  kind: "token" | "member";
  /** How it is recognised: `sha256:<hash of the token>`, `subject:<OAuth subject>` or `email:<address>`. */
  credential: string;
  created_at: number;
  created_by: string;
  expires_at: number | null;
}

/** Each write logs its line of activity, or changes nothing and gives false. */
export interface AccessStore {
  /** It issues its read at once, so that it shares the catalog's round trip. */
  find(credentials: string[]): Promise<Account[]>;
  /** By name. */
  list(kind: Account["kind"]): Promise<Account[]>;
  /** False when the name or the credential is taken. */
  add(account: Account, activity: Activity): Promise<boolean>;
  /** Sets the role and the projects. False unless the account is still stored as `before`. */
  update(before: Account, grant: Pick<Account, "role" | "projects">, activity: Activity): Promise<boolean>;
  /** With `before`, false unless the account is still stored as that. */
  remove(kind: Account["kind"], name: string, activity: Activity, before?: Account): Promise<boolean>;
}

/** Many agents may share one token, and two that give no `agent_id` are never assumed to be the same. */
export interface Agent {
  token: string;
  id?: string;
  /** For people: `ann` or `ann/reviewer`. */
  label: string;
}

export function mayUseProject(caller: Caller, project: string): boolean {
  return caller.projects?.includes(project) ?? true;
}
