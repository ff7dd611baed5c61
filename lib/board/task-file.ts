import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { HiveError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { inertJson } from "../model/text.ts";
import { byId, requireNoCycle, requireShallow } from "./dependencies.ts";
import { oldestFirst } from "./entries.ts";
import { idOf } from "./importing.ts";
import { type ReadFile, type ReadTask, readOrg } from "./org/read.ts";
import { writeOrg } from "./org/write.ts";
import { type ExportedFinished, type ExportedTask, type ImportedEntry, parsePortable } from "./portable.ts";
import { type FileTask, type FindPlaces, identify } from "./task-identity.ts";
import { upgradeEntries } from "./upgrade.ts";

export const TASK_FORMATS = ["org", "json"] as const;
export type TaskFormat = (typeof TASK_FORMATS)[number];

/** Oldest first, so that a file keeps the order in which it was imported. */
export function writeTaskFile(records: (ExportedTask | ExportedFinished)[], format: TaskFormat): string {
  const ordered = records
    .map((record) => ({ record, created_at: Date.parse(record.created_at), position: record.position }))
    .sort(oldestFirst)
    .map(({ record }) => record);
  if (format === "org") return writeOrg(ordered);
  const tasks = ordered.filter((record) => record.kind === "task");
  const finished = ordered.filter((record) => record.kind === "finished");
  return `${inertJson({ tasks, ...(finished.length > 0 && { finished }) }, 2)}\n`;
}

/** People leave comments and trailing commas in a plan, as their editors let them. */
function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  let file: unknown;
  try {
    file = parse(text, errors, { allowTrailingComma: true });
  } catch {
    throw new HiveError("invalid", "The file is nested too deep to be a list of tasks.");
  }
  const [first] = errors;
  if (!first) return file;
  const place = `${printParseErrorCode(first.error)} at line ${text.slice(0, first.offset).split("\n").length}`;
  throw new HiveError("invalid", `The file is not JSON (${place}). For an Org file, pass --format org.`);
}

/** A task, followed by those in its `subtasks` at any depth. */
function withSubtasks(sent: unknown, where: string, parent?: ReadTask, depth = 1): ReadTask[] {
  const hasSubtasks = typeof sent === "object" && sent !== null && "subtasks" in sent && Array.isArray(sent.subtasks);
  const { subtasks = [], ...rest } = (hasSubtasks ? sent : {}) as { subtasks?: unknown[] };
  const task: ReadTask = { where, fields: hasSubtasks ? rest : sent, parent };
  if (depth > LIMITS.outlineDepth) {
    throw new HiveError("too_large", `${where.split(".")[0]} has subtasks over ${LIMITS.outlineDepth} deep.`);
  }
  return [
    task,
    ...subtasks.flatMap((subtask, index) => withSubtasks(subtask, `${where}.${index + 1}`, task, depth + 1)),
  ];
}

function readJson(text: string): ReadFile {
  const file = parseJson(text);
  const { tasks, finished = [] } = (Array.isArray(file) ? { tasks: file } : (file ?? {})) as Record<string, unknown>;
  if (!Array.isArray(tasks) || !Array.isArray(finished)) {
    const advice = "For a file from `kairos export`, use `kairos import`.";
    throw new HiveError("invalid", `The file must hold a list of tasks, or {"tasks": [...]}. ${advice}`);
  }
  const read = upgradeEntries([...tasks, ...finished]).flatMap((fields, index) =>
    withSubtasks(fields, `Task ${index + 1}`),
  );
  return { tasks: read, outlines: [], warnings: [] };
}

interface Checked extends FileTask {
  read: ReadTask;
  entry: ImportedEntry;
}

function check(tasks: ReadTask[]): Checked[] {
  const checked = new Map<ReadTask | undefined, Checked>();
  for (const read of tasks) {
    const { where } = read;
    const entry = parsePortable(read.fields, where);
    const common = { read, entry, where, context: "", outline: [] };
    if (entry.kind === "memory" || entry.kind === "finished") {
      checked.set(read, { ...common, id: idOf(entry), title: "" });
    } else {
      const { id, title, context = "", org, parent } = entry;
      const place = { outline: org?.outline ?? [], parent: checked.get(read.parent) ?? parent };
      checked.set(read, { ...common, id, title, context, ...place });
    }
  }
  return [...checked.values()];
}

function requireDistinctIds(tasks: Checked[]): void {
  const places = new Map<string | undefined, string>();
  for (const { id, where } of tasks.filter((task) => task.id !== undefined)) {
    const earlier = places.get(id)?.toLowerCase();
    if (earlier)
      throw new HiveError("invalid", `${where} has the same id, ${id}, as ${earlier}. Delete the copy's id.`);
    places.set(id, where);
  }
}

/** Checks a whole file before any of it is sent, so that a fault on its last line imports nothing. */
export async function readTaskFile(
  text: string,
  format: TaskFormat,
  findPlaces: FindPlaces = async () => [],
): Promise<{ entries: object[]; warnings: string[] }> {
  const { tasks, outlines, warnings } = format === "org" ? readOrg(text) : readJson(text);
  if (tasks.length === 0) warnings.unshift("The file holds no tasks.");
  const checked = check(tasks);
  requireDistinctIds(checked);
  const doubts = await identify(checked, outlines, findPlaces);

  const idsByRead = new Map<ReadTask | undefined, string | undefined>(checked.map(({ read, id }) => [read, id]));
  const linked = checked.flatMap(({ id, read, entry, where }) => {
    if (id === undefined) return [];
    const isTask = entry.kind !== "memory" && entry.kind !== "finished";
    const parent = entry.kind === "memory" ? undefined : (idsByRead.get(read.parent) ?? entry.parent);
    // Checked above, so it is an object.
    const sent = entry.kind === "memory" ? (read.fields as object) : { ...(read.fields as object), id, parent };
    const isOpen = isTask && entry.status !== "done";
    return { id, where, parent, depends_on: (isTask && entry.depends_on) || [], entry, sent, isOpen };
  });
  const open = byId(linked.filter((task) => task.isOpen));
  requireNoCycle([...open.keys()], open);
  requireShallow(open);

  // An export also names tasks that were finished, and those are no mistake.
  const ids = new Set(linked.map((task) => task.id));
  const strays = linked
    .filter(({ entry }) => entry.created_at === undefined)
    .flatMap(({ where, depends_on, parent }) => [
      ...depends_on.map((id) => ({ id, link: `${where} depends on` })),
      ...(parent ? [{ id: parent, link: `${where} is a part of` }] : []),
    ])
    .filter(({ id }) => !ids.has(id))
    .map(({ id, link }) => `${link} ${id}, which is no id in the file. That counts only if it is on the board.`);
  return { entries: linked.map(({ sent }) => sent), warnings: [...doubts, ...warnings, ...strays] };
}
