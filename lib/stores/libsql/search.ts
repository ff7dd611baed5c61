import sql from "sql-template-tag";
import type { Span } from "../../model/code.ts";
import type { Passage, SearchStore, SpanKey } from "../../model/search.ts";
import { type Database, json } from "./database.ts";
import { readEntries, readImports, readRecords } from "./indexes/words.ts";
import { SPAN_COLUMNS, SPANS_PER_VERSION } from "./rows.ts";
import { blocksOf, linesIn } from "./text.ts";

async function readPassages(db: Database, keys: SpanKey[]): Promise<(Passage | undefined)[]> {
  if (keys.length === 0) return [];
  const ids = keys.map(({ version, ordinal }) => version * SPANS_PER_VERSION + ordinal);
  const rows = await db.read<Span & { asked: number; blocks: string }>(sql`
    SELECT wanted.key AS asked, ${SPAN_COLUMNS},
           (${blocksOf("v.id", "s.start_line", "max(s.start_line, s.text_end)")}) AS blocks
    FROM json_each(${json(ids)}) wanted
    CROSS JOIN spans s ON s.id = wanted.value
    CROSS JOIN versions v ON v.id = s.id >> 16`);

  const passages: (Passage | undefined)[] = keys.map(() => undefined);
  for (const { asked, blocks, ...span } of rows) {
    passages[asked] = { span, lines: linesIn(db, blocks, span.start_line, Math.max(span.start_line, span.text_end)) };
  }
  return passages;
}

export function searchStore(db: Database): SearchStore {
  return {
    entries: (view, requests) => readEntries(db, view, requests),
    records: (pieces) => readRecords(db, pieces),
    imports: (versions) => readImports(db, versions),
    passages: (keys) => readPassages(db, keys),
  };
}
