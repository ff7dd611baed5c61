import * as z from "zod";
import { isTask, keptFor, newRecord } from "../../board/entries.ts";
import { FIELDS, requireStorable } from "../../board/fields.ts";
import { similarity, wordsOf } from "../../board/words.ts";
import { MEMBERS } from "../../model/access.ts";
import { DURATIONS, PRIORITIES, type Task } from "../../model/board.ts";
import { sha256Hex } from "../../model/ids.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import type { Context } from "../context.ts";
import { keepVector, type Meaning } from "../memory/meaning.ts";
import { resembling } from "../memory/similar.ts";
import { defineTool } from "../tool.ts";
import { resolveAnchors } from "./anchor-targets.ts";
import { DEFAULT_TASK_DURATION } from "./board-settings.ts";
import { checkLinks, requireLinkedTasks } from "./links.ts";
import { draftSubtasks, outsideDependencies, subtasksArgument } from "./plan.ts";
import { ACTIONS, commit, lookUp, lookUpKey, masked, retrying } from "./records.ts";
import { detailFirstPage } from "./task-details.ts";
import { mention, renderSlim, type SlimTask, type TaskView, viewTask } from "./task-view.ts";

const DEFAULT_PRIORITY = "medium";
const SIMILAR_SHOWN = 3;
/** Two titles of four or five words are this alike when they share two. */
const SIMILAR_FROM = 0.4;

/** The open tasks whose titles share words with a new one's, or that mean the same. */
async function similarTo(context: Context, draft: Task): Promise<{ alike: SlimTask[]; meaning?: Meaning }> {
  const words = wordsOf(draft.title);
  const { candidates, meant, meaning } = await resembling(context, { kind: "task", liveAt: context.now }, draft, words);
  const alike = candidates
    .filter(isTask)
    .map((task) => ({ task, byWords: similarity(words, wordsOf(task.title)), byMeaning: meant.get(task.id) ?? 0 }))
    .filter(({ byWords, byMeaning }) => byWords >= SIMILAR_FROM || byMeaning > 0)
    .sort((a, b) => b.byWords + b.byMeaning - a.byWords - a.byMeaning || a.task.position - b.task.position);
  return { alike: alike.map(({ task }) => mention(task)), meaning };
}

export interface Created {
  task: TaskView;
  similar: SlimTask[];
  /** False when the `idempotency_key` had been used, and `task` is what that first call made. */
  created: boolean;
}

export function renderCreated({ task, similar, created }: Created): string {
  return [
    `${created ? "Created" : "Already created:"} ${renderSlim(task)}`,
    ...(task.subtasks ?? []).map((subtask) => `- ${renderSlim(subtask)}`),
    ...similar.map((other) => `Similar: ${renderSlim(other)}`),
  ].join("\n");
}

export const kanbanCreate = defineTool({
  name: "mcp_mem_kanban_create",
  description:
    "Add a task to the shared board, or a plan with subtasks. It expires in 7 days unless duration or the project " +
    "says otherwise.",
  toolset: "board",
  command: "task create",
  aliases: ["add"],
  effect: "write",
  scope: "project",
  roles: MEMBERS,
  positional: ["title"],
  input: {
    title: FIELDS.title,
    // Two defaults are only shown: to apply the parent's or the project's, `run` must see what was left out.
    priority: z.enum(PRIORITIES).optional().meta({ default: DEFAULT_PRIORITY }),
    context: FIELDS.context.optional(),
    duration: z.enum(DURATIONS).optional().meta({ default: DEFAULT_TASK_DURATION }),
    depends_on: FIELDS.dependencies.optional().describe("Task ids"),
    anchors: FIELDS.anchors.optional().describe("Paths (new ones too), names, path:name or path#10,20"),
    parent: FIELDS.idOrNone.optional(),
    tags: FIELDS.tags.optional(),
    assignee: FIELDS.nameOrNone.optional(),
    subtasks: subtasksArgument,
    agent_id: SCOPE_ARGUMENTS.agent_id,
    idempotency_key: FIELDS.name.optional(),
  },

  run: (sent, context) =>
    retrying(async (): Promise<Created> => {
      const args = masked(context, sent);
      const { agent, now, services, projectId } = context;
      const key = args.idempotency_key && `task:${sha256Hex(args.idempotency_key).slice(0, 32)}`;
      const [{ owner, release }, settings, [above]] = await Promise.all([
        lookUpKey(context, key),
        services.board.settings(projectId),
        lookUp(context, args.parent ? [args.parent] : []),
      ]);
      const parent = isTask(above) ? above : undefined;
      const task: Task = {
        ...newRecord("task", agent.label, now),
        ...keptFor(args.duration ?? parent?.duration ?? settings.task_duration ?? DEFAULT_TASK_DURATION, now),
        key,
        title: args.title,
        status: "todo",
        priority: args.priority ?? parent?.priority ?? DEFAULT_PRIORITY,
        context: args.context ?? "",
        depends_on: args.depends_on ?? [],
        parent: args.parent || undefined,
        tags: args.tags ?? [],
        assignee: args.assignee || undefined,
        anchors: owner ? [] : await resolveAnchors(context, args.anchors),
        claim: null,
        updated_at: null,
      };
      const { alike, meaning } = await similarTo(context, task);
      const similar = alike.filter((other) => other.id !== owner?.id).slice(0, SIMILAR_SHOWN);
      if (isTask(owner)) return { task: await detailFirstPage(context, owner), similar, created: false };
      if (owner) {
        return { task: { ...(await viewTask(context, task)), id: owner.id, status: "done" }, similar, created: false };
      }
      requireStorable(task);
      const subtasks = await draftSubtasks(context, task, args.subtasks);
      const tasks = [task, ...subtasks];
      const [, links, view] = await Promise.all([
        requireLinkedTasks(context, outsideDependencies(tasks), task.parent),
        // Nothing can wait for a new task unless it is a part of another.
        tasks.some(({ parent }) => parent) ? checkLinks(context, tasks) : {},
        // Shown before it is written, so that no failure to show it can hide that it was.
        detailFirstPage(context, task, { subtasks }),
      ]);
      const activity = tasks.map(({ id, title }) => context.activity(ACTIONS.created, id, title));
      await commit(context, release, links, { writes: tasks, activity });
      await keepVector(context, task, meaning);
      return { task: view, similar, created: true };
    }),

  render: renderCreated,
});
