import * as z from "zod";
import { READERS } from "../../model/access.ts";
import { LIMITS } from "../../model/limits.ts";
import { shownHash } from "../../model/masking.ts";
import { plural } from "../../model/text.ts";
import { continuation, cursorArgument } from "../paging.ts";
import { defineTool } from "../tool.ts";

export const fileHashes = defineTool({
  name: "kairos_file_hashes",
  description:
    "List a ref's paths and hashes, to compare with a working copy. It is for programs, so its pages are large.",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    limit: z.int().min(1).max(LIMITS.filesPerManifestPage).default(LIMITS.filesPerManifestPage),
    cursor: cursorArgument,
  },

  async run({ limit, cursor = "" }, context) {
    const artifacts = await context.services.code.folder(context.ref, "", cursor, limit);
    const files = artifacts.map((artifact) => {
      const { path, parse_status, parsed_by, provisional } = artifact;
      return { path, sha256: shownHash(artifact), parse_status, parsed_by, provisional };
    });
    return { files, ...context.reading, ...continuation(files.length === limit ? files.at(-1)?.path : undefined) };
  },

  render: ({ files }) => plural(files.length, "file"),
});
