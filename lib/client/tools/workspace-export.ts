import { lstatSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import type { Send } from "../../indexing/upload/send.ts";
import type { Duration } from "../../model/board.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { projectIdSchema } from "../../model/names.ts";
import { inertJson, plural } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { memberList } from "../../tools/admin/members.ts";
import { projectList } from "../../tools/admin/projects.ts";
import { wellExport } from "../../tools/admin/wells-transfer.ts";
import { boardExport } from "../../tools/board/board-export.ts";
import { defineLocalTool } from "../local-tool.ts";
import { everyPage } from "../pages.ts";
import { readWorkspaceFile, WORKSPACE_FORMAT, type WorkspaceFile } from "../workspace-file.ts";

interface Exported {
  counts: Record<"projects" | "entries" | "wells" | "members", number>;
  /** The file that was written, or else its content. */
  path?: string;
  workspace?: WorkspaceFile;
}

async function readMembers(send: Send): Promise<WorkspaceFile["members"]> {
  const members = await everyPage(
    (cursor) => send(memberList, { cursor }),
    (page) => page.members,
  ).catch((error: unknown) => {
    if (!(error instanceof HiveError && error.code === "forbidden")) throw error;
    throw new HiveError("forbidden", "Only an admin of every project may export the whole workspace. Pass --project.");
  });
  return members.map(({ name, role, email, subject, projects }) => ({
    name,
    role: role as WorkspaceFile["members"][number]["role"],
    email: email ?? undefined,
    subject: subject ?? undefined,
    projects: projects ?? undefined,
  }));
}

async function readProjects(send: Send, only?: string): Promise<WorkspaceFile["projects"]> {
  const all = await everyPage(
    (cursor) => send(projectList, { cursor }),
    (page) => page.projects,
  );
  const wanted = all.filter(({ id }) => id === (only ?? id));
  if (only && wanted.length === 0) {
    throw new HiveError("not_found", `There is no project "${only}". \`kairos project list\` names them.`);
  }
  const projects: WorkspaceFile["projects"] = [];
  for (const { id: project, default_ref, repository_id } of wanted) {
    let task_duration: Duration | undefined;
    const entries = await everyPage(
      (cursor) => send(boardExport, { project, cursor }),
      (page) => {
        task_duration = page.task_duration;
        return page.entries;
      },
    );
    projects.push({
      id: project,
      default_ref: default_ref ?? undefined,
      repository_id: repository_id ?? undefined,
      wells: await everyPage(
        (cursor) => send(wellExport, { project, cursor }),
        (page) => page.wells,
      ),
      task_duration,
      entries,
    });
  }
  return projects;
}

/** The ordinary file that a path names or would name. A pipe, a device and a link to nothing have none. */
function fileAt(path: string): string | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return path;
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? realpathSync(path) : undefined;
}

/** What a backup has that is worth keeping: the ids of entries that have yet to expire, and wells. */
function contentsOf({ entries, wells }: WorkspaceFile["projects"][number]): string[] {
  const kept = (entries as { id?: string; expires_at?: string }[]).filter(
    ({ expires_at }) => !expires_at || Date.parse(expires_at) > Date.now(),
  );
  return [...kept.map(({ id }) => id ?? ""), ...wells.map(({ name }) => `well ${name}`)];
}

function backupAt(path: string): WorkspaceFile | undefined {
  try {
    const file = fileAt(path);
    return file ? readWorkspaceFile(readFileSync(file, "utf8")) : undefined;
  } catch {
    return undefined;
  }
}

/** A board that has nothing of what its backup has was lost, and the backup is all that is left of it. */
function requireSameBoards(path: string, projects: WorkspaceFile["projects"]): void {
  const entries = projects.flatMap((project) => project.entries as { id?: string }[]);
  const present = new Set([...entries.map(({ id }) => id), ...projects.flatMap(contentsOf)]);
  for (const project of backupAt(path)?.projects ?? []) {
    const contents = contentsOf(project);
    if (contents.length === 0 || contents.some((id) => present.has(id))) continue;
    throw new HiveError(
      "conflict",
      `${path} holds ${plural(contents.length, "record")} of "${project.id}", and this export has none of them, so ` +
        "the file stays as it is. `kairos import` restores them. To replace it all the same, pass --force.",
    );
  }
}

/** A file is written aside and renamed, so that a full disk does not cost the last backup too. */
function save(path: string, text: string): void {
  try {
    const file = fileAt(path);
    writeFileSync(file ? `${file}.new` : path, text, { mode: 0o600 });
    if (file) renameSync(`${file}.new`, file);
  } catch (error) {
    throw new HiveError("invalid", `${path} cannot be written (${messageOf(error)}).`);
  }
}

export const workspaceExport = defineLocalTool({
  name: "kairos_export",
  description: "Write all that an ingest cannot rebuild: projects, tasks, memory, wells and members.",
  command: "export",
  effect: "read",
  scope: "workspace",
  input: {
    file: z.string().default("-").describe("The file, or - for standard output"),
    project: projectIdSchema.optional().describe("Only this project, and no members"),
    force: z.boolean().default(false).describe("Replace a backup although the board has nothing of it"),
  },
  positional: ["file"],

  async run({ file, project, force }, session): Promise<Exported> {
    const send = session.sender(await session.workspace());
    const members = project ? [] : await readMembers(send);
    const projects = await readProjects(send, project);
    const workspace = { ...WORKSPACE_FORMAT, exported_at: iso(Date.now()), members, projects };
    const total = (part: "entries" | "wells"): number => projects.reduce((sum, one) => sum + one[part].length, 0);
    const counts = {
      projects: projects.length,
      entries: total("entries"),
      wells: total("wells"),
      members: members.length,
    };
    if (file === "-") return { counts, workspace };
    const path = resolve(session.cwd, file);
    if (!force) requireSameBoards(path, projects);
    save(path, `${inertJson(workspace, 2)}\n`);
    return { counts, path };
  },

  render({ counts: { projects, entries, wells, members }, path, workspace }) {
    if (!path) return inertJson(workspace, 2);
    const parts = [plural(projects, "project"), plural(entries, "board record"), plural(wells, "well")];
    return `Wrote ${parts.join(", ")} and ${plural(members, "member")} to ${path}.`;
  },
});
