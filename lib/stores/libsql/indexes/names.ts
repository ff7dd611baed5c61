/** The index of names: finds files by the hashes of what they define, use and import. A row's id is its version. */
import sql, { raw, type Sql } from "sql-template-tag";
import { termsOf } from "../../../code/graph/terms.ts";
import type { View } from "../../../model/view.ts";
import { json, list } from "../database.ts";
import { createFullText, type Generation, type Index } from "./index.ts";

/** Version 1 is one table for all projects, which is why a term starts with its project's key. */
const SHARED_VERSION = 1;

function tableOf({ project, version }: Generation): Sql {
  return raw(version === SHARED_VERSION ? "graph_terms" : `names_v${version}_${project}`);
}

/** The FTS5 table that serves a view. Its one column is `terms`, and a term is `<project>x<hash>`. */
export function namesTable({ project, indexes }: View): Sql {
  return tableOf({ project, version: indexes.names ?? names.version });
}

export const names: Index = {
  name: "names",
  version: 2,

  // Terms are hashes, so a B-tree would rewrite pages all over itself for every upload, where FTS5 appends.
  create: (generation) => createFullText(tableOf(generation), "terms, detail = none, tokenize = 'ascii'"),

  add(generation, pieces) {
    const rows = pieces.flatMap(({ version, path, outline }) => {
      if (!outline) return [];
      const terms = termsOf(path, outline.definitions, outline.references);
      return [[version, terms.map((term) => `${generation.project}x${term}`).join(" ")]];
    });
    return [
      sql`INSERT INTO ${tableOf(generation)} (rowid, terms) SELECT value ->> 0, value ->> 1 FROM json_each(${json(rows)})`,
    ];
  },

  remove: (generation, versions) => [sql`DELETE FROM ${tableOf(generation)} WHERE rowid IN ${list(versions)}`],

  drop(generation) {
    if (generation.version !== SHARED_VERSION) return [sql`DROP TABLE IF EXISTS ${tableOf(generation)}`];
    const otherUsers = sql`
      SELECT 1 FROM indexes WHERE name = 'names' AND version = ${SHARED_VERSION} AND project != ${generation.project}`;
    return [sql`INSERT INTO graph_terms (graph_terms) SELECT 'delete-all' WHERE NOT EXISTS (${otherUsers})`];
  },

  fullTextTables: (generation) => [tableOf(generation)],
};
