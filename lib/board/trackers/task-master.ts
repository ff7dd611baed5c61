/** Task Master's tasks.json: one list of numbered tasks, or one for each of its tags. */
import * as z from "zod";
import type { ReadTask } from "../org/read.ts";
import { optional, priorityNamed, readAs, readState, sections, text, time, toReadTask } from "./fields.ts";

const number = z.union([z.number(), z.string()]).transform(String);
const names = optional(z.array(z.string()));
const itemSchema = z.object({
  id: number,
  title: z.string(),
  description: text,
  context: text,
  details: text,
  testStrategy: text,
  status: text,
  priority: optional(number),
  dependencies: optional(z.array(number)),
  depends_on: optional(z.array(number)),
  tags: names,
  labels: names,
  updatedAt: time,
  subtasks: optional(z.array(z.unknown())),
});
type Item = z.output<typeof itemSchema>;

const DEFAULT_TAG = "master";

export function isNumbered(sent: object): boolean {
  return ("id" in sent && typeof sent.id === "number") || "testStrategy" in sent;
}

/** The lists of a file that has one for each tag. */
export function taggedLists(file: object): [tag: string, tasks: unknown[]][] {
  return Object.entries(file).flatMap(([tag, list]) => (Array.isArray(list?.tasks) ? [[tag, list.tasks]] : []));
}

/** Task 3 becomes `tm-3` and its second subtask `tm-3.2`. Under another tag, they are `tm-TAG-3` and have that tag. */
export function readNumbered(tasks: unknown[], tag = DEFAULT_TAG): ReadTask[] {
  const ownTags = tag === DEFAULT_TAG ? [] : [tag];
  const idOf = (numbers: string): string => ["tm", ...ownTags, numbers].join("-").replace(/[^\w.-]/g, "_");

  function toTask(
    item: Item,
    where: string,
    numbers: string,
    needs: (id: string) => string,
    parent?: ReadTask,
  ): ReadTask {
    const { status, tags } = readState(item.status);
    const task = {
      ...{ id: idOf(numbers), title: item.title, status, updated_at: item.updatedAt },
      priority: priorityNamed(item.priority ?? ""),
      context: sections({
        "": item.description ?? item.context,
        Details: item.details,
        "How to test": item.testStrategy,
      }),
      tags: [...(item.tags ?? item.labels ?? []), ...ownTags, ...tags],
      depends_on: (item.dependencies ?? item.depends_on ?? []).map(needs).map(idOf),
      parent: parent && idOf(numbers.slice(0, numbers.lastIndexOf("."))),
    };
    return toReadTask(where, task, parent);
  }

  return tasks.flatMap((sent, index) => {
    const where = `Task ${index + 1}${ownTags.length > 0 ? ` of ${tag}` : ""}`;
    const item = readAs(itemSchema, sent, where);
    const task = toTask(item, where, item.id, (id) => id);
    const parts = (item.subtasks ?? []).map((part, at) => readAs(itemSchema, part, `${where}, subtask ${at + 1}`));
    // Among subtasks, a bare number is a sibling's if there is one, and else a task's.
    const inFull = (id: string): string => (id.includes(".") ? id : `${item.id}.${id}`);
    const needs = (id: string): string => (parts.some((part) => part.id === id) ? inFull(id) : id);
    return [
      task,
      ...parts.map((part, at) => toTask(part, `${where}, subtask ${at + 1}`, inFull(part.id), needs, task)),
    ];
  });
}
