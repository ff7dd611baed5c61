import * as z from "zod";
import { HiveError } from "../../model/errors.ts";
import type { Upload } from "../../model/upload-store.ts";
import type { Context } from "../context.ts";

export const uploadIdArgument = z.int().min(1).describe("From kairos_upload_begin");

/** The caller's own upload in this project. Anyone else's does not exist. */
export async function openUpload(id: number, { services, project, caller }: Context): Promise<Upload> {
  const upload = await services.uploads.find(id);
  if (upload?.project === project.key && upload.plan.writer === caller.name) return upload;
  throw new HiveError("not_found", `There is no upload ${id}; it may have lapsed. Ingest again.`, { restart: true });
}
