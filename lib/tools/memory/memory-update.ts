import * as z from "zod";
import { changedFields, requireUnchangedSince, withEditCounted } from "../../board/edits.ts";
import { endingOf, keptFor, memoryKey } from "../../board/entries.ts";
import { FIELDS, requireStorable } from "../../board/fields.ts";
import { MEMBERS } from "../../model/access.ts";
import { DURATIONS, type Memory } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { ANCHOR_EDITS, editAnchors } from "../board/anchor-edits.ts";
import { ACTIONS, commit, lookUp, lookUpKey, notFound, retrying } from "../board/records.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { type EntryView, renderEntryHeading, viewEntry } from "./entry-view.ts";

export async function requireMemory(context: Context, id: string): Promise<Memory> {
  const [record] = await lookUp(context, [id]);
  if (record?.kind === "memory") return record;
  if (record?.kind !== "task") throw notFound(context, id, record);
  throw new HiveError("invalid", `${id} is a task. Use mcp_mem_kanban_update or mcp_mem_kanban_move on it.`);
}

export const memoryUpdate = defineTool({
  name: "mcp_memory_update",
  description: "Edit or delete a memory that is not a task.",
  toolset: "memory",
  command: "memory update",
  effect: "destructive",
  scope: "project",
  roles: MEMBERS,
  positional: ["id"],
  input: {
    id: FIELDS.id,
    content: FIELDS.content.optional(),
    tags: FIELDS.tags.optional(),
    duration: z.enum(DURATIONS).optional(),
    ...ANCHOR_EDITS,
    revision: FIELDS.revision.optional(),
    delete: z.boolean().optional(),
  },

  run: ({ id, content, tags, duration, revision, delete: remove, ...anchorEdits }, context) =>
    retrying(async (): Promise<{ entry: EntryView; deleted?: true }> => {
      const { agent, now } = context;
      const before = await requireMemory(context, id);
      if (remove) {
        requireUnchangedSince(revision, before, Object.keys(before.edits ?? {}));
        const entry = await viewEntry(context, before);
        const activity = [context.activity(ACTIONS.forgotten, id, before.type)];
        await commit(context, { writes: [endingOf(before, "deleted", agent.label, now)], activity });
        return { entry, deleted: true };
      }

      const key = content === undefined ? undefined : memoryKey({ type: before.type, content });
      const { owner, release } = await lookUpKey(context, key);
      if (owner && owner.id !== id) {
        throw new HiveError("conflict", `${owner.id} already says exactly that. Update it, and delete this one.`);
      }
      const after = withEditCounted<Memory>(before, {
        ...before,
        ...(duration && keptFor(duration, now)),
        key: key ?? before.key,
        content: content ?? before.content,
        tags: tags ?? before.tags,
        anchors: await editAnchors(context, before, anchorEdits),
        updated_at: now,
      });
      requireUnchangedSince(revision, before, changedFields(before, after));
      requireStorable(after);
      const entry = await viewEntry(context, after);
      const activity = [context.activity(ACTIONS.revised, id, after.type)];
      await commit(context, release, { writes: [after], activity });
      return { entry };
    }),

  render: ({ entry, deleted }) => `${deleted ? "Deleted" : "Updated"} ${renderEntryHeading(entry)}`,
});
