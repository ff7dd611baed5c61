import type { Entry } from "../model/board.ts";
import { HiveError } from "../model/errors.ts";
import { anchorName } from "./labels.ts";

/** The fields whose edits are counted, under the names that callers know. */
function editableFields(entry: Entry): Record<string, unknown> {
  const { tags, duration, anchors } = entry;
  if (entry.kind === "memory") {
    return { content: entry.content, superseded_by: entry.superseded_by ?? null, tags, duration, anchors };
  }
  const { title, status, priority, context, depends_on, parent = null, assignee = null } = entry;
  const holder = entry.claim?.agent.label ?? null;
  const questions = entry.questions?.map(({ id }) => id) ?? [];
  return { title, status, holder, priority, context, depends_on, parent, assignee, tags, duration, anchors, questions };
}

export function changedFields(before: Entry, after: Entry): string[] {
  const earlier = editableFields(before);
  return Object.entries(editableFields(after))
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(earlier[name]))
    .map(([name]) => name);
}

/** The number that an edit can name as what it was based on. A new entry's is 1. */
export function revisionOf({ edits = {} }: Pick<Entry, "edits">): number {
  return Math.max(1, ...Object.values(edits));
}

/** `after`, with the fields in which it differs from `before` counted as one more edit. */
export function withEditCounted<Edited extends Entry>(before: Entry, after: Edited): Edited {
  const changed = changedFields(before, after).map((name) => [name, revisionOf(before) + 1]);
  const edits = changed.length > 0 ? { ...before.edits, ...Object.fromEntries(changed) } : before.edits;
  return { ...after, edits };
}

/** Refuses an edit that would overwrite what its author has not seen. Other fields may have changed freely. */
export function requireUnchangedSince(seen: number | undefined, before: Entry, edited: string[]): void {
  if (seen === undefined) return;
  const revision = revisionOf(before);
  if (seen > revision) {
    throw new HiveError("invalid", `${before.id} is at revision ${revision}, and has never been at ${seen}.`);
  }
  const fields = edited.filter((name) => (before.edits?.[name] ?? 0) > seen);
  if (fields.length === 0) return;
  // A stored anchor is mostly hashes, which would tell the caller nothing.
  const values: Record<string, unknown> = { ...editableFields(before), anchors: before.anchors.map(anchorName) };
  const current = Object.fromEntries(fields.map((name) => [name, values[name]]));
  throw new HiveError(
    "conflict",
    `The ${fields.join(" and ")} of ${before.id} changed after revision ${seen}, so nothing was written. ` +
      `Read it again, and base the edit on revision ${revision}.`,
    { fields, revision, current },
  );
}
