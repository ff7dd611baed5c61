import * as z from "zod";
import { ADMINS, READERS, UPLOADERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { isBranchRef, isPersonalRef, refNameSchema } from "../../model/names.ts";
import { iso } from "../../model/time.ts";
import { listedRef } from "../listed-ref.ts";
import { cursorArgument, page } from "../paging.ts";
import { IDLE_REFS_KEPT } from "../sweep.ts";
import { defineTool } from "../tool.ts";
import { mayDropRef } from "../upload/permissions.ts";

function noSuchRef(project: string, name: string): HiveError {
  return new HiveError("not_found", `The project "${project}" has no ref "${name}". \`kairos ref list\` names them.`);
}

export const refList = defineTool({
  name: "kairos_ref_list",
  description: "List a project's refs, newest first, with their commits and when they expire.",
  command: "ref list",
  roles: READERS,
  effect: "read",
  scope: "project",
  input: { cursor: cursorArgument },

  async run({ cursor }, context) {
    const { project, budget } = context;
    const all = (await context.everyRef()).map((ref) => ({
      ...listedRef(ref, context),
      default: ref.name === project.default_ref,
      expires_at: ref.name === project.default_ref ? null : iso(ref.indexed_at + IDLE_REFS_KEPT),
    }));
    const [refs, rest] = page(all, cursor, budget);
    return { default_ref: project.default_ref, refs, ...rest };
  },

  render: ({ refs, project }) =>
    refs
      .map(({ name, commit, dirty, indexed_at, expires_at }) => {
        const fate = expires_at ? `expires ${expires_at}` : "the default";
        return `${name}: ${commit?.slice(0, 8) ?? "no commit"}${dirty ? ", dirty" : ""}, indexed ${indexed_at}, ${fate}`;
      })
      .join("\n") || `${project} has no refs yet.`,
});

export const refDrop = defineTool({
  name: "kairos_ref_drop",
  description: "Drop a ref other than the default. A member may drop only personal refs of their own.",
  command: "ref drop",
  roles: UPLOADERS,
  effect: "destructive",
  scope: "project",
  input: {
    name: refNameSchema,
    sequence: z.int().min(0).optional().describe("For CI: the run's number, so that an earlier run cannot revive it"),
  },
  positional: ["name"],

  async run({ name, ...args }, context) {
    const { project, caller, services } = context;
    if (!mayDropRef(caller, name)) throw new HiveError("forbidden", `This token may not drop the ref "${name}".`);
    if (name === project.default_ref) {
      throw new HiveError(
        "conflict",
        `"${name}" is the default ref. First choose another with \`kairos ref default\`.`,
      );
    }
    const sequence = caller.job?.sequence ?? args.sequence;
    const dropped = Boolean((await services.uploads.pointer(project.key, name))?.snapshot);
    // A pull request may close before its first run has published. Its sequence is recorded all the same.
    if (!dropped && sequence === undefined) throw noSuchRef(project.id, name);
    if (!(await services.uploads.dropRef(project.key, name, sequence, context.now))) {
      throw new HiveError("conflict", `A later run has written "${name}", so it stays.`, { superseded: true });
    }
    // A checkout drops its own ref at every commit, which is no news.
    if (dropped && !(context.scope.checkout?.hasOwnStore && isPersonalRef(name)))
      await services.activity.record([context.activity("ref.dropped", name)]);
    return { ref: name, dropped };
  },

  render: ({ ref, dropped }) => (dropped ? `Dropped ${ref}.` : `${ref} was not indexed.`),
});

export const refSetDefault = defineTool({
  name: "kairos_ref_set_default",
  description: "Choose the ref that is read when a call names none.",
  command: "ref default",
  roles: ADMINS,
  effect: "write",
  scope: "project",
  input: { name: refNameSchema },
  positional: ["name"],

  async run({ name }, context) {
    const { project, services } = context;
    if (!isBranchRef(name)) throw new HiveError("invalid", "Only a branch can be the default ref. Name one.");
    // A first default may be chosen ahead of its upload. A later one must not leave readers with nothing.
    const isIndexed = Boolean((await services.uploads.pointer(project.key, name))?.snapshot);
    if (!isIndexed && (await services.catalog.refs(project.key)).length > 0) throw noSuchRef(project.id, name);
    await services.projects.setDefaultRef(project.key, name, context.activity("ref.made_default", name));
    return { default_ref: name };
  },

  render: ({ project, default_ref }) => `The default ref of ${project} is ${default_ref}.`,
});
