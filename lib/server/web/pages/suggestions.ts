import { Hono } from "hono";
import { isDefinition } from "../../../model/code.ts";
import { kanbanList } from "../../../tools/board/kanban-list.ts";
import { search } from "../../../tools/code/search.ts";
import { fileHashes } from "../../../tools/upload/hashes.ts";
import type { AppEnv } from "../../http/env.ts";
import type { FileList } from "../browser/finder.ts";
import type { Suggestion } from "../browser/pickers.ts";
import { anchorLabel } from "../format.ts";

const SUGGESTIONS = 8;
const FILES_SUGGESTED = 3;
/** A browser still searches this many between two keys. */
const FILES_FOUND = 50_000;

/** What the script puts into pickers and the file finder, as JSON. */
export const suggestions = new Hono<AppEnv>()
  .basePath("/suggestions")

  .get("/tasks", async (c) => {
    const { visit } = c.var;
    const { tasks } = await visit.call(kanbanList, { containing: visit.query.q, limit: SUGGESTIONS });
    return c.json<Suggestion[]>(tasks.map(({ id, title, status }) => ({ value: id, label: title, detail: status })));
  })

  .get("/code", async (c) => {
    const { visit } = c.var;
    const words = visit.query.q?.match(/[\p{L}\p{N}_]+/gu);
    if (!words) return c.json([]);
    // The last word may be whole, or still being typed.
    const query = `${words.join(" ")} ${words.at(-1)}*`.toLowerCase();
    const { hits } = await visit.call(search, { query, well: "", limit: 2 * SUGGESTIONS });
    const paths = [...new Set(hits.map(({ provenance }) => provenance.source_path))];
    const isTyped = (path: string): boolean => path.toLowerCase().includes(visit.query.q?.toLowerCase() ?? "");
    const asFile = (path: string): Suggestion => ({ value: path, label: path, detail: "file" });
    const definitions = hits
      .filter(({ span_kind }) => isDefinition({ kind: span_kind }))
      .map(({ span_id, qualified_name, span_kind, provenance }) => ({
        value: span_id,
        label: anchorLabel({ path: provenance.source_path, name: qualified_name }),
        detail: span_kind,
      }));
    const named = paths.filter(isTyped).slice(0, FILES_SUGGESTED).map(asFile);
    const others = paths.filter((path) => !isTyped(path)).map(asFile);
    const found = [...named, ...definitions, ...others].slice(0, SUGGESTIONS);
    // A folder, a glob, some lines or a file that is still to be written.
    const typed = visit.query.q?.trim() ?? "";
    const isPath = /[/.*]/.test(typed) && !paths.includes(typed);
    return c.json<Suggestion[]>(isPath ? [...found, { value: typed, label: typed, detail: "as typed" }] : found);
  })

  .get("/files", async (c) => {
    const paths: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await c.var.visit.call(fileHashes, { cursor });
      paths.push(...page.files.map(({ path }) => path));
      cursor = page.cursor;
    } while (cursor !== undefined && paths.length < FILES_FOUND);
    return c.json<FileList>({ paths, truncated: cursor !== undefined });
  });
