/** Files and Chroma copies from release 0.1.0 have a task's tags and parent among its Org details. */
import { splitTags } from "./org/syntax.ts";

interface Upgradable {
  id?: unknown;
  position?: unknown;
  tags?: unknown;
  parent?: unknown;
  depends_on?: unknown;
  org?: unknown;
}

/** `mayNest` tells whether the task above it can be its parent. If not, that is kept as a property. */
export function upgradeTask<Task extends Upgradable>(task: Task, mayNest = (_above: string): boolean => true): Task {
  if (typeof task.org !== "object" || task.org === null) return task;
  const { tags, parent: above, ...org } = task.org as { tags?: unknown; parent?: unknown; properties?: unknown };
  const upgraded = { ...task, org };
  if (typeof tags === "string" && [task.tags ?? []].flat().length === 0) upgraded.tags = splitTags(tags);
  if (typeof above !== "string" || task.parent) return upgraded;
  if (mayNest(above) && ![task.depends_on].flat().includes(above)) return { ...upgraded, parent: above };
  return { ...upgraded, org: { ...org, properties: [org.properties ?? [], `:PARENT: ${above}`].flat() } };
}

/** The entries of a file, not yet checked. A task nests only under an earlier one, so that no loop comes of it. */
export function upgradeEntries(entries: unknown[]): unknown[] {
  const isObject = (entry: unknown): entry is Upgradable => typeof entry === "object" && entry !== null;
  const positions = new Map(entries.filter(isObject).map(({ id, position }) => [id, Number(position)]));
  return entries.map((entry) =>
    isObject(entry) ? upgradeTask(entry, (above) => (positions.get(above) ?? 0) < Number(entry.position)) : entry,
  );
}
