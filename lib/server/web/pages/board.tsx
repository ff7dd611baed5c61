import { Hono } from "hono";
import { OPEN_STATUSES, type OpenStatus } from "../../../model/board.ts";
import { kanbanCreate } from "../../../tools/board/kanban-create.ts";
import { kanbanList } from "../../../tools/board/kanban-list.ts";
import { kanbanMove } from "../../../tools/board/kanban-move.ts";
import type { TaskView } from "../../../tools/board/task-view.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import type { AppEnv } from "../../http/env.ts";
import { count, tagLabel } from "../format.ts";
import { unlessUnchanged } from "../live.ts";
import { Filters, Form, Hidden } from "../parts/controls.tsx";
import { BlankDialog, OpensNew } from "../parts/dialog.tsx";
import type { Html } from "../parts/html.ts";
import { Icon } from "../parts/icon.tsx";
import { page } from "../parts/layout.tsx";
import { NewTask } from "../parts/task-dialogs.tsx";
import { PriorityMark, STATUS_NAMES, TaskMarks } from "../parts/tasks.tsx";
import { More, Tab, Until } from "../parts/text.tsx";
import { useVisit, type Visit } from "../visit.ts";

/** However large the board, the page holds no more than this of each column, most urgent first. */
const CARDS_PER_COLUMN = 100;

const WHEN_EMPTY: Record<OpenStatus, string> = {
  todo: "Nothing is waiting. Add a task here, or ask an agent to plan the work.",
  doing: "Nobody is working. An agent claims a task by moving it here.",
  review: "Nothing to review. Work waits here for a second look.",
};

const FILTERS = ["q", "tag", "assignee", "parent"];
/** A change of filter starts each column from its top. */
const FROM_THE_TOP = Object.fromEntries(OPEN_STATUSES.map((status) => [status, ""]));

function isFiltered({ query }: Visit): boolean {
  return FILTERS.some((name) => query[name] !== undefined);
}

function Card({ task }: { task: TaskView }): Html {
  const visit = useVisit();
  const moving = visit.may(kanbanMove) && {
    draggable: "true" as const,
    "data-move": visit.toTask(task.id, "move"),
    "data-finish": visit.to(`tasks/${encodeURIComponent(task.id)}/finish`, { next: visit.here() }),
  };
  return (
    <li class="card" id={`card-${task.id}`} {...moving}>
      {task.parent && <span class="parent clip">{task.parent_title ?? task.parent} ›</span>}
      <a id={`task-${task.id}`} href={visit.toTask(task.id)} draggable="false">
        {task.title}
      </a>
      <div class="marks">
        <TaskMarks task={task} />
      </div>
      <footer>
        <PriorityMark priority={task.priority} />
        <span class="mono grow">{task.id}</span>
        {task.expires_at && <Until at={task.expires_at} />}
      </footer>
    </li>
  );
}

function Column({ status, tasks, total, cursor }: ResultOf<typeof kanbanList> & { status: OpenStatus }): Html {
  const visit = useVisit();
  const isContinued = visit.query[status] !== undefined;
  return (
    <section class="column" data-status={status} aria-label={STATUS_NAMES[status]}>
      <h2>
        <Icon name={status} />
        {STATUS_NAMES[status]} <span class="muted">{count(total) + (isContinued ? " from here on" : "")}</span>
      </h2>
      {isContinued && <More href={visit.here({ [status]: "" })}>Back to the most urgent</More>}
      {tasks.length === 0 && (
        <p class="vacant">{isFiltered(visit) ? "No task here matches the filter." : WHEN_EMPTY[status]}</p>
      )}
      <ul id={`cards-${status}`}>
        {tasks.map((task) => (
          <Card task={task} />
        ))}
      </ul>
      {cursor && <More href={visit.here({ [status]: cursor })}>{count(total - tasks.length)} more</More>}
    </section>
  );
}

function Editing(): Html {
  const visit = useVisit();
  return (
    <>
      <p class="keys muted">
        Drag a card, or pick one with the arrow keys and move it with <kbd>Shift ←</kbd> or <kbd>Shift →</kbd>.{" "}
        <kbd>C</kbd> adds a task.
      </p>
      <div class="finish-zone" data-status="done">
        <Icon name="done" />
        Drop here to finish and delete
      </div>
      <Form id="move" action="" values={{ next: visit.here() }} />
    </>
  );
}

/** The filters that a tag on a card has set. Each leads to the board without it. */
function AppliedFilters({ tasks }: { tasks: TaskView[] }): Html | null {
  const { tag, assignee, parent } = useVisit().query;
  const labels = {
    tag: tag && tagLabel(tag),
    assignee: assignee && `For ${assignee}`,
    parent: parent && `Part of ${tasks[0]?.parent_title ?? parent}`,
  };
  const applied = Object.entries(labels).filter(([, label]) => label);
  if (applied.length === 0) return null;
  return (
    <nav class="tabs" aria-label="Filters to take off">
      {applied.map(([name, label]) => (
        <Tab query={{ ...FROM_THE_TOP, [name]: "" }} current>
          <span class="clip">{label}</span> ×
        </Tab>
      ))}
    </nav>
  );
}

function Actions(): Html {
  const visit = useVisit();
  const { q, tag, assignee, parent, ref } = visit.query;
  return (
    <>
      <Filters class="filter">
        <input
          type="search"
          name="q"
          value={q}
          aria-label="Filter by title, holder, assignee, tag or id"
          placeholder="Filter"
        />
        <Hidden values={{ tag, assignee, parent, ref }} />
      </Filters>
      <a class="button" href={visit.to("expired")}>
        Expired
      </a>
      {visit.may(kanbanCreate) && (
        <OpensNew href={visit.to("tasks/new")} blank="new-task">
          New task
        </OpensNew>
      )}
    </>
  );
}

export const board = new Hono<AppEnv>().get("/board", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const { q: containing, tag, assignee, parent } = visit.query;
  const filter = { containing, tags: tag && [tag], assignee, parent, limit: CARDS_PER_COLUMN };
  const columns = await Promise.all(
    OPEN_STATUSES.map(async (status) => ({
      ...(await visit.call(kanbanList, { ...filter, status, cursor: visit.query[status] })),
      status,
    })),
  );
  const mayEdit = visit.may(kanbanCreate);
  const dialogs = mayEdit && (
    <BlankDialog id="new-task">
      <NewTask />
    </BlankDialog>
  );
  return page(
    c,
    { title: "Board", actions: <Actions />, dialogs, wide: true, live: true },
    <>
      <AppliedFilters tasks={columns.flatMap(({ tasks }) => tasks)} />
      <div class="board" id="board">
        {columns.map((column) => (
          <Column {...column} />
        ))}
      </div>
      {mayEdit && <Editing />}
    </>,
  );
});
