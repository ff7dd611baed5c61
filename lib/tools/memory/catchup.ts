import {
  BRIEF_TEXT_CHARS,
  BRIEF_TITLE_CHARS,
  type BriefAnchor,
  type BriefMemory,
  type BriefNews,
  openQuestions,
  recommend,
  startable,
  taskLists,
} from "../../board/briefing.ts";
import { fitBriefing } from "../../board/briefing-markdown.ts";
import { byId } from "../../board/dependencies.ts";
import { byPriority, countByStatus, newestFirst } from "../../board/entries.ts";
import { LABELS } from "../../board/labels.ts";
import { SUMMARY_TAG } from "../../board/summary.ts";
import { READERS } from "../../model/access.ts";
import type { Memory, TaskSummary } from "../../model/board.ts";
import type { RecordFilter } from "../../model/board-store.ts";
import { clip, oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import { readAnchors } from "../board/anchors.ts";
import { recentlyExpired } from "../board/kanban-expired.ts";
import { preferLanded } from "../board/landing.ts";
import { lookUp, openTasks } from "../board/records.ts";
import { overlapsInTeam, readTeamWork } from "../changes/overlaps.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";

/** More than a briefing ever shows. "And N more" counts no further. */
const RECENT_READ = 100;
/** Bounds what one call holds, at 30 MB of the largest entries. */
const ANCHORED_READ = 1000;
const SUMMARIES_READ = 4;
const SUMMARY_CHARS = 420;
const MEMORY_CHARS = 180;
const ANCHOR_CHARS = 80;

async function memories(context: Context, label: string, newest: number): Promise<Memory[]> {
  const { services, projectId, now } = context;
  const filter: RecordFilter = { kind: "memory", allLabels: [label], withoutLabel: LABELS.superseded, liveAt: now };
  return (await services.board.find(projectId, filter, newest)).sort(newestFirst) as Memory[];
}

async function recent(
  context: Context,
  label: string,
  count = RECENT_READ,
  chars = MEMORY_CHARS,
): Promise<BriefMemory[]> {
  return (await memories(context, label, count)).map(({ id, content, created_by, created_at }) => ({
    id,
    content: clip(oneLine(content), chars),
    created_by,
    created_at: iso(created_at),
  }));
}

async function changedAnchors(context: Context, entries: (TaskSummary | Memory)[]): Promise<BriefAnchor[]> {
  const anchors = entries.flatMap((entry) => entry.anchors);
  const viewAnchor = await readAnchors(context, anchors);
  return entries.flatMap((entry) =>
    entry.anchors
      .map(viewAnchor)
      .filter((anchor) => anchor.state === "changed" || anchor.state === "gone")
      .map(({ path, name, state, moved_to }) => ({
        id: entry.id,
        title: clip(oneLine(entry.kind === "task" ? entry.title : entry.content), ANCHOR_CHARS),
        path: clip(path, 2 * ANCHOR_CHARS),
        state,
        ...(name && { name: clip(name, ANCHOR_CHARS) }),
        ...(moved_to && { moved_to: clip(moved_to, 2 * ANCHOR_CHARS) }),
      })),
  );
}

async function newsFor(context: Context, tasks: TaskSummary[]): Promise<BriefNews[]> {
  const own = tasks
    .flatMap(({ id, news = [] }) => news.map((one) => ({ ...one, task_id: id })))
    .filter(({ to }) => to.label === context.agent.label)
    .slice(0, RECENT_READ);
  const answerIds = own.flatMap(({ note_id }) => note_id ?? []);
  const answers = byId(await lookUp(context, answerIds));
  return own.flatMap(({ kind, task_id, from, note_id = "" }) => {
    const note = answers.get(note_id);
    if (kind === "takeover") return { kind, task_id, from };
    return note?.kind === "note" ? { kind, task_id, from, answer: clip(note.text, BRIEF_TEXT_CHARS) } : [];
  });
}

export const catchup = defineTool({
  name: "catchup",
  description:
    "Start a session here: work in progress, stale tasks, recent decisions, changed code and where to begin.",
  toolset: "memory",
  command: "catchup",
  effect: "read",
  scope: "project",
  roles: READERS,
  input: { agent_id: SCOPE_ARGUMENTS.agent_id },

  async run(_args, context) {
    const { projectId, agent, now } = context;
    const [open, expired, anchored, summaries, decisions, conventions, axioms, overlaps] = await Promise.all([
      openTasks(context),
      recentlyExpired(context),
      memories(context, LABELS.anchored, ANCHORED_READ),
      recent(context, LABELS.tag(SUMMARY_TAG), SUMMARIES_READ, SUMMARY_CHARS),
      recent(context, LABELS.type("decision")),
      recent(context, LABELS.type("convention")),
      recent(context, LABELS.type("axiom")),
      readTeamWork(context).then((team) => overlapsInTeam(context, team)),
    ]);
    const tasks = open.sort(byPriority);
    const [changed_anchors, news, best] = await Promise.all([
      changedAnchors(context, [...tasks, ...anchored]),
      newsFor(context, tasks),
      preferLanded(context, startable(tasks, agent, now), tasks),
    ]);
    if (anchored.length === ANCHORED_READ)
      context.warn(`Only the newest ${ANCHORED_READ} memories' anchors were checked.`);
    const counts = countByStatus(tasks);
    const heading = `Catchup: ${projectId} (${counts.todo} todo, ${counts.doing} doing, ${counts.review} review)`;
    const lists = {
      questions: openQuestions(tasks, agent),
      news,
      ...taskLists(tasks, agent, now),
      expired: expired.map(({ id, title }) => ({ id, title: clip(title, BRIEF_TITLE_CHARS) })),
      changed_anchors,
      overlaps,
      summaries,
      decisions,
      conventions,
      axioms,
    };
    const recommended = recommend(tasks, best, agent, now);
    return { counts, recommended, ...fitBriefing(heading, lists, recommended) };
  },

  render: ({ markdown }) => markdown,
});
