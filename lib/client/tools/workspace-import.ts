import * as z from "zod";
import type { Send } from "../../indexing/upload/send.ts";
import { HiveError } from "../../model/errors.ts";
import { oneLine, plural } from "../../model/text.ts";
import { memberAdd, memberList } from "../../tools/admin/members.ts";
import { projectLink, projectList } from "../../tools/admin/projects.ts";
import { refSetDefault } from "../../tools/admin/refs.ts";
import { wellImport } from "../../tools/admin/wells-transfer.ts";
import { boardImport, type ImportReport, renderImport } from "../../tools/board/board-import.ts";
import { boardSettings } from "../../tools/board/board-settings.ts";
import { defineLocalTool } from "../local-tool.ts";
import { everyPage } from "../pages.ts";
import { readWorkspaceFile, type WorkspaceFile } from "../workspace-file.ts";
import { importEntries, readText } from "./task-import.ts";

/** Room for tens of thousands of entries. The file is sent in pages, so this bounds only the client's memory. */
const FILE_BYTES = 256 * 1024 * 1024;

interface Imported {
  projects: ({ id: string; wells: number } & ImportReport)[];
  members: number;
  /** What the file has and the workspace did not take, with the reason. */
  left_out: string[];
}

/** Something that the workspace refuses is reported, and does not keep the rest of the file out. */
async function attempt(what: string, step: Promise<unknown>, { left_out }: Imported): Promise<boolean> {
  try {
    await step;
    return true;
  } catch (error) {
    if (!(error instanceof HiveError && ["conflict", "forbidden", "not_found"].includes(error.code))) throw error;
    left_out.push(`${what}: ${error.message}`);
    return false;
  }
}

async function importProjects(file: WorkspaceFile, force: boolean, send: Send, result: Imported): Promise<void> {
  const existing = await everyPage(
    (cursor) => send(projectList, { cursor }),
    (page) => page.projects,
  );
  for (const { id: project, default_ref, repository_id, task_duration, wells, entries } of file.projects) {
    const { warnings: _warnings, ...board } = await importEntries(send, entries, { project, force });
    let created = 0;
    for (const well of wells) created += Number((await send(wellImport, { project, well })).created);
    result.projects.push({ id: project, wells: created, ...board });

    const before = existing.find(({ id }) => id === project);
    if (default_ref && !before?.default_ref) {
      await attempt(`The default ref of ${project}`, send(refSetDefault, { project, name: default_ref }), result);
    }
    if (task_duration) {
      await attempt(`The task duration of ${project}`, send(boardSettings, { project, task_duration }), result);
    }
    if (repository_id && !before?.repository_id) {
      await attempt(`The link of ${project}`, send(projectLink, { name: project, repository_id }), result);
    }
  }
}

async function importMembers({ members }: WorkspaceFile, send: Send, result: Imported): Promise<void> {
  const known = await everyPage(
    (cursor) => send(memberList, { cursor }),
    (page) => page.members,
  );
  for (const { projects: project, ...member } of members) {
    const isKnown = known.some(
      ({ name, email, subject }) => name === member.name && (email ?? subject) === (member.email ?? member.subject),
    );
    if (isKnown) continue;
    if (await attempt(`The member ${member.name}`, send(memberAdd, { ...member, project }), result)) result.members++;
  }
}

export const workspaceImport = defineLocalTool({
  name: "kairos_import",
  description: "Restore what `kairos export` wrote, into any workspace. It is safe to repeat.",
  command: "import",
  effect: "write",
  scope: "workspace",
  input: {
    file: z.string().default("-").describe("The file, or - for standard input"),
    force: boardImport.input.force,
  },
  positional: ["file"],

  async run({ file: path, force, agent_id }, session) {
    const file = readWorkspaceFile(await readText(path, session.cwd, FILE_BYTES));
    const send = session.sender(await session.workspace(), agent_id);
    const result: Imported = { projects: [], members: 0, left_out: [] };
    // Members come first, so that a token which may not add them is refused before anything has changed.
    if (file.members.length > 0) await importMembers(file, send, result);
    await importProjects(file, force, send, result);
    return result;
  },

  render: ({ projects, members, left_out }) =>
    [
      ...projects.map((one) => `${one.id}: ${plural(one.wells, "new well")}; tasks and memory: ${renderImport(one)}`),
      `${plural(members, "new member")}. Run \`kairos ingest\` in each project to rebuild its index.`,
      ...left_out.map((reason) => `Left out. ${oneLine(reason)}`),
    ].join("\n"),
});
