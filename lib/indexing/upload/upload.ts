import { isDeepStrictEqual } from "node:util";
import type { Forge, Source } from "../../model/catalog.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { historyOf } from "../../model/upload.ts";
import type { ArgsOf, ResultOf } from "../../tools/tool.ts";
import { uploadBegin } from "../../tools/upload/begin.ts";
import { uploadPublish } from "../../tools/upload/publish.ts";
import { Delivery, type Observer, type Progress } from "./delivery.ts";
import { changedSince } from "./difference.ts";
import { commitsUpTo, forkCommit } from "./history.ts";
import { lateChanges, type Manifest, patchManifest, WHOLE_PROJECT, wholeManifest } from "./manifest.ts";
import type { Prepared } from "./prepare.ts";
import { withCommit } from "./restore.ts";
import type { Send } from "./send.ts";
import { amendSurvey, type FileStates, type Survey, sourceOf } from "./survey.ts";
import type { Tree } from "./walk.ts";

/** An attempt is lost to a rival upload or a file that changed. The next reuses all that was sent. */
const MAX_ATTEMPTS = 8;

export interface UploadJob {
  tree: Tree;
  /** The files on disk. */
  survey: Survey;
  /** Uploads the files of this commit in place of those on disk. */
  commit?: string;
  plan: Omit<ArgsOf<typeof uploadBegin>, "source" | "ancestors">;
  /** Whether the ref has yet to be made, and so starts from the nearest commit that is indexed. */
  isNewRef?: boolean;
  /** Whether to list only what differs from the snapshot that it starts from, where git can tell. */
  patches?: boolean;
  /** The last survey that this process knows to have been indexed. */
  indexed?: Survey;
  covers?: Source["covers"];
  forge?: Forge;
  onProgress?(progress: Progress): void;
  observer?: Observer;
}

export interface Uploaded {
  id: number;
  isNewRef: boolean;
  published: Omit<ResultOf<typeof uploadPublish>, "fork_exact">;
  /** The files on disk. It differs from the job's when some changed on the way. */
  survey: Survey;
  /** How many files were sent. */
  uploaded: number;
  warnings: string[];
}

async function manifestOf(job: UploadJob, survey: Survey, parent?: Source): Promise<Manifest> {
  const { tree, covers, patches, indexed } = job;
  const { subtree = "", recursive = true } = job.plan;
  if (subtree !== "" || !recursive) return wholeManifest(tree, survey, [{ subtree, recursive }]);
  const mayPatch = patches && parent && isDeepStrictEqual(parent.covers, covers);
  const changed = mayPatch ? await changedSince(tree, parent, survey, indexed) : undefined;
  return changed ? patchManifest(tree, survey, changed) : wholeManifest(tree, survey, covers ?? [WHOLE_PROJECT]);
}

/**
 * Uploads the commit at which a ref forked, as a patch on the ref. The ref is published and has a
 * stand-in, so a failure gives only a warning. The next upload tries again.
 */
async function uploadFork(job: UploadJob, send: Send): Promise<string[]> {
  try {
    await upload({ ...job, patches: true, isNewRef: false, onProgress: undefined, observer: undefined }, send);
    return [];
  } catch (error) {
    return [`The commit at which ${job.plan.ref} left the default ref was not indexed: ${messageOf(error)}`];
  }
}

/** Moves a ref to the files of a job, and records its fork. Until it publishes, nothing changes. */
export async function upload(job: UploadJob, send: Send): Promise<Uploaded> {
  const { tree, plan, covers, forge } = job;
  const isFork = plan.fork_of !== undefined;
  const isWhole = !plan.subtree && plan.recursive !== false;
  const delivery = new Delivery(send, job.onProgress, job.observer);
  const held = new Map<string, Prepared>();
  let onDisk = job.survey;

  function restartIfChanged(late: FileStates): void {
    if (late.size === 0) return;
    onDisk = amendSurvey(onDisk, late);
    // What was read of a changed file is not the commit's.
    if (job.commit) held.clear();
    throw new HiveError("conflict", "Files keep changing. Ingest again when they rest.", { restart: true });
  }

  async function attempt(survey: Survey): Promise<Uploaded> {
    const { commit } = survey;
    const commits = commit ? await commitsUpTo(tree.root, commit) : undefined;
    const begun = await send(uploadBegin, {
      ...plan,
      source: { ...sourceOf(tree, survey), history: commits && historyOf(commits), covers, forge },
      ancestors: job.isNewRef ? commits : undefined,
      sparse: !isFork && Boolean(survey.tracked?.absent.length),
    });
    const { upload_id, ref } = begun;
    const forking = commit && !isFork ? forkCommit(tree.root, { ref, commit }, begun.default) : undefined;
    const manifest = await manifestOf(job, survey, begun.parent);
    restartIfChanged(lateChanges(tree, survey, manifest));
    const rewritten = await delivery.deliver(begun, tree.root, manifest, held);
    restartIfChanged(new Map(rewritten.map((file) => [file.path, file])));

    const fork_commit = await forking;
    const { status: _status, fork_exact, ...published } = await send(uploadPublish, { upload_id, fork_commit });
    const fork = { ...job, survey: onDisk, commit: fork_commit, plan: { ref, fork_of: upload_id }, indexed: survey };
    const warnings = fork_commit && !fork_exact && isWhole ? await uploadFork(fork, send) : [];
    const isNewRef = job.isNewRef ?? false;
    return { id: upload_id, isNewRef, published, survey: onDisk, uploaded: delivery.sent, warnings };
  }

  for (let attempts = 1; ; attempts++) {
    try {
      return await (job.commit ? withCommit(tree, onDisk, job.commit, attempt) : attempt(onDisk));
    } catch (error) {
      if (!(error instanceof HiveError && error.details.restart) || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}
