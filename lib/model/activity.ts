/** One line of who changed what. */
export interface Activity {
  /** Absent for a change to the whole workspace, such as a new token. */
  project?: string;
  /** The token's name. */
  actor: string;
  agent_id?: string;
  /** A noun and a past participle: `ref.published`, `task.finished`. */
  action: string;
  /** The id or name of what changed. */
  subject: string;
  detail: string;
  at: number;
}

export interface RecordedActivity extends Activity {
  /** Grows with every line. */
  id: number;
}

/** Each field that is given narrows the list. */
export interface ActivityFilter {
  project?: string;
  projects?: string[];
  actor?: string;
  /** `null` selects the lines of unnamed agents. */
  agent_id?: string | null;
  actions?: string[];
  /** The noun of an action: `task`, `ref`. */
  kind?: string;
  subjects?: string[];
  afterId?: number;
  beforeId?: number;
  since?: number;
  until?: number;
  limit: number;
}

export interface ActivityStore {
  record(lines: Activity[]): Promise<void>;
  /** Newest first. */
  list(filter: ActivityFilter): Promise<RecordedActivity[]>;
  /** Deletes up to `limit` lines older than `before`, and says how many. */
  sweep(before: number, limit: number): Promise<number>;
}
