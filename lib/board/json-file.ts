/** Reads tasks from JSON or JSON Lines: the board's own, a plan written by hand, or another tracker's. */
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { HiveError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { clip } from "../model/text.ts";
import type { ReadFile, ReadTask } from "./org/read.ts";
import { withoutUnknownFields } from "./portable.ts";
import { isBead, readBead } from "./trackers/beads.ts";
import { statusOfState, toReadTask } from "./trackers/fields.ts";
import { isIssue, readIssue, repositoryOf } from "./trackers/github.ts";
import { isNumbered, readNumbered, taggedLists } from "./trackers/task-master.ts";
import { upgradeEntries } from "./upgrade.ts";

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** People leave comments and trailing commas in a plan, as their editors let them. */
function parseJson(text: string, firstLine = 1): unknown {
  const errors: ParseError[] = [];
  let file: unknown;
  try {
    file = parse(text, errors, { allowTrailingComma: true });
  } catch {
    throw new HiveError("invalid", "The file is nested too deep to be a list of tasks.");
  }
  const [first] = errors;
  if (!first) return file;
  const line = firstLine - 1 + text.slice(0, first.offset).split("\n").length;
  const advice = "For another kind of file, pass --format org or markdown.";
  throw new HiveError(
    "invalid",
    `The file is not JSON (${printParseErrorCode(first.error)} at line ${line}). ${advice}`,
  );
}

/** A file of several lines, the first of which is a whole object, has one task on each. */
function parseFile(text: string): unknown {
  const lines = text.split(/\r\n?|\n/);
  const isBlank = (line: string): boolean => /^\s*(\/\/|$)/.test(line);
  const filled = lines.filter((line) => !isBlank(line));
  const isJsonLines = filled.length > 1 && /^\s*\{.*\}\s*$/.test(filled[0] ?? "") && /^\s*\{/.test(filled[1] ?? "");
  if (!isJsonLines) return parseJson(text);
  return lines.flatMap((line, index) => (isBlank(line) ? [] : [parseJson(line, index + 1)]));
}

/** A plan may use another tracker's word for a status, and have fields that the board has no place for. */
function readPlan(entries: unknown[]): ReadFile {
  const unknown = new Set<string>();
  function withSubtasks(sent: unknown, where: string, parent?: ReadTask, depth = 1): ReadTask[] {
    if (depth > LIMITS.outlineDepth) {
      throw new HiveError("too_large", `${where.split(".")[0]} has subtasks over ${LIMITS.outlineDepth} deep.`);
    }
    if (!isObject(sent)) return [{ where, fields: sent, parent }];
    const { subtasks, ...own } = sent;
    if (subtasks && !Array.isArray(subtasks)) throw new HiveError("invalid", `${where}: subtasks must be a list.`);
    const { fields, dropped } = withoutUnknownFields(own);
    for (const name of dropped) unknown.add(name);
    if (typeof fields.status === "string") fields.status = statusOfState(fields.status) ?? fields.status;
    const task = { where, fields, parent };
    const parts = (subtasks ?? []) as unknown[];
    return [task, ...parts.flatMap((part, index) => withSubtasks(part, `${where}.${index + 1}`, task, depth + 1))];
  }
  const tasks = upgradeEntries(entries).flatMap((sent, index) => withSubtasks(sent, `Task ${index + 1}`));
  const names = clip([...unknown].map((name) => `"${name}"`).join(", "), 300);
  return {
    tasks,
    outlines: [],
    warnings: names ? [`The board has no field for ${names}, so that was not imported.`] : [],
  };
}

function readIssues(issues: unknown[]): ReadFile {
  const isMixed = new Set(issues.flatMap((issue) => repositoryOf(issue) ?? [])).size > 1;
  const tasks = issues.flatMap((issue, index) => {
    const where = `Issue ${index + 1} of the file`;
    // The REST API lists pull requests among the issues.
    return isObject(issue) && issue.pull_request ? [] : toReadTask(where, readIssue(issue, where, isMixed));
  });
  return { tasks, outlines: [], warnings: [] };
}

function readList(entries: unknown[]): ReadFile {
  const objects = entries.filter(isObject);
  const only = (tasks: ReadTask[]): ReadFile => ({ tasks, outlines: [], warnings: [] });
  if (objects.some(isBead)) {
    return only(entries.map((bead, index) => toReadTask(`Issue ${index + 1}`, readBead(bead, `Issue ${index + 1}`))));
  }
  if (objects.some(isIssue)) return readIssues(entries);
  return objects.some(isNumbered) ? only(readNumbered(entries)) : readPlan(entries);
}

export function readJson(text: string): ReadFile {
  const file = parseFile(text);
  if (Array.isArray(file)) return readList(file);
  if (isObject(file)) {
    const { tasks, finished = [] } = file;
    if (Array.isArray(tasks) && Array.isArray(finished)) return readList([...tasks, ...finished]);
    if (typeof file.title === "string") return readList([file]);
    const lists = taggedLists(file);
    if (lists.length > 0)
      return { tasks: lists.flatMap(([tag, some]) => readNumbered(some, tag)), outlines: [], warnings: [] };
  }
  const advice = "For a file from `kairos export`, use `kairos import`.";
  throw new HiveError("invalid", `The file must hold a list of tasks, or {"tasks": [...]}. ${advice}`);
}
