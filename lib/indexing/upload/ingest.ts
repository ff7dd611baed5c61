import type { Forge } from "../../model/catalog.ts";
import type { Selection } from "../../model/paths.ts";
import type { Reading } from "../../tools/context.ts";
import { nothingToIndex } from "../../tools/upload/publish.ts";
import { presentFiles, wholeManifest } from "./manifest.ts";
import type { Send } from "./send.ts";
import { type Survey, takeSurvey } from "./survey.ts";
import { type Uploaded, type UploadJob, upload } from "./upload.ts";
import type { Tree } from "./walk.ts";

export interface IngestOptions extends Selection, Pick<UploadJob, "isOwnDatabase" | "onProgress"> {
  ref?: string;
  force: boolean;
  sequence?: number;
  default_ref?: string;
  forge?: Forge;
}

export type Ingested = Uploaded["published"] & Reading & { upload_id: number; uploaded: number; warnings?: string[] };

/** The commit that a survey's files are labelled with, and whether they are exactly its files. */
export function commitOf({ commit, uncommitted }: Survey): Omit<Reading, "ref"> {
  return { commit: commit ?? null, ...(commit !== undefined && uncommitted.size > 0 && { dirty: true }) };
}

/**
 * Makes a ref match the files on disk, sending only what the workspace lacks. Unlike a sync it trusts no earlier
 * state: it hashes and lists every file.
 */
export async function ingest(tree: Tree, options: IngestOptions, send: Send): Promise<Ingested> {
  const { subtree, recursive, ref, force, sequence, default_ref, forge, isOwnDatabase, onProgress } = options;
  const survey = await takeSurvey(tree, undefined, subtree);
  const listed = await wholeManifest(tree, survey, [{ subtree, recursive }]);
  const files = presentFiles(listed);
  if (!force && files.every((file) => file.skipped)) {
    const [file] = files;
    throw nothingToIndex(subtree || tree.root, file?.skipped ? { path: file.path, reason: file.skipped } : undefined);
  }
  const job: UploadJob = {
    tree,
    survey,
    plan: { ref, subtree: subtree || undefined, recursive, force, sequence, default_ref },
    async manifest({ uncommitted }) {
      const rewritten = [...uncommitted].filter(([path]) => listed.files.has(path));
      return { ...listed, files: new Map([...listed.files, ...rewritten]) };
    },
    ...{ forge, isOwnDatabase, onProgress },
  };
  const { id: upload_id, published, survey: indexed, uploaded, warnings } = await upload(job, send);
  return { ...published, ...commitOf(indexed), upload_id, uploaded, ...(warnings.length > 0 && { warnings }) };
}
