import { isDeepStrictEqual } from "node:util";
import type { Source } from "../../model/catalog.ts";
import { LIMITS } from "../../model/limits.ts";
import { isSelected } from "../../model/paths.ts";
import { askGit, changedBetween } from "./git.ts";
import { type Manifest, patchManifest, WHOLE_PROJECT, wholeManifest } from "./manifest.ts";
import { listedName } from "./scan.ts";
import type { Send } from "./send.ts";
import type { Survey } from "./survey.ts";
import { type Uploaded, type UploadJob, upload } from "./upload.ts";
import { listable, type Tree } from "./walk.ts";

export interface SyncJob extends Pick<UploadJob, "tree" | "survey" | "covers" | "isOwnDatabase" | "onProgress"> {
  /** Writes the caller's personal ref, and not its branch's. */
  personal: boolean;
  /** Whether that ref has yet to be made. */
  isNewRef: boolean;
  /** The last survey that this process knows to have been indexed. */
  indexed?: Survey;
}

/**
 * The uncommitted files that may differ from a snapshot's. Knowing its survey spares those that are
 * still the same.
 */
function uncommittedSince(source: Source, survey: Survey, indexed?: Survey): string[] | undefined {
  const now = survey.uncommitted;
  if (indexed && indexed.digest === source.digest) {
    const before = indexed.uncommitted;
    const differs = (path: string): boolean =>
      before.has(path) !== now.has(path) || before.get(path)?.sha256 !== now.get(path)?.sha256;
    return [...before.keys(), ...now.keys()].filter(differs);
  }
  return source.commit && source.uncommitted !== "all" ? [...(source.uncommitted ?? []), ...now.keys()] : undefined;
}

/**
 * The paths at which a tree may differ from a snapshot. Undefined when only comparing every file
 * can tell.
 */
export async function changedSince(
  tree: Tree,
  source: Source,
  survey: Survey,
  indexed?: Survey,
): Promise<string[] | undefined> {
  const uncommitted = source.rules === survey.rules ? uncommittedSince(source, survey, indexed) : undefined;
  if (!uncommitted || Boolean(source.commit) !== Boolean(survey.commit)) return undefined;
  const committed = await changedBetween(tree.root, source.commit ?? "", survey.commit ?? "");
  if (!committed) return undefined;
  const parts = source.covers ?? [WHOLE_PROJECT];
  const paths = new Set([...listable(tree, committed).map(listedName), ...uncommitted]);
  return [...paths].filter((path) => parts.some((part) => isSelected(path, part)));
}

async function ancestorsOf({ root }: Tree, { commit }: Survey): Promise<string[] | undefined> {
  return commit
    ? (await askGit(root, "rev-list", `--max-count=${LIMITS.ancestors}`, commit, "--"))?.split("\n")
    : undefined;
}

/**
 * Makes a checkout's ref match a survey, listing only the paths that differ from the snapshot that
 * it starts from.
 */
export async function sync(job: SyncJob, send: Send): Promise<Uploaded> {
  const { tree, covers, personal, indexed } = job;
  const ancestors = job.isNewRef ? await ancestorsOf(tree, job.survey) : undefined;

  async function manifest(survey: Survey, parent?: Source): Promise<Manifest> {
    const isAlike = parent && isDeepStrictEqual(parent.covers, covers);
    const changed = isAlike ? await changedSince(tree, parent, survey, indexed) : undefined;
    return changed ? patchManifest(tree, survey, changed) : wholeManifest(tree, survey, covers ?? [WHOLE_PROJECT]);
  }
  return upload({ ...job, plan: { sync: true, personal, ancestors }, manifest }, send);
}
