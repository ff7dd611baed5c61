import { Hono } from "hono";
import { type Failure, HiveError, unwrap } from "../../../model/errors.ts";
import { kanbanCreate } from "../../../tools/board/kanban-create.ts";
import { kanbanGet } from "../../../tools/board/kanban-get.ts";
import { kanbanMove } from "../../../tools/board/kanban-move.ts";
import { kanbanUpdate } from "../../../tools/board/kanban-update.ts";
import type { TaskView } from "../../../tools/board/task-view.ts";
import type { AppEnv } from "../../http/env.ts";
import { anchorEdits, done, edited, isClash, listEdits, listOf, once } from "../forms.ts";
import { dialogPage } from "../parts/layout.tsx";
import { EditTask, FinishTask, NewTask } from "../parts/task-dialogs.tsx";
import { STATUS_NAMES } from "../parts/tasks.tsx";
import type { Visit } from "../visit.ts";

async function storedTask(visit: Visit, task_id: string): Promise<TaskView> {
  return (await visit.call(kanbanGet, { task_id })).task;
}

function refusedMove(failure: Failure): string | undefined {
  if (failure.current) return "Someone else has just moved or claimed this task, so it was left alone.";
  if (failure.holder) return `${failure.holder} holds this task. Override the claim on the task's page.`;
  return undefined;
}

/** The dialogs and forms that create and change tasks. */
export const taskForms = new Hono<AppEnv>()
  .get("/tasks/new", async (c) => {
    const { visit } = c.var;
    const { anchor, parent } = visit.query;
    return dialogPage(
      c,
      "New task",
      <NewTask anchor={anchor} parent={parent ? await storedTask(visit, parent) : undefined} />,
    );
  })

  .post("/board", async (c) => {
    const { visit } = c.var;
    const { title, context, priority, duration, tags, assignee, parent, depends_on, anchors } = visit.form;
    const given = {
      ...{ title, context, priority, duration, tags },
      assignee: assignee?.trim() || undefined,
      parent: listOf(parent).at(-1),
      depends_on: listOf(depends_on),
      anchors: listOf(anchors),
    };
    const { task, similar } = await visit.call(kanbanCreate, once(visit.form, given));
    const alike = similar.map((other) => ` It is like “${other.title}”.`);
    return done(c, visit.to("board"), `Created ${task.id}.${alike.join("")}`);
  })

  .get("/tasks/:id/edit", async (c) =>
    dialogPage(c, "Edit task", <EditTask task={await storedTask(c.var.visit, c.req.param("id"))} />),
  )

  .post("/tasks/:id", async (c) => {
    const { visit } = c.var;
    const task_id = c.req.param("id");
    const { title, context, priority, duration, tags, assignee, parent } = edited(visit.form);
    const { revision } = visit.form;
    const dependencies = listEdits(visit.form, "depends_on");
    const outcome = await visit.attempt(kanbanUpdate, {
      ...{ task_id, revision, title, context, priority, duration, tags, assignee },
      parent: parent && listOf(parent).at(-1),
      add_depends_on: dependencies.added,
      remove_depends_on: dependencies.removed,
      ...anchorEdits(visit.form),
    });
    visit.clashed = isClash(outcome);
    if (visit.clashed) return dialogPage(c, "Edit task", <EditTask task={await storedTask(visit, task_id)} />);
    unwrap(outcome);
    return done(c, visit.toTask(task_id), "Saved.");
  })

  .get("/tasks/:id/finish", async (c) =>
    dialogPage(c, "Finish task", <FinishTask task={await storedTask(c.var.visit, c.req.param("id"))} />),
  )

  .post("/tasks/:id/move", async (c) => {
    const { visit } = c.var;
    const { status, from_status, force, revision } = visit.form;
    const outcome = await visit.attempt(kanbanMove, {
      task_id: c.req.param("id"),
      new_status: status,
      from_status,
      force,
      revision,
    });
    const refusal = outcome.status === "error" && refusedMove(outcome);
    if (refusal) throw new HiveError("conflict", refusal);
    const { task, deleted } = unwrap(outcome);
    if (deleted) return done(c, visit.to("board"), `Finished and deleted ${task.id}.`);
    const isTakeOver = force && task.status === "doing";
    const news = isTakeOver ? `You now hold ${task.id}.` : `Moved ${task.id} to ${STATUS_NAMES[task.status]}.`;
    return done(c, visit.toTask(task.id), news);
  })

  .post("/tasks/:id/restore", async (c) => {
    const { visit } = c.var;
    const { task } = await visit.call(kanbanUpdate, { task_id: c.req.param("id"), restore: true });
    return done(c, visit.toTask(task.id), `Restored ${task.id}.`);
  });
