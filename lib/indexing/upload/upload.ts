import type { Forge, Source } from "../../model/catalog.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import type { ArgsOf, ResultOf } from "../../tools/tool.ts";
import { uploadBegin } from "../../tools/upload/begin.ts";
import { uploadPublish } from "../../tools/upload/publish.ts";
import { Delivery, type Progress } from "./delivery.ts";
import { forkCommit, uploadFork } from "./fork.ts";
import { lateChanges, type Manifest } from "./manifest.ts";
import type { Prepared } from "./prepare.ts";
import type { Send } from "./send.ts";
import { amendSurvey, type FileStates, type Survey, sourceOf } from "./survey.ts";
import { TEXT_VERSION } from "./versions.ts";
import type { Tree } from "./walk.ts";

/**
 * An attempt is lost to a rival upload or a file that changed. The next reuses all that was sent.
 */
const MAX_ATTEMPTS = 8;

/** What an ingest and a sync decide for themselves. */
export interface UploadJob {
  tree: Tree;
  survey: Survey;
  plan: Omit<ArgsOf<typeof uploadBegin>, "source" | "parser_version">;
  covers?: Source["covers"];
  forge?: Forge;
  /** Whether nobody else uses the database; see `forkCommit`. */
  isOwnDatabase?: boolean;
  /** The manifest, given the source of the snapshot that the upload starts from. */
  manifest(survey: Survey, parent?: Source): Promise<Manifest>;
  onProgress?(progress: Progress): void;
}

export interface Uploaded {
  id: number;
  published: Omit<ResultOf<typeof uploadPublish>, "fork_exact">;
  /** The state that the ref now has. It differs from the job's when files changed on the way. */
  survey: Survey;
  /** How many files were sent. */
  uploaded: number;
  warnings: string[];
}

/** Moves a ref to the files of a job, and records its fork. Until it publishes, nothing changes. */
export async function upload(job: UploadJob, send: Send): Promise<Uploaded> {
  const { tree, plan, covers, forge, isOwnDatabase = false, onProgress } = job;
  const isWhole = !plan.subtree && plan.recursive !== false;
  const delivery = new Delivery(send, onProgress);
  const held = new Map<string, Prepared>();
  let { survey } = job;

  function restartIfChanged(late: FileStates): void {
    if (late.size === 0) return;
    survey = amendSurvey(survey, late);
    throw new HiveError("conflict", "Files keep changing. Ingest again when they rest.", { restart: true });
  }

  async function attempt(): Promise<Uploaded> {
    const source = { ...sourceOf(tree, survey), covers, forge };
    const sparse = Boolean(survey.tracked?.absent.length);
    const begun = await send(uploadBegin, { ...plan, source, sparse, parser_version: TEXT_VERSION });
    const { upload_id } = begun;
    const forking = survey.commit && forkCommit(tree.root, survey.commit, begun, isOwnDatabase);
    const manifest = await job.manifest(survey, begun.parent);
    restartIfChanged(lateChanges(tree, survey, manifest));
    const rewritten = await delivery.deliver(upload_id, tree.root, manifest, held);
    restartIfChanged(new Map(rewritten.map((file) => [file.path, file])));

    const fork_commit = await forking;
    const { status: _status, fork_exact, ...published } = await send(uploadPublish, { upload_id, fork_commit });
    const uploaded = delivery.sent;
    const warnings: string[] = [];
    if (fork_commit && !fork_exact && isWhole) {
      // The ref is published and has a stand-in, so this is no reason to fail. The next upload
      // tries again.
      await uploadFork(tree, { begun, survey, source }, fork_commit, delivery).catch((error: unknown) => {
        warnings.push(`The commit at which ${begun.ref} left the default ref was not indexed: ${messageOf(error)}`);
      });
    }
    return { id: upload_id, published, survey, uploaded, warnings };
  }

  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof HiveError && error.details.restart) || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}
