import * as z from "zod";
import { byId } from "../../board/dependencies.ts";
import { isEntry } from "../../board/entries.ts";
import { type PortableRecord, toPortable } from "../../board/portable.ts";
import { READERS } from "../../model/access.ts";
import { EXPORT_KINDS } from "../../model/board-store.ts";
import { LIMITS } from "../../model/limits.ts";
import { chunksBySize, groupBy } from "../../model/lists.ts";
import { continuation, cursorArgument } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { lookUp } from "./records.ts";

const RECORDS_A_PAGE = 300;
/** A program reads this and not an agent, so a page may be far larger than other replies. */
const PAGE_BYTES = LIMITS.requestBytes;

export const boardExport = defineTool({
  name: "kairos_board_export",
  description: "Read a project's tasks and memory without loss, a page at a time, as kairos_board_import takes them.",
  effect: "read",
  scope: "project",
  roles: READERS,
  input: {
    kind: z.enum(EXPORT_KINDS).optional(),
    cursor: cursorArgument,
  },

  async run({ kind, cursor = "" }, context) {
    const { board } = context.services;
    const { projectId } = context;
    // Pages follow the order of ids, which nothing that happens between two pages can shift.
    const [sizes, { task_duration }] = await Promise.all([
      board.exportSizes(projectId, kind ? [kind] : EXPORT_KINDS, cursor, RECORDS_A_PAGE + 1),
      board.settings(projectId),
    ]);
    const [page = []] = chunksBySize(sizes.slice(0, RECORDS_A_PAGE), PAGE_BYTES, ({ bytes }) => bytes);
    const ids = page.map(({ id }) => id);
    const [records, allNotes] = await Promise.all([lookUp(context, ids), board.allNotes(projectId, ids)]);
    const [found, notes] = [byId(records), groupBy(allNotes, (note) => note.task_id)];
    const entries = ids.flatMap((id): PortableRecord[] => {
      const record = found.get(id);
      const isWanted = isEntry(record) || (record?.kind === "ending" && (record.reason === "done" || record.parent));
      return record && record.kind !== "note" && isWanted ? [toPortable(record, notes.get(id))] : [];
    });
    return { entries, task_duration, ...continuation(ids.length < sizes.length ? ids.at(-1) : undefined) };
  },

  render: ({ entries }) => entries.map((entry) => JSON.stringify(entry)).join("\n"),
});
