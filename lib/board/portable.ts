import * as z from "zod";
import type { Agent } from "../model/access.ts";
import {
  ANCHOR_KINDS,
  DURATIONS,
  type Ending,
  type Entry,
  MEMORY_TYPES,
  type Memory,
  type Note,
  PRIORITIES,
  type Question,
  STATUSES,
  type Task,
  type Work,
} from "../model/board.ts";
import { CHANGES } from "../model/changes.ts";
import { HiveError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { refNameSchema } from "../model/names.ts";
import { isIndexablePath } from "../model/paths.ts";
import { clip } from "../model/text.ts";
import { iso } from "../model/time.ts";
import { oldestFirst } from "./entries.ts";
import { choice, FIELDS, MAX_CHANGED_DEFINITIONS, MAX_OPEN_QUESTIONS } from "./fields.ts";
import { COOKIE, KEYWORD, PLANNING } from "./org/syntax.ts";

/** Short enough for Chroma Cloud's 128-byte ids, and safe to show anywhere. */
const id = z.string().regex(/^\w[\w.-]{0,63}$/, "an id is up to 64 letters, digits, dots, dashes and underscores");
const { name } = FIELDS;
const line = FIELDS.context.refine((text) => !/[\r\n]/.test(text), "must be one line");
const sha256 = z.string().max(64);
const path = z.string().refine(isIndexablePath, "must be a path from the project's root");

/** A date, or a time with its zone. Without a zone it would be a guess. */
const time = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], "must be like 2027-01-31 or 2027-01-31T09:30:00Z")
  .transform(Date.parse);

const NOT_AN_ANCHOR = "must be as an export wrote it. Set new anchors with `kairos task update --anchors`";

const anchor = z.strictObject(
  {
    kind: z.enum(ANCHOR_KINDS),
    ref: refNameSchema,
    path,
    sha256,
    span: z.strictObject({ id, name: FIELDS.context, sha256 }).optional(),
    lines: z
      .strictObject({
        start: z.int().min(1),
        end: z.int().min(1),
        sha256,
        checksum: z.int(),
        within: z.strictObject({ id, name: FIELDS.context, offset: z.int().min(0) }).optional(),
      })
      .refine(({ start, end }) => end >= start && end - start < LIMITS.anchoredLines, NOT_AN_ANCHOR)
      .optional(),
  },
  NOT_AN_ANCHOR,
);

const stamps = {
  id: id.optional(),
  created_at: time.optional(),
  created_by: name.optional(),
  position: z.int().min(1).optional(),
};

const common = {
  ...stamps,
  key: name.optional(),
  duration: choice(DURATIONS).optional(),
  updated_at: time.optional(),
  expires_at: time.optional(),
  edits: z.record(z.string().max(20), z.int().min(1)).optional(),
  anchors: z.array(anchor).max(LIMITS.anchors).optional(),
};

/** Empty text takes a task out of its parent, where leaving the field out changes nothing. */
const parent = id.or(z.literal("")).optional();
const note = z.strictObject({ ...stamps, text: FIELDS.note, role: z.enum(["question", "answer"]).optional() });
const notes = z.array(note).default([]);
const agent = z.strictObject({ token: name, id: name.optional(), label: name });
const marks = z.array(z.int()).max(MAX_CHANGED_DEFINITIONS);

const outcome = z.strictObject({
  branch: name.optional(),
  commit: sha256.optional(),
  dirty: z.boolean().optional(),
  pull_request: z.int().min(1).optional(),
  landed: z.boolean().optional(),
  definitions: z
    .array(z.strictObject({ path, name: FIELDS.context, change: z.enum(CHANGES), mark: z.int() }))
    .max(MAX_CHANGED_DEFINITIONS),
  partial: z.boolean().optional(),
  files: z
    .array(z.strictObject({ path, before: sha256.optional(), after: sha256.optional(), gained: marks, lost: marks }))
    .max(MAX_CHANGED_DEFINITIONS),
});

const synced = z.strictObject({ at: z.int().optional(), marks: z.record(z.string().max(20), z.int()) });

/** The fields that a task keeps when it is finished. */
const lasting = {
  title: FIELDS.title,
  priority: choice(PRIORITIES).optional(),
  parent,
  tags: FIELDS.exactTags.optional(),
  assignee: FIELDS.nameOrNone.optional(),
  link: FIELDS.link.optional(),
  notes,
};

const task = z.strictObject({
  ...common,
  ...lasting,
  kind: z.literal("task").optional(),
  status: choice(STATUSES).optional(),
  context: FIELDS.context.optional(),
  depends_on: z.array(id).max(LIMITS.dependencies).optional(),
  claim: z.strictObject({ agent, until: time }).optional(),
  questions: z
    .array(z.strictObject({ id, text: FIELDS.question, to: name.optional(), agent, asked_at: time }))
    .max(MAX_OPEN_QUESTIONS)
    .optional(),
  work: z
    .strictObject({ agent, since: time, branch: name, checkout: name, outcome })
    .partial({ branch: true, checkout: true, outcome: true })
    .optional(),
  guessed_paths: z.array(path).max(LIMITS.anchors).optional(),
  /** Set on a task that comes from another tracker. */
  tracked: z.strictObject({ updated_at: time.optional() }).optional(),
  synced: synced.optional(),
  org: z
    .strictObject({
      keyword: line.regex(KEYWORD),
      priority: line.regex(COOKIE),
      planning: line.regex(PLANNING),
      properties: z.array(line.regex(/^:(?!END:|KAIROS_)\S+:/i, "must be like :NAME: value")),
      outline: z.array(line).max(LIMITS.outlineDepth),
      subheadings: z.boolean(),
    })
    .partial()
    .optional(),
});

const memory = z.strictObject({
  ...common,
  kind: z.literal("memory"),
  type: choice(MEMORY_TYPES),
  content: FIELDS.content,
  tags: FIELDS.exactTags.default([]),
  supersedes: id.optional(),
  superseded_by: id.optional(),
});

/** A task that is done, or a part of an open one that expired undone. */
const finished = z.strictObject({
  ...stamps,
  ...lasting,
  id,
  kind: z.literal("finished"),
  expired: z.boolean().optional(),
  worker: name.optional(),
  synced: synced.optional(),
  outcome: outcome.optional(),
});

type Stamped<Held> = Omit<Held, "revision" | "created_at"> & { created_at: string };
type Dated<Held> = Omit<Stamped<Held>, "updated_at" | "expires_at"> & { updated_at?: string; expires_at?: string };
type ExportedNote = Omit<Stamped<Note>, "kind" | "task_id">;

/** As an export writes it: all that is known of it, with times in ISO 8601. */
export type ExportedTask = Omit<Dated<Task>, "claim" | "questions" | "news" | "work"> & {
  claim?: { agent: Agent; until: string };
  questions?: (Omit<Question, "asked_at"> & { asked_at: string })[];
  work?: Omit<Work, "since" | "baseline"> & { since: string };
  notes: ExportedNote[];
};
/** Its `created_at` and `created_by` are those of its finishing. */
export type ExportedFinished = Omit<Stamped<Ending>, "kind" | "reason" | "key" | "outline" | "task"> & {
  kind: "finished";
  expired?: boolean;
  notes: ExportedNote[];
};
export type PortableRecord = ExportedTask | ExportedFinished | Dated<Memory>;

/** As an import reads it. What a file written by hand leaves out is undefined. */
export type ImportedTask = z.output<typeof task>;
export type ImportedFinished = z.output<typeof finished>;
export type ImportedMemory = z.output<typeof memory>;
export type ImportedEntry = ImportedTask | ImportedFinished | ImportedMemory;

function exportNotes(notes: Note[]): ExportedNote[] {
  return notes.toSorted(oldestFirst).map(({ id, text, role, created_by, created_at, position }) => {
    return { id, text, role, created_by, created_at: iso(created_at), position };
  });
}

/** A baseline means nothing in another database. */
function exportWork({ baseline: _baseline, since, ...work }: Work): ExportedTask["work"] {
  return { ...work, since: iso(since) };
}

export function toPortable(record: Entry | Ending, notes: Note[] = []): PortableRecord {
  const isoOrNone = (at: number | null): string | undefined => (at === null ? undefined : iso(at));
  const { id, kind, created_by, position } = record;
  const created_at = iso(record.created_at);
  if (kind === "ending") {
    const { title, parent, priority, tags, assignee, link, worker, outcome, synced } = record;
    return {
      ...{ kind: "finished", id, title, parent, priority, tags, assignee, link, worker, outcome, synced },
      ...{ created_at, created_by, position, expired: record.reason === "expired" || undefined },
      notes: exportNotes(notes),
    };
  }
  const { key, duration, edits, tags, anchors } = record;
  const times = { created_at, updated_at: isoOrNone(record.updated_at), expires_at: isoOrNone(record.expires_at) };
  const rest = { tags, duration, ...times, created_by, position, key, edits, anchors };
  if (kind === "memory") {
    const { type, content, supersedes, superseded_by } = record;
    return { kind, id, type, content, ...rest, supersedes, superseded_by };
  }
  const { title, status, priority, context, depends_on, parent, assignee, claim, org } = record;
  const { link, guessed_paths, synced, questions = [], work } = record;
  const asked = questions.map((question) => ({ ...question, asked_at: iso(question.asked_at) }));
  return {
    ...{ kind, id, title, status, priority, context, depends_on, parent, assignee, link, ...rest, org },
    guessed_paths: guessed_paths ?? undefined,
    synced,
    questions: asked.length > 0 ? asked : undefined,
    work: work && exportWork(work),
    claim: claim ? { agent: claim.agent, until: iso(claim.until) } : undefined,
    notes: exportNotes(notes),
  };
}

/** The names that other tools give to a task's fields. */
const SYNONYMS = { description: "context", body: "context", labels: "tags", dependencies: "depends_on", url: "link" };

/** Leaves out what is null, and gives fields the board's names. With both names, the second stays unknown. */
function tidyFields(sent: object): Record<string, unknown> {
  const fields = Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== null && value !== undefined));
  for (const [synonym, name] of Object.entries(SYNONYMS)) {
    if (!(synonym in fields) || name in fields) continue;
    fields[name] = fields[synonym];
    delete fields[synonym];
  }
  return fields;
}

/** A task in a plan, without the fields that the board has no place for, and their names. */
export function withoutUnknownFields(sent: object): { fields: Record<string, unknown>; dropped: string[] } {
  const fields = tidyFields(sent);
  if ((fields.kind ?? "task") !== "task") return { fields, dropped: [] };
  const dropped = Object.keys(fields).filter((name) => !Object.hasOwn(task.shape, name));
  return { fields: Object.fromEntries(Object.entries(fields).filter(([name]) => !dropped.includes(name))), dropped };
}

/** Checks one entry of an import. `place` says where in the file or request it stands. */
export function parsePortable(sent: unknown, place: string): ImportedEntry {
  const isObject = typeof sent === "object" && sent !== null && !Array.isArray(sent);
  const given = isObject ? tidyFields(sent) : undefined;
  const schema = given?.kind === "memory" ? memory : given?.kind === "finished" ? finished : task;
  const parsed = schema.safeParse(given ?? sent);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const problems = issues.slice(0, 3).map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  const code = issues.some((issue) => issue.code === "too_big") ? "too_large" : "invalid";
  throw new HiveError(code, `${place}: ${clip(problems.join("; "), 600)}.`);
}
