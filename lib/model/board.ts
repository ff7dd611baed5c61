import type { Agent } from "./access.ts";
import type { Change } from "./changes.ts";
import type { Snapshot } from "./view.ts";

export const OPEN_STATUSES = ["todo", "doing", "review"] as const;
export type OpenStatus = (typeof OPEN_STATUSES)[number];
export const STATUSES = [...OPEN_STATUSES, "done"] as const;
export type Status = (typeof STATUSES)[number];

/** Most urgent first. */
export const PRIORITIES = ["high", "medium", "low"] as const;
export type Priority = (typeof PRIORITIES)[number];

export const MEMORY_TYPES = ["note", "snippet", "convention", "decision", "axiom"] as const;
export type MemoryType = (typeof MEMORY_TYPES)[number];

export const DURATIONS = ["ephemeral", "short", "medium", "long", "permanent"] as const;
export type Duration = (typeof DURATIONS)[number];

export const ANCHOR_KINDS = ["span", "lines", "file", "folder", "glob", "planned"] as const;

/** Some lines of a file, by which they can be found again after they have moved. */
export interface AnchoredLines {
  start: number;
  end: number;
  sha256: string;
  /** The sum of each line's hash. It can be slid along a file, which `sha256` cannot. */
  checksum: number;
  /** The innermost definition around them, and how far below its first line they began. */
  within?: { id: string; name: string; offset: number };
}

/** A tie to code, with enough of what the code was to tell later whether it has changed. */
export interface Anchor {
  /** `planned`: nothing was at the path yet. */
  kind: (typeof ANCHOR_KINDS)[number];
  ref: string;
  /** Or the glob. */
  path: string;
  /** Of the file, or of the listing of a folder's or a glob's files. Empty if there were none. */
  sha256: string;
  span?: { id: string; name: string; sha256: string };
  lines?: AnchoredLines;
}

/** A lease on a task in `doing`. It stays on the task after `until`, lapsed, so that others see who left it. */
export interface Claim {
  agent: Agent;
  until: number;
  /** Set by `next` until the holder's first write, with that call's `idempotency_key` if it had one. */
  untouched?: { key?: string };
}

/** While it is open, its task waits. Once it is closed it becomes a note with the same id. */
export interface Question {
  id: string;
  text: string;
  /** Spelt as an assignee is. Absent for a question to the team's people. */
  to?: string;
  agent: Agent;
  asked_at: number;
}

/** What one agent's catchup goes on saying for as long as the task is open. */
export interface TaskNews {
  kind: "answer" | "takeover";
  to: Agent;
  /** An agent's label. */
  from: string;
  /** The note that has the answer. */
  note_id?: string;
}

export interface ChangedDefinition {
  path: string;
  name: string;
  change: Change;
  /** A hash of its new text, which tells this change from an earlier task's on the same branch. */
  mark: number;
}

/** Enough of a changed file to tell whether another ref has the change, even after a squash. */
export interface FileEvidence {
  path: string;
  /** The start of each side's hash. A side is absent where there was no file. */
  before?: string;
  after?: string;
  /** Hashes of a few lines that the file gained, and of a few that it lost. */
  gained: number[];
  lost: number[];
}

/** What a task did to the code. */
export interface Outcome {
  branch?: string;
  commit?: string;
  /** Set when some of the work was not in that commit. */
  dirty?: boolean;
  pull_request?: number;
  /** Set once the default ref is known to have had it. */
  landed?: boolean;
  definitions: ChangedDefinition[];
  /** Set when more definitions changed than are listed. */
  partial?: boolean;
  files: FileEvidence[];
}

/** Where a task was last claimed. It stays when the claim ends. */
export interface Work {
  agent: Agent;
  since: number;
  branch?: string;
  checkout?: string;
  /** For work on the default branch, which has no fork to compare with: the code at the claim. */
  baseline?: Snapshot;
  /** As it stood when the task went to review. */
  outcome?: Outcome;
}

/** What another tracker last said of a task, so that the next import changes only what has changed there. */
export interface Synced {
  /** When the tracker had last changed it. */
  at?: number;
  /** A hash of each field. */
  marks: Record<string, number>;
}

/** What an Org file said about a task that the board has no field for. It is kept so that an export says it again. */
export interface OrgDetails {
  keyword?: string;
  priority?: string;
  planning?: string;
  properties?: string[];
  /** The headings above it that are not tasks, outermost first. */
  outline?: string[];
  /** Whether lines of its context that look like headings really were headings. */
  subheadings?: boolean;
}

export interface Version {
  id: string;
  /** Grows with every write; 0 for a record that has not been stored. */
  revision: number;
}

interface Recorded extends Version {
  created_at: number;
  /** An agent's label. */
  created_by: string;
  /** Orders records made in the same millisecond. The store fills it in when it is 0. */
  position: number;
  /** No two records of a project have the same key, so a repeated request finds what the first one made. */
  key?: string;
}

interface Expiring extends Recorded {
  duration: Duration;
  expires_at: number | null;
  /** When a tool last changed it. An import leaves this alone, and so can tell its own edits from the board's. */
  updated_at: number | null;
  /**
   * For each field that has been edited, the number of the edit that last changed it. The highest is the `revision`
   * that callers see. Unlike `Version.revision` it ignores renewed leases, and it survives an export.
   */
  edits?: Record<string, number>;
  tags: string[];
  anchors: Anchor[];
}

export interface Task extends Expiring {
  kind: "task";
  title: string;
  status: OpenStatus;
  priority: Priority;
  context: string;
  depends_on: string[];
  /** The task that this one is a part of. */
  parent?: string;
  /** A token's name, an `agent_id`, or both as `token/agent_id`. */
  assignee?: string;
  claim: Claim | null;
  /** The open ones, oldest first. */
  questions?: Question[];
  news?: TaskNews[];
  work?: Work;
  /** The address of the issue that it was imported from. */
  link?: string;
  synced?: Synced;
  /** For an imported task with no anchors: the files in which explore expects the work. Null until that is asked. */
  guessed_paths?: string[] | null;
  org?: OrgDetails;
}

/** A task without its long text, so that a whole board can be read at once. It cannot be written back. */
export type TaskSummary = Omit<Task, "context" | "org"> & {
  /** How many of its subtasks expired unfinished. */
  expired_parts?: number;
};

export interface Memory extends Expiring {
  kind: "memory";
  type: MemoryType;
  content: string;
  /** The memory that this one replaced, and the one that replaced this one. */
  supersedes?: string;
  superseded_by?: string;
}

/** Never changed once written, so any number of agents can add notes to one task at once. */
export interface Note extends Recorded {
  kind: "note";
  task_id: string;
  text: string;
  /** Set on the two halves of an exchange. A question that is a note is no longer open. */
  role?: "question" | "answer";
}

/** Stands in the place of a removed entry, so that no late write can bring the entry back. */
export interface Ending extends Recorded, Partial<Pick<Task, "priority" | "tags" | "assignee" | "link" | "synced">> {
  kind: "ending";
  /** `lost`: only Chroma had its text, and has not given it back. */
  reason: "done" | "expired" | "deleted" | "lost";
  /** Empty unless it was a task. */
  title: string;
  /** Of a subtask, which still counts towards its parent's progress. */
  parent?: string;
  /** The Org headings above a task, which tell it from another of the same title. */
  outline?: string[];
  /** An expired task as it was, so that it can be restored. */
  task?: Task;
  /** The label of the agent that last claimed a finished task. */
  worker?: string;
  outcome?: Outcome;
}

export type Entry = Task | Memory;
export type BoardRecord = Entry | Note | Ending;

/** A record, with the project that it belongs to. */
export interface ProjectRecord<Held extends BoardRecord = BoardRecord> {
  project: string;
  record: Held;
}

export interface BoardSettings {
  /** Of a new task that names none. */
  task_duration?: Duration;
  /** Where questions to people are posted, and what signs them. */
  webhook?: { url: string; secret: string };
}

/** Where the board is kept: in libSQL alone, or also in Chroma. */
export const BOARD_HOMES = ["libsql", "chroma"] as const;
export type BoardHome = (typeof BOARD_HOMES)[number];
