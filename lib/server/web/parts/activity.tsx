import { MEMORY_TYPES } from "../../../model/board.ts";
import type { activityList } from "../../../tools/admin/activity.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import { projectPage, useVisit, withQuery } from "../visit.ts";
import type { Html } from "./html.ts";
import { Icon, type IconName } from "./icon.tsx";
import { When } from "./text.tsx";

type Line = ResultOf<typeof activityList>["activity"][number];

const ICONS: Record<string, IconName> = {
  task: "board",
  memory: "memory",
  session: "catchup",
  ref: "branch",
  token: "token",
  member: "person",
  project: "folder",
};

/** The actions that do not read well as `<verb> <noun>`. */
const WORDING: Record<string, string> = {
  "task.noted": "left a note on",
  "task.asked": "asked a question on",
  "task.answered": "answered a question on",
  "task.note_removed": "removed a note from",
  "task.expired": "cleared the expired task",
  "session.wrapped": "wrapped up a session",
  "ref.published": "indexed",
  "ref.made_default": "set the default ref to",
};

function What({ line: { project, action, subject, detail } }: { line: Line }): Html {
  const visit = useVisit();
  const [noun, verb = ""] = action.split(".");
  const wording = WORDING[action] ?? `${verb.replaceAll("_", " ")} ${noun}`;
  if (noun === "session") return <span class="muted">{wording}</span>;
  const isVisible = project !== undefined && visit.visitor.projects.includes(project);
  if (noun === "memory") {
    // The detail is the entry's type, or the id of what superseded it.
    const type = MEMORY_TYPES.find((known) => known === detail) ?? "memory";
    const entry = `${type === "axiom" ? "an" : "a"} ${type}`;
    const href = isVisible && verb !== "deleted" && withQuery(projectPage(project, "memory"), { id: subject });
    return (
      <>
        <span class="muted">{verb}</span> {href ? <a href={href}>{entry}</a> : entry}
      </>
    );
  }
  // The page of a task that has ended says how it did.
  const hasPage = noun === "task" && isVisible;
  const href = hasPage && projectPage(project, `tasks/${encodeURIComponent(subject)}`);
  const name = noun === "task" ? detail : subject;
  return (
    <>
      <span class="muted">{wording}</span>{" "}
      {href ? <a href={withQuery(href, { ref: visit.query.ref })}>{name}</a> : name}{" "}
      {noun !== "task" && detail && <span class="muted">({detail})</span>}
    </>
  );
}

/** The token's name leads to all that its agents did, and the agent's to its own work. */
function Who({ line: { actor, agent_id }, page }: { line: Line; page: string }): Html {
  const { ref } = useVisit().query;
  return (
    <strong>
      <a href={withQuery(page, { actor, ref })}>{actor}</a>
      {agent_id && ["/", <a href={withQuery(page, { actor, agent: agent_id, ref })}>{agent_id}</a>]}
    </strong>
  );
}

function Where({ project }: { project: string }): Html {
  if (!useVisit().visitor.projects.includes(project)) return <span class="tag">{project}</span>;
  return (
    <a class="tag" href={projectPage(project, "activity")}>
      {project}
    </a>
  );
}

export function ActivityLines({ lines, isFiltered }: { lines: Line[]; isFiltered?: boolean }): Html {
  const visit = useVisit();
  const page = visit.project ? projectPage(visit.project, "activity") : "/admin/activity";
  if (lines.length === 0 && isFiltered) return <p class="vacant">Nothing in the last 30 days matches.</p>;
  if (lines.length === 0) return <p class="vacant">Nothing in the last 30 days. What agents change will show here.</p>;
  return (
    <ul class="rows activity">
      {lines.map((line) => (
        <li id={`activity-${line.id}`}>
          <Icon
            name={line.action === "task.finished" ? "done" : (ICONS[line.action.split(".")[0] ?? ""] ?? "activity")}
          />
          <span class="grow">
            <Who line={line} page={page} /> <What line={line} />
          </span>
          {!visit.project && line.project && <Where project={line.project} />}
          <When at={line.at} />
        </li>
      ))}
    </ul>
  );
}
