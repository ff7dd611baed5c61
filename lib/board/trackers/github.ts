/** An issue as `gh issue list --json`, the REST API and an `issues` event give it. */
import * as z from "zod";
import { optional, priorityNamed, readAs, readState, type TrackedTask, text, time } from "./fields.ts";

const person = z.object({ login: z.string() });
const numbered = z.object({ number: z.int() });
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.union([z.array(item), z.object({ nodes: z.array(item) }).transform(({ nodes }) => nodes)]);

const issueSchema = z.object({
  number: optional(z.coerce.number().int().min(1)),
  title: z.string(),
  // Null is an empty body, where a missing one was not asked for.
  body: z.string().nullish(),
  state: text,
  url: text,
  html_url: text,
  labels: optional(listOf(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))),
  assignees: optional(listOf(person)),
  parent: optional(numbered),
  blockedBy: optional(listOf(numbered)),
  // The REST API has a count here.
  comments: listOf(z.object({ body: z.string(), author: optional(person), createdAt: time })).catch([]),
  createdAt: time,
  created_at: time,
  updatedAt: time,
  updated_at: time,
});

const LINK = /^https?:\/\/[^/]+\/[^/]+\/([^/]+)\/issues\/(\d+)$/;
const DEPENDENCIES = /\b(?:depends on|blocked by):?((?:[ \t,]{1,3}(?:and )?#\d{1,9})+)/gi;
/** GitHub's own words for closing an issue from a pull request. */
const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+(?:([\w.-]+\/[\w.-]+)?#|https:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/issues\/)(\d{1,9})\b/gi;

/** `repository` is given only where one file has the issues of several. */
export function issueTaskId(number: number | string, repository?: string): string {
  return repository ? `gh-${repository.slice(0, 40)}-${number}` : `gh-${number}`;
}

export function isIssue(sent: object): boolean {
  const labels = "labels" in sent && Array.isArray(sent.labels) ? sent.labels : [];
  const hasLink = "url" in sent && LINK.test(String(sent.url));
  return "number" in sent || hasLink || labels.some((label) => typeof label === "object");
}

export function repositoryOf(sent: unknown): string | undefined {
  const { html_url, url } = (sent ?? {}) as { html_url?: unknown; url?: unknown };
  return LINK.exec(String(html_url ?? url))?.[1];
}

export function readIssue(sent: unknown, where: string, namesRepository = false): TrackedTask {
  const issue = readAs(issueSchema, sent, where);
  const { title, body, labels, assignees, blockedBy } = issue;
  const link = [issue.html_url, issue.url].find((address) => LINK.test(address ?? ""));
  const number = issue.number ?? LINK.exec(link ?? "")?.[2];
  const idOf = (other: number | string): string => issueTaskId(other, namesRepository ? repositoryOf(sent) : undefined);
  const written = [...(body ?? "").matchAll(DEPENDENCIES)].flatMap(([, listed = ""]) => listed.match(/\d+/g) ?? []);
  const blockers = [...written, ...(blockedBy ?? []).map((blocker) => blocker.number)];
  return {
    id: number === undefined ? undefined : idOf(number),
    title,
    status: readState(issue.state).status,
    // A label that is a bare number is a version or a size.
    priority: labels?.map((label) => (/^\d$/.test(label) ? undefined : priorityNamed(label))).find(Boolean),
    context: body === null ? "" : body,
    tags: labels,
    assignee: assignees && (assignees[0]?.login ?? ""),
    depends_on: body === undefined && !blockedBy ? undefined : blockers.map(idOf),
    parent: issue.parent && idOf(issue.parent.number),
    link,
    created_at: issue.createdAt ?? issue.created_at,
    updated_at: issue.updatedAt ?? issue.updated_at,
    comments: issue.comments.map(({ body, author, createdAt }) => {
      return { text: body, author: author?.login, created_at: createdAt };
    }),
  };
}

/** The tasks of the issues that a pull request of this repository, `owner/name`, says it closes. */
export function issueTasksClosedBy(description: string, repository: string): string[] {
  return [...description.matchAll(CLOSING)].flatMap(([, short, linked, number = ""]) =>
    (short ?? linked ?? repository).toLowerCase() === repository.toLowerCase() ? issueTaskId(number) : [],
  );
}
