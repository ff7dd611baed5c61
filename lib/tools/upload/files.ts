import * as z from "zod";
import { UPLOADERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { plural } from "../../model/text.ts";
import { uploadedFileSchema } from "../../model/upload.ts";
import { defineTool } from "../tool.ts";
import { checkFile } from "./check-file.ts";
import { openUpload, uploadIdArgument } from "./open.ts";

export const uploadFiles = defineTool({
  name: "kairos_upload_files",
  description: "Send a batch of the parsed files that an upload is missing. Sending one again changes nothing.",
  roles: UPLOADERS,
  effect: "write",
  scope: "project",
  idempotent: true,
  bulk: true,
  input: { upload_id: uploadIdArgument, files: z.array(uploadedFileSchema).max(LIMITS.filesPerBatch) },

  async run({ upload_id, files }, context) {
    if (new Set(files.map((file) => file.path)).size < files.length) {
      throw new HiveError("invalid", "The batch has the same path twice.");
    }
    const [upload, checked] = await Promise.all([openUpload(upload_id, context), Promise.all(files.map(checkFile))]);
    if (upload.state === "published") return { stored: 0 };
    return { stored: await context.services.uploads.store(upload, checked, context.now) };
  },

  render: ({ stored }) => `Stored ${plural(stored, "file")}.`,
});
