import sql from "sql-template-tag";
import type { Span } from "../../model/code.ts";
import type { SearchStore } from "../../model/search.ts";
import { type Database, json } from "./database.ts";
import { readDefinitionsIn, readFewDefinitions, readPostings } from "./indexes/words.ts";
import { SPAN_COLUMNS, SPANS_PER_VERSION } from "./rows.ts";
import { blocksOf, linesIn } from "./text.ts";

export function searchStore(db: Database): SearchStore {
  return {
    postings: (view, matches, kind) => readPostings(db, view, matches, kind),
    fewDefinitions: (view, match, most) => readFewDefinitions(db, view, match, most),
    definitionsIn: (view, match, versions) => readDefinitionsIn(db, view, match, versions),

    async passages(keys) {
      if (keys.length === 0) return [];
      const rows = await db.read<Span & { blocks: string }>(sql`
        SELECT ${SPAN_COLUMNS}, (${blocksOf("v.id", "s.start_line", "max(s.start_line, s.text_end)")}) AS blocks
        FROM json_each(${json(keys.map(({ version, ordinal }) => version * SPANS_PER_VERSION + ordinal))}) wanted
        CROSS JOIN spans s ON s.id = wanted.value
        CROSS JOIN versions v ON v.id = s.id >> 16`);
      return keys.map(({ version, ordinal }) => {
        const row = rows.find((span) => span.version === version && span.ordinal === ordinal);
        if (!row) return undefined;
        const { blocks, ...span } = row;
        return { span, lines: linesIn(blocks, span.start_line, Math.max(span.start_line, span.text_end)) };
      });
    },
  };
}
