import { keptFor, newRecord, oldestFirst } from "../../board/entries.ts";
import { FIELDS } from "../../board/fields.ts";
import { type SessionWork, SUMMARY_TAG, sessionSummary } from "../../board/summary.ts";
import { MEMBERS } from "../../model/access.ts";
import type { RecordedActivity } from "../../model/activity.ts";
import type { Memory } from "../../model/board.ts";
import { sha256Hex } from "../../model/ids.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import { ACTIONS, commit, lookUp, lookUpKey, masked, retrying } from "../board/records.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { type EntryView, renderEntry, viewEntry } from "./entry-view.ts";

/** Far more than a summary can show. */
const ACTIVITY_READ = 1000;
/** Likewise, of the newest notes. */
const NOTE_BYTES_READ = 500_000;
const { finished, moved, created, noted, remembered, wrapped } = ACTIONS;

/** Oldest first. Unnamed agents on one token cannot be told apart, so they share a session. */
async function activitySinceWrap({ services, projectId, agent }: Context): Promise<RecordedActivity[]> {
  const lines = await services.activity.list({
    project: projectId,
    actor: agent.token,
    agent_id: agent.id ?? null,
    actions: [finished, moved, created, noted, remembered, wrapped],
    limit: ACTIVITY_READ,
  });
  const lastWrap = lines.findIndex((line) => line.action === wrapped);
  return lines.slice(0, lastWrap < 0 ? undefined : lastWrap).reverse();
}

/** The log holds no note's or memory's text, so that deleting them deletes it. That is read from the board. */
async function workIn(context: Context, lines: RecordedActivity[]): Promise<SessionWork> {
  const latest = (action: string): Map<string, string> =>
    new Map(lines.filter((line) => line.action === action).map((line) => [line.subject, line.detail]));
  const done = latest(finished);
  const stillOpen = (action: string): [string, string][] => [...latest(action)].filter(([id]) => !done.has(id));
  const notedAt = new Set(lines.filter((line) => line.action === noted).map((line) => `${line.subject} ${line.at}`));
  const titles = latest(noted);
  const { board } = context.services;
  const ownSince = lines.find((line) => line.action === noted)?.at;
  const [handedOver, own, memories] = await Promise.all([
    board.notes(context.projectId, [...done.keys()], { bytes: NOTE_BYTES_READ }),
    board.notes(
      context.projectId,
      stillOpen(noted).map(([id]) => id),
      { bytes: NOTE_BYTES_READ, since: ownSince },
    ),
    lookUp(context, [...latest(remembered).keys()]),
  ]);
  return {
    Finished: [...done],
    "Handed over": handedOver.notes.toReversed().map((note) => [note.task_id, note.text]),
    Moved: stillOpen(moved),
    Created: stillOpen(created),
    Noted: own.notes
      .filter((note) => note.created_by === context.agent.label && notedAt.has(`${note.task_id} ${note.created_at}`))
      .toReversed()
      .map((note) => [note.task_id, `${note.text} (on ${titles.get(note.task_id)})`]),
    Remembered: memories
      .sort(oldestFirst)
      .flatMap((memory) => (memory.kind === "memory" ? [[memory.id, `${memory.type}: ${memory.content}`]] : [])),
  };
}

/**
 * Records a session. The same words with nothing done since give the same entry again. `closing` are the tasks that
 * the call is about: once a summary has named them, only finishing one of them is news.
 */
export function recordSession(context: Context, said: string, closing: string[] = []): Promise<EntryView> {
  const { summary } = masked(context, { summary: said });
  const { agent, now } = context;
  const key = `wrap:${sha256Hex(JSON.stringify([agent.token, agent.id, summary, closing.toSorted()])).slice(0, 32)}`;
  return retrying(async () => {
    // In this order: if a twin call lands in between, the key that it took refuses our write, and we look again.
    const { owner, release } = await lookUpKey(context, key);
    const lines = await activitySinceWrap(context);
    const news =
      closing.length > 0 ? lines.filter((line) => line.action === finished && closing.includes(line.subject)) : lines;
    if (owner?.kind === "memory" && news.length === 0) return viewEntry(context, owner);

    const note: Memory = {
      ...newRecord("memory", agent.label, now),
      ...keptFor("short", now),
      ...{ key, type: "note", tags: [SUMMARY_TAG], anchors: [], updated_at: null },
      content: sessionSummary(summary, await workIn(context, lines)),
    };
    await commit(context, release, {
      writes: [...(owner ? [{ ...owner, key: undefined }] : []), note],
      activity: [context.activity(wrapped, note.id)],
    });
    return viewEntry(context, note);
  });
}

export const wrap = defineTool({
  name: "wrap",
  description: "End a session: save a 7-day note of your summary and what you finished, moved and noted.",
  toolset: "memory",
  command: "wrap",
  effect: "write",
  scope: "project",
  roles: MEMBERS,
  positional: ["summary"],
  input: { summary: FIELDS.summary.optional(), agent_id: SCOPE_ARGUMENTS.agent_id },
  run: async ({ summary = "" }, context) => ({ entry: await recordSession(context, summary) }),
  render: ({ entry }) => `Wrapped as ${renderEntry(entry)}`,
});
