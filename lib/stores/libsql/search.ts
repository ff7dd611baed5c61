import sql, { raw } from "sql-template-tag";
import type { Span } from "../../model/code.ts";
import type { LineKey, Passage, SearchStore, SpanKey } from "../../model/search.ts";
import { type Database, json } from "./database.ts";
import { readDefinitionsIn, readFewDefinitions, readPostings } from "./indexes/words.ts";
import { SPAN_COLUMNS, SPANS_PER_VERSION, spanOf } from "./rows.ts";
import { blocksOf, linesIn } from "./text.ts";

/** `definition` is the JSON of the fields in which a part's definition differs from the part. */
type PassageRow = Span & { asked: number; blocks: string; definition: string | null };

async function readPassages(db: Database, keys: (SpanKey | LineKey)[]): Promise<(Passage | undefined)[]> {
  if (keys.length === 0) return [];
  const wanted = keys.map((key) => ("line" in key ? key : { id: key.version * SPANS_PER_VERSION + key.ordinal }));
  const rows = await db.read<PassageRow>(sql`
    SELECT wanted.key AS asked, ${SPAN_COLUMNS},
           (${blocksOf("v.id", "s.start_line", "max(s.start_line, s.text_end)")}) AS blocks,
           (SELECT json_object(
                     'id', 's_' || substr(v.artifact_id, 3) || d.key, 'ordinal', s.parent, 'parent', d.parent,
                     'kind', d.kind, 'start_line', d.start_line, 'end_line', d.end_line, 'name_line', d.name_line,
                     'text_end', d.text_end)
            FROM spans d
            WHERE s.kind = 'part' AND d.id = (v.id << 16) + s.parent) AS definition
    FROM json_each(${json(wanted)}) wanted
    CROSS JOIN spans s ON s.id = coalesce(wanted.value ->> 'id', (
      SELECT holder.id FROM spans holder
      WHERE ${spanOf("holder.id", raw("(wanted.value ->> 'version')"))}
        AND wanted.value ->> 'line' BETWEEN holder.start_line AND holder.text_end))
    CROSS JOIN versions v ON v.id = s.id >> 16`);

  const passages: (Passage | undefined)[] = keys.map(() => undefined);
  for (const { asked, blocks, definition, ...span } of rows) {
    passages[asked] = {
      span,
      lines: linesIn(blocks, span.start_line, Math.max(span.start_line, span.text_end)),
      ...(definition && { definition: { ...span, ...(JSON.parse(definition) as Partial<Span>) } }),
    };
  }
  return passages;
}

export function searchStore(db: Database): SearchStore {
  return {
    postings: (view, matches, kind) => readPostings(db, view, matches, kind),
    fewDefinitions: (view, match, most) => readFewDefinitions(db, view, match, most),
    definitionsIn: (view, match, versions) => readDefinitionsIn(db, view, match, versions),
    passages: (keys) => readPassages(db, keys),
  };
}
