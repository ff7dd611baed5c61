/**
 * A branch's ref is a commit; a checkout's state is a ref of its own. This file is where an ingest
 * and a sync decide which refs they write.
 */
import { branchOfRef, isBranchRef, isPersonalRef } from "../../model/names.ts";
import { refDrop } from "../../tools/admin/refs.ts";
import { folderKey } from "../../tools/scope.ts";
import type { Standing } from "../../tools/upload/standing.ts";
import { askGit } from "./git.ts";
import { mergeBase, tipsOf, trunkOf } from "./history.ts";
import type { Send } from "./send.ts";
import { isExactlyCommitted, surveyOfCommit } from "./survey.ts";
import { type Uploaded, type UploadJob, upload } from "./upload.ts";

export interface CheckoutJob extends Omit<UploadJob, "commit" | "isNewRef" | "patches"> {
  /** The branch that the checkout is on, or `DETACHED`. */
  branch: string;
  standing: Standing;
  /** Whether others use the same index. */
  isShared: boolean;
}

/** In the order of writing. An upload is missing where its ref needed none. */
export interface CheckoutUploads {
  /** To the default ref, from a checkout that is not on its branch. */
  trunk?: Uploaded;
  branch?: Uploaded;
  personal?: Uploaded;
}

interface TrunkCommit {
  ref: string;
  commit: string;
}

/**
 * Whether a sync may move a branch's ref to the checkout's commit. It leaves one that was uploaded
 * from elsewhere and is ahead, as when CI writes to the index that `kairos serve` has.
 */
async function mayAdvance({ tree, survey, standing }: CheckoutJob): Promise<boolean> {
  const { commit, folder_key } = standing.branch ?? {};
  if (!commit || !survey.commit || folder_key === folderKey(tree.root)) return true;
  const base = await mergeBase(tree.root, survey.commit, [commit]);
  return base !== undefined && base !== survey.commit;
}

/** Whether the job writes the ref of the checkout's branch, or the one that it names. */
async function writesBranch(job: CheckoutJob): Promise<boolean> {
  const { tree, survey, plan, standing, branch, isShared } = job;
  if (plan.ref !== undefined) return !isPersonalRef(plan.ref);
  // CI has no other ref to write, so it is told why it cannot write this one.
  if (standing.role === "ci") return true;
  if (standing.role !== "admin" || !isBranchRef(branch) || tree.repository?.isDetached) return false;
  // Files that have no commit stand for a branch only in a project that has no commits.
  if (!survey.commit && (standing.branch ?? standing.default)?.commit) return false;
  return !plan.sync || (!isShared && (await mayAdvance(job)));
}

/**
 * An admin's first upload chooses the default ref. From any branch but the repository's default,
 * the commit at which the checkout left that one goes first, so that a feature never becomes it.
 */
async function firstTrunk({ tree, branch }: CheckoutJob, head: string): Promise<TrunkCommit | undefined> {
  const known = await trunkOf(tree.root);
  const isOnBranch = isBranchRef(branch) && !tree.repository?.isDetached;
  if (isOnBranch && (known ?? branch) === branch) return undefined;
  const commit = known ? await mergeBase(tree.root, head, await tipsOf(tree.root, known)) : head;
  return commit ? { ref: known ?? "main", commit } : undefined;
}

/** In an index of one's own, nobody else tells the default ref of what its branch has gained. */
async function laterTrunk({ tree, standing }: CheckoutJob, ref: string): Promise<TrunkCommit | undefined> {
  const indexed = standing.default?.commit;
  const commit = await askGit(tree.root, "rev-parse", "--verify", "--quiet", `refs/heads/${ref}`);
  if (!indexed || !commit || commit === indexed) return undefined;
  return (await mergeBase(tree.root, commit, [indexed])) === indexed ? { ref, commit } : undefined;
}

/** What the default ref needs, from a checkout that is not on its branch. */
async function trunkToWrite(job: CheckoutJob): Promise<TrunkCommit | undefined> {
  const { survey, plan, standing, branch, isShared } = job;
  const mayWrite = standing.role === "admin" && !plan.ref && !plan.default_ref && !(plan.sync && isShared);
  if (!mayWrite || !survey.commit) return undefined;
  if (!standing.default_ref) return firstTrunk(job, survey.commit);
  return plan.sync && standing.default_ref !== branch ? laterTrunk(job, standing.default_ref) : undefined;
}

/** Makes the refs of a checkout match a survey of its files. */
export async function uploadCheckout(job: CheckoutJob, send: Send): Promise<CheckoutUploads> {
  const { plan, standing, branch, isShared } = job;
  const patches = Boolean(plan.sync);
  const uploads: CheckoutUploads = {};
  const trunk = await trunkToWrite(job);
  if (trunk) {
    uploads.trunk = await upload({ ...job, commit: trunk.commit, plan: { ...plan, ref: trunk.ref }, patches }, send);
  }
  let survey = uploads.trunk?.survey ?? job.survey;

  const hasBranch = await writesBranch(job);
  const digest = survey.commit ? surveyOfCommit(survey, survey.commit).digest : survey.digest;
  if (hasBranch && !(plan.sync && standing.branch?.digest === digest)) {
    const step = { survey, commit: survey.commit, isNewRef: !standing.branch, patches };
    uploads.branch = await upload({ ...job, ...step }, send);
    survey = uploads.branch.survey;
  }
  if (standing.role === "ci" || (hasBranch && (plan.ref ?? branch) !== branch)) return uploads;

  const own = standing.personal.find((name) => branchOfRef(name) === branch);
  const isNeeded = !hasBranch || !isExactlyCommitted(survey);
  if (isNeeded || (own && !plan.sync)) {
    const personal = { ...plan, ref: hasBranch ? undefined : plan.ref, personal: true };
    const followsUpload = !own && Boolean(uploads.trunk ?? uploads.branch);
    const step = { survey, plan: personal, isNewRef: !own, patches: patches || followsUpload };
    uploads.personal = await upload({ ...job, ...step }, send);
  }
  // In an index of one's own, the branches' refs hold all that a checkout has committed.
  const spent = isShared ? [] : standing.personal.filter((name) => !isNeeded || name !== own);
  await Promise.allSettled(spent.map((name) => send(refDrop, { name })));
  return uploads;
}
