import type { Priority, Status } from "../../../model/board.ts";
import type { AnchorView } from "../../../tools/board/anchors.ts";
import { kanbanUpdate } from "../../../tools/board/kanban-update.ts";
import type { SlimTask, TaskView } from "../../../tools/board/task-view.ts";
import { tagLabel } from "../format.ts";
import { useVisit, type Visit } from "../visit.ts";
import { Form } from "./controls.tsx";
import type { Html, Wrapping } from "./html.ts";
import { Icon } from "./icon.tsx";

export const STATUS_NAMES: Record<Status, string> = { todo: "Todo", doing: "Doing", review: "Review", done: "Done" };

export function PriorityMark({ priority }: { priority: Priority }): Html {
  return (
    <span class={`priority ${priority}`}>
      <Icon name={priority} />
      {priority}
    </span>
  );
}

export function Holder({ name, lapsed }: { name: string; lapsed?: boolean }): Html {
  return (
    <span class={lapsed ? "tag warn" : "tag holder"} title={name}>
      <Icon name="person" />
      <span class="clip">{name}</span>
      {lapsed && "· claim lapsed"}
    </span>
  );
}

/** What someone should know about a task before they pick it up. */
export function TaskMarks({ task }: { task: TaskView }): Html {
  const visit = useVisit();
  const { holder, lease, assignee, progress, blockers, anchors, tags } = task;
  const has = (state: AnchorView["state"]): boolean => anchors.some((anchor) => anchor.state === state);
  return (
    <>
      {holder && <Holder name={holder} lapsed={lease?.state === "lapsed"} />}
      {task.waiting && <span class="tag warn">Waits for an answer</span>}
      {assignee && (
        <a class="tag" href={visit.to("board", { assignee })} title={`Assigned to ${assignee}`}>
          <span class="clip">For {assignee}</span>
        </a>
      )}
      {progress && (
        <a class={progress.done === progress.total ? "tag good" : "tag"} href={visit.to("board", { parent: task.id })}>
          {progress.done}/{progress.total} subtasks
        </a>
      )}
      {blockers.length > 0 && (
        <span class="tag bad" title={blockers.map(({ title }) => title).join("\n")}>
          <Icon name="blocked" />
          Blocked by {blockers.length}
        </span>
      )}
      {progress?.expired && <span class="tag warn">{progress.expired} expired</span>}
      {task.expired_dependencies && <span class="tag warn">Dependency expired</span>}
      {task.stale && <span class="tag warn">Stale</span>}
      {has("changed") && <span class="tag warn">Code changed</span>}
      {has("gone") && <span class="tag bad">Code gone</span>}
      {tags.map((tag) => (
        <a class="tag" href={visit.to("board", { tag })}>
          <span class="clip">{tagLabel(tag)}</span>
        </a>
      ))}
    </>
  );
}

export function TaskRow({ task, children }: Wrapping<{ task: SlimTask }>): Html {
  return (
    <li>
      <span role="img" aria-label={STATUS_NAMES[task.status]}>
        <Icon name={task.status} />
      </span>
      <a class="grow" href={useVisit().toTask(task.id)}>
        {task.title}
      </a>
      {children}
      {task.status !== "done" && <PriorityMark priority={task.priority} />}
    </li>
  );
}

export function isHeldByAnother({ lease, holder }: TaskView, visit: Visit): boolean {
  return lease?.state === "active" && holder !== visit.agent;
}

/** On a page that refreshes, give it an `id` that names the holder: a tick is then for that claim alone. */
export function Override({ task, id }: { task: TaskView; id?: string }): Html | null {
  if (!isHeldByAnother(task, useVisit())) return null;
  return (
    <label class="check" id={id}>
      <input type="checkbox" name="force" value="true" autocomplete="off" />
      Override the claim of {task.holder}
    </label>
  );
}

export function Restore({ id }: { id: string }): Html | null {
  const visit = useVisit();
  if (!visit.may(kanbanUpdate)) return null;
  return (
    <Form action={visit.toTask(id, "restore")} values={{ next: visit.here() }}>
      <button type="submit">Restore</button>
    </Form>
  );
}

export function TaskHeading({ id }: { id: string }): Html {
  return (
    <>
      <a href={useVisit().to("board")}>Board</a> <span class="muted">/</span> {id}
    </>
  );
}
