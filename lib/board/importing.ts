import { hexToBytes } from "@noble/hashes/utils";
import type { Agent } from "../model/access.ts";
import type { BoardRecord, Ending, Entry, Note, Task } from "../model/board.ts";
import { sha256Hex } from "../model/ids.ts";
import { opposingClaim } from "./claims.ts";
import { withEditCounted } from "./edits.ts";
import { idFrom, isEntry, isFinished, isLive, isTask, keptFor, memoryKey } from "./entries.ts";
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
    guessed_paths: given.guessed_paths ?? known?.guessed_paths,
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
  const { priority, tags, assignee, link, worker, outcome } = given;
  const record: Ending = {
    ...{ ...stamps, kind: "ending", reason: given.expired ? "expired" : "done", title },
    ...{ parent: given.parent || undefined, priority, tags, assignee, link, worker, outcome },
  };
  return { outcome: "created", record };
}

/** Decides what one imported entry does to the board. It never undoes what happened there since the export. */
export function judge(given: ImportedEntry, stored: BoardRecord | undefined, importer: Importer): Verdict {
  if (given.kind === "finished") return judgeFinished(given, stored, importer);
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
  // Compared without the board's own stamps, which an older copy of the same entry lacks.
  const comparable = (one: Entry): string => JSON.stringify(toPortable({ ...one, updated_at: null, edits: undefined }));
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
