import type { Forge } from "../../model/catalog.ts";
import { HiveError } from "../../model/errors.ts";
import { isBranchRef } from "../../model/names.ts";
import type { Selection } from "../../model/paths.ts";
import { plural } from "../../model/text.ts";
import type { UploadCounts } from "../../model/upload-store.ts";
import type { Reading } from "../../tools/context.ts";
import type { Checkout } from "../../tools/scope.ts";
import { nothingToIndex } from "../../tools/upload/publish.ts";
import { type Standing, uploadStanding } from "../../tools/upload/standing.ts";
import { type CheckoutUploads, uploadCheckout } from "./checkout.ts";
import { mergeBase, tipsOf } from "./history.ts";
import { pathsIn, statesOf } from "./manifest.ts";
import type { Send } from "./send.ts";
import { isExactlyCommitted, type Survey, takeSurvey, withoutUntracked } from "./survey.ts";
import { leftOutWarnings, UntrackedFiles } from "./untracked.ts";
import type { Uploaded, UploadJob } from "./upload.ts";
import type { Tree } from "./walk.ts";

export interface IngestOptions extends Selection, Pick<UploadJob, "onProgress"> {
  ref?: string;
  force: boolean;
  sequence?: number;
  default_ref?: string;
  forge?: Forge;
  /** Whether nobody else uses the database. Only then does it take every untracked file. */
  isOwnDatabase?: boolean;
}

export type Ingested = Uploaded["published"] & Reading & { upload_id: number; uploaded: number; warnings?: string[] };

/** The commit that a survey's files are labelled with, and whether they are exactly its files. */
export function commitOf(survey: Survey): Omit<Reading, "ref"> {
  return { commit: survey.commit ?? null, ...(!isExactlyCommitted(survey) && { dirty: true }) };
}

/** The files that an ingest takes. Where there is no commit, asking for it is what vouches for them. */
export async function surveyToIngest(
  tree: Tree,
  { subtree, isOwnDatabase }: IngestOptions,
  index?: { standing: Standing; send: Send },
): Promise<Survey> {
  const whole = await takeSurvey(tree, undefined, subtree);
  if (isOwnDatabase || !index || !whole.commit) return whole;
  if (index.standing.role === "ci") return withoutUntracked(whole, () => true);
  const untracked = new UntrackedFiles();
  await untracked.review(tree, whole, index.standing, index.send);
  return untracked.sendable(tree, whole);
}

/** It stops at the first file that is not skipped. */
function requireFiles(tree: Tree, survey: Survey, selection: Selection): void {
  let skipped: { path: string; reason: string } | undefined;
  for (const path of pathsIn(tree, survey, [selection])) {
    const [file] = statesOf(tree, survey, [path]).values();
    if (file && !file.skipped) return;
    if (file?.skipped) skipped ??= { path: file.path, reason: file.skipped };
  }
  throw nothingToIndex(selection.subtree || tree.root, skipped);
}

/** A branch that git knows takes only its own commits. A pipeline is trusted, since its clone may lag. */
async function requireCommitOfBranch({ root }: Tree, { commit }: Survey, options: IngestOptions): Promise<void> {
  const { ref, sequence } = options;
  if (!ref || !commit || !isBranchRef(ref) || sequence !== undefined) return;
  const tips = await tipsOf(root, ref);
  if (tips.length === 0 || (await mergeBase(root, commit, tips)) === commit) return;
  const advice = `Check "${ref}" out, or leave out --ref. --force writes it all the same.`;
  throw new HiveError("conflict", `The commit that is checked out is not on the branch "${ref}". ${advice}`);
}

/** What two uploads changed together, where the second started from the first. */
function together(first: UploadCounts, second: UploadCounts): UploadCounts {
  const { total } = second;
  const before = first.total - first.new + first.removed;
  const removed = Math.min(first.removed + second.removed, before);
  const added = Math.min(total, total - before + removed);
  const changed = Math.min(first.changed + second.changed, total - added);
  return { total, new: added, changed, removed, already_ingested: total - added - changed };
}

function explain({ trunk, branch, personal }: CheckoutUploads, survey: Survey, isShared: boolean): string[] {
  const lines = leftOutWarnings(survey);
  if (trunk) lines.push(`The default ref is "${trunk.published.ref}", indexed where this checkout left it.`);
  if (branch && !isExactlyCommitted(survey) && (isShared || !personal)) {
    const edits = `Uncommitted edits of ${plural(survey.uncommitted.size, "file")}`;
    const fate = personal ? `are on your own ref, ${personal.published.ref}` : "were left out";
    lines.push(`"${branch.published.ref}" has the commit. ${edits} ${fate}.`);
  }
  return lines;
}

/**
 * Makes a checkout's refs match its files, sending only what the workspace lacks. Unlike a sync it
 * trusts no earlier state: it hashes and lists every file.
 */
export async function ingest(
  tree: Tree & { checkout: Checkout },
  options: IngestOptions,
  send: Send,
): Promise<Ingested> {
  const { subtree, recursive, ref, force, sequence, default_ref, forge, isOwnDatabase, onProgress } = options;
  const standing = await send(uploadStanding, {});
  const survey = await surveyToIngest(tree, options, { standing, send });
  if (!force) requireFiles(tree, survey, options);
  if (!force && standing.role !== "member") await requireCommitOfBranch(tree, survey, options);
  const plan = { ref, subtree: subtree || undefined, recursive, force, sequence, default_ref };
  const job = {
    tree,
    survey,
    plan,
    standing,
    forge,
    onProgress,
    branch: tree.checkout.branch,
    isShared: !isOwnDatabase,
  };
  const uploads = await uploadCheckout(job, send);

  const all = [uploads.trunk, uploads.branch, uploads.personal].filter((each) => each !== undefined);
  const [named, last] = [uploads.branch ?? uploads.personal, all.at(-1)];
  if (!named || !last) throw new Error("An ingest writes at least one ref");
  // A ref that was there before has counted all that is new to the checkout.
  const counted = uploads.personal && !uploads.personal.isNewRef ? [last] : all;
  const warnings = [...explain(uploads, last.survey, job.isShared), ...all.flatMap((each) => each.warnings)];
  return {
    ...last.published,
    ...counted.map(({ published }): UploadCounts => published).reduce(together),
    ...(uploads.personal ? commitOf(last.survey) : { commit: survey.commit ?? null }),
    ref: named.published.ref,
    upload_id: named.id,
    uploaded: all.reduce((sum, each) => sum + each.uploaded, 0),
    ...(warnings.length > 0 && { warnings }),
  };
}
