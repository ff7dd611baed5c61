import type { Database } from "../database.ts";
import { ACCESS_TABLES } from "./v1-access.ts";
import { BOARD_TABLES } from "./v1-board.ts";
import { GRAPH_TABLES } from "./v1-graph.ts";
import { INDEX_TABLES } from "./v1-index.ts";
import { WEB_TABLES } from "./v1-web.ts";
import { BOARD_CHANGES } from "./v2-board.ts";
import { GRAPH_CHANGES } from "./v2-graph.ts";
import { INDEX_CHANGES } from "./v2-index.ts";
import { PARSER_CHANGES } from "./v2-parsers.ts";
import { REF_CHANGES } from "./v2-refs.ts";
import { BOARD_UPGRADE } from "./v3-board.ts";
import { COLLISION_TABLES } from "./v3-collisions.ts";
import { SHARED_INDEXES } from "./v3-index.ts";
import { VERSION_CHANGES } from "./v3-ingest.ts";
import { NOTICE_TABLES } from "./v3-notices.ts";
import { PRIVACY_CHANGES } from "./v3-refs.ts";

/**
 * The statements of a version run as one transaction. Its functions run before that, on the earlier
 * schema: they convert rows in bounded writes, and must be safe to repeat.
 */
type Step = string | ((db: Database) => Promise<void>);

/** What takes the schema from each version to the next. A released entry never changes. */
export const MIGRATIONS: Step[][] = [
  [...INDEX_TABLES, ...BOARD_TABLES, ...GRAPH_TABLES, ...ACCESS_TABLES, ...WEB_TABLES],
  [...PARSER_CHANGES, ...INDEX_CHANGES, ...GRAPH_CHANGES, ...REF_CHANGES, ...BOARD_CHANGES],
  [...SHARED_INDEXES, ...VERSION_CHANGES, ...NOTICE_TABLES, ...BOARD_UPGRADE, ...COLLISION_TABLES, ...PRIVACY_CHANGES],
];
