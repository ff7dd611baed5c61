import { TOOLS } from "../tools/registry.ts";
import type { Tool } from "../tools/tool.ts";
import type { LocalTool } from "./local-tool.ts";
import { localBoardMove } from "./tools/board-move.ts";
import { doctor } from "./tools/doctor.ts";
import { ingest } from "./tools/ingest.ts";
import { init } from "./tools/init.ts";
import { login } from "./tools/login.ts";
import { migrate } from "./tools/migrate.ts";
import { localSessionComplete } from "./tools/session-complete.ts";
import { taskExport } from "./tools/task-export.ts";
import { taskImport } from "./tools/task-import.ts";
import { workspaceExport } from "./tools/workspace-export.ts";
import { workspaceImport } from "./tools/workspace-import.ts";

const LOCAL_TOOLS: LocalTool[] = [
  init,
  ingest,
  migrate,
  login,
  doctor,
  workspaceExport,
  workspaceImport,
  localSessionComplete,
  taskExport,
  taskImport,
  localBoardMove,
];

/** Every tool that a local client has. A local tool stands in for the operation of the same name. */
export const CLIENT_TOOLS: (Tool | LocalTool)[] = [
  ...LOCAL_TOOLS,
  ...TOOLS.filter((tool) => !LOCAL_TOOLS.some((local) => local.name === tool.name)),
];
