import * as z from "zod";
import { changedFields, requireUnchangedSince, withEditCounted } from "../../board/edits.ts";
import { endingOf, keptFor, memoryKey } from "../../board/entries.ts";
import { FIELDS, requireStorable } from "../../board/fields.ts";
import { LABELS } from "../../board/labels.ts";
import { MEMBERS } from "../../model/access.ts";
import { DURATIONS, type Memory } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { ANCHOR_EDITS, editAnchors } from "../board/anchor-edits.ts";
import { retraction } from "../board/erasing.ts";
import { ACTIONS, commit, lookUp, lookUpKey, masked, notFound, retrying } from "../board/records.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { type EntryView, renderEntryHeading, viewEntry } from "./entry-view.ts";

export async function requireMemory(context: Context, id: string): Promise<Memory> {
  const [record] = await lookUp(context, [id]);
  if (record?.kind === "memory") return record;
  if (record?.kind !== "task") throw notFound(context, id, record);
  throw new HiveError("invalid", `${id} is a task. Use mcp_mem_kanban_update or mcp_mem_kanban_move on it.`);
}

/** What a deleted memory had retired is in force again, or passes to the memory that retired it in turn. */
async function succession(context: Context, deleted: Memory): Promise<BoardChange> {
  if (!deleted.supersedes) return { writes: [] };
  const { services, projectId, now } = context;
  const filter = { kind: "memory" as const, allLabels: [LABELS.superseded], liveAt: now };
  const [retired, [next]] = await Promise.all([
    services.board.find(projectId, filter) as Promise<Memory[]>,
    lookUp(context, deleted.superseded_by ? [deleted.superseded_by] : []),
  ]);
  const heir = next?.kind === "memory" ? next : undefined;
  const freed = retired.filter(({ superseded_by }) => superseded_by === deleted.id);
  const writes = freed.map((old) => withEditCounted(old, { ...old, superseded_by: heir?.id, updated_at: now }));
  if (heir) return { writes: [...writes, { ...heir, supersedes: deleted.supersedes }] };
  for (const { id } of freed) context.warn(`${id}, which it had superseded, is in force again.`);
  return { writes, activity: freed.map(({ id, type }) => context.activity(ACTIONS.reinstated, id, type)) };
}

/** An edit of a retired memory would be saved where nobody looks. */
async function requireInForce(context: Context, { id, superseded_by }: Memory): Promise<void> {
  const [successor] = await lookUp(context, superseded_by ? [superseded_by] : []);
  if (successor?.kind !== "memory") return;
  const message = `${id} was superseded by ${superseded_by}, so nothing was written. Edit that one instead.`;
  throw new HiveError("conflict", message, { superseded_by });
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

  run: (sent, context) =>
    retrying(async (): Promise<{ entry: EntryView; deleted?: true }> => {
      const { id, content, tags, duration, revision, delete: remove, ...anchorEdits } = masked(context, sent);
      const { agent, now } = context;
      const before = await requireMemory(context, id);
      const takeBack = (): ReturnType<typeof retraction> =>
        retraction(context, { id, text: `${before.type}: ${before.content}` });
      if (remove) {
        requireUnchangedSince(revision, before, Object.keys(before.edits ?? {}));
        const [entry, ...others] = await Promise.all([
          viewEntry(context, before),
          succession(context, before),
          takeBack(),
        ]);
        const activity = [context.activity(ACTIONS.forgotten, id, before.type)];
        await commit(context, { writes: [endingOf(before, "deleted", agent.label, now)], activity }, ...others);
        return { entry, deleted: true };
      }

      await requireInForce(context, before);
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
        // Its successor has expired, if it had one.
        superseded_by: undefined,
        updated_at: now,
      });
      // Adding an anchor or removing one merges with what others did.
      const overwritten = changedFields(before, after).filter((name) => name !== "anchors" || anchorEdits.anchors);
      requireUnchangedSince(revision, before, overwritten);
      requireStorable(after);
      const [entry, retracted] = await Promise.all([
        viewEntry(context, after),
        after.content === before.content ? {} : takeBack(),
      ]);
      const activity = [context.activity(ACTIONS.revised, id, after.type)];
      await commit(context, release, retracted, { writes: [after], activity });
      return { entry };
    }),

  render: ({ entry, deleted }) => `${deleted ? "Deleted" : "Updated"} ${renderEntryHeading(entry)}`,
});
