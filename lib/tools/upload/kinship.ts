/** Keeps another repository, or a folder that merely has the project's name, out of its refs. */
import type { Project, Ref, Source } from "../../model/catalog.ts";
import { HiveError } from "../../model/errors.ts";
import { shortCommit } from "../../model/upload.ts";
import type { UploadCounts, UploadPlan } from "../../model/upload-store.ts";

function commitsOf({ commit, history = [] }: Source): string[] {
  return commit ? [shortCommit(commit), ...history] : [];
}

/** How an upload must resemble its parent, unless its remote, its history or its folder vouches for it. */
export function resemblanceNeeded(
  project: Project,
  { source, writer }: Pick<Ref, "source" | "writer">,
  parent: Ref,
): UploadPlan["must_keep"] {
  const known = new Set(commitsOf(parent.source));
  const isSameRepository =
    (source.remote !== undefined && source.remote === project.remote) ||
    commitsOf(source).some((commit) => known.has(commit)) ||
    (source.folder_key === parent.source.folder_key && writer === parent.writer);
  if (isSameRepository) return undefined;
  return source.commit && parent.source.commit ? "contents" : "paths";
}

/** Refuses an upload that keeps less than half of what its parent has. */
export function requireResemblance({ must_keep }: UploadPlan, counts: UploadCounts): void {
  const before = counts.total - counts.new + counts.removed;
  const kept = must_keep === "contents" ? counts.already_ingested : before - counts.removed;
  if (kept >= before / 2) return;
  throw new HiveError(
    "conflict",
    `The index was not made from this folder's files: they share no history, and only ${kept} of its ${before} ` +
      "files are here. Go to the project's checkout, or set another `project` in kairos.toml. " +
      "`kairos ingest --force` replaces the index.",
  );
}
