import { statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import type { ExportedFinished, ExportedTask, PortableRecord } from "../../board/portable.ts";
import { TASK_FORMATS, type TaskFormat, writeTaskFile } from "../../board/task-file.ts";
import type { ExportKind } from "../../model/board-store.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { boardExport } from "../../tools/board/board-export.ts";
import { defineLocalTool } from "../local-tool.ts";
import { everyPage } from "../pages.ts";

interface Exported {
  project: string;
  format: TaskFormat;
  count: number;
  /** The file that was written, or else the tasks themselves. */
  path?: string;
  tasks?: ExportedTask[];
  /** The finished tasks that those have a hand-over or their progress from. */
  finished?: ExportedFinished[];
}

export const taskExport = defineLocalTool({
  name: "kairos_task_export",
  description: "Write every open task as Org or JSON. `kairos task import` reads either back without loss.",
  command: "task export",
  effect: "read",
  scope: "project",
  input: {
    file: z.string().optional().describe("By default, standard output"),
    format: z.enum(TASK_FORMATS).optional().describe("By default json for a .json file, else org"),
    force: z.boolean().default(false).describe("Replace a file although there are no tasks"),
  },
  positional: ["file"],

  async run(
    { file, format = /\.json$/i.test(file ?? "") ? "json" : "org", project, force },
    session,
  ): Promise<Exported> {
    const workspace = await session.workspace();
    const send = session.sender(workspace);
    const read = (kind: ExportKind): Promise<PortableRecord[]> =>
      everyPage(
        (cursor) => send(boardExport, { kind, cursor, project }),
        (page) => page.entries,
      );
    const tasks = (await read("task")).filter((record) => record.kind === "task");
    const open = new Set(tasks.map(({ id }) => id));
    const needed = new Set(tasks.flatMap(({ depends_on }) => depends_on));
    const finished = (await read("finished"))
      .filter((record) => record.kind === "finished")
      .filter(({ id, parent = "" }) => needed.has(id) || open.has(parent));

    const exported = { project: project ?? workspace.project, format, count: tasks.length };
    if (file === undefined || file === "-") return { ...exported, tasks, finished };
    const path = resolve(session.cwd, file);
    const text = writeTaskFile([...tasks, ...finished], format);
    const sizeBefore = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (tasks.length === 0 && sizeBefore > Buffer.byteLength(text) && !force) {
      throw new HiveError("conflict", `There are no open tasks, so ${file} stays as it is. To empty it, pass --force.`);
    }
    try {
      writeFileSync(path, text);
    } catch (error) {
      throw new HiveError("invalid", `${file} cannot be written (${messageOf(error)}).`);
    }
    return { ...exported, path };
  },

  render: ({ path, tasks = [], finished = [], count, format }) =>
    path ? `Wrote ${plural(count, "task")} to ${path}.` : writeTaskFile([...tasks, ...finished], format).slice(0, -1),
});
