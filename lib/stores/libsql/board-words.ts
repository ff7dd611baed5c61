import sql, { raw, type Sql } from "sql-template-tag";
import type { Entry } from "../../model/board.ts";
import type { WordSearch } from "../../model/board-store.ts";
import { COPY_STATES, chosenRows, delimited, matching, readAll, rowsWithIds } from "./board-rows.ts";
import { type Database, list } from "./database.ts";

/** The rows that Chroma named, and those that it may not have yet. */
function candidates(project: string, ids: string[]): Sql {
  return chosenRows(sql`
    ${rowsWithIds(project, ids)}
    UNION SELECT sequence FROM board_records INDEXED BY board_by_state
    WHERE state IN (${COPY_STATES.unsent}, ${COPY_STATES.sent})`);
}

/** Reads the words of every entry of the project or, with `among`, of those candidates alone. */
export function withWords(db: Database, project: string, search: WordSearch, among?: string[]): Promise<Entry[]> {
  const { filter, words, count } = search;
  const wanted = list(words.map((word) => delimited([word])));
  return readAll(
    db,
    chosenRows(sql`
      WITH wanted AS MATERIALIZED ${wanted},
      scored AS MATERIALIZED (
        SELECT r.sequence, length(r.words) AS size, (SELECT count(*) FROM wanted WHERE instr(r.words, value)) AS shared
        FROM ${among ? candidates(project, among) : raw("board_records r")}
        WHERE ${matching(project, filter)})
      SELECT sequence FROM scored WHERE shared > 0 ORDER BY shared DESC, size, sequence DESC LIMIT ${count}`),
  );
}
