import pRetry from "p-retry";
import {
  asOf,
  endingOf,
  endOfLife,
  expiresSoon,
  isEntry,
  isLive,
  isTask,
  restorableUntil,
} from "../../board/entries.ts";
import { maskTexts } from "../../board/masking.ts";
import { renderOrigin } from "../../board/outcomes.ts";
import type { Activity } from "../../model/activity.ts";
import type { BoardRecord, Ending, Entry, Task, TaskSummary } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { MASK } from "../../model/masking.ts";
import { clip, oneLine, plural } from "../../model/text.ts";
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
  noteRemoved: "task.note_removed",
  asked: "task.asked",
  answered: "task.answered",
  finished: "task.finished",
  removed: "task.removed",
  expired: "task.expired",
  restored: "task.restored",
  remembered: "memory.added",
  revised: "memory.updated",
  superseded: "memory.superseded",
  reinstated: "memory.reinstated",
  forgotten: "memory.deleted",
  wrapped: "session.wrapped",
  imported: "board.imported",
  configured: "board.configured",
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

/** What a caller sent, with its secrets masked. Every tool that stores people's words starts with this. */
export function masked<Sent>(context: Context, sent: Sent): Sent {
  const { value, masked: count } = maskTexts(sent);
  if (count > 0) context.warn(`Masked ${plural(count, "secret")}: the stored text has ${MASK} in its place.`);
  return value;
}

/** Writes the parts of a change as one. */
export async function commit(context: Context, ...parts: Partial<BoardChange>[]): Promise<void> {
  const change: Required<BoardChange> = {
    writes: parts.flatMap((part) => part.writes ?? []),
    unchanged: parts.flatMap((part) => part.unchanged ?? []),
    activity: parts.flatMap((part) => part.activity ?? []),
    notices: parts.flatMap((part) => part.notices ?? []),
    withdrawn: parts.flatMap((part) => part.withdrawn ?? []),
    retitled: parts.flatMap((part) => part.retitled ?? []),
    announced: parts.flatMap((part) => part.announced ?? []),
  };
  if (change.writes.length === 0) return;
  const warn = (message: string): void => context.warn(message);
  if (!(await context.services.board.commit(context.projectId, change, context.now, warn))) throw new Overtaken();
}

/** The records with these ids as they stand now: an expired entry comes as its ending. */
export async function lookUp(context: Context, ids: string[]): Promise<BoardRecord[]> {
  if (ids.length === 0) return [];
  return (await context.services.board.get(context.projectId, ids)).map((record) => asOf(record, context.now));
}

export function openTasks(context: Context, allLabels: string[] = []): Promise<TaskSummary[]> {
  return context.services.board.tasks(context.projectId, { allLabels, liveAt: context.now });
}

function endedError(ending: Ending, now: number): HiveError {
  const { id, title, reason, created_by, created_at } = ending;
  const name = title ? `The task ${id} ("${clip(oneLine(title), 120)}")` : id;
  const until = restorableUntil(ending, now);
  const remedy = until
    ? `Until ${iso(until)}, mcp_mem_kanban_update with \`restore: true\` brings it back whole ` +
      `(\`kairos task update ${id} --restore\`).`
    : "Create it again with a longer `duration` if it still matters.";
  const origin = oneLine(renderOrigin(ending.outcome ?? {}));
  const message = {
    done: `${name} was finished by ${oneLine(created_by)} at ${iso(created_at)}, which deleted it.${origin && ` The work is ${origin}.`}`,
    expired: `${name} expired at ${iso(created_at)}. ${remedy}`,
    deleted: `${name} was deleted by ${oneLine(created_by)} at ${iso(created_at)}.`,
    lost: `Only Chroma had the text of ${name}. \`kairos import\` brings it back from an export.`,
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
  if (isTask(record)) return new HiveError("not_found", `${id} is an open task.`);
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
  const { id, expires_at } = task;
  if (expires_at === null || !expiresSoon({ expires_at }, context.now)) return;
  if (!isLive(task, context.now)) {
    context.warn(`${id} was past its time, so it has now expired. Update it with \`restore\` to keep it.`);
  } else if (expires_at <= context.now) {
    context.warn(`${id} is past its time, and stays only while a claim or a question does. Update its \`duration\`.`);
  } else context.warn(`${id} expires at ${iso(expires_at)}. To keep it longer, update its \`duration\`.`);
}

/** The change that replaces expired entries with their endings, and logs the tasks among them. */
export function expiry(project: string, entries: Entry[], now: number): BoardChange {
  const line = { project, actor: "kairos", action: ACTIONS.expired, at: now };
  return {
    writes: entries.map((entry) => endingOf(entry, "expired", entry.created_by, endOfLife(entry) ?? now)),
    activity: entries.filter(isTask).map((task): Activity => ({ ...line, subject: task.id, detail: task.title })),
  };
}

export interface KeyUse {
  /** The live entry or finished task that has the key. */
  owner?: Entry | Ending;
  /** Frees the key from a record that has expired. It belongs in the change that takes the key. */
  release: BoardChange;
}

export function keyUse(context: Context, record: BoardRecord | undefined): KeyUse {
  const { projectId, now } = context;
  if (isEntry(record) && !isLive(record, now)) return { release: expiry(projectId, [record], now) };
  return { owner: record?.kind === "note" ? undefined : record, release: { writes: [] } };
}

export async function lookUpKey(context: Context, key: string | undefined): Promise<KeyUse> {
  const [record] = key === undefined ? [] : await context.services.board.byKeys(context.projectId, [key]);
  return keyUse(context, record);
}
