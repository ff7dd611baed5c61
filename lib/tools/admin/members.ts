import * as z from "zod";
import { type Account, ADMINS, accountNameSchema } from "../../model/access.ts";
import { memberCredential } from "../../model/credentials.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { oneLine } from "../../model/text.ts";
import { cursorArgument, page } from "../paging.ts";
import { defineTool } from "../tool.ts";
import {
  addAccount,
  changedMeanwhile,
  existingNameArgument,
  projectsArgument,
  removeAccount,
  renderGrant,
  requireAccount,
  revisionArgument,
  type ShownAccount,
  shownAccount,
  warnOfUnknownProjects,
} from "./accounts.ts";

const roleArgument = z.enum(["reader", "member", "admin"]);

type ShownMember = ShownAccount & { email: string | null; subject: string | null };

function shownMember(account: Account): ShownMember {
  const claim = (prefix: string): string | null =>
    account.credential.startsWith(prefix) ? account.credential.slice(prefix.length) : null;
  return { ...shownAccount(account), email: claim("email:"), subject: claim("subject:") };
}

function renderMember(member: ShownMember): string {
  return `${member.name} (${oneLine(member.email ?? `subject ${member.subject}`)}): ${renderGrant(member)}`;
}

export const memberAdd = defineTool({
  name: "kairos_member_add",
  description: "Add a person who signs in through the team's OAuth issuer.",
  command: "member add",
  roles: ADMINS,
  effect: "write",
  scope: "workspace",
  input: {
    name: accountNameSchema,
    role: roleArgument.default("member"),
    email: z.email().max(LIMITS.nameChars).optional().describe("Their address, if the issuer marks it as verified"),
    subject: z.string().trim().min(1).max(LIMITS.nameChars).optional().describe("The issuer's `sub` for them"),
    project: projectsArgument,
  },
  positional: ["name"],

  async run({ name, role, email, subject, project: projects }, context) {
    const claimed = email ?? subject;
    if (!claimed || (email && subject)) throw new HiveError("invalid", "Pass either `email` or `subject`.");
    const credential = memberCredential(email ? "email" : "subject", claimed);
    const account = await addAccount(context, { kind: "member", name, role, projects, credential, expires_at: null });
    return { member: shownMember(account) };
  },

  render: ({ member }) => `Added ${renderMember(member)}.`,
});

export const memberList = defineTool({
  name: "kairos_member_list",
  description: "List the members, with their roles and projects.",
  command: "member list",
  roles: ADMINS,
  effect: "read",
  scope: "workspace",
  input: { cursor: cursorArgument },

  async run({ cursor }, { services, budget }) {
    const [members, rest] = page((await services.access.list("member")).map(shownMember), cursor, budget);
    return { members, ...rest };
  },

  render: ({ members }) => members.map(renderMember).join("\n") || "There are no members.",
});

export const memberUpdate = defineTool({
  name: "kairos_member_update",
  description: "Change a member's role or projects. It holds from their next request.",
  command: "member update",
  roles: ADMINS,
  effect: "write",
  scope: "workspace",
  input: {
    name: existingNameArgument,
    role: roleArgument.optional(),
    project: projectsArgument.describe("Limit them to these projects"),
    all_projects: z.boolean().default(false).describe("Lift their limit to projects"),
    revision: revisionArgument,
  },
  positional: ["name"],

  async run({ name, role, project, all_projects, revision }, context) {
    if (project && all_projects) throw new HiveError("invalid", "Pass `project` or `all_projects`, not both.");
    const before = await requireAccount(context, "member", name, revision);
    const projects = all_projects ? undefined : (project ?? before.projects);
    const member = { ...before, role: role ?? before.role, projects };
    const activity = context.activity("member.updated", member.name, renderGrant(member));
    // Otherwise a new role would undo a limit that another admin set in the same moment.
    if (!(await context.services.access.update(before, member, activity))) throw changedMeanwhile("member", name);
    await warnOfUnknownProjects(context, project);
    return { member: shownMember(member) };
  },

  render: ({ member }) => `Updated ${renderMember(member)}.`,
});

export const memberRemove = defineTool({
  name: "kairos_member_remove",
  description: "Remove a member. Their next request is refused, whatever token the issuer gave them.",
  command: "member remove",
  roles: ADMINS,
  effect: "destructive",
  scope: "workspace",
  input: { name: existingNameArgument, revision: revisionArgument },
  positional: ["name"],

  async run({ name, revision }, context) {
    await removeAccount(context, "member", name, revision);
    return { name, removed: true };
  },

  render: ({ name }) => `Removed ${name}.`,
});
