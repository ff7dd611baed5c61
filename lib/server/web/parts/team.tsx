/** The part of a project's first page that tells a lead what needs them. */
import { OPEN_STATUSES } from "../../../model/board.ts";
import { DAY, iso } from "../../../model/time.ts";
import { kanbanExpired } from "../../../tools/board/kanban-expired.ts";
import { kanbanFinished } from "../../../tools/board/kanban-finished.ts";
import { kanbanList } from "../../../tools/board/kanban-list.ts";
import { kanbanQuestions } from "../../../tools/board/kanban-questions.ts";
import type { TaskView } from "../../../tools/board/task-view.ts";
import { workInProgress } from "../../../tools/changes/work-in-progress.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import { count } from "../format.ts";
import { useVisit, type Visit } from "../visit.ts";
import { teamCollision } from "./collisions.tsx";
import { FinishedRow, WorkPlace } from "./finished.tsx";
import type { Html } from "./html.ts";
import { Icon } from "./icon.tsx";
import { Question } from "./notes.tsx";
import { Holder, TaskRow } from "./tasks.tsx";
import { Banner, List, When } from "./text.tsx";

/** Of each list, until "See all" is chosen. */
const ROWS_SHOWN = 6;
const FINISHED_COUNTED = 100;
const WEEK = 7 * DAY;
const EXPIRES_SOON = 2 * DAY;

export interface Team {
  questions: ResultOf<typeof kanbanQuestions>;
  columns: ResultOf<typeof kanbanList>[];
  expired: ResultOf<typeof kanbanExpired>;
  finished: ResultOf<typeof kanbanFinished>;
  work: ResultOf<typeof workInProgress>;
}

/** The day on which "this week" starts. */
function weekAgo({ now }: Visit): string {
  return iso(now - WEEK).slice(0, "2027-01-31".length);
}

export async function readTeam(visit: Visit): Promise<Team> {
  const [questions, expired, finished, work, ...columns] = await Promise.all([
    visit.call(kanbanQuestions),
    visit.call(kanbanExpired),
    visit.call(kanbanFinished, { since: weekAgo(visit), limit: FINISHED_COUNTED }),
    visit.call(workInProgress),
    ...OPEN_STATUSES.map((status) => visit.call(kanbanList, { status })),
  ]);
  return { questions, columns, expired, finished, work };
}

/** Why a task will not get done as things stand, if it will not. */
function troubleWith(task: TaskView, now: number): string | undefined {
  if (task.lease?.state === "lapsed") return "Claim lapsed";
  if (task.expired_dependencies) return "Dependency expired";
  if (task.progress?.expired) return "Subtask expired";
  if (task.status !== "todo" && task.blockers.length > 0) return "Blocked";
  const isKeptAlive = task.lease !== null || task.waiting;
  if (!isKeptAlive && task.expires_at && Date.parse(task.expires_at) - now < EXPIRES_SOON) return "Expires soon";
  return task.stale ? "Stale" : undefined;
}

/** A list that shows its start, and all of itself under `?all=name`. */
function Short({ name, rows, ...list }: { name: string } & Parameters<typeof List>[0]): Html {
  const visit = useVisit();
  const shown = visit.query.all === name ? rows : rows.slice(0, ROWS_SHOWN);
  return (
    <div id={name}>
      <List total={rows.length} all={`${visit.here({ all: name })}#${name}`} {...list} rows={shown} />
    </div>
  );
}

function Stuck({ team: { columns, expired } }: { team: Team }): Html {
  const visit = useVisit();
  const tasks = columns.toReversed().flatMap((column) => column.tasks);
  const open = tasks.flatMap((task) => {
    const trouble = troubleWith(task, visit.now);
    if (!trouble) return [];
    return (
      <TaskRow task={task}>
        {task.holder && <Holder name={task.holder} />}
        <span class="tag warn">{trouble}</span>
      </TaskRow>
    );
  });
  const lost = expired.tasks
    .filter(({ expired_at }) => visit.now - Date.parse(expired_at) < WEEK)
    .map(({ id, title, expired_at }) => (
      <li>
        <Icon name="clock" />
        <a class="grow" href={visit.toTask(id)}>
          {title}
        </a>
        <span class="tag warn">Expired</span>
        <When at={expired_at} />
      </li>
    ));
  const unread = columns.reduce((sum, { total }) => sum + total, 0) - tasks.length;
  return (
    <>
      <Short name="stuck" title="Stuck and lapsed" rows={[...open, ...lost]} style="rows" none="Nothing is stuck." />
      {unread > 0 && <Banner text={`The ${count(unread)} least urgent tasks were not checked.`} />}
    </>
  );
}

function AtWork({ team: { columns, work } }: { team: Team }): Html {
  const visit = useVisit();
  const held = columns.flatMap(({ tasks }) => tasks).filter(({ lease }) => lease?.state === "active");
  const tasks = held.map((task) => (
    <TaskRow task={task}>
      {task.waiting && <span class="tag warn">Waits</span>}
      <WorkPlace branch={task.branch} />
      <Holder name={task.holder ?? ""} />
    </TaskRow>
  ));
  const refs = work.refs.map(({ ref, writer, file_count, indexed_at }) => (
    <li>
      <Icon name="branch" />
      <a class="grow" href={visit.to("changes", { ref })}>
        {ref}
      </a>
      <span class="muted">{count(file_count, "file")}</span>
      <Holder name={writer} />
      <When at={indexed_at} />
    </li>
  ));
  const total = tasks.length + work.totals.refs;
  const none = "Nobody holds a task or is changing code.";
  return (
    <Short name="at-work" title="Who is on what" rows={[...tasks, ...refs]} total={total} style="rows" none={none} />
  );
}

export function TeamPanels({ team }: { team: Team }): Html {
  const visit = useVisit();
  const { questions, finished, work } = team;
  return (
    <div class="halves even">
      <div class="stack">
        <Short
          name="questions"
          title="Open questions"
          rows={questions.questions.map((question) => <Question question={question} />)}
          total={questions.total}
          none="Nobody is waiting for an answer."
        />
        <List
          title="Collisions"
          rows={work.overlaps.slice(0, ROWS_SHOWN).map(teamCollision)}
          total={work.totals.overlaps}
          all={visit.to("changes", { ref: "" })}
          none="None was found."
        />
        <Stuck team={team} />
      </div>
      <div class="stack">
        <AtWork team={team} />
        <List
          title={finished.cursor ? `Finished this week (the last ${FINISHED_COUNTED})` : "Finished this week"}
          rows={finished.tasks.slice(0, ROWS_SHOWN).map((task) => <FinishedRow task={task} />)}
          total={finished.tasks.length}
          all={visit.to("finished", { since: weekAgo(visit) })}
          none="No task was finished in the last 7 days."
        />
      </div>
    </div>
  );
}
