import { Hono } from "hono";
import { OPEN_STATUSES } from "../../../model/board.ts";
import { unwrap } from "../../../model/errors.ts";
import { kanbanGet } from "../../../tools/board/kanban-get.ts";
import { kanbanMove } from "../../../tools/board/kanban-move.ts";
import { kanbanUpdate } from "../../../tools/board/kanban-update.ts";
import type { TaskView } from "../../../tools/board/task-view.ts";
import type { AppEnv } from "../../http/env.ts";
import { unlessUnchanged } from "../live.ts";
import { Anchor } from "../parts/anchors.tsx";
import { Field, Form, Hidden } from "../parts/controls.tsx";
import { Opens } from "../parts/dialog.tsx";
import { WorkPlace } from "../parts/finished.tsx";
import type { Html } from "../parts/html.ts";
import { Icon } from "../parts/icon.tsx";
import { page } from "../parts/layout.tsx";
import { Note, Question } from "../parts/notes.tsx";
import {
  isHeldByAnother,
  Override,
  PriorityMark,
  STATUS_NAMES,
  TaskHeading,
  TaskMarks,
  TaskRow,
} from "../parts/tasks.tsx";
import { List, Panel, Until, When } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";
import { endedPage } from "./ended-task.tsx";

type Props = { task: TaskView };

function Summary({ task }: Props): Html {
  const visit = useVisit();
  return (
    <div class="stack" id="summary">
      {task.parent && (
        <p class="muted">
          Part of <a href={visit.toTask(task.parent)}>{task.parent_title ?? task.parent}</a>
        </p>
      )}
      <h2 class="headline">{task.title}</h2>
      <div class="marks">
        <span class="tag">
          <Icon name={task.status} />
          {STATUS_NAMES[task.status]}
        </span>
        <TaskMarks task={task} />
        <WorkPlace {...task} />
        <PriorityMark priority={task.priority} />
      </div>
      <p class="muted">
        Created by {task.created_by} <When at={task.created_at} /> ·{" "}
        {task.expires_at ? <Until at={task.expires_at} /> : "kept for good"}
        {task.lease?.state === "active" && (
          <>
            {" "}
            · the claim has <Until at={task.lease.expires_at} />
          </>
        )}{" "}
        · <a href={visit.to("explore", { task: task.id })}>Find its code</a>
      </p>
      {task.link && /^https?:/.test(task.link) && (
        <p class="muted">
          From <a href={task.link}>{task.link}</a>
        </p>
      )}
      {task.guessed_paths && (
        <p class="anchor">
          A guess at where the work is:
          {task.guessed_paths.map((path) => (
            <a href={visit.toSource(path)}>{path}</a>
          ))}
        </p>
      )}
      {task.context && (
        <p class="prose" id="context">
          {task.context}
        </p>
      )}
    </div>
  );
}

/** The revision makes a move fail if the task has changed hands since this was drawn. */
function Moving({ task }: Props): Html {
  const visit = useVisit();
  const { id, revision } = task;
  const action = visit.toTask(id, "move");
  return (
    <div class="row" id="moving">
      {(isHeldByAnother(task, visit) || task.lease?.state === "lapsed") && (
        <Form id="take-over" action={action} values={{ status: "doing", force: "true", revision }}>
          <button type="submit" title={`Claim it in place of ${task.holder}`}>
            <Icon name="person" />
            Take over
          </button>
        </Form>
      )}
      <Form id="move-to" action={action} values={{ revision }} class="row">
        {OPEN_STATUSES.filter((status) => status !== task.status).map((status) => (
          <button type="submit" id={`move-to-${status}`} name="status" value={status}>
            <Icon name={status} />
            Move to {STATUS_NAMES[status]}
          </button>
        ))}
        <Override task={task} id={`override-${task.holder}`} />
      </Form>
    </div>
  );
}

function ExpiredRow({ id, title }: { id: string; title: string }): Html {
  return (
    <li>
      <a class="grow" href={useVisit().toTask(id)}>
        {title}
      </a>
      <span class="tag warn">Expired unfinished</span>
    </li>
  );
}

function Subtasks({ task: { subtasks = [], expired_subtasks = [], progress } }: Props): Html | null {
  if (!progress) return null;
  return (
    <Panel title="Subtasks" aside={`${progress.done} of ${progress.total} done`}>
      <ul class="rows">
        {subtasks.map((subtask) => (
          <TaskRow task={subtask} />
        ))}
        {expired_subtasks.map((expired) => (
          <ExpiredRow {...expired} />
        ))}
      </ul>
    </Panel>
  );
}

function Dependencies({ task: { blockers, expired_dependencies = [] } }: Props): Html | null {
  if (blockers.length + expired_dependencies.length === 0) return null;
  return (
    <Panel title="Depends on">
      <ul class="rows">
        {blockers.map((blocker) => (
          <TaskRow task={blocker} />
        ))}
        {expired_dependencies.map((expired) => (
          <ExpiredRow {...expired} />
        ))}
      </ul>
    </Panel>
  );
}

function Anchors({ task: { id, anchors } }: Props): Html | null {
  const visit = useVisit();
  if (anchors.length === 0) return null;
  return (
    <Panel title="Anchored code">
      <ul class="rows">
        {anchors.map((anchor) => (
          <li id={`anchor-${anchor.id}`}>
            <Anchor anchor={anchor} editAt={visit.may(kanbanUpdate) ? visit.toTask(id) : undefined} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Questions({ task: { id, questions } }: Props): Html | null {
  const rows = questions.map((question) => <Question question={{ ...question, task_id: id }} />);
  return <List title="Open questions" rows={rows} />;
}

function Handover({ task: { handover = [] } }: Props): Html | null {
  const visit = useVisit();
  const rows = handover.flatMap(({ task_id, title, notes, ...origin }) => [
    <li>
      <div class="byline">
        <Icon name="done" /> <a href={visit.toTask(task_id)}>{title}</a> <WorkPlace {...origin} />
      </div>
    </li>,
    ...notes.map((note) => <Note note={note} />),
  ]);
  return <List title="Handed over" rows={rows} total={handover.length} />;
}

function Notes({ task: { id, notes = [] } }: Props): Html {
  return (
    <Panel title="Notes">
      <ul class="entries" id="notes">
        {notes.length === 0 && <li class="muted">None yet. Agents leave notes here for whoever comes next.</li>}
        {notes.map((note) => (
          <Note note={note} of={id} />
        ))}
      </ul>
    </Panel>
  );
}

function NewNote({ task: { id } }: Props): Html {
  return (
    <Form id="new-note" action={useVisit().toTask(id, "notes")} draft={`note ${id}`} class="stack">
      <Hidden values={{ attempt: crypto.randomUUID() }} />
      <Field label="Add a note" name="note" rows={3} required />
      <footer class="row">
        <button type="submit">Add note</button>
      </footer>
    </Form>
  );
}

function Actions({ task: { id } }: Props): Html {
  const visit = useVisit();
  return (
    <>
      <Opens href={visit.toTask(id, "edit")}>Edit</Opens>
      <Opens href={visit.to("tasks/new", { parent: id })}>Add subtask</Opens>
      <Opens href={visit.toTask(id, "ask")}>Ask</Opens>
      <Opens href={visit.toTask(id, "finish")} query={{ next: visit.to("board") }}>
        <Icon name="done" />
        Finish
      </Opens>
    </>
  );
}

export const task = new Hono<AppEnv>().get("/tasks/:id", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const id = c.req.param("id");
  const outcome = await visit.attempt(kanbanGet, { task_id: id });
  if (outcome.status === "error" && outcome.reason) return endedPage(c, id, outcome);
  const { task } = unwrap(outcome);
  const mayEdit = visit.may(kanbanUpdate);
  return page(
    c,
    {
      title: task.title,
      heading: <TaskHeading id={task.id} />,
      actions: mayEdit && <Actions task={task} />,
      live: true,
    },
    <div class="stack narrow" id="task">
      <Summary task={task} />
      {visit.may(kanbanMove) && <Moving task={task} />}
      <Questions task={task} />
      <Subtasks task={task} />
      <Dependencies task={task} />
      <Anchors task={task} />
      <Handover task={task} />
      <Notes task={task} />
      {mayEdit && <NewNote task={task} />}
    </div>,
  );
});
