import type { FinishedView } from "../../../tools/board/kanban-finished.ts";
import type { Origin } from "../../../tools/board/task-view.ts";
import { count, traceTerm } from "../format.ts";
import { useVisit } from "../visit.ts";
import type { Html } from "./html.ts";
import { Icon } from "./icon.tsx";
import { Commit, When } from "./text.tsx";

/** In a list. A task's own page has them all. */
const DEFINITIONS_LISTED = 4;

/** Where a task's work is, and whether the default ref has it. */
export function WorkPlace({ branch, commit, dirty, pull_request, landed }: Origin & { landed?: boolean }): Html {
  return (
    <>
      {branch && (
        <span class="tag" title={branch}>
          <Icon name="branch" />
          <span class="clip">{branch}</span>
        </span>
      )}
      {pull_request && <span class="tag">Pull request {pull_request}</span>}
      <Commit commit={commit ?? null} dirty={dirty} />
      {landed !== undefined && <span class={landed ? "tag good" : "tag warn"}>{landed ? "Landed" : "Not landed"}</span>}
    </>
  );
}

export function ChangedDefinitions({ task, most }: { task: FinishedView; most?: number }): Html {
  const visit = useVisit();
  const { id, definitions = [], more_definitions } = task;
  const shown = definitions.slice(0, most);
  const unlisted = definitions.length - shown.length;
  return (
    <p class="anchor">
      {shown.map(({ source_path: path, qualified_name: name, change }) => (
        <a href={visit.to("references", { term: change === "removed" ? name : traceTerm(path, path, name) })}>
          {change === "removed" ? <s>{name}</s> : name}
        </a>
      ))}
      {unlisted > 0 && <a href={visit.toTask(id)}>and {count(unlisted)} more</a>}
      {unlisted === 0 && more_definitions && "and more"}
    </p>
  );
}

/** A finished task in a list, with the last thing that was noted on it. */
export function FinishedRow({ task }: { task: FinishedView }): Html {
  const visit = useVisit();
  const { id, title, finished_by, finished_at, worker, notes } = task;
  const agent = worker ?? finished_by;
  const lastNote = notes.at(-1);
  return (
    <li id={`finished-${id}`}>
      <p>
        <Icon name="done" /> <a href={visit.toTask(id)}>{title}</a>
      </p>
      <div class="byline">
        <a class="clip" href={visit.to("finished", { agent })}>
          {agent}
        </a>
        <When at={finished_at} /> <WorkPlace {...task} />
      </div>
      <ChangedDefinitions task={task} most={DEFINITIONS_LISTED} />
      {lastNote && <p class="quote prose muted">{lastNote.text}</p>}
    </li>
  );
}
