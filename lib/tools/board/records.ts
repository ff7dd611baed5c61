import pRetry from "p-retry";
import { asOf, endingOf, expiresSoon, isEntry, isLive, isTask, restorableUntil } from "../../board/entries.ts";
import type { Activity } from "../../model/activity.ts";
import type { BoardRecord, Ending, Entry, Task, TaskSummary } from "../../model/board.ts";
import type { BoardChange, BoardReads } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { clip, oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";
import { listProjects } from "../scope.ts";

/** Some agent wins every round, so this many rounds see a crowd of a hundred through, in a few seconds at worst. */
const RETRIES = { retries: 120, minTimeout: 2, factor: 1.5, maxTimeout: 150, randomize: true };

export const ACTIONS = {
  created: "task.created",
  moved: "task.moved",
  updated: "task.updated",
  noted: "task.noted",
  finished: "task.finished",
  expired: "task.expired",
  restored: "task.restored",
  remembered: "memory.added",
  revised: "memory.updated",
  forgotten: "memory.deleted",
  wrapped: "session.wrapped",
  imported: "board.imported",
  configured: "board.configured",
  lossAccepted: "board.loss_accepted",
} as const;

/** Thrown inside `retrying` to start again. */
export class Overtaken extends HiveError {
  constructor() {
    super("conflict", "Other agents keep changing the same entry, so nothing was written. Try again.");
  }
}

/** Runs a read, a decision and a `commit`, and starts again whenever another agent's write comes in between. */
export function retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
  return pRetry(attempt, { ...RETRIES, shouldRetry: ({ error }) => error instanceof Overtaken });
}

/** Writes the parts of a change as one. */
export async function commit(context: Context, ...parts: Partial<BoardChange>[]): Promise<void> {
  const change = {
    writes: parts.flatMap((part) => part.writes ?? []),
    unchanged: parts.flatMap((part) => part.unchanged ?? []),
    activity: parts.flatMap((part) => part.activity ?? []),
  };
  if (change.writes.length === 0) return;
  const warn = (message: string): void => context.warn(message);
  if (!(await context.services.board.commit(context.projectId, change, context.now, warn))) throw new Overtaken();
}

/** The records with these ids as they stand now: an expired entry comes as its ending. */
export async function lookUp(
  context: Context,
  ids: string[],
  board: BoardReads = context.services.board,
): Promise<BoardRecord[]> {
  if (ids.length === 0) return [];
  return (await board.get(context.projectId, ids)).map((record) => asOf(record, context.now));
}

export function openTasks(
  context: Context,
  allLabels: string[] = [],
  board: BoardReads = context.services.board,
): Promise<TaskSummary[]> {
  return board.tasks(context.projectId, { allLabels, liveAt: context.now });
}

function endedError(ending: Ending, now: number): HiveError {
  const { id, title, reason, created_by, created_at } = ending;
  const name = title ? `The task ${id} ("${clip(oneLine(title), 120)}")` : id;
  const until = restorableUntil(ending, now);
  const remedy = until
    ? `Until ${iso(until)}, mcp_mem_kanban_update with \`restore: true\` brings it back whole ` +
      `(\`kairos task update ${id} --restore\`).`
    : "Create it again with a longer `duration` if it still matters.";
  const message = {
    done: `${name} was finished by ${oneLine(created_by)} at ${iso(created_at)}, which deleted it.`,
    expired: `${name} expired at ${iso(created_at)}. ${remedy}`,
    deleted: `${name} was deleted by ${oneLine(created_by)} at ${iso(created_at)}.`,
    lost: `${name} was lost from Chroma. \`kairos import\` brings it back from an export.`,
  }[reason];
  return new HiveError("not_found", message, { reason, ...(until && { restorable_until: iso(until) }) });
}

/** Says what became of an id that gives no task, or no memory. */
export function notFound(context: Context, id: string, record: BoardRecord | undefined): HiveError {
  if (record?.kind === "ending") return endedError(record, context.now);
  if (!context.chosen?.record) {
    const missing = `There is no project "${context.projectId}", and so no "${oneLine(id)}".`;
    return new HiveError("not_found", `${missing} ${listProjects(context.projects)}`);
  }
  const advice = record?.kind === "memory" ? "That id is a memory's." : "Check the id and the project.";
  return new HiveError("not_found", `The project "${context.projectId}" has no "${oneLine(id)}". ${advice}`);
}

export async function requireTask(context: Context, id: string): Promise<Task> {
  const [record] = await lookUp(context, [id]);
  if (!isTask(record)) throw notFound(context, id, record);
  return record;
}

/** For whoever works on a task, since work does not renew it. */
export function warnOfExpiry(context: Context, task: Task): void {
  if (task.expires_at === null || !expiresSoon(task, context.now)) return;
  context.warn(`${task.id} expires at ${iso(task.expires_at)}. To keep it longer, update its \`duration\`.`);
}

/** The change that replaces expired entries with their endings, and logs the tasks among them. */
export function expiry(project: string, entries: Entry[], now: number): BoardChange {
  const line = { project, actor: "kairos", action: ACTIONS.expired, at: now };
  return {
    writes: entries.map((entry) => endingOf(entry, "expired", entry.created_by, entry.expires_at ?? now)),
    activity: entries.filter(isTask).map((task): Activity => ({ ...line, subject: task.id, detail: task.title })),
  };
}

export interface KeyUse {
  /** The live entry or finished task that has the key. */
  owner?: Entry | Ending;
  /** Frees the key from a record that has expired or been lost. It belongs in the change that takes the key. */
  release: BoardChange;
}

export function keyUse(context: Context, record: BoardRecord | undefined): KeyUse {
  const { projectId, now } = context;
  if (isEntry(record) && !isLive(record, now)) return { release: expiry(projectId, [record], now) };
  const lost = record?.kind === "ending" && record.reason === "lost";
  if (lost) return { release: { writes: [endingOf(record, "lost", "", now)] } };
  return { owner: record?.kind === "note" ? undefined : record, release: { writes: [] } };
}

export async function lookUpKey(context: Context, key: string | undefined): Promise<KeyUse> {
  const [record] = key === undefined ? [] : await context.services.board.byKeys(context.projectId, [key]);
  return keyUse(context, record);
}
