import type { Agent } from "./access.ts";

/** Something that an agent is told without asking, as `notices` on its next reply. */
export interface Notice {
  /** What sort of news it is: `question`, `answer`, `takeover`. */
  kind: string;
  /** A sentence or two that stand alone. Other people's words in it are quoted. */
  text: string;
  /** The label of the agent that caused it. */
  from?: string;
  task_id?: string;
  source_path?: string;
  line?: number;
}

export interface DeliveredNotice extends Notice {
  project: string;
}

/** A notice with the name of the fact that it states. An agent hears each key of a project once. */
export interface News extends Notice {
  key: string;
}

/** The agents that match each field given. An empty `agent_id` selects a token's unnamed callers. */
export interface Audience {
  token?: string;
  agent_id?: string;
}

/** News that waits for its audience. */
export interface Posting {
  project: string;
  to: Audience[];
  /** One of the audience who knows already. */
  except?: Agent;
  news: News;
}

/** Whose notices are waiting, as far as can be told before the caller is known. */
export interface Addressee extends Audience {
  project: string;
}

export function onlyAgent({ token, id = "" }: Agent): Audience[] {
  return [{ token, agent_id: id }];
}

/** The agents that a name stands for, as in `assignee`: a token's, an `agent_id`, or `token/agent_id`. */
export function agentsNamed(name: string): Audience[] {
  const [token, ...rest] = name.split("/");
  return [rest.length > 0 ? { token, agent_id: rest.join("/") } : { token }, { agent_id: name }];
}

export interface NoticeStore {
  /** News with a key that is already waiting for the same audience replaces it. */
  post(postings: Posting[], now: number): Promise<void>;
  /**
   * Posts `fresh`, then gives the agent the oldest `limit` notices that it has not heard in these
   * projects. It is one write, so of two calls that race only one gets a notice.
   */
  take(
    reader: { agent: Agent; projects: string[] },
    fresh: Posting[],
    limit: number,
    now: number,
  ): Promise<DeliveredNotice[]>;
  /**
   * For facts that are said several to a notice. Counts these keys as heard, and gives those that were
   * not. It is one write, so of two calls that race only one gets a key.
   */
  markHeard(project: string, agent: Agent, keys: string[], now: number): Promise<string[]>;
  /**
   * Forgets the facts whose keys start with `prefix` and are not in `stillTrue`: they no longer wait
   * for this agent, and are news to it again if they come back.
   */
  retract(project: string, agent: Agent, prefix: string, stillTrue: string[]): Promise<void>;
  /** Deletes some of what has been kept long enough, and says how many rows. */
  sweep(now: number): Promise<number>;
}
