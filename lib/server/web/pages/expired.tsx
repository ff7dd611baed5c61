import { Hono } from "hono";
import { kanbanExpired } from "../../../tools/board/kanban-expired.ts";
import type { AppEnv } from "../../http/env.ts";
import { unlessUnchanged } from "../live.ts";
import { page } from "../parts/layout.tsx";
import { Restore } from "../parts/tasks.tsx";
import { Empty, Table, Until, When } from "../parts/text.tsx";

export const expired = new Hono<AppEnv>().get("/expired", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const { tasks } = await visit.call(kanbanExpired);
  const heading = (
    <>
      <a href={visit.to("board")}>Board</a> <span class="muted">/</span> Expired
    </>
  );
  return page(
    c,
    { title: "Expired tasks", heading, live: true },
    tasks.length === 0 ? (
      <Empty icon="clock" title="No task has expired lately">
        <p>A task that expires unfinished waits here for 30 days, and can be restored with its notes.</p>
      </Empty>
    ) : (
      <div class="panel">
        <Table columns={["Task", "Expired", "Time to restore", "Actions"]}>
          {tasks.map(({ id, title, expired_at, restorable_until }) => (
            <tr id={`expired-${id}`}>
              <td>
                <a href={visit.toTask(id)}>{title}</a>
              </td>
              <td>
                <When at={expired_at} />
              </td>
              <td class="muted">{restorable_until ? <Until at={restorable_until} /> : "Its text is gone"}</td>
              <td class="actions">{restorable_until && <Restore id={id} />}</td>
            </tr>
          ))}
        </Table>
      </div>
    ),
  );
});
