import { ADMIN_TOOLS } from "./admin/index.ts";
import { BOARD_TOOLS } from "./board/index.ts";
import { changeDiff } from "./changes/change-diff.ts";
import { changes } from "./changes/changes.ts";
import { uploadReport } from "./changes/upload-report.ts";
import { workInProgress } from "./changes/work-in-progress.ts";
import { CODE_TOOLS } from "./code/index.ts";
import { MEMORY_TOOLS } from "./memory/index.ts";
import { news } from "./news/news.ts";
import type { Tool } from "./tool.ts";
import { uploadBegin } from "./upload/begin.ts";
import { uploadFiles } from "./upload/files.ts";
import { fileHashes } from "./upload/hashes.ts";
import { ignoreRules } from "./upload/ignore-rules.ts";
import { uploadManifest } from "./upload/manifest.ts";
import { uploadPart } from "./upload/part.ts";
import { uploadPublish } from "./upload/publish.ts";
import { uploadStanding } from "./upload/standing.ts";
import { wellAddMember } from "./wells/add-member.ts";
import { wellCreate } from "./wells/create.ts";
import { wellList } from "./wells/list.ts";
import { wellRemove } from "./wells/remove.ts";
import { wellUse } from "./wells/use.ts";

/** Every operation that a server offers, in the order in which they are listed. */
export const TOOLS: Tool[] = [
  ...CODE_TOOLS,
  changes,
  changeDiff,
  workInProgress,
  news,
  wellCreate,
  wellAddMember,
  wellUse,
  wellList,
  wellRemove,
  ...BOARD_TOOLS,
  ...MEMORY_TOOLS,
  uploadStanding,
  uploadBegin,
  uploadManifest,
  uploadFiles,
  uploadPart,
  uploadPublish,
  uploadReport,
  fileHashes,
  ignoreRules,
  ...ADMIN_TOOLS,
];

export function findTool(name: string): Tool | undefined {
  return TOOLS.find((tool) => tool.name === name);
}
