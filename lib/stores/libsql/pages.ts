import sql, { type Sql } from "sql-template-tag";
import { type Database, ReplyTooLarge } from "./database.ts";

export interface Page<Item> {
  items: Item[];
  isLast: boolean;
}

/**
 * Reads up to `limit` rows, or fewer if the database refuses their size. `select` gives each as
 * JSON in a column named `item`. A page comes as one cell, since the clients are slow to build each.
 */
export async function readPage<Item>(db: Database, limit: number, select: (limit: number) => Sql): Promise<Page<Item>> {
  try {
    const [row] = await db.read<{ page: string | null }>(
      sql`SELECT group_concat(item) AS page FROM (${select(limit)})`,
    );
    const items = JSON.parse(`[${row?.page ?? ""}]`) as Item[];
    return { items, isLast: items.length < limit };
  } catch (error) {
    if (!(error instanceof ReplyTooLarge) || limit === 1) throw error;
    return readPage(db, Math.ceil(limit / 4), select);
  }
}

/** Reads any number of rows, in as many round trips as that takes. `select` gives those after `last`. */
export async function readPages<Item>(
  db: Database,
  pageRows: number,
  select: (last: Item | undefined, limit: number) => Sql,
): Promise<Item[]> {
  let items: Item[] = [];
  for (let size = pageRows; ; ) {
    const page = await readPage<Item>(db, size, (limit) => select(items.at(-1), limit));
    items = items.length === 0 ? page.items : items.concat(page.items);
    if (page.isLast) return items;
    size = page.items.length;
  }
}
