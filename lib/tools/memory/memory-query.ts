import * as z from "zod";
import { isEntry, newestFirst } from "../../board/entries.ts";
import { FIELDS } from "../../board/fields.ts";
import { LABELS } from "../../board/labels.ts";
import { closenessOf, type Match, type MatchedBy, meantIds, rankMatches } from "../../board/recall.ts";
import { wordsOf } from "../../board/words.ts";
import { READERS } from "../../model/access.ts";
import { type Entry, MEMORY_TYPES, type Memory } from "../../model/board.ts";
import type { RecordFilter } from "../../model/board-store.ts";
import { LIMITS } from "../../model/limits.ts";
import { lookUp } from "../board/records.ts";
import type { Context } from "../context.ts";
import { type Continuation, continuation, cursorArgument, fit, offsetOf } from "../paging.ts";
import { defineTool } from "../tool.ts";
import {
  type EntryView,
  entryViewer,
  type MemoryMention,
  mentionMemory,
  renderEntry,
  renderMention,
} from "./entry-view.ts";
import { byMeaning } from "./meaning.ts";

/** A text query ranks these, and pages no further. */
const CANDIDATES = 300;
/** A best match with fewer of the question's words than this may well be about something else. */
const STRONG_COVERAGE = 1 / 2;
const DECISIONS_OFFERED = 8;

const RECALL_ARGUMENTS = {
  type: z.enum(MEMORY_TYPES).optional(),
  tags: FIELDS.tags.optional(),
  query: z.string().trim().max(LIMITS.queryChars).optional(),
  limit: z.number().int().min(1).default(20),
  include_superseded: z.boolean().optional(),
  cursor: cursorArgument,
};

export interface Recalled extends Continuation {
  /** `matched_by` comes where meaning was asked too. An entry that only means the same is a guess. */
  entries: (EntryView & { matched_by?: MatchedBy })[];
  /** When the words matched weakly, since a decision may be there in other words. */
  recent_decisions?: MemoryMention[];
}

async function bestMatches(
  context: Context,
  filter: RecordFilter,
  query: string,
): Promise<{ matches: Match[]; askedMeaning: boolean }> {
  const wanted = wordsOf(query).slice(0, LIMITS.queryTerms);
  const search = { filter, words: wanted, count: CANDIDATES, warn: (message: string) => context.warn(message) };
  const [worded, meaning] = await Promise.all([
    context.services.board.withWords(context.projectId, search),
    byMeaning(context, filter, query),
  ]);
  const closeness = closenessOf(meaning?.nearestFirst ?? []);
  const others = meantIds(closeness).filter((id) => !worded.some((entry) => entry.id === id));
  const candidates = [...worded, ...(await lookUp(context, others)).filter(isEntry)];
  return { matches: rankMatches(wanted, candidates, closeness), askedMeaning: meaning !== undefined };
}

async function recentDecisions(context: Context, filter: RecordFilter, except: Entry[]): Promise<MemoryMention[]> {
  const allLabels = [...(filter.allLabels ?? []), LABELS.type("decision")];
  const found = await context.services.board.find(context.projectId, { ...filter, allLabels }, DECISIONS_OFFERED);
  const others = found.filter(({ id }) => !except.some((entry) => entry.id === id)) as Memory[];
  return others.sort(newestFirst).map(mentionMemory);
}

/** Tasks are entries too, unless `kind` says otherwise. */
export async function recall(
  { type, tags = [], query, limit, include_superseded, cursor }: z.output<z.ZodObject<typeof RECALL_ARGUMENTS>>,
  context: Context,
  kind?: Entry["kind"],
): Promise<Recalled> {
  const filter = {
    kind,
    allLabels: [...(type ? [LABELS.type(type)] : []), ...tags.map(LABELS.tag)],
    withoutLabel: include_superseded ? undefined : LABELS.superseded,
    liveAt: context.now,
  };
  const start = offsetOf(cursor);
  const end = start + Math.min(limit, CANDIDATES);
  const ranked = query ? await bestMatches(context, filter, query) : undefined;
  const found =
    ranked?.matches.map(({ entry }) => entry) ??
    (await context.services.board.find(context.projectId, filter, end + 1)).sort(newestFirst);
  const wanted = found.slice(start, end);

  const isWeak = ranked?.matches.every(({ coverage }) => coverage < STRONG_COVERAGE);
  const [viewEntry, decisions] = await Promise.all([
    entryViewer(context, wanted),
    isWeak && start === 0 ? recentDecisions(context, filter, wanted) : [],
  ]);
  const views = wanted.map((entry, index) => ({
    ...viewEntry(entry),
    ...(ranked?.askedMeaning && { matched_by: ranked.matches[start + index]?.matched_by }),
  }));
  const entries = fit(views, context.budget - JSON.stringify(decisions).length);
  const next = start + entries.length;
  const offered = decisions.length > 0 && { recent_decisions: decisions };
  return { entries, ...offered, ...continuation(next < found.length ? next : undefined) };
}

export const memoryQuery = defineTool({
  name: "mcp_memory_query",
  description: "Recall memory, newest first or by how well it matches query. All tags must match.",
  toolset: "memory",
  command: "memory query",
  aliases: ["list", "search"],
  effect: "read",
  scope: "project",
  roles: READERS,
  input: RECALL_ARGUMENTS,
  positional: ["query"],
  run: (args, context) => recall(args, context),

  render({ entries, recent_decisions = [], project }) {
    const found = entries.map((entry) =>
      entry.matched_by === "meaning" ? `By meaning alone: ${renderEntry(entry)}` : renderEntry(entry),
    );
    const offer = "Few words matched, so it may be worded otherwise. The recent decisions:";
    return [
      ...(found.length > 0 ? found : [`No such memory in ${project}.`]),
      ...(recent_decisions.length > 0 ? [offer, ...recent_decisions.map((one) => `- ${renderMention(one)}`)] : []),
    ].join("\n");
  },
});
