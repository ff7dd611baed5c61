import { UPLOADERS } from "../../model/access.ts";
import type { SkippedFile } from "../../model/code.ts";
import { HiveError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { commitSchema } from "../../model/upload.ts";
import type { Upload, UploadCounts } from "../../model/upload-store.ts";
import { recordMergedWork } from "../changes/overlaps.ts";
import type { Context } from "../context.ts";
import { fit } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { openUpload, uploadIdArgument } from "./open.ts";

/** More than a reply can hold. */
const MAX_REMARKS = 1000;

export function renderCounts({ total, new: added, changed, removed, already_ingested }: UploadCounts): string {
  const changes = `${added} new, ${changed} changed, ${removed} removed, ${already_ingested} unchanged`;
  return `${plural(total, "file")}: ${changes}`;
}

/** The refusal to empty an index by accident. `skipped` is one of the files that were there. */
export function nothingToIndex(place: string, skipped?: SkippedFile): HiveError {
  const cause = skipped ? `${skipped.path} is skipped: ${skipped.reason}` : "Check the path and the ignore rules.";
  const problem = `There are no files to index in ${place}, so nothing was changed.`;
  return new HiveError("invalid", `${problem} ${cause} To empty the index there, pass --force.`);
}

async function publish(upload: Upload, fork_commit: string | undefined, context: Context): Promise<UploadCounts> {
  const { uploads } = context.services;
  const { ref, force, subtree, sync, fork } = upload.plan;
  if (upload.state === "listing") throw new HiveError("invalid", "The last page of the manifest has not been sent.");
  const { counts, missing } = await uploads.review(upload);
  if (missing > 0)
    throw new HiveError("invalid", `The upload still lacks ${plural(missing, "file")}. Send them first.`);
  // A sync follows the files even when the last one is deleted, and a first commit may be empty.
  const mayBeEmpty = force || fork || (sync && upload.parent);
  if (counts.total === 0 && !mayBeEmpty) {
    const [skipped] = await uploads.remarks(upload, 1);
    throw nothingToIndex(subtree ?? "the project", skipped);
  }
  const activity = context.activity("ref.published", ref, renderCounts(counts));
  if (await uploads.publish(upload, { counts, fork_commit, activity })) {
    if (ref === context.project.default_ref && !fork) await recordMergedWork(context);
    return counts;
  }
  // A repeat of this very request may have won.
  const { outcome } = await openUpload(upload.id, context);
  if (outcome) return outcome;
  throw new HiveError("conflict", `Another upload changed "${ref}" meanwhile. Ingest again.`, { restart: true });
}

export const uploadPublish = defineTool({
  name: "kairos_upload_publish",
  description: "Point the ref at a finished upload, in one step. Repeating it gives the same answer.",
  roles: UPLOADERS,
  effect: "write",
  scope: "project",
  idempotent: true,
  input: {
    upload_id: uploadIdArgument,
    fork_commit: commitSchema.optional().describe("The merge base with the default branch"),
  },

  async run({ upload_id, fork_commit }, context) {
    const upload = await openUpload(upload_id, context);
    const counts = upload.outcome ?? (await publish(upload, fork_commit, context));
    const isAskedFor = !upload.plan.sync && !upload.plan.fork;
    const [{ fork_exact }, all] = await Promise.all([
      openUpload(upload_id, context),
      isAskedFor ? context.services.uploads.remarks(upload, MAX_REMARKS) : [],
    ]);
    const remarks = fit(all, context.budget / 2);
    const listOf = (skipped: number): SkippedFile[] =>
      remarks.filter((remark) => remark.skipped === skipped).map(({ path, reason }) => ({ path, reason }));
    return {
      ref: upload.plan.ref,
      ...counts,
      fork_exact,
      skipped: listOf(1),
      diagnostics: listOf(0),
      truncated: remarks.length < all.length,
    };
  },

  render: (result) => `Published ${result.ref}. ${renderCounts(result)}.`,
});
