import * as z from "zod";
import { withEditCounted } from "../../board/edits.ts";
import { entryWords, keptFor, memoryKey, newRecord } from "../../board/entries.ts";
import { FIELDS, requireStorable } from "../../board/fields.ts";
import { LABELS } from "../../board/labels.ts";
import { rankAlike } from "../../board/recall.ts";
import { SUMMARY_TAG } from "../../board/summary.ts";
import { MEMBERS } from "../../model/access.ts";
import { type Anchor, DURATIONS, MEMORY_TYPES, type Memory, type MemoryType } from "../../model/board.ts";
import type { BoardChange, RecordFilter } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import { accepted } from "../board/anchor-edits.ts";
import { distinctAnchors, resolveAnchors } from "../board/anchor-targets.ts";
import { readAnchors } from "../board/anchors.ts";
import { ACTIONS, commit, lookUp, lookUpKey, masked, retrying } from "../board/records.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { mentionMemory, renderEntryHeading, renderMention, viewEntry } from "./entry-view.ts";
import { keepVector, type Meaning } from "./meaning.ts";
import { requireMemory } from "./memory-update.ts";
import { resembling } from "./similar.ts";

const SIMILAR_SHOWN = 3;
/** The types that say how things are to be done, any of which can contradict another. */
const RULE_TYPES: MemoryType[] = ["decision", "convention", "axiom"];

/** Saying a thing again adds to it, never shortens its life, and brings it back if it was superseded. */
function merge(known: Memory, again: Memory): Memory {
  const { duration, expires_at } = (again.expires_at ?? Infinity) > (known.expires_at ?? Infinity) ? again : known;
  return withEditCounted(known, {
    ...known,
    duration,
    expires_at,
    tags: [...new Set([...known.tags, ...again.tags])],
    anchors: distinctAnchors([...known.anchors, ...again.anchors]),
    supersedes: again.supersedes ?? known.supersedes,
    superseded_by: undefined,
    updated_at: again.created_at,
  });
}

/** Refuses to retire an entry twice, since two successors could contradict each other unseen. */
async function retirement(context: Context, old: Memory, successor: Memory): Promise<BoardChange> {
  const { id } = old;
  if (id === successor.id) throw new HiveError("invalid", `${id} says exactly this, and cannot supersede itself.`);
  if (old.superseded_by === successor.id) return { writes: [] };
  const [other] = await lookUp(context, old.superseded_by ? [old.superseded_by] : []);
  if (other?.kind === "memory") {
    const message = `${id} was already superseded by ${other.id}. Read that, and supersede it if it is wrong too.`;
    throw new HiveError("conflict", message, { superseded_by: other.id });
  }
  return {
    writes: [withEditCounted(old, { ...old, superseded_by: successor.id, updated_at: context.now })],
    activity: [context.activity(ACTIONS.superseded, id, successor.id)],
  };
}

/** The anchors that a successor takes over. It speaks of the code as that is now, so changed ones are accepted. */
async function inheritedAnchors(context: Context, { anchors }: Memory): Promise<Anchor[]> {
  const viewOf = await readAnchors(context, anchors);
  return Promise.all(
    anchors.map((anchor) => {
      const view = viewOf(anchor);
      return view.state === "changed" ? accepted(context, anchor, view).catch(() => anchor) : anchor;
    }),
  );
}

/** The memories in force that a new one may repeat or contradict, the most alike first. */
async function similarTo(context: Context, draft: Memory): Promise<{ alike: Memory[]; meaning?: Meaning }> {
  const anyLabel = (RULE_TYPES.includes(draft.type) ? RULE_TYPES : [draft.type]).map(LABELS.type);
  const filter: RecordFilter = { kind: "memory", anyLabel, withoutLabel: LABELS.superseded, liveAt: context.now };
  const words = entryWords(draft).slice(0, LIMITS.queryTerms);
  const { candidates: found, meant, meaning } = await resembling(context, filter, draft, words);
  const candidates = found.filter((entry) => entry.kind === "memory").filter(({ tags }) => !tags.includes(SUMMARY_TAG));
  return { alike: rankAlike(draft, candidates, meant), meaning };
}

export const memoryAdd = defineTool({
  name: "mcp_memory_add",
  description:
    "Remember something for every agent on the project. Durations in days: ephemeral 1, short 7, medium 30, long 90.",
  toolset: "memory",
  command: "memory add",
  effect: "write",
  scope: "project",
  roles: MEMBERS,
  positional: ["type", "content"],
  input: {
    type: z.enum(MEMORY_TYPES),
    content: FIELDS.content,
    tags: FIELDS.tags.optional(),
    duration: z.enum(DURATIONS).default("long"),
    anchors: FIELDS.anchors.optional().describe("Paths or names"),
    supersedes: FIELDS.idOrNone.optional().describe("The id of a memory that this retires"),
    agent_id: SCOPE_ARGUMENTS.agent_id,
  },

  async run(sent, context) {
    const { type, content, tags = [], duration, anchors, supersedes } = masked(context, sent);
    const draft: Memory = {
      ...newRecord("memory", context.agent.label, context.now),
      ...keptFor(duration, context.now),
      ...{ type, content, tags, key: memoryKey({ type, content }), updated_at: null },
      supersedes: supersedes || undefined,
      anchors: await resolveAnchors(context, anchors),
    };
    const { alike, meaning } = await similarTo(context, draft);
    return retrying(async () => {
      const { owner, release } = await lookUpKey(context, draft.key);
      const known = owner?.kind === "memory" ? owner : undefined;
      const old = supersedes ? await requireMemory(context, supersedes) : undefined;
      const inherited = old ? await inheritedAnchors(context, old) : [];
      const successor = { ...draft, anchors: distinctAnchors([...inherited, ...draft.anchors]) };
      const memory = known ? merge(known, successor) : successor;
      requireStorable(memory);
      const [entry, retired] = await Promise.all([
        viewEntry(context, memory),
        old ? retirement(context, old, memory) : {},
      ]);
      const activity = [context.activity(ACTIONS.remembered, memory.id, type)];
      await commit(context, release, retired, { writes: [memory], activity });
      if (!known) await keepVector(context, memory, meaning);
      if (known?.superseded_by && known.superseded_by !== supersedes) {
        context.warn(`${known.id} had been superseded by ${known.superseded_by}. Both are in force now.`);
      }
      const others = alike.filter(({ id }) => id !== memory.id && id !== supersedes);
      return { entry, merged: known !== undefined, similar: others.slice(0, SIMILAR_SHOWN).map(mentionMemory) };
    });
  },

  render: ({ entry, merged, similar }) =>
    [
      `${merged ? "Merged into" : "Remembered"} ${renderEntryHeading(entry)}`,
      ...similar.map((other) => `Similar: ${renderMention(other)}`),
      ...(similar.length > 0 ? ["If this replaces one of them, add it again with that id as `supersedes`."] : []),
    ].join("\n"),
});
