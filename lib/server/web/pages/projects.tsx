import { Hono } from "hono";
import { projectList } from "../../../tools/admin/projects.ts";
import type { AppEnv } from "../../http/env.ts";
import { unlessUnchanged } from "../live.ts";
import { NothingIndexed } from "../parts/getting-started.tsx";
import { page } from "../parts/layout.tsx";
import { Table, When } from "../parts/text.tsx";
import { projectPage } from "../visit.ts";

export const projects = new Hono<AppEnv>()
  .get("/", (c) => {
    const [only, another] = c.var.visit.visitor.projects;
    return c.redirect(only && !another ? projectPage(only) : "/projects");
  })

  .get("/projects", unlessUnchanged, async (c) => {
    const { projects } = await c.var.visit.call(projectList);
    if (projects.length === 0) {
      return page(c, { title: "Projects", live: true }, <NothingIndexed title="There are no projects yet" />);
    }
    return page(
      c,
      { title: "Projects", live: true },
      <div class="panel">
        <Table columns={["Project", "Repository", "Default ref", "Last indexed"]}>
          {projects.map(({ id, remote, default_ref, indexed_at }) => (
            <tr>
              <td>
                <a href={projectPage(id)}>
                  <strong>{id}</strong>
                </a>
              </td>
              <td class="muted">{remote ?? "No remote"}</td>
              <td>
                {default_ref ? <span class="tag">{default_ref}</span> : <span class="tag warn">Not indexed</span>}
              </td>
              <td>{indexed_at && <When at={indexed_at} />}</td>
            </tr>
          ))}
        </Table>
      </div>,
    );
  });
