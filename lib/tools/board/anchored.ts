import { byPriority, isTask, newestFirst } from "../../board/entries.ts";
import { covers, folderOfGlob } from "../../board/globs.ts";
import { anchorLabels, anchorName, LABELS } from "../../board/labels.ts";
import type { Anchor, Entry, Memory, MemoryType, Task } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { splitSpanId } from "../../model/ids.ts";
import { clip, oneLine } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { fit } from "../paging.ts";
import { type AnchorView, fitAnchors, readAnchors, renderAnchor } from "./anchors.ts";
import { type FinishedMention, lastChangedBy, type Named, renderFinishedMention } from "./history.ts";
import { mention, renderSlim, type SlimTask } from "./task-view.ts";

/** The newest this many are ranked, which bounds the read at one folder that everything is anchored to. */
const ENTRIES_READ = 300;
/** Of each kind. More than the budget below has room for. */
const ENTRIES_VIEWED = 40;
const CONTENT_CHARS = 300;
/** The part of a reply that each of the two lists may take. */
const BUDGET_SHARE = 1 / 5;

/** What the board and memory say about some code, with the anchors that tie each entry to it. */
export interface Anchored<Tie = AnchorView> {
  tasks: (SlimTask & { holder?: string; anchors: Tie[] })[];
  memories: { id: string; type: MemoryType; content: string; anchors: Tie[] }[];
  /** The finished tasks that last changed the definitions there, if any did. */
  finished?: FinishedMention[];
}

export interface CodePlaces {
  /** Each matches the anchors in that file, and those on a folder above it. */
  paths?: string[];
  /** Each matches the anchors on or within that span, and those on its whole file. */
  spanIds?: string[];
  /** The definitions whose last change by a task is wanted too. */
  definitions?: Named[];
  /** By default, both. */
  kind?: Entry["kind"];
}

interface Found {
  tasks: Task[];
  memories: Memory[];
  finished: FinishedMention[];
  /** Those of an entry's anchors that matched. */
  anchorsHere(entry: Entry): Anchor[];
}

function withFoldersAbove(path: string): string[] {
  return path.split("/").map((_, depth, segments) => segments.slice(0, depth + 1).join("/"));
}

/** Code must stay readable while the board is not, so then this warns and gives nothing. */
async function findAnchored(context: Context, places: CodePlaces): Promise<Found | undefined> {
  const { paths = [], spanIds = [], definitions = [], kind } = places;
  const labels = new Set([
    ...[...new Set(paths.flatMap(withFoldersAbove))].map(LABELS.anchoredToPath),
    ...spanIds.flatMap((id) => [id, splitSpanId(id)[0]]).map(LABELS.anchoredToId),
  ]);
  const filter = {
    kind,
    allLabels: [LABELS.anchored],
    anyLabel: [...labels, LABELS.anchoredToGlob],
    withoutLabel: LABELS.superseded,
    liveAt: context.now,
  };
  const isHere = (anchor: Anchor): boolean =>
    anchor.kind === "glob"
      ? paths.some((path) => covers(anchor, path) || folderOfGlob(anchor.path) === path)
      : anchorLabels(anchor).some((one) => labels.has(one));
  try {
    const [found, finished] = await Promise.all([
      context.services.board.find(context.projectId, filter, ENTRIES_READ),
      lastChangedBy(context, definitions),
    ]);
    const entries = found.filter((entry) => entry.anchors.some(isHere));
    return {
      tasks: entries.filter(isTask).sort(byPriority),
      memories: entries.filter((entry) => entry.kind === "memory").sort(newestFirst),
      finished,
      anchorsHere: (entry) => entry.anchors.filter(isHere),
    };
  } catch (error) {
    if (!(error instanceof HiveError)) throw error;
    context.warn(`Anchored tasks and memories are left out. ${error.message}`);
    return undefined;
  }
}

function show<Tie>(context: Context, found: Found, limit: number, tiesOf: (entry: Entry) => Tie[]): Anchored<Tie> {
  const tasks = found.tasks
    .slice(0, limit)
    .map((task) => ({ ...mention(task), holder: task.claim?.agent.label, anchors: tiesOf(task) }));
  const memories = found.memories.slice(0, limit).map((memory) => {
    return { id: memory.id, type: memory.type, content: clip(memory.content, CONTENT_CHARS), anchors: tiesOf(memory) };
  });
  const budget = context.budget * BUDGET_SHARE;
  const shown = { tasks: fit(tasks, budget), memories: fit(memories, budget) };
  const total = found.tasks.length + found.memories.length;
  const hidden = total - shown.tasks.length - shown.memories.length;
  const count = total < ENTRIES_READ ? hidden : `At least ${hidden}`;
  if (hidden > 0) context.leaveOut(`${count} more tasks and memories are anchored here than this reply has room for.`);
  return found.finished.length > 0 ? { ...shown, finished: fit(found.finished, budget / 2) } : shown;
}

/** The tasks and memories anchored to any of some code, in one round trip. Anchors are named, and not read. */
export async function anchoredTo(context: Context, places: CodePlaces, limit = 10): Promise<Anchored<string>> {
  const found = await findAnchored(context, places);
  if (!found) return { tasks: [], memories: [] };
  return show(context, found, limit, (entry) => found.anchorsHere(entry).map(anchorName));
}

/** The entries anchored to a path or to a folder above it, with the state of each anchor. */
export async function anchoredAt(context: Context, path: string): Promise<Partial<Anchored>> {
  const found = await findAnchored(context, { paths: [path], definitions: [{ path }] });
  if (!found) return {};
  const viewed = [...found.tasks.slice(0, ENTRIES_VIEWED), ...found.memories.slice(0, ENTRIES_VIEWED)];
  const viewAnchor = await readAnchors(context, viewed.flatMap(found.anchorsHere));
  return show(context, found, ENTRIES_VIEWED, (entry) => fitAnchors(context, found.anchorsHere(entry).map(viewAnchor)));
}

/** A line for each entry, from either of the functions above. */
export function renderAnchored(anchored: Partial<Anchored<AnchorView | string>>): string[] {
  const { tasks = [], memories = [], finished = [] } = anchored;
  const at = (anchors: (AnchorView | string)[]): string =>
    `(${anchors.map((anchor) => (typeof anchor === "string" ? anchor : renderAnchor(anchor))).join("; ")})`;
  return [
    ...tasks.map(
      (task) => `Task ${renderSlim(task)}${task.holder ? `, held by ${task.holder}` : ""} ${at(task.anchors)}`,
    ),
    ...memories.map(({ id, type, content, anchors }) => `Memory ${id} ${type}: ${content} ${at(anchors)}`),
    ...finished.map(renderFinishedMention),
  ].map(oneLine);
}
