import { HiveError } from "../../model/errors.ts";
import type { ResultOf } from "../../tools/tool.ts";
import { fileHashes } from "../../tools/upload/hashes.ts";
import type { Send } from "./send.ts";

type Indexed = ResultOf<typeof fileHashes>["files"];

/** The files of the ref that an ingest would start from: the one named, else the default ref, else none. */
export async function indexedFiles(send: Send, ref?: string): Promise<Indexed> {
  const files: Indexed = [];
  try {
    let cursor: string | undefined;
    do {
      const page = await send(fileHashes, { cursor, ...(ref && { ref }) });
      files.push(...page.files);
      cursor = page.cursor;
    } while (cursor !== undefined);
    return files;
  } catch (error) {
    // A CI token may read nothing, so to it every file is new.
    if (!(error instanceof HiveError && ["not_found", "forbidden"].includes(error.code))) throw error;
    return ref ? indexedFiles(send) : [];
  }
}
