import sql, { type Sql } from "sql-template-tag";
import type { Addressee, Notice, NoticeStore, Posting } from "../../model/notices.ts";
import { DAY } from "../../model/time.ts";
import { type Database, json, list } from "./database.ts";

/** How long news waits for an agent, and how long it is remembered that the agent has heard it. */
const NOTICES_KEPT = 30 * DAY;
const ROWS_PER_SWEEP = 5000;

/** Whether `notices n` waits for some token's agent of this name, which has not heard it. */
function isWaitingFor(agentId: string, now: number): Sql {
  return sql`
    (n.agent_id = ${agentId} OR n.agent_id IS NULL) AND n.until > ${now}
    AND NOT EXISTS (
      SELECT 1 FROM notices_heard h
      WHERE h.project = n.project AND h.agent_id = ${agentId} AND h.key = n.key
        AND h.token = coalesce(n.token, h.token))`;
}

/** It issues its read at once, so that it shares the catalog's round trip. */
export async function addressees(db: Database, agentId: string, now: number): Promise<Addressee[]> {
  const rows = await db.read<{ project: string; token: string | null; agent_id: string | null }>(sql`
    SELECT DISTINCT n.project, n.token, n.agent_id FROM notices n WHERE ${isWaitingFor(agentId, now)}`);
  return rows.map(({ project, token, agent_id }) => ({
    project,
    token: token ?? undefined,
    agent_id: agent_id ?? undefined,
  }));
}

/** For a batch that posts news of its own change, so that neither lands without the other. */
export function insertNotices(postings: Posting[], now: number): Sql[] {
  if (postings.length === 0) return [];
  const rows = postings.flatMap(({ project, to, news: { key, ...body } }) =>
    to.map((audience) => ({ project, key, ...audience, body })),
  );
  const informed = postings.flatMap(({ project, except, news }) =>
    except?.id ? { project, key: news.key, ...except } : [],
  );
  const until = now + NOTICES_KEPT;
  return [
    sql`
      INSERT OR REPLACE INTO notices (project, key, token, agent_id, body, until)
      SELECT value ->> 'project', value ->> 'key', value ->> 'token', value ->> 'agent_id',
             value ->> 'body', ${until}
      FROM json_each(${json(rows)})`,
    sql`
      INSERT OR IGNORE INTO notices_heard (project, agent_id, key, token, until)
      SELECT value ->> 'project', value ->> 'id', value ->> 'key', value ->> 'token', ${until}
      FROM json_each(${json(informed)})`,
  ];
}

/** Takes back news that nobody needs any more, from everyone who has yet to hear it. */
export function withdrawNotices(project: string, keys: string[]): Sql {
  return sql`DELETE FROM notices WHERE project = ${project} AND key IN ${list(keys)}`;
}

export function noticeStore(db: Database): NoticeStore {
  return {
    async post(postings, now) {
      if (postings.length > 0) await db.write(insertNotices(postings, now));
    },

    async take({ agent: { token, id = "" }, projects }, fresh, limit, now) {
      const next = sql`
        FROM notices n
        WHERE n.project IN ${list(projects)} AND (n.token = ${token} OR n.token IS NULL)
          AND ${isWaitingFor(id, now)}
        GROUP BY n.project, n.key
        ORDER BY min(n.id)
        LIMIT ${limit}`;
      const posts = insertNotices(fresh, now);
      const results = await db.write<{ project: string; body: string }[][]>([
        ...posts,
        sql`SELECT n.project, n.body ${next}`,
        sql`
          INSERT OR IGNORE INTO notices_heard (project, agent_id, key, token, until)
          SELECT n.project, ${id}, n.key, ${token}, ${now + NOTICES_KEPT} ${next}`,
        // What was for this agent alone has done its work.
        sql`
          DELETE FROM notices
          WHERE agent_id = ${id} AND (token = ${token} OR token IS NULL) AND EXISTS (
            SELECT 1 FROM notices_heard h
            WHERE h.project = notices.project AND h.agent_id = ${id} AND h.key = notices.key
              AND h.token = ${token})`,
      ]);
      const taken = results[posts.length] ?? [];
      return taken.map(({ project, body }) => ({ ...(JSON.parse(body) as Notice), project }));
    },

    async markHeard(project, { token, id = "" }, keys, now) {
      if (keys.length === 0) return [];
      const [marked] = await db.write<[{ key: string }[]]>([
        sql`
          INSERT OR IGNORE INTO notices_heard (project, agent_id, key, token, until)
          SELECT ${project}, ${id}, value, ${token}, ${now + NOTICES_KEPT} FROM json_each(${json(keys)})
          RETURNING key`,
      ]);
      return marked.map(({ key }) => key);
    },

    async retract(project, { token, id = "" }, prefix, stillTrue) {
      const hasEnded = sql`
        project = ${project} AND agent_id = ${id} AND token = ${token}
        AND substr(key, 1, length(${prefix})) = ${prefix} AND key NOT IN ${list(stillTrue)}`;
      await db.write([sql`DELETE FROM notices WHERE ${hasEnded}`, sql`DELETE FROM notices_heard WHERE ${hasEnded}`]);
    },

    async sweep(now) {
      const deleted = await db.write([
        sql`
          DELETE FROM notices
          WHERE id IN (SELECT id FROM notices WHERE until <= ${now} LIMIT ${ROWS_PER_SWEEP})
          RETURNING 1`,
        sql`
          DELETE FROM notices_heard
          WHERE (project, agent_id, key, token) IN (
            SELECT project, agent_id, key, token FROM notices_heard
            WHERE until <= ${now}
            LIMIT ${ROWS_PER_SWEEP})
          RETURNING 1`,
      ]);
      return deleted.flat().length;
    },
  };
}
