/**
 * Mends damage to what is derived: an index is made again from the facts, and the facts from the
 * files, by the next ingest. The board and every other table are never touched.
 */
import sql from "sql-template-tag";
import { type Damage, DamagedDatabase } from "../../model/damage.ts";
import { type Database, list } from "./database.ts";
import { INDEXES } from "./indexes/registry.ts";
import { migrate } from "./schema.ts";

/** All that uploads have stored. Each is of no use without the others. */
const CODE_TABLES = [
  "refs",
  "snapshots",
  "snapshot_files",
  "snapshot_summaries",
  "snapshot_pages",
  "versions",
  "text_blocks",
  "spans",
  "graph_files",
  "indexes",
];

const isOfCode = (table: string): boolean => CODE_TABLES.includes(table);
const indexWith = (table: string): string | undefined => INDEXES.find(({ name }) => table.startsWith(`${name}_`))?.name;

/** Reads every page of a table or, without one, of the database. */
async function isSound(db: Database, table?: string): Promise<boolean> {
  try {
    const check = table ? sql`pragma_quick_check(${table})` : sql`pragma_quick_check`;
    const [row] = await db.read<{ verdict: string }>(sql`SELECT quick_check AS verdict FROM ${check} LIMIT 1`);
    return row?.verdict === "ok";
  } catch (error) {
    if (error instanceof DamagedDatabase) return false;
    throw error;
  }
}

/** Empty when the damage is in no table, and undefined when there is none. */
async function findDamaged(db: Database, tables: string[], suspects: string[]): Promise<string[] | undefined> {
  const named = tables.filter((table) => suspects.includes(table));
  // A statement that fails in an index also names the tables that it joins.
  if (named.length > 0) return named.some(indexWith) ? named.filter(indexWith) : named.filter(isOfCode);
  if (await isSound(db)) return undefined;
  const damaged: string[] = [];
  for (const table of tables) if (!(await isSound(db, table))) damaged.push(table);
  return damaged;
}

/** Checks the whole database, unless an error has named the tables. Undefined when nothing is damaged. */
export async function repair(db: Database, suspects: string[] = []): Promise<Damage | undefined> {
  const rows = await db.read<{ name: string }>(sql`SELECT name FROM sqlite_master WHERE type = 'table'`);
  const tables = rows.map(({ name }) => name);
  const damaged = await findDamaged(db, tables, suspects);
  if (!damaged) return undefined;

  // A server's tables cannot be dropped once their pages are damaged.
  const lost_code = db.driver.file !== undefined && damaged.some(isOfCode);
  const indexes = INDEXES.map(({ name }) => name).filter((name) => lost_code || damaged.map(indexWith).includes(name));
  const beyond_repair = damaged.filter((table) => !indexWith(table) && !(lost_code && isOfCode(table)));

  if (lost_code) db.onFile((file) => file.cutOut(CODE_TABLES, { keepsThemEmpty: true }));
  else await db.write([sql`DELETE FROM indexes WHERE name IN ${list(indexes)}`]);
  db.onFile((file) => {
    // A damaged table may point at another's pages, which dropping it would free.
    const ofIndexes = tables.filter((table) => indexes.some((name) => name === indexWith(table)));
    file.cutOut(ofIndexes, { keepsThemEmpty: false });
    if (beyond_repair.length === 0) file.rewrite();
  });
  await migrate(db);
  return { indexes, lost_code, beyond_repair };
}
