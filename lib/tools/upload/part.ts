import { UPLOADERS } from "../../model/access.ts";
import { uploadedPartSchema } from "../../model/upload-part.ts";
import { defineTool } from "../tool.ts";
import { checkPart } from "./check-file.ts";
import { openUpload, uploadIdArgument } from "./open.ts";

export const uploadPart = defineTool({
  name: "kairos_upload_part",
  description:
    "Send the next run of lines of a large file that an upload is missing. Sending one again changes nothing.",
  roles: UPLOADERS,
  effect: "write",
  scope: "project",
  idempotent: true,
  bulk: true,
  input: { upload_id: uploadIdArgument, part: uploadedPartSchema },

  async run({ upload_id, part }, context) {
    const [upload, checked] = await Promise.all([openUpload(upload_id, context), checkPart(part)]);
    if (upload.state === "published") return { stored: false };
    return { stored: await context.services.uploads.storePart(upload, checked, context.now) };
  },

  render: ({ stored }) => (stored ? "Stored the part." : "The part was there already."),
});
