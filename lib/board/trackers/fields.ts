/** What the readers of other trackers share: their words for states and priorities, and the board's limits. */
import * as z from "zod";
import type { Priority, Status } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip } from "../../model/text.ts";
import { byteLength } from "../fields.ts";
import { derivedId } from "../importing.ts";
import type { ReadTask } from "../org/read.ts";
import { statusNamed } from "../org/syntax.ts";

/** A task as another tracker has it. What its file does not say is undefined, and stays as the board has it. */
export interface TrackedTask {
  id?: string;
  title: string;
  status?: Status;
  priority?: Priority;
  context?: string;
  tags?: string[];
  assignee?: string;
  depends_on?: string[];
  parent?: string;
  link?: string;
  created_at?: string;
  /** When the tracker last changed it. */
  updated_at?: string;
  comments?: { text: string; author?: string; created_at?: string }[];
  outline?: string[];
}

const CUT_MARK = "\n\n[Cut here. The tracker has the rest.]";
/** The newest. */
const COMMENTS_KEPT = 50;

/** Trackers write null for what is not set. */
export const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);
export const text = optional(z.string());
/** A time that cannot be read is no reason to refuse a task. */
export const time = optional(z.iso.datetime({ offset: true })).catch(undefined);

export function readAs<Schema extends z.ZodType>(schema: Schema, sent: unknown, where: string): z.output<Schema> {
  const { data, error } = schema.safeParse(sent);
  if (!error) return data;
  const problems = error.issues.slice(0, 3).map(({ path, message }) => [path.join("."), message].filter(Boolean));
  throw new HiveError("invalid", `${where}: ${clip(problems.map((one) => one.join(": ")).join("; "), 600)}.`);
}

const STATES: Record<string, Status | undefined> = {
  open: "todo",
  pending: "todo",
  hooked: "doing",
  closed: "done",
  completed: "done",
  tombstone: "done",
};

/** The status for a tracker's state, if the state is a usual one. */
export function statusOfState(state: string): Status | undefined {
  const name = state.trim().toLowerCase();
  return Object.hasOwn(STATES, name) ? STATES[name] : statusNamed(name);
}

/** A state that says more than its column, such as `blocked` or a team's own, stays as a tag. */
export function readState(state: string | undefined): { status?: Status; tags: string[] } {
  if (!state) return { tags: [] };
  const status = statusOfState(state);
  return { status: status ?? "todo", tags: !status || /^blocked$/i.test(state) ? [state.toLowerCase()] : [] };
}

/** From `high`, `P1`, `priority: low`, or a number from 0, the most urgent, to 4. */
export function priorityNamed(name: string | number): Priority | undefined {
  const word = String(name)
    .toLowerCase()
    .replace(/^prio(?:rity)?\W*|\W*priority$/g, "");
  if (/^(p?[01]|critical|urgent|highest|high)$/.test(word)) return "high";
  if (/^(p?2|medium|normal)$/.test(word)) return "medium";
  return /^(p?[34]|lowest|low)$/.test(word) ? "low" : undefined;
}

/** The parts of a description that are there, each under its heading. */
export function sections(parts: Record<string, string | undefined>): string {
  const filled = Object.entries(parts).filter(([, part]) => part?.trim());
  return filled.map(([heading, part]) => (heading ? `${heading}:\n${part?.trim()}` : part?.trim())).join("\n\n");
}

/** As much of a text as fits so many bytes of JSON. Nobody can be asked to shorten an issue. */
function within(whole: string, bytes: number): string {
  const storable = whole.replaceAll("\0", "").replace(/\r\n?/g, "\n").toWellFormed();
  const sizeOf = (part: string): number => byteLength(JSON.stringify(part));
  if (sizeOf(storable) <= bytes) return storable;
  let kept = storable.slice(0, bytes);
  while (sizeOf(kept + CUT_MARK) > bytes) kept = kept.slice(0, Math.floor(kept.length * 0.95));
  return kept.toWellFormed() + CUT_MARK;
}

/** The task as an entry to import, within the board's limits. */
export function toEntry({ comments = [], outline, updated_at, ...task }: TrackedTask): object {
  const notes = comments
    .filter((comment) => comment.text.trim() !== "")
    .slice(-COMMENTS_KEPT)
    .map(({ text, author, created_at }) => ({
      id: derivedId("note", task.id, author, created_at ?? text),
      ...{ text: within(text, LIMITS.noteBytes), created_by: author, created_at },
    }));
  const tags = task.tags?.filter((tag) => tag.trim()).map((tag) => clip(tag, LIMITS.tagChars));
  return {
    ...task,
    title: clip(task.title.trim(), LIMITS.titleChars),
    context: task.context && within(task.context, LIMITS.contextBytes),
    tags: tags?.slice(0, LIMITS.tags),
    depends_on: task.depends_on && [...new Set(task.depends_on)].filter((id) => id !== task.id && id !== task.parent),
    notes,
    org: outline && { outline },
    tracked: { updated_at },
  };
}

export function toReadTask(where: string, task: TrackedTask, parent?: ReadTask): ReadTask {
  return { where, fields: toEntry(task), parent };
}
