import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, realpathSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { ROUTINES } from "../../board/prompts.ts";
import { messageOf } from "../../model/errors.ts";
import { AGENT_CLIENTS, mcpEndpoint } from "../../server/mcp/client-settings.ts";
import { type Edit, jsonServer, markedFile, markedSection, tomlServer } from "./edits.ts";
import { agentsSection, SKILL } from "./instructions.ts";

export interface AttachedFile {
  path: string;
  outcome: "created" | "updated" | "unchanged" | "kept";
  /** Why a file was kept as the user wrote it. */
  reason?: string;
}

const SERVER_EDITS = { json: jsonServer, toml: tomlServer };

function plannedEdits(project: string, endpoint: string | undefined): Record<string, Edit> {
  const skill = markedFile(`---\nname: ${SKILL.name}\ndescription: ${SKILL.description}\n---\n`, SKILL.body);
  const edits: Record<string, Edit> = {
    "AGENTS.md": markedSection(agentsSection(project, endpoint)),
    ...Object.fromEntries(
      AGENT_CLIENTS.map(({ file, format, table, settings }) => [file, SERVER_EDITS[format](table, settings, endpoint)]),
    ),
    [`.claude/skills/${SKILL.name}/SKILL.md`]: skill,
    [`.agents/skills/${SKILL.name}/SKILL.md`]: skill,
  };
  for (const [name, { description, steps }] of Object.entries(ROUTINES)) {
    const withFrontMatter = markedFile(`---\ndescription: ${description}\n---\n`, steps);
    edits[`.claude/commands/${name}.md`] = withFrontMatter;
    edits[`.github/prompts/${name}.prompt.md`] = withFrontMatter;
    edits[`.cursor/commands/${name}.md`] = markedFile(`# ${description}\n`, steps);
  }
  return edits;
}

/** A cloned repository can hold a link to any file of its user's. */
function leavesRoot(root: string, path: string): boolean {
  const file = join(root, path);
  if (!lstatSync(file, { throwIfNoEntry: false })) return leavesRoot(root, dirname(path));
  return !existsSync(file) || !(realpathSync(file) + sep).startsWith(join(realpathSync(root), sep));
}

/** Applies an edit and keeps the file's byte-order mark and line ends. */
async function editFile(file: string, edit: Edit): Promise<AttachedFile["outcome"]> {
  const bytes = existsSync(file) ? await readFile(file) : undefined;
  if (bytes && !isUtf8(bytes)) throw new Error("it is not UTF-8; save it as UTF-8");
  const original = bytes?.toString();
  const before = original?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const after = edit(before);
  if (after === before) return "unchanged";
  const mark = original?.startsWith("\uFEFF") ? "\uFEFF" : "";
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, mark + (original?.includes("\r\n") ? after.replaceAll("\n", "\r\n") : after));
  return original === undefined ? "created" : "updated";
}

/**
 * Tells the coding agents that open this repository how to reach Kairos and how to use it. Safe to repeat. They start
 * `kairos mcp`, unless `serverUrl` has them connect straight to a server.
 */
export async function attachAgents(root: string, project: string, serverUrl?: string): Promise<AttachedFile[]> {
  const edits = plannedEdits(project, serverUrl && mcpEndpoint(serverUrl, project));
  const files: AttachedFile[] = [];
  for (const [path, edit] of Object.entries(edits)) {
    try {
      if (leavesRoot(root, path)) throw new Error("it is a link that leads out of the repository");
      files.push({ path, outcome: await editFile(join(root, path), edit) });
    } catch (error) {
      files.push({ path, outcome: "kept", reason: messageOf(error) });
    }
  }
  return files;
}
