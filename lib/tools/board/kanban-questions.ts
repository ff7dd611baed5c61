import * as z from "zod";
import { FIELDS } from "../../board/fields.ts";
import { READERS } from "../../model/access.ts";
import { clip, oneLine } from "../../model/text.ts";
import { cursorArgument, page } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { openTasks } from "./records.ts";
import { MENTION_CHARS, renderQuestion, viewQuestion } from "./task-view.ts";

export const kanbanQuestions = defineTool({
  name: "mcp_mem_kanban_questions",
  description: "List the open questions, those to people first. `kairos task update ID --answer TEXT` answers one.",
  command: "task questions",
  effect: "read",
  scope: "project",
  roles: READERS,
  input: {
    people: z.boolean().optional().describe("Only those to the team's people"),
    to: FIELDS.nameOrNone.optional().describe("Only those to this agent or token"),
    cursor: cursorArgument,
  },

  async run({ people, to, cursor }, context) {
    const names = (label: string | null): string[] => (label ? [label, ...label.split("/")] : []);
    const all = (await openTasks(context))
      .flatMap(({ id: task_id, title, priority, claim, questions = [] }) => {
        const task = { task_id, title: clip(title, 2 * MENTION_CHARS), priority, holder: claim?.agent.label ?? null };
        return questions.map((question) => ({ ...viewQuestion(question), ...task }));
      })
      .filter((question) => !people || question.to === null)
      .filter((question) => !to || names(question.to).some((name) => name.toLowerCase() === to.toLowerCase()))
      .sort((a, b) => Number(a.to !== null) - Number(b.to !== null) || a.asked_at.localeCompare(b.asked_at));
    const [questions, rest] = page(all, cursor, context.budget);
    return { questions, total: all.length, ...rest };
  },

  render: ({ questions, project }) =>
    questions.map((one) => `${one.task_id}: ${oneLine(one.title)}\n${renderQuestion(one)}`).join("\n\n") ||
    `No question is open in ${project}.`,
});
