import * as z from "zod";
import { UPLOADERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { comparePaths, isSelected } from "../../model/paths.ts";
import { plural } from "../../model/text.ts";
import { manifestEntrySchema, pathSchema } from "../../model/upload.ts";
import type { ManifestPage, Upload } from "../../model/upload-store.ts";
import { defineTool } from "../tool.ts";
import { requireResemblance } from "./kinship.ts";
import { openUpload, uploadIdArgument } from "./open.ts";

const pathsSchema = z.array(pathSchema).max(LIMITS.filesPerManifestPage);

function checkPage({ plan, listed, listed_to }: Upload, { after, files, removed = [], kept = [] }: ManifestPage): void {
  if (comparePaths(after, listed_to) > 0) {
    throw new HiveError("invalid", `A page of the manifest is missing: the next comes after "${listed_to}".`);
  }
  if (after === listed_to && listed + files.length > LIMITS.filesPerIngest) {
    throw new HiveError("too_large", `An ingest may have ${LIMITS.filesPerIngest} files. Exclude some in kairos.toml.`);
  }
  for (const paths of [files.map(([path]) => path), removed, kept]) {
    let previous = after;
    for (const path of paths) {
      if (comparePaths(previous, path) >= 0) throw new HiveError("invalid", `The manifest is out of order at ${path}.`);
      if (!isSelected(path, plan)) {
        throw new HiveError("invalid", `${path} is outside the folder that this upload replaces.`);
      }
      previous = path;
    }
  }
  const named = new Set(files.map(([path]) => path));
  const twice = [...removed, ...kept].find((path) => named.has(path));
  if (twice) throw new HiveError("invalid", `The manifest names ${twice} twice.`);
}

export const uploadManifest = defineTool({
  name: "kairos_upload_manifest",
  description: "Send a page of an upload's paths and hashes, in code point order, and learn which files to send.",
  roles: UPLOADERS,
  effect: "write",
  scope: "project",
  idempotent: true,
  bulk: true,
  input: {
    upload_id: uploadIdArgument,
    after: z.string().max(LIMITS.pathChars).default("").describe("The last path of the page before"),
    files: z.array(manifestEntrySchema).max(LIMITS.filesPerManifestPage),
    removed: pathsSchema.optional().describe("Makes the page a patch: paths that it does not name stay as they are"),
    kept: pathsSchema.optional().describe("Paths that stay as they are, such as those a sparse checkout lacks"),
    last: z.boolean(),
  },

  async run({ upload_id, after, files, removed, kept, last }, context) {
    const upload = await openUpload(upload_id, context);
    const ends = [files.at(-1)?.[0], removed?.at(-1), kept?.at(-1)].map((path) => path ?? after);
    const page = { after, through: ends.sort(comparePaths).at(-1) ?? after, files, removed, kept, last };
    checkPage(upload, page);
    const { uploads } = context.services;
    const missing = await uploads.list(upload, page, context.now);
    // No text has been sent yet.
    if (last && upload.plan.must_keep) requireResemblance(upload.plan, (await uploads.review(upload)).counts);
    return { missing };
  },

  render: ({ missing }) => `${plural(missing.length, "file")} to send.`,
});
