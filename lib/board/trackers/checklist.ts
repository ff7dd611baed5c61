/** A Markdown checklist. Each item with a box is a task, and the items below it are its subtasks. */
import type { Token } from "markdown-it";
import type { Status } from "../../model/board.ts";
import type { ReadFile, ReadTask } from "../org/read.ts";
import { statusNamed } from "../org/syntax.ts";
import { toReadTask } from "./fields.ts";

const BOX = /^\[([\sxX/~-]?)\]\s+(\S.*)/;
const BOXED_LINE = /^\s*(?:[-*+]|\d+[.)])\s+\[[\sxX/~-]?\]\s/m;
/** Obsidian and others write `[/]` for started and `[-]` for cancelled. */
const MARKS: Record<string, Status | undefined> = { x: "done", X: "done", "-": "done", "~": "done", "/": "doing" };
const TAG = /(?<=^|\s)#(\p{L}[\p{L}\p{N}_/-]*)/gu;
const ISSUE_LINK = /https?:\/\/[^\s<>()]+\/(?:issues|browse|issue)\/[\w-]+/;

interface Item {
  /** Its lines, counted from 0, without the last. */
  lines: [number, number];
  mark: string;
  title: string;
  outline: string[];
  parent?: Item;
  children: Item[];
}

export function hasChecklist(text: string): boolean {
  return BOXED_LINE.test(text);
}

function itemsIn(tokens: Token[]): { items: Item[]; outlines: string[][] } {
  const [items, outlines] = [[] as Item[], [] as string[][]];
  let headings: { tag: string; title: string }[] = [];
  /** The list items that are open, with undefined for one that has no box. */
  const open: (Item | undefined)[] = [];
  for (const [at, { type, tag, map }] of tokens.entries()) {
    if (type === "list_item_close") open.pop();
    if (type === "heading_open" && open.length === 0) {
      const title = tokens[at + 1]?.content.replace(/\s+/g, " ") ?? "";
      headings = [...headings.filter((above) => above.tag < tag), { tag, title }];
      outlines.push(headings.map((heading) => heading.title));
    }
    if (type !== "list_item_open") continue;
    const [, mark = "", title] = (tokens[at + 2]?.type === "inline" && BOX.exec(tokens[at + 2]?.content ?? "")) || [];
    const parent = open.findLast(Boolean);
    const item =
      title && map ? { lines: map, mark, title, outline: outlines.at(-1) ?? [], parent, children: [] } : undefined;
    open.push(item);
    if (item) items.push(item);
    if (item) parent?.children.push(item);
  }
  return { items, outlines };
}

/** What stands below an item's first line and is not one of its subtasks. */
function contextOf({ lines: [first, end], children }: Item, lines: string[]): string {
  const own = lines.slice(first + 1, end);
  for (const child of children) own.fill("", child.lines[0] - first - 1, child.lines[1] - first - 1);
  const indent = /^\s*/.exec(own.find((line) => line.trim()) ?? "")?.[0] ?? "";
  return own
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line).trimEnd())
    .join("\n")
    .trim();
}

export async function readChecklist(text: string): Promise<ReadFile> {
  const { default: createReader } = await import("markdown-it");
  // A no-break space after a bullet comes from a word processor, and would hide the item.
  const lines = text.replaceAll("\u00a0", " ").split(/\r\n?|\n/);
  const { items, outlines } = itemsIn(createReader({ html: true }).disable("inline").parse(lines.join("\n"), {}));
  const read = new Map<Item | undefined, ReadTask>();
  for (const item of items) {
    const { mark, title, outline } = item;
    const column = statusNamed(outline.at(-1) ?? "");
    const task = {
      ...{ title, outline, context: contextOf(item, lines), link: ISSUE_LINK.exec(title)?.[0] },
      status: MARKS[mark] ?? (column === "done" ? undefined : column) ?? "todo",
      tags: [...title.matchAll(TAG)].flatMap(([, tag]) => tag ?? []),
    };
    read.set(item, toReadTask(`The task at line ${item.lines[0] + 1}`, task, read.get(item.parent)));
  }
  const starts = new Set(items.map((item) => item.lines[0]));
  const missed = lines.flatMap((line, index) => (BOXED_LINE.test(line) && !starts.has(index) ? index + 1 : []));
  const warnings = missed.map((line) => `Line ${line} has a box but is no list item of its own, so it is no task.`);
  return { tasks: [...read.values()], outlines, warnings };
}
