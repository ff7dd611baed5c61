import { projectPage, useVisit, withQuery } from "../visit.ts";
import { Form } from "./controls.tsx";
import type { Html } from "./html.ts";
import { Icon, type IconName, Logo } from "./icon.tsx";

interface Destination {
  label: string;
  icon: IconName;
  page: string;
}

const PROJECT_MENU: Destination[] = [
  { label: "Overview", icon: "overview", page: "" },
  { label: "Board", icon: "board", page: "board" },
  { label: "Finished", icon: "done", page: "finished" },
  { label: "Catchup", icon: "catchup", page: "catchup" },
  { label: "Memory", icon: "memory", page: "memory" },
  { label: "Search", icon: "search", page: "search" },
  { label: "Source", icon: "source", page: "source" },
  { label: "References", icon: "references", page: "references" },
  { label: "Trace", icon: "trace", page: "trace" },
  { label: "Changes", icon: "branch", page: "changes" },
  { label: "Activity", icon: "activity", page: "activity" },
  { label: "Connect an agent", icon: "connect", page: "connect" },
];

/** The pages that have no item of their own, and the item that stands for them. */
const SECTIONS = new Map([
  ["tasks", "board"],
  ["expired", "board"],
  ["explore", "search"],
]);

function sectionOf(pathname: string): string {
  const page = pathname.split("/")[3] ?? "";
  return SECTIONS.get(page) ?? page;
}

function Item({ label, icon, href, current }: { label: string; icon: IconName; href: string; current: boolean }): Html {
  return (
    <a href={href} id={`to-${icon}`} aria-current={current ? "page" : undefined}>
      <Icon name={icon} />
      {label}
    </a>
  );
}

function ProjectSwitcher({ project }: { project: string | undefined }): Html {
  return (
    <details class="menu switcher">
      <summary>
        <Logo />
        <span class="clip">{project ?? "Kairos Hive"}</span>
        <Icon name="down" />
      </summary>
      <div>
        {useVisit().visitor.projects.map((id) => (
          <a href={projectPage(id)}>{id}</a>
        ))}
        <a href="/projects">All projects</a>
      </div>
    </details>
  );
}

export function Sidebar(): Html {
  const visit = useVisit();
  const { projects, csrf } = visit.visitor;
  const { pathname } = visit.url;
  const project = visit.project || (projects.length === 1 ? projects[0] : undefined);
  const section = visit.project ? sectionOf(pathname) : undefined;
  const workspaceItem = (label: string, icon: IconName, href: string): Html => (
    <Item label={label} icon={icon} href={href} current={pathname === href} />
  );
  return (
    <header class="sidebar">
      <ProjectSwitcher project={project} />
      <nav aria-label="Pages">
        {project &&
          PROJECT_MENU.map(({ label, icon, page }) => {
            const href = withQuery(projectPage(project, page), { ref: visit.query.ref });
            return <Item label={label} icon={icon} href={href} current={page === section} />;
          })}
        <p>Workspace</p>
        {workspaceItem("Projects", "folder", "/projects")}
        {visit.managesAccounts && [
          workspaceItem("Tokens", "token", "/admin/tokens"),
          workspaceItem("Members", "person", "/admin/members"),
        ]}
        {visit.caller.role === "admin" && workspaceItem("All activity", "clock", "/admin/activity")}
      </nav>
      <div class="account">
        <span class="clip">{visit.caller.name}</span>
        {visit.caller.name !== visit.caller.role && <span class="tag">{visit.caller.role}</span>}
        {csrf && (
          <Form action="/sign-out" leavesPage>
            <button type="submit" class="quiet" aria-label="Sign out" title="Sign out">
              <Icon name="out" />
            </button>
          </Form>
        )}
      </div>
    </header>
  );
}
