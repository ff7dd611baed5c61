import type { Activity } from "./activity.ts";
import type {
  BoardHome,
  BoardRecord,
  BoardSettings,
  Ending,
  Entry,
  Note,
  ProjectRecord,
  TaskSummary,
  Version,
} from "./board.ts";
import type { Posting } from "./notices.ts";

/** Each field that is given narrows the search. Labels come from `lib/board/labels.ts`. */
export interface RecordFilter {
  kind?: Entry["kind"];
  allLabels?: string[];
  anyLabel?: string[];
  withoutLabel?: string;
  /** Leaves out what has expired by this time. */
  liveAt?: number;
}

export interface WordSearch {
  filter: RecordFilter;
  words: string[];
  count: number;
  /** Set where the words are those of a whole entry, and entries like it are wanted. */
  isAlike?: boolean;
  /** Hears that the store which should have answered did not. */
  warn?(message: string): void;
}

/** Lands whole or not at all. */
export interface BoardChange {
  /** Each bears the revision that it replaces. */
  writes: BoardRecord[];
  /** Records that the change relies on and does not write. */
  unchanged?: Version[];
  activity?: Activity[];
  notices?: Posting[];
  /** The keys of notices that nobody need hear any more. */
  withdrawn?: string[];
  /** Titles to replace in the activity log. */
  retitled?: { id: string; from: string; to: string }[];
  /** Questions for the project's webhook, if it has one. */
  announced?: { task_id: string; question_id: string }[];
}

/** Each field that is given narrows the list. */
export interface FinishedFilter {
  since?: number;
  until?: number;
  /** Who finished it, or last claimed it. */
  agent?: string;
  assignee?: string;
  tags?: string[];
  parent?: string;
  /** Only those that come after this place in the order, newest first. */
  before?: Pick<Ending, "created_at" | "position">;
}

export interface NoteRange {
  /** How many of the newest to pass over. */
  skip?: number;
  /** Leaves out the notes from before this time. */
  since?: number;
  /** The notes stop with the first that passes this many bytes. */
  bytes: number;
}

/** What an export writes. With the `finished` tasks come the expired parts of open ones. */
export const EXPORT_KINDS = ["task", "memory", "finished"] as const;
export type ExportKind = (typeof EXPORT_KINDS)[number];

/** Reads of one project's board. Expired entries come until they are swept, unless a filter leaves them out. */
export interface BoardReads {
  get(project: string, ids: string[]): Promise<BoardRecord[]>;
  byKeys(project: string, keys: string[]): Promise<BoardRecord[]>;
  /** In no order. With `newest`, only that many of the newest. */
  find(project: string, filter: RecordFilter, newest?: number): Promise<Entry[]>;
  /** In no order. */
  tasks(project: string, filter: RecordFilter): Promise<TaskSummary[]>;
  /** In no order: those that are open, finished or expired. */
  subtasks(project: string, parentIds: string[]): Promise<(TaskSummary | Ending)[]>;
  /** In no order: the `count` newest finished tasks that pass the filter. */
  finished(project: string, filter: FinishedFilter, count: number): Promise<Ending[]>;
  /** In no order: the `count` newest finished tasks that changed a definition in these files. */
  finishedIn(project: string, paths: string[], count: number): Promise<Ending[]>;
  /** In no order: the tasks that expired within a period, swept or not. */
  expiredTasks(project: string, from: number, to: number): Promise<ExpiredTask[]>;
  /** The notes on some tasks, open or not, newest first. `total` counts those that `bytes` left out too. */
  notes(project: string, taskIds: string[], range: NoteRange): Promise<{ notes: Note[]; total: number }>;
  countNotes(project: string, taskId: string): Promise<number>;
  /** In no order. `exportSizes` tells beforehand how much this will be. */
  allNotes(project: string, taskIds: string[]): Promise<Note[]>;
  /** By id, starting after `after`: what an export holds, and the bytes of each with its notes. */
  exportSizes(project: string, kinds: readonly ExportKind[], after: string, limit: number): Promise<RecordSize[]>;
  settings(project: string): Promise<BoardSettings>;
}

export interface RecordSize {
  id: string;
  bytes: number;
}

export interface ExpiredTask {
  id: string;
  title: string;
  expired_at: number;
  /** False if nothing is left of it but its title. */
  kept: boolean;
}

/** A question that the webhook has yet to accept. */
export interface Delivery {
  project: string;
  task_id: string;
  question_id: string;
  /** This one included. */
  attempts: number;
}

export interface DeliveryStore {
  /** Some that are due, of one project or of any. Each is put off, further with every attempt. */
  takeDue(now: number, project?: string): Promise<Delivery[]>;
  remove(delivery: Delivery): Promise<void>;
  count(project: string): Promise<number>;
}

/** Tasks and memory. */
export interface BoardStore extends BoardReads {
  readonly home: BoardHome;
  readonly vectors: VectorStore;
  readonly deliveries: DeliveryStore;
  /** In no order: entries that have most of the words, and at least one. */
  withWords(project: string, search: WordSearch): Promise<Entry[]>;
  /** Asks every store that the board has, and throws if one is down. */
  check(project: string): Promise<void>;
  /**
   * Gives the records as stored. Gives undefined, and changes nothing, if a record has moved past the revision that
   * the change names, a key is taken, or a note's task has ended. `warn` hears of a copy that was not made.
   */
  commit(
    project: string,
    change: BoardChange,
    now: number,
    warn?: (message: string) => void,
  ): Promise<BoardRecord[] | undefined>;
  saveSettings(project: string, settings: BoardSettings, activity: Activity): Promise<void>;
  /** Some of the entries that have expired, from any project. */
  expired(now: number): Promise<ProjectRecord<Entry>[]>;
  /** Does a bounded piece of the store's own clearing up, and says how many records it dealt with. */
  tidy(now: number): Promise<number>;
  /** Copies a bounded number of records, of any project, and says how many. */
  relocate(to: BoardHome, now: number): Promise<number>;
  dropProject(project: string): Promise<void>;
}

/** Turns texts into vectors that lie close together when the texts mean much the same. */
export interface Embedder {
  /** Vectors of different models cannot be compared. */
  readonly model: string;
  /**
   * Throws `invalid` if the endpoint refuses these texts, and `unavailable` for any other failure.
   * A request that was too slow to wait for goes on, and is given to `keepAlive`.
   */
  embed(texts: string[], keepAlive?: (work: Promise<unknown>) => void): Promise<number[][]>;
}

export interface EmbeddedEntry extends ProjectRecord<Entry> {
  /** Null for a text that the model refuses, so that it is not sent again. */
  vector: number[] | null;
}

export interface Similarity {
  id: string;
  /** The cosine of two vectors. */
  similarity: number;
}

export interface VectorSearch {
  filter: RecordFilter;
  model: string;
  vector: number[];
  count: number;
}

/** One vector an entry, by the model that last embedded it. */
export interface VectorStore {
  /** The newest entries whose present text has no vector by this model, of one project or of any. */
  unembedded(model: string, limit: number, project?: string): Promise<ProjectRecord<Entry>[]>;
  save(model: string, entries: EmbeddedEntry[]): Promise<void>;
  /** Nearest first. */
  nearest(project: string, search: VectorSearch): Promise<Similarity[]>;
  /** Does a bounded piece of keeping a copy of the vectors, if there is one, and says how much. */
  tidy(model: string | undefined): Promise<number>;
}
