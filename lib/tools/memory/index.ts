import { catchup } from "./catchup.ts";
import { memoryAdd } from "./memory-add.ts";
import { memoryList } from "./memory-list.ts";
import { memoryQuery } from "./memory-query.ts";
import { memoryUpdate } from "./memory-update.ts";
import { sessionComplete } from "./session-complete.ts";
import { wrap } from "./wrap.ts";

export const MEMORY_TOOLS = [memoryAdd, memoryQuery, memoryList, memoryUpdate, catchup, wrap, sessionComplete];
