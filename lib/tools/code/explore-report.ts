/** Turns explore's `query` and `task_id` into the report that it looks for. */
import { type Report, type ReportAnchor, readReport } from "../../code/explore/report.ts";
import type { Anchor } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { requireTask } from "../board/records.ts";
import type { Context } from "../context.ts";

/** Of a task's newest notes, which often hold what was found out since it was written. */
const NOTE_BYTES = 8000;

function placeOf({ path, span, lines }: Anchor): ReportAnchor {
  const definition = span ?? lines?.within;
  return { path, name: definition?.name, line: lines?.start };
}

/** A query that comes with a task says what is wanted of it, so it is the title. */
async function reportOfTask(id: string, query: string, context: Context): Promise<Report> {
  const [task, { notes }] = await Promise.all([
    requireTask(context, id),
    context.services.board.notes(context.projectId, [id], { bytes: NOTE_BYTES }),
  ]);
  const text = [query, task.title, task.context, ...notes.map((note) => note.text)].join("\n");
  return readReport(text.slice(0, LIMITS.reportChars), task.anchors.map(placeOf));
}

export async function reportOf(query = "", task_id: string | undefined, context: Context): Promise<Report> {
  if (task_id) return reportOfTask(task_id, query, context);
  if (query.trim() === "") {
    throw new HiveError("invalid", "Give a query (a question or a whole bug report) or a task_id.");
  }
  const report = readReport(query);
  if (report.terms.length > 0 || report.frames.length > 0) return report;
  throw new HiveError("invalid", "The query has nothing to search for. Give it a letter or digit.");
}
