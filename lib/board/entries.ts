import {
  type BoardRecord,
  type Duration,
  type Ending,
  type Entry,
  type Memory,
  type MemoryType,
  type OpenStatus,
  PRIORITIES,
  type Task,
  type TaskSummary,
} from "../model/board.ts";
import { sha256Hex } from "../model/ids.ts";
import { DAY, HOUR, iso } from "../model/time.ts";
import { wordsOf } from "./words.ts";

const DAYS_KEPT: Record<Duration, number | null> = { ephemeral: 1, short: 7, medium: 30, long: 90, permanent: null };

/** As long as the activity log, which names the same tasks. An expired task can be restored for this long. */
export const ENDINGS_KEPT = 30 * DAY;
/** The record of a finished task stays for a quarter. */
export const FINISHED_KEPT = 90 * DAY;
/** Long enough to span a weekend's start. */
const EXPIRING_WITHIN = 48 * HOUR;

/** Without the letters that are misread as digits. Its length divides 256, so every letter is as likely. */
const ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz";
/** 50 bits: short enough for a commit message, and too many to come up twice. */
const ID_LENGTH = 10;
const ID_PREFIXES = { task: "t_", memory: "m_", note: "n_" } as const;

export function idFrom(kind: keyof typeof ID_PREFIXES, bytes: Uint8Array): string {
  const letters = Array.from(bytes.slice(0, ID_LENGTH), (byte) => ID_LETTERS[byte % ID_LETTERS.length]);
  return ID_PREFIXES[kind] + letters.join("");
}

/** The fields with which every new record starts. */
export function newRecord<Kind extends keyof typeof ID_PREFIXES>(
  kind: Kind,
  created_by: string,
  created_at: number,
): Pick<BoardRecord, "id" | "revision" | "position" | "created_by" | "created_at"> & { kind: Kind } {
  const id = idFrom(kind, crypto.getRandomValues(new Uint8Array(ID_LENGTH)));
  return { kind, id, revision: 0, position: 0, created_by, created_at };
}

/** The fields of an entry that is kept for `duration` from now. */
export function keptFor(duration: Duration, now: number): Pick<Entry, "duration" | "expires_at"> {
  const days = DAYS_KEPT[duration];
  return { duration, expires_at: days === null ? null : now + days * DAY };
}

export function isEntry(record: BoardRecord | undefined): record is Entry {
  return record?.kind === "task" || record?.kind === "memory";
}

export function isTask(record: BoardRecord | undefined): record is Task {
  return record?.kind === "task";
}

export function isFinished(record: BoardRecord | TaskSummary | undefined): record is Ending & { reason: "done" } {
  return record?.kind === "ending" && record.reason === "done";
}

type Mortal = Pick<Entry, "expires_at"> & Partial<Pick<Task, "updated_at" | "claim" | "questions">>;

/**
 * When an entry expires as things stand, or null for never. A claim and an open question keep a task
 * past its time, and it then expires with the write that ends them.
 */
export function endOfLife({ expires_at, updated_at, claim, questions = [] }: Mortal): number | null {
  if (expires_at === null || questions.length > 0) return null;
  return Math.max(expires_at, claim?.until ?? expires_at, updated_at ?? expires_at);
}

export function isLive(entry: Mortal, now: number): boolean {
  return (endOfLife(entry) ?? Infinity) > now;
}

export function expiresSoon(entry: Mortal, now: number): boolean {
  return !isLive(entry, now + EXPIRING_WITHIN);
}

/** The time until which an expired task can be brought back, if it still can. */
export function restorableUntil({ task, created_at }: Ending, now: number): number | undefined {
  const until = created_at + ENDINGS_KEPT;
  return task && until > now ? until : undefined;
}

/** Only a finished task keeps its key, so that a late repeat of its creation does not put it back on the board. */
export function endingOf(record: BoardRecord, reason: Ending["reason"], created_by: string, now: number): Ending {
  const { id, revision, position } = record;
  const title = "title" in record ? record.title : "";
  const key = reason === "done" ? record.key : undefined;
  const ending: Ending = { kind: "ending", id, revision, position, reason, title, key, created_by, created_at: now };
  if (!isTask(record)) return ending;
  const { parent, priority, tags, assignee, link, synced, work, org } = record;
  const kept = reason === "expired" ? { task: record } : { tags, assignee, link, synced, worker: work?.agent.label };
  return { ...ending, parent, priority, outline: org?.outline ?? [], ...kept };
}

/** An entry that has expired reads as its ending, whether or not the sweep has reached it. */
export function asOf(record: BoardRecord, now: number): BoardRecord {
  if (!isEntry(record) || isLive(record, now)) return record;
  return endingOf(record, "expired", record.created_by, endOfLife(record) ?? now);
}

export interface TaskContent extends Pick<Task, "title" | "status" | "priority" | "context"> {
  "task-type": "kanban";
  "created-at": string;
}

/** Every entry as the memory tools see it. A task is a note with the tag `kanban`. */
export function asMemory(entry: Entry): { type: MemoryType; tags: string[]; content: string | TaskContent } {
  if (entry.kind === "memory") return { type: entry.type, tags: entry.tags, content: entry.content };
  const { title, status, priority, context } = entry;
  return {
    type: "note",
    tags: [...new Set(["kanban", status, `priority-${priority}`, ...entry.tags])],
    content: { "task-type": "kanban", title, status, priority, context, "created-at": iso(entry.created_at) },
  };
}

/** The text by which an entry is found. */
export function entryText(entry: Entry): string {
  const parts = isTask(entry) ? [entry.title, entry.context] : [entry.content];
  return [...parts, ...entry.tags].filter(Boolean).join("\n");
}

export function entryWords(entry: Entry): string[] {
  return wordsOf(entryText(entry));
}

type Aged = Pick<BoardRecord, "created_at" | "position">;

export function oldestFirst(a: Aged, b: Aged): number {
  return a.created_at - b.created_at || a.position - b.position;
}

export function newestFirst(a: Aged, b: Aged): number {
  return oldestFirst(b, a);
}

export type Ranked = Aged & Pick<Task, "priority">;

/** The board's order: by priority, then oldest. */
export function byPriority(a: Ranked, b: Ranked): number {
  return PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) || oldestFirst(a, b);
}

/** Identical memories have one key, which is how they are merged. */
export function memoryKey({ type, content }: Pick<Memory, "type" | "content">): string {
  return `${type}:${sha256Hex(content.trim()).slice(0, 32)}`;
}

export function countByStatus(tasks: TaskSummary[]): Record<OpenStatus | "total", number> {
  const count = (status: OpenStatus): number => tasks.filter((task) => task.status === status).length;
  return { todo: count("todo"), doing: count("doing"), review: count("review"), total: tasks.length };
}
