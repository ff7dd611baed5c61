/** Tells the coding agents that open a repository how to reach Kairos and how to use it. */
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, rmdirSync, rmSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { decodeVerbatim } from "../../model/decode.ts";
import { messageOf } from "../../model/errors.ts";
import { groupBy } from "../../model/lists.ts";
import { AGENT_CLIENTS, type ClientId, mcpEndpoint } from "../../server/mcp/client-settings.ts";
import { editsFor, type PlannedEdit } from "./clients.ts";
import { markedSection, together } from "./edits.ts";
import { agentsSection } from "./instructions.ts";

export interface AttachedFile {
  path: string;
  outcome: "created" | "updated" | "removed" | "unchanged" | "kept";
  /** Why a file was kept as the user wrote it. */
  reason?: string;
}

export interface Attachment {
  project: string;
  clients: readonly ClientId[];
  /** Has agents connect straight to this server. Without it they start `kairos mcp`. */
  serverUrl?: string;
}

type Rewrite = (text: string | undefined) => string | undefined;

function plannedEdits({ project, clients, serverUrl }: Attachment): PlannedEdit[] {
  const endpoint = serverUrl && mcpEndpoint(serverUrl, project);
  const section = agentsSection(project, endpoint);
  const edits: PlannedEdit[] = [
    ["AGENTS.md", markedSection(section)],
    ...AGENT_CLIENTS.filter(({ id }) => clients.includes(id)).flatMap((client) => editsFor(client, section, endpoint)),
  ];
  return [...groupBy(edits, ([path]) => path)].map(([path, same]) => [path, together(same.map(([, edit]) => edit))]);
}

/** A cloned repository can hold a link to any file of its user's. */
function leavesRoot(root: string, path: string): boolean {
  const file = join(root, path);
  if (!lstatSync(file, { throwIfNoEntry: false })) return leavesRoot(root, dirname(path));
  return !existsSync(file) || !(realpathSync(file) + sep).startsWith(join(realpathSync(root), sep));
}

/** Removes a file, and the folders that held nothing else. */
function removeFile(root: string, path: string): void {
  rmSync(join(root, path));
  const isEmpty = (folder: string): boolean => lstatSync(folder).isDirectory() && readdirSync(folder).length === 0;
  for (let folder = dirname(path); folder !== "." && isEmpty(join(root, folder)); folder = dirname(folder)) {
    rmdirSync(join(root, folder));
  }
}

/** Keeps the file's byte-order mark and line ends. */
async function rewriteFile(root: string, path: string, rewrite: Rewrite): Promise<AttachedFile["outcome"]> {
  if (leavesRoot(root, path)) throw new Error("it is a link that leads out of the repository");
  const file = join(root, path);
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  const original = bytes && decodeVerbatim(bytes);
  const before = original?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const after = rewrite(before);
  if (after === before) return "unchanged";
  if (after === undefined && !lstatSync(file).isSymbolicLink()) {
    removeFile(root, path);
    return "removed";
  }
  const mark = original?.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = after ?? "";
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, mark + (original?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text));
  return original === undefined ? "created" : "updated";
}

async function rewriteFiles(root: string, rewrites: [path: string, Rewrite][]): Promise<AttachedFile[]> {
  const files: AttachedFile[] = [];
  for (const [path, rewrite] of rewrites) {
    try {
      files.push({ path, outcome: await rewriteFile(root, path, rewrite) });
    } catch (error) {
      files.push({ path, outcome: "kept", reason: messageOf(error) });
    }
  }
  return files;
}

/** Safe to repeat. */
export function attachAgents(root: string, attachment: Attachment): Promise<AttachedFile[]> {
  return rewriteFiles(
    root,
    plannedEdits(attachment).map(([path, edit]) => [path, edit.apply]),
  );
}

function isAttached(root: string, id: ClientId): boolean {
  const file = join(root, AGENT_CLIENTS.find((client) => client.id === id)?.file ?? "");
  return existsSync(file) && readFileSync(file, "utf8").includes("kairos");
}

/** Takes out what `attachAgents` wrote for some clients, and leaves what the others still read. */
export async function detachAgents(root: string, clients: readonly ClientId[]): Promise<AttachedFile[]> {
  const staying = AGENT_CLIENTS.map(({ id }) => id).filter((id) => !clients.includes(id) && isAttached(root, id));
  const needed = staying.length > 0 ? plannedEdits({ project: "", clients: staying }).map(([path]) => path) : [];
  const edits = plannedEdits({ project: "", clients }).filter(([path]) => !needed.includes(path));
  const files = await rewriteFiles(
    root,
    edits.map(([path, edit]) => [path, (text) => (text === undefined ? text : edit.undo(text))]),
  );
  return files.filter(({ outcome }) => outcome !== "unchanged");
}
