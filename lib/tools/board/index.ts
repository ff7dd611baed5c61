import { boardExport } from "./board-export.ts";
import { boardImport } from "./board-import.ts";
import { boardMove } from "./board-move.ts";
import { boardPlaces } from "./board-places.ts";
import { boardSettings } from "./board-settings.ts";
import { boardWebhook } from "./board-webhook.ts";
import { kanbanCreate } from "./kanban-create.ts";
import { kanbanExpired } from "./kanban-expired.ts";
import { kanbanFinished } from "./kanban-finished.ts";
import { kanbanGet } from "./kanban-get.ts";
import { kanbanList } from "./kanban-list.ts";
import { kanbanListSlim } from "./kanban-list-slim.ts";
import { kanbanMove } from "./kanban-move.ts";
import { kanbanNext } from "./kanban-next.ts";
import { kanbanQuestions } from "./kanban-questions.ts";
import { kanbanQuick } from "./kanban-quick.ts";
import { kanbanStats } from "./kanban-stats.ts";
import { kanbanUpdate } from "./kanban-update.ts";

export const BOARD_TOOLS = [
  kanbanCreate,
  kanbanNext,
  kanbanQuick,
  kanbanListSlim,
  kanbanGet,
  kanbanMove,
  kanbanUpdate,
  kanbanStats,
  kanbanList,
  kanbanExpired,
  kanbanFinished,
  kanbanQuestions,
  boardExport,
  boardImport,
  boardPlaces,
  boardMove,
  boardSettings,
  boardWebhook,
];
