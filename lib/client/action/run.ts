import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import * as core from "@actions/core";
import { ingest } from "../../indexing/upload/ingest.ts";
import type { Send } from "../../indexing/upload/send.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { projectIdFrom, projectIdSchema } from "../../model/names.ts";
import type { Environment } from "../../model/services.ts";
import { MINUTE } from "../../model/time.ts";
import { closeTasks } from "../../tools/admin/close-tasks.ts";
import { refDrop } from "../../tools/admin/refs.ts";
import { trackIssue } from "../../tools/admin/track-issue.ts";
import { closeNamed } from "../closing.ts";
import { Session } from "../session.ts";
import { serverUrlSchema } from "../settings.ts";
import { type Workspace, workspaceAt } from "../workspace.ts";
import { readJobChanges } from "./changes.ts";
import { atCommit, fetchForkPoint } from "./checkout.ts";
import { type JobEvent, readEvent, type Work } from "./event.ts";
import { workOnFork } from "./forks.ts";
import { trustCheckout } from "./ownership.ts";
import { publishReport, type Report } from "./report.ts";

/** GitHub's OIDC tokens last five minutes, and a large first ingest may take longer. */
const OIDC_TOKEN_USED_FOR = 2 * MINUTE;

function oidcTokens(audience: string): () => Promise<string> {
  let held: { token: Promise<string>; until: number } | undefined;
  return () => {
    if (!held || held.until < Date.now()) {
      held = { token: core.getIDToken(audience), until: Date.now() + OIDC_TOKEN_USED_FOR };
    }
    return held.token;
  };
}

function openSession(token: string): Session {
  const url = serverUrlSchema.safeParse(core.getInput("url")).data;
  if (!url) throw new HiveError("invalid", "The input `url` must be the workspace's http or https address.");
  return new Session({ url, env: { KAIROS_TOKEN: token }, token: token ? undefined : oidcTokens(new URL(url).origin) });
}

/** The job's own checkout names the project, so on `pull_request_target` a fork's kairos.toml has no say. */
async function jobWorkspace(env: Environment): Promise<Workspace> {
  const folder = resolve(env.GITHUB_WORKSPACE ?? ".", core.getInput("path"));
  if (!existsSync(folder)) throw new HiveError("not_found", `${folder} does not exist. Check the input \`path\`.`);
  trustCheckout(folder, env);
  const workspace = await workspaceAt(folder);
  // Dropping a ref needs no checkout.
  const isBare = !workspace.repository && !workspace.marked;
  const fallback = isBare ? projectIdFrom(env.GITHUB_REPOSITORY?.split("/")[1] ?? "") : workspace.project;
  const project = projectIdSchema.safeParse(core.getInput("project") || fallback).data;
  if (!project)
    throw new HiveError("invalid", "The input `project` must be letters, digits, dots, dashes and underscores.");
  return { ...workspace, project };
}

async function changeIndex(
  work: Exclude<Work, { kind: "skip" }>,
  { sequence, defaultBranch }: JobEvent,
  place: { folder: string; scratch: string },
  send: Send,
): Promise<Report> {
  const { ref } = work;
  try {
    if (work.kind === "drop") {
      await send(refDrop, { name: ref, sequence });
      return { outcome: "dropped" };
    }
    const whole = { subtree: "", recursive: true, force: false, forge: "github" } as const;
    if (defaultBranch && ref !== defaultBranch) await fetchForkPoint(place.folder, work.commit, defaultBranch);
    const ingested = await atCommit({ ...place, commit: work.commit }, async (root) =>
      ingest(await workspaceAt(root), { ...whole, ref, sequence, default_ref: defaultBranch }, send),
    );
    const changes = ref === defaultBranch ? undefined : await readJobChanges(send, ingested.upload_id);
    return { outcome: "indexed", ingested, changes };
  } catch (error) {
    if (!(error instanceof HiveError)) throw error;
    if (error.details.superseded)
      return { outcome: "superseded", reason: `A later run has written or dropped ${ref}.` };
    if (work.kind === "drop" && error.code === "not_found") return { outcome: "skipped", reason: error.message };
    throw error;
  }
}

async function act(env: Environment): Promise<Report> {
  const event = readEvent(env, core.getInput("label") || undefined);
  const work = event.work.kind === "fork" ? await workOnFork(event.work, env) : event.work;
  if (work.kind === "skip") return { outcome: "skipped", reason: work.reason };
  const ref = work.kind === "issue" ? undefined : work.ref;

  const token = core.getInput("token");
  if (token) core.setSecret(token);
  else if (!env.ACTIONS_ID_TOKEN_REQUEST_URL) {
    const reason = "GitHub gives no credentials to a run for a fork or for Dependabot.";
    if (event.isOutsider) return { outcome: "skipped", ref, reason };
    throw new HiveError("unauthorized", "Give the job `permissions: id-token: write`, or pass the input `token`.");
  } else if (["pull_request_target", "workflow_run"].includes(event.name) && work.kind === "index") {
    return { outcome: "skipped", ref, reason: `On ${event.name} an OIDC token may not index. Pass a \`token\`.` };
  }

  const workspace = await jobWorkspace(env);
  const send = openSession(token).sender(workspace);
  const { project } = workspace;
  if (work.kind === "issue") {
    const { task_id, outcome } = await send(trackIssue, { issue: work.issue, intent: work.intent });
    return { outcome: "tracked", project, task_id, change: outcome, closed: outcome === "finished" ? [task_id] : [] };
  }
  // Before the pull request's ref is dropped, since that has the definitions that it changed.
  const mayClose = token !== "" || event.name === "pull_request";
  const merged = event.merge && mayClose ? (await send(closeTasks, event.merge)).completed : [];
  const report = await changeIndex(work, event, { folder: workspace.root, scratch: env.RUNNER_TEMP ?? tmpdir() }, send);
  // Even when a later run has written the index, these commits have landed.
  const closed = await closeNamed(event.landed, work.ref, send);
  return { ...report, project, ref, closed: [...merged, ...closed] };
}

/** The GitHub Action: brings the index and the board into line with the event that started the job. */
export async function runAction(env: Environment): Promise<void> {
  try {
    await publishReport(await act(env));
  } catch (error) {
    core.setFailed(messageOf(error));
  }
}
