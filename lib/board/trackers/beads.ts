/** An issue as beads keeps it in `.beads/issues.jsonl`, or as `bd list --json` prints it. */
import * as z from "zod";
import { optional, priorityNamed, readAs, readState, sections, type TrackedTask, text, time } from "./fields.ts";

const beadSchema = z.object({
  id: z.string(),
  title: z.string(),
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  status: text,
  priority: optional(z.union([z.int(), z.string()])),
  issue_type: text,
  assignee: text,
  labels: optional(z.array(z.string())),
  external_ref: text,
  // `bd show` gives the issue depended on, where the file gives the link.
  dependencies: optional(
    z.array(z.object({ depends_on_id: text, id: z.unknown(), type: text, dependency_type: text }).partial()),
  ),
  comments: optional(z.array(z.object({ text: z.string(), author: text, created_at: time }))),
  created_at: time,
  updated_at: time,
});

/** The other kinds of link, such as `related` and `discovered-from`, hold nothing up. */
const BLOCKING = ["blocks", "waits-for", "conditional-blocks"];

export function isBead(sent: object): boolean {
  const hasRank = "priority" in sent && typeof sent.priority === "number";
  return "id" in sent && typeof sent.id === "string" && ("issue_type" in sent || hasRank);
}

export function readBead(sent: unknown, where: string): TrackedTask {
  const bead = readAs(beadSchema, sent, where);
  const { id, title, issue_type, labels = [], external_ref, created_at, updated_at, comments } = bead;
  const linked = (types: string[]): string[] =>
    (bead.dependencies ?? [])
      .filter((link) => types.includes(link.type ?? link.dependency_type ?? "blocks"))
      .map((link) => String(link.depends_on_id ?? link.id));
  const { status, tags } = readState(bead.status);
  const link = /^https?:\/\/\S+$/.test(external_ref ?? "") ? external_ref : undefined;
  return {
    ...{ id, title, status, link, created_at, updated_at, comments },
    priority: priorityNamed(bead.priority ?? ""),
    context: sections({
      "": bead.description,
      Design: bead.design,
      "Acceptance criteria": bead.acceptance_criteria,
      Notes: bead.notes,
      See: link ? undefined : external_ref,
    }),
    tags: [...labels, ...(issue_type && issue_type !== "task" ? [issue_type] : []), ...tags],
    assignee: bead.assignee ?? "",
    depends_on: linked(BLOCKING),
    parent: linked(["parent-child"])[0] ?? "",
  };
}
