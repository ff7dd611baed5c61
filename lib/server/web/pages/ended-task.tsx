import type { Failure } from "../../../model/errors.ts";
import { activityList } from "../../../tools/admin/activity.ts";
import { type FinishedView, kanbanFinished } from "../../../tools/board/kanban-finished.ts";
import type { RequestContext } from "../../http/env.ts";
import { ActivityLines } from "../parts/activity.tsx";
import { Field } from "../parts/controls.tsx";
import { ChangedDefinitions, WorkPlace } from "../parts/finished.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { Note } from "../parts/notes.tsx";
import { Restore, TaskHeading } from "../parts/tasks.tsx";
import { Empty, List, Message, Panel, Until, When } from "../parts/text.tsx";

function Finished({ task }: { task: FinishedView }): Html {
  const { id, title, finished_by, finished_at, notes } = task;
  return (
    <>
      <h2 class="headline">{title}</h2>
      <div class="marks">
        <span class="tag good">This task is finished</span> <WorkPlace {...task} />
      </div>
      <p class="muted">
        Finished by {finished_by} <When at={finished_at} />
      </p>
      <ChangedDefinitions task={task} />
      <List title="Notes" rows={notes.map((note) => <Note note={note} of={id} />)} />
    </>
  );
}

function Gone({ id, ending: { error, restorable_until } }: { id: string; ending: Failure }): Html {
  return (
    <Empty icon="clock" title="This task is no longer on the board">
      <p>
        <Message text={error} />
      </p>
      {typeof restorable_until === "string" && (
        <>
          <Restore id={id} />
          <p>
            Time to restore it: <Until at={restorable_until} />
          </p>
        </>
      )}
    </Empty>
  );
}

/** Links to a task outlive it, and an open page outlives it too. They all come here. */
export async function endedPage(c: RequestContext, id: string, ending: Failure): Promise<Response> {
  const { visit } = c.var;
  const [{ activity }, finished] = await Promise.all([
    visit.call(activityList, { project: visit.project, subject: id }),
    ending.reason === "done" ? visit.call(kanbanFinished, { task_id: id }) : undefined,
  ]);
  const task = finished?.tasks[0];
  return page(
    c,
    { title: task?.title ?? "This task is no longer on the board", heading: <TaskHeading id={id} />, live: true },
    <div class="stack narrow">
      {task ? <Finished task={task} /> : <Gone id={id} ending={ending} />}
      <form class="unsent" data-draft={`note ${id}`}>
        <Field label="Your note, which was not sent" name="note" rows={3} placeholder=" " />
      </form>
      {activity.length > 0 && (
        <Panel title="History">
          <ActivityLines lines={activity} />
        </Panel>
      )}
    </div>,
  );
}
