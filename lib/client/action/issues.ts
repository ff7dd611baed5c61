/** What an `issues` event, or the merge of a pull request, asks of the board. */
import * as z from "zod";
import { issueTasksClosedBy } from "../../board/trackers/github.ts";
import { LIMITS } from "../../model/limits.ts";
import { refNameSchema } from "../../model/names.ts";
import type { closeTasks } from "../../tools/admin/close-tasks.ts";
import type { Intent } from "../../tools/admin/track-issue.ts";
import type { ArgsOf } from "../../tools/tool.ts";
import { closedBy } from "../closing.ts";

const label = z.object({ name: z.string() });
const issueEvent = z.object({
  action: z.string(),
  label: label.optional(),
  issue: z.looseObject({ labels: z.array(label).default([]), state_reason: z.string().nullish() }),
});

const side = z.object({ ref: z.string(), repo: z.object({ id: z.number() }).nullish() });
const mergeEvent = z.object({
  action: z.literal("closed"),
  pull_request: z.object({
    merged: z.literal(true),
    number: z.int(),
    title: z.string().default(""),
    body: z.string().nullish(),
    merge_commit_sha: z.string().nullish(),
    head: side,
    base: side,
  }),
});

export interface IssueWork {
  kind: "issue";
  issue: Record<string, unknown>;
  intent: Intent;
}

/** An issue without the label may still have a task, from an import. That one is kept in step too. */
export function workOnIssue(payload: unknown, wanted: string): IssueWork {
  const { action, label: changed, issue } = issueEvent.parse(payload);
  const isOurs = (one?: { name: string }): boolean => one?.name.toLowerCase() === wanted.toLowerCase();
  const isGivenUp = action === "closed" && ["not_planned", "duplicate"].includes(issue.state_reason ?? "");
  const hasLeft = ["deleted", "transferred"].includes(action) || (action === "unlabeled" && isOurs(changed));
  if (isGivenUp || hasLeft) return { kind: "issue", issue, intent: "remove" };
  if (!issue.labels.some(isOurs)) return { kind: "issue", issue, intent: "follow" };
  const isAskedFor = action === "reopened" || (action === "labeled" && isOurs(changed));
  return { kind: "issue", issue, intent: isAskedFor ? "add" : "keep" };
}

export type Merge = ArgsOf<typeof closeTasks>;

/** For a pull request that was merged into the default branch: the tasks and issues that it closes, and its work. */
export function mergeOf(payload: unknown, defaultBranch: string | undefined, repository = ""): Merge | undefined {
  const pull = mergeEvent.safeParse(payload).data?.pull_request;
  if (!pull || pull.base.ref !== defaultBranch) return undefined;
  const description = `${pull.title}\n${pull.body ?? ""}`;
  const ids = new Set([...closedBy([description]), ...issueTasksClosedBy(description, repository)]);
  // A fork's branch may have the name of one of ours.
  const branch = pull.head.repo?.id === pull.base.repo?.id ? refNameSchema.safeParse(pull.head.ref).data : undefined;
  const task_ids = [...ids].slice(0, LIMITS.entriesPerChange);
  return {
    ref: pull.base.ref,
    task_ids,
    commit: pull.merge_commit_sha ?? undefined,
    pull_request: pull.number,
    branch,
  };
}
