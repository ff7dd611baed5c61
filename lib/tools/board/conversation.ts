/** What agents say to each other on a task: notes, questions, answers and takeovers. */
import { activeClaim } from "../../board/claims.ts";
import { newRecord } from "../../board/entries.ts";
import { MAX_OPEN_QUESTIONS } from "../../board/fields.ts";
import { derivedId } from "../../board/importing.ts";
import { inQuotes, questionAsNote, questionToAnswer, withNews } from "../../board/questions.ts";
import type { Agent } from "../../model/access.ts";
import type { Note, Status, Task } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { type Audience, agentsNamed, type News, onlyAgent, type Posting } from "../../model/notices.ts";
import type { Context } from "../context.ts";
import { ACTIONS, lookUp } from "./records.ts";

const DEEDS = { todo: "released", doing: "took over", review: "sent to review", done: "finished", removed: "removed" };

/** A task after something was said on it, and what else that changes. The task itself is not among the writes. */
export interface Exchange {
  task: Task;
  changes: Partial<BoardChange>[];
}

export interface Said {
  note?: string;
  ask?: string;
  to?: string;
  answer?: string;
  question_id?: string;
  idempotency_key?: string;
}

function posting(context: Context, to: Audience[], task: Task, news: Pick<News, "key" | "kind" | "text">): Posting {
  const { projectId, agent } = context;
  return { project: projectId, to, except: agent, news: { ...news, from: agent.label, task_id: task.id } };
}

/** Those of some agents that are not the caller. */
function others({ agent }: Context, ...agents: (Agent | undefined)[]): Audience[] {
  return agents.flatMap((other) => (other && other.label !== agent.label ? onlyAgent(other) : []));
}

function noteOn(context: Context, task: Task, id: string, text: string): Note {
  return { ...newRecord("note", context.agent.label, context.now), id, task_id: task.id, text };
}

function noted(context: Context, task: Task, id: string, text: string): Exchange {
  const holder = others(context, activeClaim(task, context.now)?.agent);
  const news = {
    key: id,
    kind: "note",
    text: `${context.agent.label} noted on your task ${task.id}: ${inQuotes(text)}`,
  };
  const change = {
    writes: [noteOn(context, task, id, text)],
    notices: holder.length > 0 ? [posting(context, holder, task, news)] : [],
    activity: [context.activity(ACTIONS.noted, task.id, task.title)],
  };
  return { task, changes: [change] };
}

function asked(context: Context, task: Task, id: string, text: string, to: string | undefined): Exchange {
  const { agent, now } = context;
  const { questions = [] } = task;
  if (questions.some((open) => open.text === text && open.to === to)) return { task, changes: [] };
  if (questions.length >= MAX_OPEN_QUESTIONS) {
    throw new HiveError("too_large", `A task takes ${MAX_OPEN_QUESTIONS} open questions. Wait for an answer.`);
  }
  const request = `${agent.label} asks on ${task.id}: ${inQuotes(text)} Reply by updating that task with \`answer\`.`;
  const change: Partial<BoardChange> = {
    activity: [context.activity(ACTIONS.asked, task.id, task.title)],
    ...(to
      ? { notices: [posting(context, agentsNamed(to), task, { key: id, kind: "question", text: request })] }
      : { announced: [{ task_id: task.id, question_id: id }] }),
  };
  return { task: { ...task, questions: [...questions, { id, text, to, agent, asked_at: now }] }, changes: [change] };
}

function answered(context: Context, task: Task, id: string, text: string, questionId?: string): Exchange {
  const { agent, now } = context;
  const question = questionToAnswer(task, agent, questionId);
  // Two unnamed callers with one token may well be an agent and the person who answers it.
  const isOwn = agent.id !== undefined && question.agent.label === agent.label;
  const audience = [...(isOwn ? [] : onlyAgent(question.agent)), ...others(context, activeClaim(task, now)?.agent)];
  const reply = `${agent.label} answered the question ${question.id} on ${task.id}: ${inQuotes(text)}`;
  const after = { ...task, questions: task.questions?.filter((open) => open !== question) };
  const change = {
    writes: [questionAsNote(task.id, question), { ...noteOn(context, task, id, text), role: "answer" as const }],
    withdrawn: [question.id],
    notices: [posting(context, audience, task, { key: id, kind: "answer", text: reply })],
    activity: [context.activity(ACTIONS.answered, task.id, task.title)],
  };
  const news = { kind: "answer", to: question.agent, from: agent.label, note_id: id } as const;
  return { task: isOwn ? after : withNews(after, news), changes: [change] };
}

/** Applies what a call says. With an `idempotency_key` that has been used on this task, it says nothing again. */
export async function converse(context: Context, task: Task, said: Said): Promise<Exchange> {
  const { note, ask, to, answer, question_id, idempotency_key: key } = said;
  if (to && !ask) throw new HiveError("invalid", "`to` goes with `ask`. To give the task to someone, set `assignee`.");
  const idFor = (part: string): string =>
    key ? derivedId("note", task.id, context.agent.token, key, part) : newRecord("note", "", 0).id;
  const ids = { note: idFor("note"), ask: idFor("ask"), answer: idFor("answer") };
  const [stored, count] = await Promise.all([
    lookUp(context, key ? Object.values(ids) : []),
    note ? context.services.board.countNotes(context.projectId, task.id) : 0,
  ]);
  let exchange: Exchange = { task, changes: [] };
  if (stored.length > 0 || task.questions?.some(({ id }) => id === ids.ask)) return exchange;
  if (count >= LIMITS.notesPerTask) {
    throw new HiveError("too_large", `A task takes ${LIMITS.notesPerTask} notes. Continue in a new task.`);
  }
  const add = (next: Exchange): Exchange => ({ task: next.task, changes: [...exchange.changes, ...next.changes] });
  if (answer) exchange = add(answered(context, exchange.task, ids.answer, answer, question_id));
  if (note) exchange = add(noted(context, exchange.task, ids.note, note));
  if (ask) exchange = add(asked(context, exchange.task, ids.ask, ask, to || undefined));
  return exchange;
}

/** Tells the holder, even one whose claim has lapsed, that another has moved its task. */
export function takenOver(context: Context, task: Task, status: Status | "removed"): Exchange {
  const { agent } = context;
  const holder = task.claim?.agent;
  // An agent that has the task again has no more need to hear that it lost it.
  const news = task.news?.filter(({ kind, to }) => kind !== "takeover" || to.label !== agent.label);
  if (!holder || holder.label === agent.label) return { task: { ...task, news }, changes: [] };
  const text = `${agent.label} ${DEEDS[status]} your task ${task.id}. You no longer hold it, so stop working on it.`;
  const notice = { key: `takeover:${task.id}:${task.revision}`, kind: "takeover", text };
  return {
    task: withNews({ ...task, news }, { kind: "takeover", to: holder, from: agent.label }),
    changes: [{ notices: [posting(context, onlyAgent(holder), task, notice)] }],
  };
}

/** Closes the questions of a task that is being finished, and tells the caller and those who asked. */
export function leftUnanswered(context: Context, task: Task): Partial<BoardChange>[] {
  return (task.questions ?? []).map((question) => {
    const { id, agent } = question;
    context.warn(`${task.id} was finished with an open question from ${agent.label}. Its notes have it, as ${id}.`);
    const told = `${context.agent.label} finished ${task.id} without an answer to your question ${id}.`;
    return {
      writes: [questionAsNote(task.id, question)],
      withdrawn: [id],
      notices: [
        posting(context, others(context, agent), task, { key: `unanswered:${id}`, kind: "unanswered", text: told }),
      ],
    };
  });
}
