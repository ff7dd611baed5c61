import { PRIORITIES } from "../../../model/board.ts";
import type { SlimTask, TaskView } from "../../../tools/board/task-view.ts";
import type { Pick } from "../browser/picks.ts";
import { count } from "../format.ts";
import { useVisit } from "../visit.ts";
import { AnchorPicker } from "./anchors.tsx";
import { DURATION_CHOICES, Field, KeepFor } from "./controls.tsx";
import { Dialog } from "./dialog.tsx";
import type { Html } from "./html.ts";
import { Picker } from "./picker.tsx";
import { Override } from "./tasks.tsx";

function Labels({ task }: { task?: TaskView }): Html {
  const tracked = task !== undefined;
  return (
    <div class="fields">
      <Field label="Tags" name="tags" value={task?.tags.join(", ")} placeholder="api, docs" tracked={tracked} />
      <Field
        label="Assignee"
        name="assignee"
        value={task?.assignee ?? ""}
        placeholder="A token's name, or token/agent"
        tracked={tracked}
      />
    </div>
  );
}

/** `anchor` and `parent` are where it was asked for: on some lines of source, or on another task's page. */
export function NewTask({ anchor, parent }: { anchor?: string; parent?: SlimTask }): Html {
  const visit = useVisit();
  const unlessChosen = parent ? "As long as its parent" : "The project's default";
  return (
    <Dialog
      title={parent ? "New subtask" : "New task"}
      action={visit.to("board")}
      values={{ attempt: "" }}
      draft={["task", visit.project, anchor, parent?.id].join(" ")}
      submit="Create task"
    >
      <Field label="Title" name="title" required />
      <Field label="Context" name="context" rows={4} placeholder="What an agent needs to know to start" />
      <div class="fields">
        <Field label="Priority" name="priority" choices={PRIORITIES} value={parent?.priority ?? "medium"} />
        <Field label="Keep for" name="duration" choices={[["", unlessChosen], ...DURATION_CHOICES]} />
      </div>
      <Labels />
      <AnchorPicker anchors={anchor ? [{ id: anchor, path: anchor }] : []} />
      <div class="fields">
        <Picker label="Depends on" name="depends_on" of="tasks" />
        <Picker
          label="Part of"
          name="parent"
          of="tasks"
          picked={parent && [{ value: parent.id, label: parent.title }]}
          single
        />
      </div>
    </Dialog>
  );
}

function dependenciesOf({ depends_on, blockers, expired_dependencies = [], handover = [] }: TaskView): Pick[] {
  const titles = new Map([
    ...handover.map(({ task_id, title }) => [task_id, `${title} (finished)`] as const),
    ...expired_dependencies.map(({ id, title }) => [id, `${title} (expired)`] as const),
    ...blockers.map(({ id, title }) => [id, title] as const),
  ]);
  return depends_on.map((id) => ({ value: id, label: titles.get(id) ?? `${id} (finished)` }));
}

export function EditTask({ task }: { task: TaskView }): Html {
  const { id, revision, parent, parent_title } = task;
  const parents = parent ? [{ value: parent, label: parent_title ?? parent }] : [];
  return (
    <Dialog title="Edit task" action={useVisit().toTask(id)} values={{ revision }} submit="Save">
      <Field label="Title" name="title" value={task.title} required tracked />
      <Field label="Context" name="context" value={task.context} rows={6} tracked />
      <div class="fields">
        <Field label="Priority" name="priority" choices={PRIORITIES} value={task.priority} tracked />
        <KeepFor current={task.duration} />
      </div>
      <Labels task={task} />
      <AnchorPicker anchors={task.anchors} />
      <div class="fields">
        <Picker label="Depends on" name="depends_on" of="tasks" picked={dependenciesOf(task)} />
        <Picker label="Part of" name="parent" of="tasks" picked={parents} single />
      </div>
    </Dialog>
  );
}

export function FinishTask({ task }: { task: TaskView }): Html {
  const { id, title, revision, progress } = task;
  const open = progress ? progress.total - progress.done : 0;
  return (
    <Dialog
      title="Finish this task?"
      action={useVisit().toTask(id, "move")}
      values={{ status: "done", revision }}
      submit="Finish and delete"
      destroys
    >
      <p class="quote">{title}</p>
      <p class="muted">
        Finishing a task takes it off the board for good. Its notes go to its parent and to the tasks that depend on it,
        and a record of it stays for 90 days.
      </p>
      {open > 0 && <p>It still has {count(open, "open subtask")}.</p>}
      {task.waiting && <p>It still has {count(task.questions.length, "open question")}.</p>}
      <Override task={task} />
    </Dialog>
  );
}
