/** Posts questions to people to a project's webhook, in the form of the Standard Webhooks specification. */
import pRetry from "p-retry";
import { isTask } from "../../board/entries.ts";
import type { BoardSettings, Question, Task } from "../../model/board.ts";
import type { Delivery } from "../../model/board-store.ts";
import { messageOf } from "../../model/errors.ts";
import type { Services } from "../../model/services.ts";
import { oneLine } from "../../model/text.ts";
import { iso, SECOND } from "../../model/time.ts";
import type { Context } from "../context.ts";
import { viewQuestion } from "./task-view.ts";

type Webhook = NonNullable<BoardSettings["webhook"]>;

const SECRET_PREFIX = "whsec_";
const SECRET_BYTES = 32;
const DEADLINE = 4 * SECOND;
/** Within the half minute that a Worker may go on after its reply. The pauses keep no command from ending. */
const QUICK_RETRIES = { retries: 3, minTimeout: SECOND / 2, factor: 3, unref: true };
/** With the pause doubling from a minute, these take about three days. */
const MOST_ATTEMPTS = 13;

const toBase64 = (bytes: Uint8Array): string => btoa(String.fromCharCode(...bytes));

export function newSecret(): string {
  return SECRET_PREFIX + toBase64(crypto.getRandomValues(new Uint8Array(SECRET_BYTES)));
}

async function sign(secret: string, content: string): Promise<string> {
  const bytes = Uint8Array.from(atob(secret.slice(SECRET_PREFIX.length)), (letter) => letter.charCodeAt(0));
  const key = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return toBase64(new Uint8Array(await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(content))));
}

/** `text` is what a chat service shows. There `<` would start a link or call a whole channel. */
function payloadOf(project: string, task: Task, question: Question, origin?: string): object {
  const url = origin && `${origin}/p/${encodeURIComponent(project)}/tasks/${encodeURIComponent(task.id)}`;
  const said = `${question.agent.label} asks on ${task.id} (${task.title}) in ${project}: ${question.text}`;
  const text = oneLine(said).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const data = { project, task_id: task.id, title: task.title, question: viewQuestion(question), url };
  return { type: "question.asked", timestamp: iso(question.asked_at), data, text: url ? `${text} ${url}` : text };
}

async function post({ url, secret }: Webhook, id: string, payload: object, now: number): Promise<void> {
  const body = JSON.stringify(payload);
  const timestamp = String(Math.floor(now / SECOND));
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${await sign(secret, `${id}.${timestamp}.${body}`)}`,
  };
  // A redirect is not followed, since the admin chose this address and no other.
  const request = { method: "POST", headers, body, redirect: "manual", signal: AbortSignal.timeout(DEADLINE) } as const;
  const response = await fetch(url, request).catch(() => undefined);
  await response?.body?.cancel();
  // The address may be a secret, so no message has it.
  if (!response?.ok)
    throw new Error(response ? `The webhook answered ${response.status}` : "The webhook gave no answer");
}

/** Sends a question that is still open. Its text is read now, so what was removed meanwhile is never sent. */
async function deliver(services: Services, delivery: Delivery, origin?: string): Promise<void> {
  const { board, clock } = services;
  const { project, task_id, question_id, attempts } = delivery;
  const [[task], { webhook }] = await Promise.all([board.get(project, [task_id]), board.settings(project)]);
  const question = isTask(task) ? task.questions?.find(({ id }) => id === question_id) : undefined;
  if (isTask(task) && question && webhook && attempts <= MOST_ATTEMPTS) {
    await post(webhook, question.id, payloadOf(project, task, question, origin), clock());
  }
  await board.deliveries.remove(delivery);
}

function logFailure({ log }: Services, project: string): (error: unknown) => void {
  return (error) => log({ level: "error", event: "webhook_deferred", project, cause: messageOf(error) });
}

/** Starts sending a project's questions, and does not wait. What fails is left for the sweep. */
export function deliverSoon({ services, projectId, connection, now }: Context): void {
  const send = (delivery: Delivery): Promise<void> =>
    pRetry(() => deliver(services, delivery, connection.origin), QUICK_RETRIES);
  const work = services.board.deliveries
    .takeDue(now, projectId)
    .then((due) => Promise.all(due.map(send)))
    .catch(logFailure(services, projectId));
  connection.keepAlive?.(work);
}

/** A step of the sweep: tries again the questions that are due. */
export async function deliverQuestions(services: Services, now: number): Promise<number> {
  const due = await services.board.deliveries.takeDue(now);
  await Promise.all(due.map((one) => deliver(services, one).catch(logFailure(services, one.project))));
  return due.length;
}
