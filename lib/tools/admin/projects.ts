import * as z from "zod";
import { ADMINS, READERS } from "../../model/access.ts";
import type { Activity } from "../../model/activity.ts";
import type { Project } from "../../model/catalog.ts";
import { HiveError } from "../../model/errors.ts";
import { projectIdSchema } from "../../model/names.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";
import { cursorArgument, page } from "../paging.ts";
import { listProjects } from "../scope.ts";
import { defineTool } from "../tool.ts";

/** These tools take the project as `name`, so that none acts on one merely because the caller is in its folder. */
const nameArgument = projectIdSchema.describe("The project's id");

async function findProject(context: Context, name: string): Promise<Project> {
  const { projects } = await context.allProjects();
  const project = projects.find(({ id }) => id === name);
  if (project) return project;
  throw new HiveError("not_found", `There is no project "${name}". ${listProjects(projects)}`);
}

function activityIn(context: Context, project: string, action: string, detail?: string): Activity {
  return { ...context.activity(action, project, detail), project };
}

export const projectList = defineTool({
  name: "kairos_project_list",
  description: "List the projects, with their remotes and default refs.",
  command: "project list",
  roles: READERS,
  effect: "read",
  scope: "workspace",
  input: { cursor: cursorArgument },

  async run({ cursor }, context) {
    const [catalog, linked] = await Promise.all([context.allProjects(), context.services.projects.links()]);
    const links = new Map(linked.map((link) => [link.project, link.repository_id]));
    const all = catalog.projects.map(({ key, id, remote, default_ref, shares_personal_refs, created_at }) => {
      const ref = catalog.refs.find(({ project, name }) => project === key && name === default_ref);
      const times = { created_at: iso(created_at), indexed_at: ref ? iso(ref.indexed_at) : null };
      const settings = { repository_id: links.get(id) ?? null, shares_personal_refs: shares_personal_refs === 1 };
      return { id, remote, default_ref, ...settings, ...times };
    });
    const [projects, rest] = page(all, cursor, context.budget);
    return { projects, ...rest };
  },

  render: ({ projects }) =>
    projects
      .map(({ id, remote, default_ref, repository_id, shares_personal_refs }) => {
        const link = repository_id ? `, linked to repository ${repository_id}` : "";
        const ref = default_ref ? `default ref ${default_ref}` : "no default ref";
        const sharing = shares_personal_refs ? ", shares uncommitted work" : "";
        return `${id}: ${remote ?? "no remote"}, ${ref}${link}${sharing}`;
      })
      .join("\n") || "There are no projects yet.",
});

export const projectCreate = defineTool({
  name: "kairos_project_create",
  description: "Create an empty project. A first ingest or task does so too.",
  command: "project create",
  roles: ADMINS,
  effect: "write",
  scope: "workspace",
  input: { name: nameArgument },
  positional: ["name"],

  async run({ name }, context) {
    const { catalog, activity } = context.services;
    if ((await catalog.projectIds([name], 0)).length > 0) {
      throw new HiveError("conflict", `The project "${name}" exists already. Use it, or pick another name.`);
    }
    await catalog.ensureProject(name, context.now);
    await activity.record([activityIn(context, name, "project.created")]);
    return { project: name };
  },

  render: ({ project }) => `Created the project ${project}.`,
});

export const projectLink = defineTool({
  name: "kairos_project_link",
  description: "Let a GitHub repository's jobs index a project with no secret. The project is created if it is new.",
  command: "project link",
  roles: ADMINS,
  effect: "write",
  scope: "workspace",
  input: {
    name: nameArgument,
    repository_id: z
      .string()
      .trim()
      .regex(/^[1-9]\d{0,18}$/, "give the number that `gh api repos/OWNER/NAME --jq .id` prints")
      .describe("GitHub's number for the repository"),
  },
  positional: ["name", "repository_id"],

  async run({ name, repository_id }, context) {
    const { catalog, projects } = context.services;
    const { key } = await catalog.ensureProject(name, context.now);
    await projects.link(key, repository_id, activityIn(context, name, "project.linked", repository_id));
    return { project: name, repository_id };
  },

  render: ({ project, repository_id }) => `Jobs of the repository ${repository_id} may now index ${project}.`,
});

export const projectUnlink = defineTool({
  name: "kairos_project_unlink",
  description: "Stop a GitHub repository's jobs from signing in to a project.",
  command: "project unlink",
  roles: ADMINS,
  effect: "destructive",
  scope: "workspace",
  input: { name: nameArgument },
  positional: ["name"],

  async run({ name }, context) {
    const { key } = await findProject(context, name);
    await context.services.projects.link(key, undefined, activityIn(context, name, "project.unlinked"));
    return { project: name };
  },

  render: ({ project }) => `No repository's jobs may sign in to ${project} now.`,
});

async function setSharing(context: Context, name: string, shares: boolean): Promise<{ project: string }> {
  const { key } = await findProject(context, name);
  const action = shares ? "project.shared" : "project.unshared";
  await context.services.projects.setSharing(key, shares, activityIn(context, name, action));
  return { project: name };
}

export const projectShare = defineTool({
  name: "kairos_project_share",
  description: "Let everyone who may read a project read the text of its personal refs: uncommitted work.",
  command: "project share",
  roles: ADMINS,
  effect: "update",
  scope: "workspace",
  input: { name: nameArgument },
  positional: ["name"],
  run: ({ name }, context) => setSharing(context, name, true),
  render: ({ project }) => `Everyone who may read ${project} can now read its uncommitted work.`,
});

export const projectUnshare = defineTool({
  name: "kairos_project_unshare",
  description: "Keep the text of a project's personal refs to their owners and admins, as it is by default.",
  command: "project unshare",
  roles: ADMINS,
  effect: "update",
  scope: "workspace",
  input: { name: nameArgument },
  positional: ["name"],
  run: ({ name }, context) => setSharing(context, name, false),
  render: ({ project }) => `Uncommitted work in ${project} is read only by its owner and by admins.`,
});

export const projectDelete = defineTool({
  name: "kairos_project_delete",
  description: "Delete a project for good: its index, wells, tasks and memory.",
  command: "project delete",
  roles: ADMINS,
  effect: "destructive",
  scope: "workspace",
  input: { name: nameArgument, confirm: z.boolean().default(false).describe("Needed, since this cannot be undone") },
  positional: ["name"],

  async run({ name, confirm }, context) {
    const { key } = await findProject(context, name);
    if (!confirm) {
      const advice = "Keep a copy with `kairos export`, then pass --confirm.";
      throw new HiveError("invalid", `Deleting "${name}" loses its tasks, memory and wells for good. ${advice}`);
    }
    // The board goes first: if Chroma is down, the project is still there to be deleted again.
    await context.services.board.dropProject(name);
    await context.services.projects.delete(key, context.activity("project.deleted", name));
    return { project: name, deleted: true };
  },

  render: ({ project }) => `Deleted ${project}. The sweep frees the space that its files took.`,
});
