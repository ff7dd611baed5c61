import { OPEN_STATUSES, type Priority, type Status } from "../../model/board.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import { inert, inertJson, oneLine } from "../../model/text.ts";
import { ancestorsOf, byId } from "../dependencies.ts";
import type { ExportedFinished, ExportedTask } from "../portable.ts";
import {
  ARCHIVE_TAG,
  COMMON_KEYWORDS,
  COOKIES,
  escapeLine,
  firstWord,
  HEADING,
  lastWord,
  NOTES_DRAWER,
  PROPERTIES,
  plainContext,
  plainTags,
  plainTitle,
  priorityOf,
  splitTags,
  statusNamed,
  TAGS,
  ZERO_WIDTH_SPACE,
} from "./syntax.ts";

type Exported = ExportedTask | ExportedFinished;

/** The keyword that the task came with, while that still means its status. */
function keywordOf({ status, org }: ExportedTask): string {
  const named = statusNamed(org?.keyword ?? "");
  return org?.keyword && (named ?? "todo") === status ? org.keyword : status.toUpperCase();
}

function cookieOf(priority: Priority, original: string | undefined): string {
  return original && priorityOf(original) === priority ? original : COOKIES[priority];
}

/** A task that came from a column's heading goes under the column where it is now. */
function outlineOf(task: Exported): string[] {
  if (task.kind === "finished") return [];
  const { status, org } = task;
  const outline = org?.outline ?? [];
  const column: Status | undefined = statusNamed(outline.at(-1) ?? "");
  return column && column !== status
    ? outline.with(
        -1,
        status.replace(/^./, (first) => first.toUpperCase()),
      )
    : outline;
}

function notesDrawer({ notes }: Exported): string[] {
  return notes.length > 0 ? [NOTES_DRAWER, ...notes.map((note) => inertJson(note)), ":END:"] : [];
}

/** The value itself, where what Org can show of it is not the same. */
function unlessPlain<Value>(value: Value, plain: (value: Value) => Value): Value | undefined {
  return JSON.stringify(plain(value)) === JSON.stringify(value) ? undefined : value;
}

/** `parent` is given if the task cannot be nested under it. */
function finishedLines(task: ExportedFinished, level: number, parent?: string): string[] {
  const { id, title, notes: _notes, ...rest } = task;
  const data = { ...rest, parent, title: unlessPlain(title, plainTitle) };
  return [
    `${"*".repeat(level)} ${task.expired ? "CANCELLED" : "DONE"} [#${COOKIES[task.priority ?? "medium"]}] ${plainTitle(title)}`,
    ":PROPERTIES:",
    `:${PROPERTIES.id}: ${id}`,
    `:${PROPERTIES.data}: ${inertJson(data)}`,
    ":END:",
    ...notesDrawer(task),
  ];
}

function taskLines(task: ExportedTask, level: number, keywords: Set<string>, parent?: string): string[] {
  const { id, title, priority, context, duration, depends_on, assignee, org = {}, ...others } = task;
  const { kind: _kind, status: _status, notes: _notes, ...rest } = others;
  const { tags } = task;
  const data = {
    ...rest,
    parent,
    title: unlessPlain(title, plainTitle),
    context: unlessPlain(context, plainContext),
    tags: unlessPlain(tags, plainTags),
    assignee: assignee && unlessPlain(assignee, oneLine),
  };
  const isSubheading = (line: string): boolean => {
    const [, stars = "", heading = ""] = HEADING.exec(line) ?? [];
    const isPlain = !keywords.has(firstWord(heading)) && !/COMMENT|:ARCHIVE:/.test(heading);
    return org.subheadings === true && stars.length > level && isPlain;
  };
  const cookie = `[#${cookieOf(priority, org.priority)}]`;
  const tagged = tags.length > 0 ? [`:${plainTags(tags).join(":")}:`] : [];
  const body = plainContext(context);
  return [
    ["*".repeat(level), keywordOf(task), cookie, plainTitle(title), ...tagged].join(" "),
    ...(org.planning ? [org.planning] : []),
    ":PROPERTIES:",
    ...(org.properties ?? []),
    `:${PROPERTIES.id}: ${id}`,
    `:${PROPERTIES.duration}: ${duration}`,
    ...(depends_on.length > 0 ? [`:${PROPERTIES.depends_on}: ${depends_on.join(" ")}`] : []),
    ...(assignee ? [`:${PROPERTIES.assignee}: ${oneLine(assignee)}`] : []),
    `:${PROPERTIES.data}: ${inertJson(data)}`,
    ":END:",
    ...notesDrawer(task),
    ...(body ? body.split("\n").map((line) => (isSubheading(line) ? line : escapeLine(line))) : []),
  ];
}

/** Tasks in the order given, each under its parent, or else under the headings that it was imported from. */
export function writeOrg(tasks: Exported[]): string {
  const usedKeywords = tasks.filter((task) => task.kind === "task").map(keywordOf);
  const open = new Set([...OPEN_STATUSES.map((status) => status.toUpperCase()), ...usedKeywords]);
  const keywords = new Set([...open, ...COMMON_KEYWORDS.keys()]);
  const links = byId(tasks.map((task) => ({ id: task.id, parent: task.parent, depends_on: [] })));
  // A line of finished parents can be longer than a file may be deep.
  const isNested = (task: Exported): boolean => {
    const { length } = ancestorsOf({ id: task.id, parent: task.parent, depends_on: [] }, links);
    return length > 0 && length < LIMITS.outlineDepth;
  };
  const children = groupBy(tasks, (task) => (isNested(task) ? task.parent : undefined));

  function subtree(task: Exported, level: number): string[] {
    const parent = isNested(task) ? undefined : task.parent;
    const own = task.kind === "task" ? taskLines(task, level, keywords, parent) : finishedLines(task, level, parent);
    return [...own, ...(children.get(task.id) ?? []).flatMap((child) => subtree(child, level + 1))];
  }

  function branch(members: Exported[], depth: number): string[] {
    return [...groupBy(members, (task) => outlineOf(task)[depth])].flatMap(([heading, some]) => {
      if (heading === undefined) return some.flatMap((task) => subtree(task, depth + 1));
      return [`${"*".repeat(depth + 1)} ${sectionHeading(heading, keywords)}`, ...branch(some, depth + 1)];
    });
  }

  const header = `#+TODO: ${[...open].join(" ")} | DONE`;
  return inert([header, "", ...branch(children.get(undefined) ?? [], 0), ""].join("\n"));
}

/** Keeps a heading from being read as a task, or from setting its tasks aside. */
function sectionHeading(heading: string, keywords: Set<string>): string {
  const first = firstWord(heading);
  const isMarkup = (keywords.has(first) && !statusNamed(heading)) || first === "COMMENT";
  const isArchived = TAGS.test(lastWord(heading)) && splitTags(lastWord(heading)).includes(ARCHIVE_TAG);
  return `${isMarkup ? ZERO_WIDTH_SPACE : ""}${heading}${isArchived ? ZERO_WIDTH_SPACE : ""}`;
}
