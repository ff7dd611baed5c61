import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import * as z from "zod";
import { formatOf, IMPORT_FORMATS, readTaskFile } from "../../board/task-file.ts";
import type { FindPlaces } from "../../board/task-identity.ts";
import type { Send } from "../../indexing/upload/send.ts";
import { decode } from "../../model/decode.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { chunks, chunksBySize } from "../../model/lists.ts";
import { boardImport, type ImportReport, renderImport } from "../../tools/board/board-import.ts";
import { boardPlaces } from "../../tools/board/board-places.ts";
import { defineLocalTool } from "../local-tool.ts";

const WARNINGS_SHOWN = 20;
/** Small enough for a Worker to hold several at once. A larger entry goes in a request of its own. */
const PAGE_BYTES = 1_000_000;

export async function readText(file: string, cwd: string, limit: number = LIMITS.uploadBytes): Promise<string> {
  const source = file === "-" ? { fd: 0 } : {};
  // One byte more than is allowed tells that there is more, without reading it.
  const stream = createReadStream(resolve(cwd, file), { ...source, end: limit });
  const bytes = await buffer(stream).catch((error: unknown) => {
    throw new HiveError("not_found", `${file} cannot be read (${messageOf(error)}).`);
  });
  if (bytes.length > limit) {
    throw new HiveError("too_large", `${file} is over the limit of ${limit} bytes. Split it.`);
  }
  try {
    return decode(bytes, { fatal: true });
  } catch {
    throw new HiveError("invalid", `${file} is not UTF-8 text, so nothing was imported. Save it as UTF-8.`);
  }
}

/** Sends any number of entries in pages. Even with none, the project comes to exist. */
export async function importEntries(
  send: Send,
  entries: unknown[],
  options: { force: boolean; project?: string },
): Promise<ImportReport & { warnings: string[] }> {
  const total: ImportReport = { created: 0, updated: 0, unchanged: 0, finished: 0, skipped: [] };
  const warnings: string[] = [];
  const bySize = chunksBySize(entries, PAGE_BYTES, (entry) => Buffer.byteLength(JSON.stringify(entry)));
  const pages = bySize.flatMap((some) => chunks(some, LIMITS.entriesPerChange));
  for (const page of pages.length > 0 ? pages : [[]]) {
    const report = await send(boardImport, { entries: page, ...options });
    for (const outcome of ["created", "updated", "unchanged", "finished"] as const) total[outcome] += report[outcome];
    total.skipped.push(...report.skipped);
    warnings.push(...(report.warnings ?? []).filter((warning) => !warnings.includes(warning)));
  }
  return { ...total, warnings };
}

export const taskImport = defineLocalTool({
  name: "kairos_task_import",
  description:
    "Put the tasks of a file on the board: Org, JSON, a Markdown checklist, GitHub issues, beads or Task Master. " +
    "A repeat updates them. New tasks are permanent by default.",
  command: "task import",
  effect: "write",
  scope: "project",
  input: {
    file: z.string().default("-").describe("The file, or - for standard input"),
    format: z.enum(IMPORT_FORMATS).optional().describe("By default, what the file's name or start shows"),
    force: boardImport.input.force,
  },
  positional: ["file"],

  async run({ file, format, force, project, agent_id }, session) {
    const text = await readText(file, session.cwd);
    const workspace = await session.workspace();
    const send = session.sender(workspace, agent_id);
    const findPlaces: FindPlaces = async (ids) => (await send(boardPlaces, { ids, project })).places;
    const { entries, warnings } = await readTaskFile(text, format ?? formatOf(file, text), findPlaces);
    const { warnings: fromBoard, ...total } = await importEntries(send, entries, { force, project });
    warnings.unshift(...fromBoard);
    const hidden = warnings.splice(WARNINGS_SHOWN).length;
    if (hidden > 0) warnings.push(`There are ${hidden} more warnings about the file.`);
    return { project: project ?? workspace.project, ...total, ...(warnings.length > 0 && { warnings }) };
  },

  render: renderImport,
});
