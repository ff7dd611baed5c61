import type { AccessStore } from "./access.ts";
import type { ActivityStore } from "./activity.ts";
import type { BoardStore, Embedder } from "./board-store.ts";
import type { CatalogStore } from "./catalog.ts";
import type { ChangeStore } from "./changes.ts";
import type { CodeStore } from "./code.ts";
import type { GraphStore } from "./graph.ts";
import type { GrepStore } from "./grep.ts";
import type { IndexStore } from "./indexes.ts";
import type { NearbyStore } from "./nearby.ts";
import type { NoticeStore } from "./notices.ts";
import type { ProjectStore } from "./projects.ts";
import type { SearchStore } from "./search.ts";
import type { SessionStore } from "./sessions.ts";
import type { Clock } from "./time.ts";
import type { UploadStore } from "./upload-store.ts";
import type { WellStore } from "./wells.ts";

/** Environment variables, or a Worker's bindings. */
export type Environment = Record<string, string | undefined>;

/** Takes one structured line. No field may hold a token or source text. */
export type Log = (line: { level: "info" | "error"; event: string } & Record<string, unknown>) => void;

/** The working copy that `kairos serve` was started in. */
export interface ServedFolder {
  project: string;
  /** The token that `kairos serve` made for the agents that work in it. */
  agent?: string;
  /** Brings the index up to date with it. */
  sync(): Promise<{ checkout: { owner: string; name: string; branch: string }; warnings: string[] }>;
}

/** All that operations need from the world outside. Entries choose the implementations. */
export interface Services {
  clock: Clock;
  log: Log;
  access: AccessStore;
  catalog: CatalogStore;
  projects: ProjectStore;
  code: CodeStore;
  changes: ChangeStore;
  graph: GraphStore;
  grep: GrepStore;
  indexes: IndexStore;
  search: SearchStore;
  sessions: SessionStore;
  uploads: UploadStore;
  /** Set where the database is a file. */
  nearby?(upload: { id: number; project: number }): NearbyStore;
  wells: WellStore;
  activity: ActivityStore;
  notices: NoticeStore;
  board: BoardStore;
  /** Without one, recall goes by words alone. */
  embedder?: Embedder;
  servedFolder?: ServedFolder;
}
