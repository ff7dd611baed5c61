import { revisionOf } from "../../board/edits.ts";
import { asMemory, type TaskContent } from "../../board/entries.ts";
import type { Duration, Entry, Memory, MemoryType } from "../../model/board.ts";
import { clip, oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { type AnchorView, fitAnchors, readAnchors, renderAnchor } from "../board/anchors.ts";
import { quoted } from "../board/task-view.ts";
import type { Context } from "../context.ts";

const MENTION_CHARS = 200;

/** A memory that is only pointed out, beside what was asked for. */
export type MemoryMention = Pick<Memory, "id" | "type" | "content">;

export interface EntryView {
  id: string;
  /** What an edit can name as the state that it was based on. */
  revision: number;
  type: MemoryType;
  tags: string[];
  content: string | TaskContent;
  duration: Duration;
  created_by: string;
  created_at: string;
  expires_at: string | null;
  supersedes?: string;
  superseded_by?: string;
  /** Present when it has any. */
  anchors?: AnchorView[];
}

/** Reads what the entries are anchored to, and gives a function that shows any of them. */
export async function entryViewer(context: Context, entries: Entry[]): Promise<(entry: Entry) => EntryView> {
  const anchors = entries.flatMap((entry) => entry.anchors);
  const viewAnchor = await readAnchors(context, anchors);
  return (entry) => ({
    id: entry.id,
    revision: revisionOf(entry),
    ...asMemory(entry),
    duration: entry.duration,
    created_by: entry.created_by,
    created_at: iso(entry.created_at),
    expires_at: entry.expires_at === null ? null : iso(entry.expires_at),
    ...(entry.kind === "memory" && entry.supersedes && { supersedes: entry.supersedes }),
    ...(entry.kind === "memory" && entry.superseded_by && { superseded_by: entry.superseded_by }),
    ...(entry.anchors.length > 0 && { anchors: fitAnchors(context, entry.anchors.map(viewAnchor)) }),
  });
}

export async function viewEntry(context: Context, entry: Entry): Promise<EntryView> {
  return (await entryViewer(context, [entry]))(entry);
}

export function mentionMemory({ id, type, content }: Memory): MemoryMention {
  return { id, type, content: clip(content, MENTION_CHARS) };
}

export function renderMention({ id, type, content }: MemoryMention): string {
  return `${id} ${type}: ${oneLine(content)}`;
}

export function renderEntryHeading(entry: EntryView): string {
  const { id, type, tags, created_at, duration, revision, superseded_by } = entry;
  const edited = revision > 1 ? `, revision ${revision}` : "";
  const retired = superseded_by ? `, superseded by ${superseded_by}` : "";
  const tagged = tags.length > 0 ? ` [${oneLine(tags.join(", "))}]` : "";
  return `${id} ${type}, ${created_at.slice(0, 10)}, ${duration}${edited}${retired}${tagged}`;
}

export function renderEntry(entry: EntryView): string {
  const { content, anchors = [] } = entry;
  const text = typeof content === "string" ? content : `${content.title}\n${content.context}`;
  return [renderEntryHeading(entry), quoted(text), ...anchors.map((anchor) => `Anchor ${renderAnchor(anchor)}`)].join(
    "\n",
  );
}
