import type { BoardStore } from "../model/board-store.ts";
import type { GraphCacheScope } from "../model/graph.ts";
import { discreet } from "../model/log.ts";
import type { Environment, Log, Services } from "../model/services.ts";
import type { Clock } from "../model/time.ts";
import { chromaBoard } from "./chroma/board.ts";
import { embedderFrom, type HandOver } from "./embeddings.ts";
import { accessStore } from "./libsql/access.ts";
import { activityStore } from "./libsql/activity.ts";
import { embeddedBoard } from "./libsql/board.ts";
import { boardLedger } from "./libsql/board-ledger.ts";
import { catalogStore } from "./libsql/catalog.ts";
import { changeStore } from "./libsql/changes.ts";
import { codeStore } from "./libsql/code.ts";
import type { Database } from "./libsql/database.ts";
import { graphStore } from "./libsql/graph.ts";
import { grepStore } from "./libsql/grep.ts";
import { indexStore } from "./libsql/indexes/store.ts";
import { nearbyStore } from "./libsql/nearby.ts";
import { noticeStore } from "./libsql/notices.ts";
import { projectStore } from "./libsql/projects.ts";
import { searchStore } from "./libsql/search.ts";
import { sessionStore } from "./libsql/sessions.ts";
import { uploadStore } from "./libsql/uploads.ts";
import { wellStore } from "./libsql/wells.ts";

export interface ServiceOptions {
  env?: Environment;
  clock?: Clock;
  log?: Log;
  /** For a runtime that makes services anew for each request, and has little memory. */
  graphCache?: GraphCacheScope;
  /** For a process that cannot stay while an embeddings model loads. */
  handOver?: HandOver;
}

function boardStore(db: Database, env: Environment, log: Log): BoardStore {
  const setting = (name: string): string | undefined => env[`CHROMA_${name}`]?.trim() || undefined;
  const url = setting("URL");
  if (!url) return embeddedBoard(boardLedger(db));
  const settings = { url, apiKey: setting("API_KEY"), tenant: setting("TENANT"), database: setting("DATABASE") };
  return chromaBoard(boardLedger(db), settings, log);
}

/** Picks a store for each interface. It connects to nothing, so a Worker can afford to call it for every request. */
export function createServices(db: Database, options: ServiceOptions = {}): Services {
  const log = discreet(options.log ?? ((line) => console.error(JSON.stringify(line))));
  const { clock = Date.now } = options;
  return {
    clock,
    log,
    access: accessStore(db),
    catalog: catalogStore(db),
    projects: projectStore(db),
    code: codeStore(db),
    changes: changeStore(db),
    graph: graphStore(db, options.graphCache),
    grep: grepStore(db),
    indexes: indexStore(db),
    search: searchStore(db),
    sessions: sessionStore(db),
    uploads: uploadStore(db),
    nearby: db.driver.isLocal ? (upload) => nearbyStore(db, upload, clock) : undefined,
    wells: wellStore(db),
    activity: activityStore(db),
    notices: noticeStore(db),
    board: boardStore(db, options.env ?? {}, log),
    embedder: embedderFrom(options.env ?? {}, options.handOver),
  };
}
