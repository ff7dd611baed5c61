import sql, { type Sql } from "sql-template-tag";
import type { AccessStore, Account } from "../../model/access.ts";
import type { Activity } from "../../model/activity.ts";
import { insertActivity } from "./activity.ts";
import { type Database, json, list } from "./database.ts";

type AccountRow = Omit<Account, "projects"> & { projects: string | null };

function toAccount({ projects, ...row }: AccountRow): Account {
  return projects === null ? row : { ...row, projects: JSON.parse(projects) as string[] };
}

export function accessStore(db: Database): AccessStore {
  const select = async (condition: Sql): Promise<Account[]> =>
    (await db.read<AccountRow>(sql`SELECT * FROM accounts WHERE ${condition} ORDER BY name`)).map(toAccount);

  const change = async (condition: Sql, statement: Sql, activity: Activity): Promise<boolean> =>
    (await db.writeIf(condition, [statement, insertActivity([activity])])) !== undefined;

  const exists = (kind: Account["kind"], name: string): Sql =>
    sql`EXISTS (SELECT 1 FROM accounts WHERE kind = ${kind} AND name = ${name})`;

  const isUnchanged = ({ name, credential, role, projects }: Account): Sql => sql`
    EXISTS (SELECT 1 FROM accounts
            WHERE name = ${name} AND credential = ${credential} AND role = ${role}
              AND json(projects) IS json(${projects && json(projects)}))`;

  return {
    find: (credentials) => select(sql`credential IN ${list(credentials)}`),
    list: (kind) => select(sql`kind = ${kind}`),

    add: ({ name, kind, credential, role, projects, created_at, created_by, expires_at }, activity) =>
      change(
        sql`NOT EXISTS (SELECT 1 FROM accounts WHERE name = ${name} OR credential = ${credential})`,
        sql`
          INSERT INTO accounts (name, kind, credential, role, projects, created_at, created_by, expires_at)
          VALUES (${name}, ${kind}, ${credential}, ${role}, ${projects && json(projects)}, ${created_at},
                  ${created_by}, ${expires_at})`,
        activity,
      ),

    update: (before, { role, projects }, activity) =>
      change(
        isUnchanged(before),
        sql`UPDATE accounts SET role = ${role}, projects = ${projects && json(projects)} WHERE name = ${before.name}`,
        activity,
      ),

    remove: (kind, name, activity, before) =>
      change(
        before ? isUnchanged(before) : exists(kind, name),
        sql`DELETE FROM accounts WHERE name = ${name}`,
        activity,
      ),
  };
}
