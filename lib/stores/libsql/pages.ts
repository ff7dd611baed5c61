import sql, { type Sql } from "sql-template-tag";
import { type Database, ReplyTooLarge } from "./database.ts";

/**
 * Reads any number of rows in as many round trips as that takes, and smaller pages if the database refuses a reply's
 * size. `select` gives up to `limit` rows after `last`, each as JSON in a column named `item`. A page comes as one
 * cell, since the clients are slow to build each.
 */
export async function readPages<Item>(
  db: Database,
  pageRows: number,
  select: (last: Item | undefined, limit: number) => Sql,
): Promise<Item[]> {
  let items: Item[] = [];
  for (let limit = pageRows; ; ) {
    try {
      const [row] = await db.read<{ page: string | null }>(
        sql`SELECT group_concat(item) AS page FROM (${select(items.at(-1), limit)})`,
      );
      const page = JSON.parse(`[${row?.page ?? ""}]`) as Item[];
      items = items.length === 0 ? page : items.concat(page);
      if (page.length < limit) return items;
    } catch (error) {
      if (!(error instanceof ReplyTooLarge) || limit === 1) throw error;
      limit = Math.ceil(limit / 4);
    }
  }
}
