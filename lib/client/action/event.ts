import { readFileSync } from "node:fs";
import * as z from "zod";
import { HiveError } from "../../model/errors.ts";
import { branchOf } from "../../model/names.ts";
import type { Environment } from "../../model/services.ts";
import type { LandedCommit } from "../closing.ts";
import { type IssueWork, type Merge, mergeOf, workOnIssue } from "./issues.ts";

const commitSchema = z.string().regex(/^[0-9a-f]{40,64}$/);
const repositorySchema = z.object({ id: z.number() }).nullish();
const sideSchema = z.object({ sha: commitSchema, repo: repositorySchema });

/** The parts of GitHub's webhook payloads that matter here. */
const payloadSchema = z
  .object({
    action: z.string(),
    ref: z.string(),
    ref_type: z.string(),
    deleted: z.boolean(),
    commits: z.array(z.object({ id: commitSchema.optional(), message: z.string() })),
    repository: z.object({ default_branch: z.string().optional() }),
    pull_request: z.object({ number: z.int(), head: sideSchema, base: sideSchema }),
    workflow_run: z.object({
      event: z.string(),
      head_sha: commitSchema,
      repository: repositorySchema,
      head_repository: repositorySchema,
    }),
  })
  .partial();
type Payload = z.infer<typeof payloadSchema>;

export type Work =
  { kind: "index"; ref: string; commit: string } | { kind: "drop"; ref: string } | { kind: "skip"; reason: string };

/** A fork's pull request, of which `workflow_run` tells only the head commit. */
export interface ForkWork {
  kind: "fork";
  commit: string;
}

/** What started the job, and what that asks of the index and the board. */
export interface JobEvent {
  name: string;
  work: Work | ForkWork | IssueWork;
  /** The run's id. It grows across all of a repository's workflows, and a re-run keeps it. */
  sequence: number;
  defaultBranch?: string;
  /** The commits that were pushed to the default branch. */
  landed: LandedCommit[];
  merge?: Merge;
  /** GitHub gives no secrets and no OIDC token to the runs of a fork's pull request, or of Dependabot. */
  isOutsider: boolean;
}

function workOnBranch(ref: string | undefined, commit?: string): Work {
  const branch = branchOf(ref ?? "");
  if (!branch) return { kind: "skip", reason: "Tags, a merge queue's branches and those under pr/ are not indexed." };
  return commit ? { kind: "index", ref: branch, commit } : { kind: "drop", ref: branch };
}

function workFor(name: string, payload: Payload, env: Environment): Work | ForkWork {
  const { pull_request: pull, workflow_run: run } = payload;
  if (run && name === "workflow_run") {
    const isFork = run.event === "pull_request" && run.head_repository?.id !== run.repository?.id;
    if (isFork) return { kind: "fork", commit: run.head_sha };
    return { kind: "skip", reason: "On workflow_run only a fork's pull request is indexed." };
  }
  if (pull && (name === "pull_request" || name === "pull_request_target")) {
    const ref = `pr/${pull.number}`;
    return payload.action === "closed" ? { kind: "drop", ref } : { kind: "index", ref, commit: pull.head.sha };
  }
  // For a deletion GITHUB_REF may be the default branch, so only the payload says what has gone.
  if (name === "delete") return workOnBranch(payload.ref_type === "branch" ? `refs/heads/${payload.ref}` : undefined);
  if (name === "push" && payload.deleted) return workOnBranch(payload.ref);
  if (["push", "schedule", "workflow_dispatch"].includes(name)) {
    return workOnBranch(env.GITHUB_REF, commitSchema.parse(env.GITHUB_SHA));
  }
  return { kind: "skip", reason: `The event ${name} changes no index. Use push, pull_request, delete and issues.` };
}

/** `label` marks the issues that are to be tasks. */
export function readEvent(env: Environment, label = "kairos"): JobEvent {
  const { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: file } = env;
  if (!name || !file) throw new HiveError("invalid", "This runs in GitHub Actions. Elsewhere, use `kairos ingest`.");
  const sent: unknown = JSON.parse(readFileSync(file, "utf8"));
  const payload = payloadSchema.parse(sent);
  const { pull_request: pull, commits = [] } = payload;
  const work = name === "issues" ? workOnIssue(sent, label) : workFor(name, payload, env);
  const defaultBranch = payload.repository?.default_branch;
  const lands = name === "push" && work.kind === "index" && work.ref === defaultBranch;
  return {
    name,
    work,
    sequence: Number(env.GITHUB_RUN_ID),
    defaultBranch,
    landed: lands ? commits.map(({ id = work.commit, message }) => ({ commit: id, message })) : [],
    merge: mergeOf(sent, defaultBranch, env.GITHUB_REPOSITORY),
    isOutsider: pull?.head.repo?.id !== pull?.base.repo?.id || env.GITHUB_ACTOR === "dependabot[bot]",
  };
}
