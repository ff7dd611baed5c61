import type { Agent } from "../model/access.ts";
import type { Note, Question, Task, TaskNews, TaskSummary } from "../model/board.ts";
import { HiveError } from "../model/errors.ts";
import { clip, oneLine } from "../model/text.ts";
import { namesAgent } from "./claims.ts";

/** Of the agents that a task has news for, the latest so many. */
const NEWS_KEPT = 5;
const QUOTED_CHARS = 450;

export function isWaiting({ questions = [] }: Pick<TaskSummary, "questions">): boolean {
  return questions.length > 0;
}

export function isPutTo({ to }: Question, agent: Agent): boolean {
  return to !== undefined && namesAgent(to, agent);
}

/** Another's words inside a sentence of ours. */
export function inQuotes(text: string, chars = QUOTED_CHARS): string {
  return JSON.stringify(clip(oneLine(text), chars));
}

/** The question that an answer is for: the one named, else the only one, else the only one put to this agent. */
export function questionToAnswer({ id, questions = [] }: Task, agent: Agent, named?: string): Question {
  const own = questions.filter((question) => isPutTo(question, agent));
  const [question, another] = named ? questions.filter((one) => one.id === named) : own.length > 0 ? own : questions;
  if (question && !another) return question;
  if (!question) {
    const problem = `${id} has no open question${named ? ` ${named}` : ""}`;
    throw new HiveError("conflict", `${problem}. It may have been answered: read the notes, or add a \`note\`.`);
  }
  const choices = questions.map((one) => `${one.id} ${inQuotes(one.text, 100)}`).join(", ");
  throw new HiveError("ambiguous", `${id} has several open questions. Pass one as \`question_id\`: ${choices}.`);
}

/** What is kept of a question once it is closed. */
export function questionAsNote(task_id: string, { id, text, agent, asked_at }: Question): Note {
  const stamps = { revision: 0, position: 0, created_by: agent.label, created_at: asked_at };
  return { kind: "note", role: "question", id, task_id, text, ...stamps };
}

/** The task with this news in place of what it had of that kind for that agent. */
export function withNews(task: Task, news: TaskNews): Task {
  const others = (task.news ?? []).filter(({ kind, to }) => kind !== news.kind || to.label !== news.to.label);
  return { ...task, news: [...others, news].slice(-NEWS_KEPT) };
}
