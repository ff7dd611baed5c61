/**
 * Which task on the board a task in a file stands for, when the file gives it no id. The tasks of one title have the
 * ids `slotId(title, 0)`, `slotId(title, 1)` and so on, and which of those is meant is told by the headings and the
 * parent above it. So two files can both say "Write tests", and sections can be reordered, added or left out.
 */
import type { BoardRecord } from "../model/board.ts";
import { sha256Hex } from "../model/ids.ts";
import { chunks, groupBy } from "../model/lists.ts";
import { clip } from "../model/text.ts";
import { derivedId } from "./importing.ts";
import { plainHeading, statusNamed } from "./org/syntax.ts";

export const IDS_A_LOOKUP = 1000;
/** How far past the last id in use to look. Those of tasks that ended long ago are forgotten, and leave gaps. */
const SLOTS_AHEAD = 8;

/** Where a task of the board stood in its file. */
export interface TaskPlace {
  id: string;
  open: boolean;
  /** A hash of the headings above it. A task that has ended may have none. */
  outline?: string;
  parent?: string;
  /** A hash of an open task's context. */
  context?: string;
}

export type FindPlaces = (ids: string[]) => Promise<TaskPlace[]>;

export interface FileTask {
  /** For messages: `The task at line 3`. */
  where: string;
  /** As the file gives it, and otherwise once it has been found. It stays undefined if it cannot be told. */
  id?: string;
  title: string;
  context: string;
  outline: string[];
  /** The task that it is nested under, or the id that it names as its parent. */
  parent?: FileTask | string;
}

function shortHash(text: string): string {
  return sha256Hex(text.normalize()).slice(0, 12);
}

/** A column such as `Doing` is a status and not a place, so a task stays the same as it moves between them. */
function outlineHash(outline: string[]): string {
  const places = outline.map(plainHeading).filter((heading) => !statusNamed(heading));
  return shortHash(places.join("\n"));
}

export function placeOnBoard(record: BoardRecord): TaskPlace {
  const { id } = record;
  if (record.kind === "task") {
    const { org, parent, context } = record;
    return { id, open: true, outline: outlineHash(org?.outline ?? []), parent, context: shortHash(context) };
  }
  const { outline, parent } = record.kind === "ending" ? record : { outline: undefined, parent: undefined };
  return { id, open: false, outline: outline && outlineHash(outline), parent };
}

function slotId(title: string, slot: number): string {
  return derivedId("task", title, slot);
}

/** For each title, the board's tasks that hold its ids, in the order of those. */
async function readSlots(counts: Map<string, number>, findPlaces: FindPlaces): Promise<Map<string, TaskPlace[]>> {
  const used = new Map([...counts.keys()].map((title) => [title, [] as TaskPlace[]]));
  let ranges = [...counts].map(([title, count]) => ({ title, from: 0, to: count + SLOTS_AHEAD }));
  while (ranges.length > 0) {
    const slots = ranges.flatMap(({ title, from, to }) =>
      Array.from({ length: to - from }, (_, index) => ({ title, slot: from + index, id: slotId(title, from + index) })),
    );
    const found = new Map<string, TaskPlace>();
    for (const some of chunks(slots, IDS_A_LOOKUP)) {
      for (const place of await findPlaces(some.map(({ id }) => id))) found.set(place.id, place);
    }
    const lastUsed = new Map<string, number>();
    for (const { title, slot, id } of slots) {
      const place = found.get(id);
      if (place) used.get(title)?.push(place);
      if (place) lastUsed.set(title, slot);
    }
    ranges = ranges.flatMap(({ title, to }) => {
      const needed = (lastUsed.get(title) ?? -1) + 1 + (counts.get(title) ?? 0) + SLOTS_AHEAD;
      return needed > to ? { title, from: to, to: needed } : [];
    });
  }
  return used;
}

function parentId({ parent }: FileTask): string | undefined {
  return (typeof parent === "object" ? parent.id : parent) || undefined;
}

function depthOf({ parent }: FileTask): number {
  return typeof parent === "object" ? depthOf(parent) + 1 : 0;
}

function placeKey(outline: string | undefined, parent: string | undefined): string {
  return `${outline} ${parent}`;
}

class Matcher {
  readonly warnings: string[] = [];
  readonly #taken: Set<string>;
  readonly #nextSlot = new Map<string, number>();
  readonly #used: Set<string>;

  constructor(
    tasks: FileTask[],
    private readonly slots: Map<string, TaskPlace[]>,
    private readonly outlines: Set<string>,
  ) {
    this.#taken = new Set(tasks.flatMap((task) => task.id ?? []));
    this.#used = new Set([...slots.values()].flat().map((place) => place.id));
  }

  /** `tasks` have one title and one depth. `namesakes` are all of that title in the file. */
  match(tasks: FileTask[], namesakes: FileTask[]): void {
    const title = namesakes[0]?.title ?? "";
    const onBoard = groupBy(this.#free(title), ({ outline, parent }) => placeKey(outline, parent));
    const inFile = groupBy(tasks, (task) => placeKey(outlineHash(task.outline), parentId(task)));
    const left = new Set([...inFile].flatMap(([key, some]) => this.#matchInPlace(some, onBoard.get(key) ?? [])));
    for (const task of tasks.filter((one) => left.has(one))) {
      this.#give(task, this.#elsewhere(task, namesakes)?.id ?? this.#newId(task));
    }
  }

  #free(title: string): TaskPlace[] {
    return (this.slots.get(title) ?? []).filter((place) => !this.#taken.has(place.id));
  }

  #give(task: FileTask, id: string): void {
    task.id = id;
    this.#taken.add(id);
  }

  /** Namesakes in one place are told apart by their text, then by their order. Gives those that the board lacks. */
  #matchInPlace(tasks: FileTask[], places: TaskPlace[]): FileTask[] {
    const byContext = groupBy(places, (place) => place.context);
    for (const [context, some] of groupBy(tasks, (task) => shortHash(task.context))) {
      const [task, place] = [some[0], byContext.get(context)?.[0]];
      const isUnique = some.length === 1 && byContext.get(context)?.length === 1;
      if (task?.context && place && isUnique) this.#give(task, place.id);
    }
    const left = tasks.filter((task) => task.id === undefined);
    const free = places.filter((place) => !this.#taken.has(place.id));
    if (free.length > left.length && free.some((place) => place.open)) {
      const ids = clip(free.map((place) => place.id).join(", "), 200);
      for (const { where } of left)
        this.warnings.push(`${where} could be any of ${ids}, and was skipped. Give it its id.`);
      return [];
    }
    for (const [index, task] of left.entries()) if (free[index]) this.#give(task, free[index].id);
    return left.slice(free.length);
  }

  /** A task under other headings is the same one only if the file shows that it has left them. */
  #elsewhere(task: FileTask, namesakes: FileTask[]): TaskPlace | undefined {
    const free = this.#free(task.title);
    if (free.length === 0) return undefined;
    const stillToCome = new Set(
      namesakes.filter((other) => depthOf(other) > depthOf(task)).map((other) => outlineHash(other.outline)),
    );
    const wasLeft = ({ open, outline = "", parent }: TaskPlace): boolean =>
      this.outlines.has(outline) &&
      (!parent || (open && this.#taken.has(parent))) &&
      !(parent && stillToCome.has(outline));
    const hasNoPlace = task.parent === undefined && outlineHash(task.outline) === outlineHash([]);
    const isOnlyOne = hasNoPlace && namesakes.length === 1 && this.slots.get(task.title)?.length === 1;
    return isOnlyOne ? free[0] : (free.find((place) => place.outline === undefined) ?? free.find(wasLeft));
  }

  #newId({ title, where }: FileTask): string {
    const namesake = this.#free(title).find((place) => place.open);
    if (namesake) this.warnings.push(`${where} is not taken for ${namesake.id}, which has its title in another place.`);
    for (let slot = this.#nextSlot.get(title) ?? 0; ; slot++) {
      const id = slotId(title, slot);
      this.#nextSlot.set(title, slot + 1);
      if (!this.#taken.has(id) && !this.#used.has(id)) return id;
    }
  }
}

/** Gives an id to each task that has none, and says where that was in doubt. `outlines` are all the file's sections. */
export async function identify(tasks: FileTask[], outlines: string[][], findPlaces: FindPlaces): Promise<string[]> {
  const unnamed = tasks.filter((task) => task.id === undefined);
  const byTitle = groupBy(unnamed, (task) => task.title.normalize());
  for (const task of unnamed) task.title = task.title.normalize();
  const slots = await readSlots(new Map([...byTitle].map(([title, some]) => [title, some.length])), findPlaces);
  const matcher = new Matcher(tasks, slots, new Set([[], ...outlines].map(outlineHash)));
  // Parents first, since a task's place is its parent's id.
  for (const [, level] of [...groupBy(unnamed, depthOf)].sort(([a], [b]) => a - b)) {
    for (const [title, some] of groupBy(level, (task) => task.title)) matcher.match(some, byTitle.get(title) ?? []);
  }
  return matcher.warnings;
}
