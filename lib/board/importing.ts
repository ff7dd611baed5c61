import { hexToBytes } from "@noble/hashes/utils";
import type { Agent } from "../model/access.ts";
import type { BoardRecord, Ending, Entry, Note, Task } from "../model/board.ts";
import { quickHash, sha256Hex } from "../model/ids.ts";
import { opposingClaim } from "./claims.ts";
import { withEditCounted } from "./edits.ts";
import { endingOf, idFrom, isEntry, isFinished, isLive, isTask, keptFor, memoryKey } from "./entries.ts";
import {
  type ImportedEntry,
  type ImportedFinished,
  type ImportedMemory,
  type ImportedTask,
  toPortable,
} from "./portable.ts";

/** The id of something that a file gave none. It is the same every time, so importing twice adds nothing. */
export function derivedId(kind: "task" | "memory" | "note", ...identity: unknown[]): string {
  return idFrom(kind, hexToBytes(sha256Hex(JSON.stringify(identity).normalize())));
}

export function idOf(entry: ImportedEntry): string {
  return (
    entry.id ?? (entry.kind === "memory" ? derivedId("memory", memoryKey(entry)) : derivedId("task", entry.title, 0))
  );
}

export interface Importer {
  agent: Agent;
  now: number;
  /** Lets the file win over later edits, claims and deletions on the board. */
  force: boolean;
  /** The task that the entry is a part of, whose duration and priority a new one takes. */
  parent?: Task;
}

type ImportedOpen = ImportedTask | ImportedMemory;

/** A plan should not expire, so what says nothing of its life is permanent. A new duration restarts expiry. */
function lifeOf(
  given: ImportedOpen,
  current: Entry | undefined,
  now: number,
  parent?: Task,
): ReturnType<typeof keptFor> {
  const usual = (current ?? parent)?.duration ?? "permanent";
  const duration = given.duration ?? (given.expires_at === undefined ? usual : "short");
  const expires_at = given.expires_at ?? current?.expires_at;
  const onlyDurationChanged = current && duration !== current.duration && expires_at === current.expires_at;
  if (expires_at === undefined || duration === "permanent" || onlyDurationChanged) return keptFor(duration, now);
  return { duration, expires_at };
}

/** Where the work is has to be guessed for a new task that no board has had, and again when its text changes. */
function guessAfter(given: ImportedTask, known: Task | undefined): Task["guessed_paths"] {
  if (!known) return given.position === undefined ? null : undefined;
  const isReworded = given.title !== known.title || (given.context ?? known.context) !== known.context;
  return isReworded && known.guessed_paths ? null : known.guessed_paths;
}

/** What the file leaves out of a task stays as the board has it. */
function toEntry(given: ImportedOpen, stored: BoardRecord | undefined, { agent, now, parent }: Importer): Entry {
  const current = isEntry(stored) ? stored : undefined;
  const common = {
    id: idOf(given),
    revision: stored?.revision ?? 0,
    position: given.position ?? current?.position ?? 0,
    created_at: given.created_at ?? current?.created_at ?? now,
    created_by: given.created_by ?? current?.created_by ?? agent.label,
    updated_at: given.updated_at ?? current?.updated_at ?? null,
    edits: given.edits,
    tags: given.tags ?? current?.tags ?? [],
    anchors: given.anchors ?? current?.anchors ?? [],
    ...lifeOf(given, current, now, parent),
  };
  if (given.kind === "memory") {
    const { kind, type, content, supersedes, superseded_by } = given;
    // A wrap's key is not made from its content, and two wraps may say the same.
    const key = given.id === undefined ? memoryKey(given) : given.key;
    return { ...common, kind, type, content, key, supersedes, superseded_by };
  }
  const known = isTask(current) ? current : undefined;
  const status = given.status === "done" ? "todo" : (given.status ?? known?.status ?? "todo");
  const org = given.org ?? known?.org;
  return {
    ...common,
    kind: "task",
    title: given.title,
    status,
    priority: given.priority ?? (known ?? parent)?.priority ?? "medium",
    context: given.context ?? known?.context ?? "",
    depends_on: given.depends_on ?? known?.depends_on ?? [],
    parent: (given.parent ?? known?.parent) || undefined,
    assignee: (given.assignee ?? known?.assignee) || undefined,
    claim: status === "doing" ? ((known ?? given).claim ?? null) : null,
    // What goes on between agents is the board's to say. A file brings it only to a board that lacks the task.
    questions: (known ?? given).questions,
    work: (known ?? given).work,
    news: known?.news,
    link: given.link ?? known?.link,
    synced: given.synced ?? known?.synced,
    guessed_paths: given.guessed_paths ?? guessAfter(given, known),
    key: given.key ?? known?.key,
    org: Object.values(org ?? {}).some(Boolean) ? org : undefined,
  };
}

export function toNotes(given: ImportedTask | ImportedFinished, task: BoardRecord): Note[] {
  return given.notes.map(({ id, text, role, created_at, created_by, position = 0 }, index) => ({
    ...{ kind: "note", id: id ?? derivedId("note", task.id, index, text), revision: 0, task_id: task.id, text },
    ...{ role, position, created_at: created_at ?? task.created_at, created_by: created_by ?? task.created_by },
  }));
}

export type Verdict =
  | { outcome: "created" | "updated" | "unchanged" | "finished"; record: Entry | Ending }
  | { outcome: "skipped"; reason: string };

function skipped(reason: string): Verdict {
  return { outcome: "skipped", reason };
}

/** A hand-over is stored as it comes, unless the board still has its task open: then that is a task to finish. */
function judgeFinished(given: ImportedFinished, stored: BoardRecord | undefined, importer: Importer): Verdict {
  const { id, title, notes, position = 0, created_at = importer.now, created_by = importer.agent.label } = given;
  if (isFinished(stored)) return { outcome: "unchanged", record: stored };
  if (given.expired && stored) return skipped("it had expired when this copy was made");
  if (stored && stored.kind !== "ending") {
    return judge({ id, title, notes, status: "done", updated_at: created_at }, stored, importer);
  }
  const stamps = { id, revision: stored?.revision ?? 0, position, created_at, created_by };
  const { priority, tags, assignee, link, worker, outcome, synced } = given;
  const record: Ending = {
    ...{ ...stamps, kind: "ending", reason: given.expired ? "expired" : "done", title },
    ...{ parent: given.parent || undefined, priority, tags, assignee, link, worker, outcome, synced },
  };
  return { outcome: "created", record };
}

/** Without the board's own stamps and guesses, which an older copy of the same entry lacks. */
function comparable(entry: Entry): string {
  return JSON.stringify({ ...toPortable({ ...entry, updated_at: null, edits: undefined }), guessed_paths: undefined });
}

const TRACKED_FIELDS = ["title", "status", "priority", "context", "tags", "assignee", "depends_on", "parent"] as const;
const markOf = (value: unknown): number => quickHash(JSON.stringify(value));

/** A task that the board does not have open. One that is done already matters only to its open parent's progress. */
function judgeNewlyTracked(given: ImportedTask, stored: BoardRecord | undefined, importer: Importer): Verdict {
  const task = toEntry(given, stored, importer);
  const ending = stored?.kind === "ending" && ["done", "deleted"].includes(stored.reason) ? stored : undefined;
  if (given.status === "done") {
    if (ending) return { outcome: "unchanged", record: ending };
    if (!importer.parent) return skipped("it is done, and the board holds open tasks only");
    const finishedAt = Math.min(given.tracked?.updated_at ?? importer.now, importer.now);
    return { outcome: "finished", record: endingOf(task, "done", importer.agent.label, finishedAt) };
  }
  const isReopened = ending?.synced?.marks.status === markOf("done");
  if (ending && !isReopened && !importer.force) return skipped(`it was ${ending.reason} on the board`);
  return { outcome: "created", record: task };
}

/**
 * A task that another tracker owns takes the fields that have changed there since the last import.
 * The others stay as the board has them, so an agent's claim survives a reworded issue.
 */
function judgeTracked(given: ImportedTask, stored: BoardRecord | undefined, importer: Importer): Verdict {
  const { agent, now, force } = importer;
  if (stored?.kind === "memory" || stored?.kind === "note") return skipped(`its id is a ${stored.kind}'s`);
  const at = given.tracked?.updated_at;
  if ((at ?? Infinity) < (stored?.synced?.at ?? 0)) return skipped("the board has a later version of it");
  if (stored?.link && given.link && stored.link !== given.link && !force) return skipped(`its id is ${stored.link}'s`);
  const said = TRACKED_FIELDS.filter((name) => given[name] !== undefined);
  const marks = { ...stored?.synced?.marks, ...Object.fromEntries(said.map((name) => [name, markOf(given[name])])) };
  const synced = { at: at ?? stored?.synced?.at, marks };
  if (!isTask(stored)) return judgeNewlyTracked({ ...given, synced }, stored, importer);

  const same = said.filter((name) => marks[name] === stored.synced?.marks[name] && !force);
  const news = { ...given, ...Object.fromEntries(same.map((name) => [name, stored[name]])), synced };
  const { status = stored.status } = news;
  const claim = status === stored.status || force ? undefined : opposingClaim(stored, status, agent, now);
  if (status === "done") {
    return claim ? skipped(`${claim.agent.label} holds it`) : { outcome: "finished", record: { ...stored, synced } };
  }
  // To a tracker that knows only open and closed, every column of the board is `todo`.
  const keepsStatus =
    claim !== undefined || (status === "todo" && (stored.synced?.marks.status ?? marks.status) === marks.status);
  const entry = toEntry({ ...news, status: keepsStatus ? stored.status : status }, stored, importer);
  if (comparable(entry) === comparable(stored)) return { outcome: "unchanged", record: stored };
  return { outcome: "updated", record: withEditCounted(stored, entry) };
}

/** Decides what one imported entry does to the board. It never undoes what happened there since the export. */
export function judge(given: ImportedEntry, stored: BoardRecord | undefined, importer: Importer): Verdict {
  if (given.kind === "finished") return judgeFinished(given, stored, importer);
  if (given.kind !== "memory" && given.tracked) {
    // A priority that came from a label goes with that label.
    const hadPriority = isTask(stored) && stored.synced?.marks.priority !== undefined && given.tags !== undefined;
    return judgeTracked(
      { ...given, priority: given.priority ?? (hadPriority ? "medium" : undefined) },
      stored,
      importer,
    );
  }
  const { agent, now, force } = importer;
  const entry = toEntry(given, stored, importer);
  const done = given.kind !== "memory" && given.status === "done";
  if (stored && stored.kind !== "ending" && stored.kind !== entry.kind) return skipped(`its id is a ${stored.kind}'s`);
  if (!isEntry(stored)) {
    if (done) return skipped("it is done, and the board holds open tasks only");
    if (!isLive(entry, now)) return skipped("it has expired");
    const removed = stored?.kind === "ending" && (stored.reason === "done" || stored.reason === "deleted");
    return removed && !force ? skipped(`it was ${stored.reason} on the board`) : { outcome: "created", record: entry };
  }
  if (!done && comparable(entry) === comparable(stored)) return { outcome: "unchanged", record: stored };
  if (!force && (stored.updated_at ?? 0) > (given.updated_at ?? 0)) {
    return skipped("it was changed on the board after this copy was made");
  }
  const status = given.kind === "memory" ? undefined : given.status;
  const moves = stored.kind === "task" && status !== undefined && status !== stored.status;
  const claim = moves && !force ? opposingClaim(stored, status, agent, now) : undefined;
  if (claim) return skipped(`${claim.agent.label} holds it`);
  return done
    ? { outcome: "finished", record: stored }
    : { outcome: "updated", record: withEditCounted(stored, entry) };
}
