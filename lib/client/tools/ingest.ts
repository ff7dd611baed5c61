import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { FORGES } from "../../model/catalog.ts";
import type { SkippedFile } from "../../model/code.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { refNameSchema } from "../../model/names.ts";
import { oneLine, plural } from "../../model/text.ts";
import { fit } from "../../tools/paging.ts";
import { renderReading } from "../../tools/render.ts";
import { sweep } from "../../tools/sweep.ts";
import { renderCounts } from "../../tools/upload/publish.ts";
import { closeNamedInLog } from "../closing.ts";
import { defineLocalTool } from "../local-tool.ts";
import type { Session } from "../session.ts";
import { ensureMarker } from "../store/place.ts";
import { isInUse, type Workspace } from "../workspace.ts";

/** The text names this many of the skipped files, and of those with diagnostics; the fields have more. */
const RENDERED_FILES = 10;
/** A workspace that is never served has no timer, so each ingest clears up a little. */
const SWEEP_ROUNDS = 2;

/** The workspace that holds a path, and the path within it. Outside any workspace, the path may have its own. */
async function locate(path: string | undefined, outer: Workspace, session: Session): Promise<[Workspace, string]> {
  // In a repository inside the workspace, it is that repository that is meant: the workspace cannot index its files.
  const here = outer.nested ? { ...(await session.workspaceAt(outer.nested)), marked: true } : outer;
  if (path === undefined) return [here, ""];
  const typed = resolve(session.cwd, path);
  if (!existsSync(typed))
    throw new HiveError("not_found", `${typed} does not exist, so nothing was changed. Check the path.`);
  const target = realpathSync.native(typed);
  const within = ({ root }: Workspace): string | undefined => {
    const subtree = relative(root, target);
    return subtree.split(sep)[0] === ".." || isAbsolute(subtree) ? undefined : subtree.split(sep).join("/");
  };
  const subtree = within(here);
  if (here.marked && subtree !== undefined) return [here, subtree];
  const there = await session.workspace(statSync(target).isDirectory() ? target : dirname(target));
  if (here.marked && !isInUse(there)) {
    throw new HiveError(
      "invalid",
      `${target} is outside the workspace ${here.root}. Run \`kairos ingest\` from there.`,
    );
  }
  if (subtree !== undefined && !there.marked && !there.repository) return [here, subtree];
  session.cwd = there.root;
  return [there, within(there) ?? ""];
}

function renderFiles(heading: string, files: SkippedFile[]): string[] {
  const lines = files.slice(0, RENDERED_FILES).map(({ path, reason }) => `  - ${oneLine(`${path}: ${reason}`)}`);
  const more = files.length > RENDERED_FILES ? ["  and more; --json lists them"] : [];
  return files.length > 0 ? [`${heading}:`, ...lines, ...more] : [];
}

export const ingest = defineLocalTool({
  name: "kairos_ingest",
  description: "Index the workspace, or one folder of it. Only what has changed is parsed and sent.",
  toolset: "code",
  command: "ingest",
  effect: "write",
  scope: "ref",
  input: {
    path: z.string().optional().describe("A folder or file; by default the whole workspace"),
    recursive: z.boolean().default(true).describe("Include subfolders"),
    ref: refNameSchema.optional().describe("The ref to write; by default the current branch"),
    force: z.boolean().default(false).describe("Write even if that empties the index or replaces a later run's"),
    dry_run: z.boolean().default(false).describe("Say what would change, and change nothing"),
    sequence: z.int().min(0).optional().describe("For CI: the run's number, so that a late run replaces nothing"),
    default_ref: refNameSchema.optional().describe("For CI: the forge's default branch"),
    forge: z.enum(FORGES).optional().describe("For permalinks to a self-hosted forge"),
  },
  positional: ["path"],

  async run(
    { path, dry_run, project, agent_id, directory, ...options },
    session,
    onProgress = session.options.onProgress,
  ) {
    const there = await session.workspaceOf(directory);
    const target = there ? resolve(there.nested ?? there.root, path ?? ".") : path;
    const [found, subtree] = await locate(target, there?.nested ? there : await session.workspace(), session);
    const workspace = { ...found, project: project ?? found.project };
    const send = session.sender(workspace, agent_id);
    const isOwnDatabase = !session.isShared(workspace);
    if (dry_run) {
      const { preview } = await import("../../indexing/upload/preview.ts");
      const previewed = await preview(
        workspace,
        { ...options, subtree, isOwnDatabase },
        session.isSetUp(workspace) ? send : undefined,
      );
      const skipped = fit(previewed.skipped, (session.options.budget ?? LIMITS.replyChars) / 2);
      const listed = { skipped, truncated: skipped.length < previewed.skipped.length };
      const ref = options.ref ?? workspace.checkout.branch;
      return { project: workspace.project, ref, ...previewed, ...listed, dry_run };
    }
    const uploader = await import("../../indexing/upload/ingest.ts");
    const ingested = await uploader.ingest(workspace, { ...options, subtree, isOwnDatabase, onProgress }, send);
    const isPipelineOnDefault = options.sequence !== undefined && ingested.ref === options.default_ref;
    const closed = isPipelineOnDefault ? await closeNamedInLog(workspace.root, ingested.ref, session.env, send) : [];
    // The store is elsewhere, so only this makes a folder outside git, or a repository inside another, a workspace.
    if (!workspace.repository || (isOwnDatabase && workspace.git?.ownFolder === workspace.git?.commonFolder))
      ensureMarker(workspace.root);
    if (!session.server(workspace)) await sweep(await session.services(workspace), SWEEP_ROUNDS);
    return { project: workspace.project, ...ingested, ...(closed.length > 0 && { closed }), dry_run };
  },

  render: (result) =>
    [
      `${result.dry_run ? "Would index" : "Indexed"} ${renderReading(result)}. ${renderCounts(result)}.`,
      ...renderFiles(
        `Skipped ${result.truncated ? "at least " : ""}${plural(result.skipped.length, "file")}`,
        result.skipped,
      ),
      ...("closed" in result ? [`Finished the tasks ${result.closed}.`] : []),
      ...renderFiles("Indexed with a diagnostic", result.diagnostics),
      ...(result.truncated && !result.dry_run ? ["`kairos status` pages through every skipped file."] : []),
    ].join("\n"),
});
