/** The index of names: finds files by the hashes of what they define, use and import. A row's id is its version. */
import sql from "sql-template-tag";
import { termsOf } from "../../../code/graph/terms.ts";
import { json, list } from "../database.ts";
import { createFullText, type Index, prefixed } from "./index.ts";

export const names: Index = {
  name: "names",
  version: 4,
  fullText: ["names_terms"],

  // Terms are hashes, so a B-tree would rewrite pages all over itself for every upload, where FTS5 appends.
  create: () => createFullText("names_terms", "terms, detail = none, tokenize = 'ascii'"),

  add(pieces) {
    const rows = pieces.flatMap(({ project, version, path, outline }) => {
      if (!outline) return [];
      return [[version, prefixed(project, termsOf(path, outline.definitions, outline.references).join(" "))]];
    });
    return [sql`INSERT INTO names_terms (rowid, terms) SELECT value ->> 0, value ->> 1 FROM json_each(${json(rows)})`];
  },

  remove: (versions) => [sql`DELETE FROM names_terms WHERE rowid IN ${list(versions)}`],
};
