import type { Agent } from "../model/access.ts";
import type { Claim, OpenStatus, Status, Task, TaskSummary } from "../model/board.ts";
import { DAY, HOUR } from "../model/time.ts";

/** Longer than a working session, and short enough that a dead agent's task is free again the same day. */
const LEASE = 4 * HOUR;
const STALE_AFTER = 5 * DAY;

export function activeClaim(task: TaskSummary, now: number): Claim | undefined {
  return task.claim && task.claim.until > now ? task.claim : undefined;
}

/** Never true of an unnamed agent, since many of those may share a token. */
export function isHolder({ claim }: TaskSummary, agent: Agent): boolean {
  return agent.id !== undefined && claim?.agent.id === agent.id && claim.agent.token === agent.token;
}

/** The claim that stands in the way of a move, if one does. */
export function opposingClaim(task: Task, to: Status, agent: Agent, now: number): Claim | undefined {
  const claim = activeClaim(task, now);
  if (!claim || isHolder(task, agent)) return undefined;
  // An unnamed caller with the holder's token is trusted to release the task, but never to claim it a second time.
  const mayBeHolder = agent.id === undefined && agent.token === claim.agent.token;
  return mayBeHolder && to !== "doing" ? undefined : claim;
}

export function moved(task: Task, status: OpenStatus, agent: Agent, now: number): Task {
  return { ...task, status, claim: status === "doing" ? { agent, until: now + LEASE } : null };
}

/** A write by the holder shows that it is still at work. */
export function renewed(task: Task, agent: Agent, now: number): Task {
  return isHolder(task, agent) ? moved(task, "doing", agent, now) : task;
}

/** Whether a name is this agent's: its token's, its `agent_id`, or both as in its label. */
export function namesAgent(name: string, { token, id, label }: Agent): boolean {
  return [token, id, label].some((own) => own?.toLowerCase() === name.toLowerCase());
}

export function isStale(task: TaskSummary, now: number): boolean {
  return task.status === "todo" && now - task.created_at > STALE_AFTER;
}
