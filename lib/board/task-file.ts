import { HiveError } from "../model/errors.ts";
import { inertJson } from "../model/text.ts";
import { ancestorsOf, byId, requireNoCycle, requireShallow } from "./dependencies.ts";
import { oldestFirst } from "./entries.ts";
import { idOf } from "./importing.ts";
import { readJson } from "./json-file.ts";
import { type ReadFile, type ReadTask, readOrg } from "./org/read.ts";
import { writeOrg } from "./org/write.ts";
import { type ExportedFinished, type ExportedTask, type ImportedEntry, parsePortable } from "./portable.ts";
import { type FileTask, type FindPlaces, identify } from "./task-identity.ts";
import { hasChecklist, readChecklist } from "./trackers/checklist.ts";

export const TASK_FORMATS = ["org", "json"] as const;
export type TaskFormat = (typeof TASK_FORMATS)[number];
export const IMPORT_FORMATS = [...TASK_FORMATS, "markdown"] as const;
export type ImportFormat = (typeof IMPORT_FORMATS)[number];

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

/** By the file's name, else by its text. `* [ ] x` is a line of both Org and Markdown. */
export function formatOf(name: string, text: string): ImportFormat {
  if (/\.org$/i.test(name)) return "org";
  if (/\.(md|mdx|markdown)$/i.test(name)) return "markdown";
  if (/\.(jsonc?|jsonl|ndjson)$/i.test(name) || /^\s*([[{]|\/[/*])/.test(text)) return "json";
  return hasChecklist(text) && !/^(#\+|\*+ +[A-Z]{2,}\b)/m.test(text) ? "markdown" : "org";
}

const READERS: Record<ImportFormat, (text: string) => ReadFile | Promise<ReadFile>> = {
  org: readOrg,
  json: readJson,
  markdown: readChecklist,
};

/** An empty list is an empty board. Text in which nothing was taken for a task is most likely a mistake. */
function requireTasks({ tasks, warnings }: ReadFile, format: ImportFormat): void {
  if (tasks.length > 0 || (format !== "markdown" && warnings.length === 0)) return;
  const example = format === "org" ? "a heading like `* TODO Free the ramp`" : "a line like `- [ ] Free the ramp`";
  throw new HiveError("invalid", `The file holds no tasks, so nothing was imported. A task is ${example}.`);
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
  format: ImportFormat,
  findPlaces: FindPlaces = async () => [],
): Promise<{ entries: object[]; warnings: string[] }> {
  const file = await READERS[format](text);
  requireTasks(file, format);
  const { tasks, outlines, warnings } = file;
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
    .filter(({ entry }) => entry.created_at === undefined && !("tracked" in entry))
    .flatMap(({ where, depends_on, parent }) => [
      ...depends_on.map((id) => ({ id, link: `${where} depends on` })),
      ...(parent ? [{ id: parent, link: `${where} is a part of` }] : []),
    ])
    .filter(({ id }) => !ids.has(id))
    .map(({ id, link }) => `${link} ${id}, which is no id in the file. That counts only if it is on the board.`);
  // A tracker may list a subtask before the task that it takes after.
  const all = byId(linked);
  const depths = new Map(linked.map((task) => [task, "tracked" in task.entry ? ancestorsOf(task, all).length : 0]));
  const parentsFirst =
    format === "json" ? linked.toSorted((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0)) : linked;
  return { entries: parentsFirst.map(({ sent }) => sent), warnings: [...doubts, ...warnings, ...strays] };
}
