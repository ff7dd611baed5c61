import sql, { raw } from "sql-template-tag";
import { splitSpanId } from "../../model/ids.ts";
import type { View } from "../../model/view.ts";
import type { BoundedSpan, Bounds } from "../../model/wells.ts";
import { type Database, json } from "./database.ts";
import { readPages } from "./pages.ts";
import { SPANS_PER_VERSION, spanOf, visible } from "./rows.ts";

/** About 3 MB. */
const SPANS_PER_PAGE = 50_000;

/** The spans that the bounds name, and the spans inside those. */
export async function spansWithin(db: Database, view: View, bounds: Bounds): Promise<BoundedSpan[]> {
  const named = bounds.filter((member) => member.kind === "span").map((member) => splitSpanId(member.id));
  if (named.length === 0) return [];
  return readPages<BoundedSpan>(
    db,
    SPANS_PER_PAGE,
    (last, limit) => sql`
      SELECT json_object('version', id >> 16, 'ordinal', id & 65535, 'start_line', start_line, 'end_line', end_line)
             AS item
      FROM spans
      WHERE id > ${last ? last.version * SPANS_PER_VERSION + last.ordinal : 0} AND id IN (
        SELECT inside.id
        FROM json_each(${json(named)}) named
        CROSS JOIN versions b
          ON b.project = ${view.project} AND b.artifact_id = named.value ->> 0 AND ${visible(view, "b.id")}
        CROSS JOIN spans member ON ${spanOf("member.id", raw("b.id"))} AND member.key = named.value ->> 1
        CROSS JOIN spans inside
          ON ${spanOf("inside.id", raw("b.id"))}
         AND inside.start_line >= member.start_line AND inside.end_line <= member.end_line)
      ORDER BY id
      LIMIT ${limit}`,
  );
}
