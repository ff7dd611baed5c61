import * as z from "zod";
import { type Caller, UPLOADERS } from "../../model/access.ts";
import { isDirty, type Project, type Ref, type Source } from "../../model/catalog.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { DETACHED, isBranchRef, isPersonalRef, isPullRequestRef, refNameSchema } from "../../model/names.ts";
import { commitSchema, pathSchema, sourceSchema } from "../../model/upload.ts";
import { TRUSTED } from "../../model/upload-store.ts";
import type { Context } from "../context.ts";
import { personalRef } from "../scope.ts";
import { defineTool } from "../tool.ts";
import { resemblanceNeeded } from "./kinship.ts";
import { mayWriteRef } from "./permissions.ts";
import { nearestRef, sourceOfPart, sourceOfSparse } from "./starting-point.ts";

const NO_CHECKOUT = { name: "checkout", branch: "main" };

function refToWrite({ caller, scope }: Context, personal: boolean): string {
  const { ref = caller.job?.writes, checkout = NO_CHECKOUT } = scope;
  if (caller.job && !caller.job.writes) {
    throw new HiveError("forbidden", "A job that this event started may write no ref. Index on push and pull_request.");
  }
  if (ref === undefined) {
    if (personal || caller.role === "member") return personalRef(caller, checkout);
    if (isBranchRef(checkout.branch)) return checkout.branch;
    const problem = checkout.branch === DETACHED ? "HEAD is on no branch" : `"${checkout.branch}" is a reserved name`;
    throw new HiveError("invalid", `${problem}. Name the ref to write with --ref.`);
  }
  if (mayWriteRef(caller, ref)) return ref;
  const advice = caller.role === "member" ? ` Leave out the ref to write your own, under ~${caller.name}/.` : "";
  throw new HiveError("forbidden", `This token may not write the ref "${ref}".${advice}`);
}

/** The project's default ref once this upload is published, if the upload has a say in that. */
function newDefaultRef(caller: Caller, project: Project, ref: string, reported?: string): string | undefined {
  // The forge does not sign which branch is its default, so a job on any branch could claim to be it.
  if (!isBranchRef(ref) || (caller.job && project.default_ref)) return undefined;
  if (reported !== undefined)
    return isBranchRef(reported) && (reported === ref || !project.default_ref) ? reported : undefined;
  if (project.default_ref) return undefined;
  return caller.role === "admin" || ref === "main" || ref === "master" ? ref : undefined;
}

/** Everyone reads a ref that is not personal, so it holds a commit, or a folder that has none. */
function requireCommit(ref: string, source: Source, current: Ref | undefined, force: boolean): void {
  if (isPersonalRef(ref)) return;
  if (isDirty(source)) throw new HiveError("invalid", `"${ref}" takes a commit, and no uncommitted edits.`);
  if (current?.source.commit && !source.commit && !force) {
    const advice = "Ingest from a git checkout. `--force` replaces it all the same.";
    throw new HiveError("conflict", `"${ref}" shows a commit, and these files have none. ${advice}`);
  }
}

function originOf(caller: Caller, ref: string, defaultRef: string | null): string {
  if (isPersonalRef(ref)) return `token:${caller.name}`;
  return ref === defaultRef || (caller.role === "admin" && !isPullRequestRef(ref)) ? TRUSTED : `ref:${ref}`;
}

export const uploadBegin = defineTool({
  name: "kairos_upload_begin",
  description: "Start an upload. `kairos ingest` then sends the manifest, the missing files, and publishes.",
  roles: UPLOADERS,
  effect: "write",
  scope: "project",
  idempotent: true,
  input: {
    ref: refNameSchema.optional().describe("The ref to write; by default the checkout's branch"),
    source: sourceSchema.default({}),
    subtree: pathSchema.optional().describe("The file or folder to replace; by default everything"),
    recursive: z.boolean().default(true),
    sequence: z.int().min(0).optional().describe("A lower one never replaces a higher one"),
    default_ref: refNameSchema.optional().describe("The forge's default branch"),
    force: z.boolean().default(false),
    sync: z.boolean().default(false).describe("It follows a checkout's edits, and nobody asked for it"),
    personal: z.boolean().default(false).describe("With no ref, write the caller's own, whatever the role"),
    ancestors: z
      .array(commitSchema)
      .max(LIMITS.ancestors)
      .optional()
      .describe("A new ref starts from the first indexed"),
    sparse: z.boolean().default(false).describe("The checkout lacks some files, and the manifest will keep them"),
    fork_of: z.int().min(1).optional().describe("It has the files at which that upload left the default ref"),
  },

  async run({ source, subtree = "", recursive, force, sync, ancestors, fork_of, ...args }, context) {
    const { project, caller, services, scope } = context;
    const sequence = caller.job?.sequence ?? args.sequence;
    if (force && caller.job) throw new HiveError("forbidden", "A job that signs in through OIDC may not use force.");
    if ((sync || args.personal) && caller.role === "ci") {
      throw new HiveError("forbidden", "A CI token has no checkout to follow, and no personal ref. Ingest a branch.");
    }
    // A repository's own store stays its own when its remote changes.
    if (project.remote && source.remote && project.remote !== source.remote && !scope.checkout?.hasOwnStore) {
      const problem = `The project "${project.id}" belongs to ${project.remote}, and this is ${source.remote}.`;
      throw new HiveError("conflict", `${problem} Set another \`project\` in kairos.toml.`);
    }
    const ref = refToWrite(context, args.personal);
    const [pointer, refs] = await Promise.all([
      services.uploads.pointer(project.key, ref),
      services.catalog.refs(project.key, ancestors ? undefined : [ref, project.default_ref ?? ref]),
    ]);
    // A dropped ref stays dropped even for a repeat of the run that last wrote it.
    const newest = (pointer?.sequence ?? -1) + (pointer?.snapshot === null ? 1 : 0);
    if (sequence !== undefined && sequence < newest && !force) {
      const deed = pointer?.snapshot ? "written" : "dropped";
      const problem = `A later run (${pointer?.sequence}) has already ${deed} "${ref}".`;
      throw new HiveError("conflict", `${problem} Pass --force to write it anyway.`, { superseded: true });
    }

    const current = refs.find(({ name }) => name === ref);
    if (fork_of !== undefined && (current?.snapshot !== fork_of || current.writer !== caller.name)) {
      throw new HiveError("conflict", `"${ref}" is no longer at your upload ${fork_of}, so it needs no fork.`);
    }
    requireCommit(ref, source, current, force);
    const shared = refs.find(({ name }) => name === project.default_ref);
    const parent = current ?? nearestRef(refs, ancestors ?? [], caller) ?? shared;
    const default_ref = newDefaultRef(caller, project, ref, args.default_ref);
    // Whoever names a ref, or ingests as a member, means these files. That is no leave to replace a branch's commit.
    const isMeant = scope.ref !== undefined || (caller.role === "member" && !sync);
    // A pipeline's clone is shallow, so it has no history to show. A repository's own store takes only its checkouts.
    const isVouchedFor = source.commit !== undefined && (sequence !== undefined || scope.checkout?.hasOwnStore);
    const replacesCommit = isBranchRef(ref) && current?.source.commit !== undefined;
    const isChecked = !force && !fork_of && !isVouchedFor && (!isMeant || replacesCommit);
    const plan = {
      must_keep: isChecked && parent ? resemblanceNeeded(project, { source, writer: caller.name }, parent) : undefined,
      writer: caller.name,
      ref,
      origin: originOf(caller, ref, default_ref ?? project.default_ref),
      replaces: pointer?.snapshot ?? null,
      remote: isBranchRef(ref) ? source.remote : undefined,
      fork: fork_of !== undefined,
      ...{ subtree, recursive, sequence, force, sync, default_ref },
    };
    const present = args.sparse ? sourceOfSparse(source, parent?.source) : source;
    const isPart = subtree !== "" || !recursive;
    const merged = isPart ? sourceOfPart(present, parent?.source, { subtree, recursive }) : present;
    const upload_id = await services.uploads.begin({ project: project.key, parent, plan, source: merged }, context.now);
    const trunk = { ref: default_ref ?? project.default_ref ?? args.default_ref, commit: shared?.source.commit };
    const isToldOfParent = caller.role !== "ci" || fork_of !== undefined;
    // It has functions, so only a caller in this process gets it.
    const nearby = context.connection.origin ? undefined : services.nearby?.({ id: upload_id, project: project.key });
    return { upload_id, ref, default: trunk, parent: isToldOfParent ? parent?.source : undefined, nearby };
  },

  render: ({ upload_id, ref }) => `Upload ${upload_id} will write ${ref}.`,
});
