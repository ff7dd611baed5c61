import sql, { empty, type Sql } from "sql-template-tag";
import type { Delivery, DeliveryStore } from "../../model/board-store.ts";
import { MINUTE } from "../../model/time.ts";
import type { Database } from "./database.ts";

/** They are sent at once, and a Worker has six connections. */
const DELIVERIES_A_STEP = 5;
/** Longer than one attempt takes, so that no two processes send a question together. It doubles each time. */
const FIRST_PAUSE = MINUTE;

/** For the batch that asks the question. Without a webhook it does nothing. */
export function insertDelivery(
  project: string,
  { task_id, question_id }: Pick<Delivery, "task_id" | "question_id">,
  now: number,
): Sql {
  return sql`
    INSERT OR IGNORE INTO board_deliveries (project, question_id, task_id, attempts, due_at)
    SELECT project, ${question_id}, ${task_id}, 0, ${now}
    FROM board_settings
    WHERE project = ${project} AND settings ->> 'webhook' IS NOT NULL`;
}

export function deliveryStore(db: Database): DeliveryStore {
  return {
    async takeDue(now, project) {
      const [due] = await db.write<[Delivery[]]>([
        sql`
          UPDATE board_deliveries SET due_at = ${now} + (${FIRST_PAUSE} << attempts), attempts = attempts + 1
          WHERE (project, question_id) IN (
            SELECT project, question_id FROM board_deliveries
            WHERE due_at <= ${now} ${project ? sql`AND project = ${project}` : empty}
            ORDER BY attempts, due_at
            LIMIT ${DELIVERIES_A_STEP})
          RETURNING project, question_id, task_id, attempts`,
      ]);
      return due;
    },

    async remove({ project, question_id }) {
      await db.write([sql`DELETE FROM board_deliveries WHERE project = ${project} AND question_id = ${question_id}`]);
    },

    async count(project) {
      const [row] = await db.read<{ count: number }>(sql`
        SELECT count(*) AS count FROM board_deliveries WHERE project = ${project}`);
      return row?.count ?? 0;
    },
  };
}
