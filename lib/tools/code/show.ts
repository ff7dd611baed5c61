import * as z from "zod";
import { READERS } from "../../model/access.ts";
import type { Artifact, SpanKind } from "../../model/code.ts";
import type { Success } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { shownHash } from "../../model/masking.ts";
import { oneLine, plural } from "../../model/text.ts";
import { type Anchored, anchoredAt, renderAnchored } from "../board/anchored.ts";
import type { Context } from "../context.ts";
import type { Located } from "../links.ts";
import { type Continuation, continuation, cursorArgument, fit, offsetOf } from "../paging.ts";
import { renderId, renderReading } from "../render.ts";
import { defineTool } from "../tool.ts";
import { type Found, findCode, normalForms, noSuchCode, projectPath } from "./find.ts";
import { type FolderMap, mapFolder, renderMap, renderSize } from "./folder-map.ts";

/** More than a reply can hold. */
const ROWS_PER_PAGE = 250;

type ShownArtifact = Omit<Artifact, "version" | "path"> & { source_path: string };
type ShownSpan = Located & { span_id: string; span_kind: SpanKind; name: string; qualified_name: string };

export interface Shown extends Continuation, Partial<Anchored> {
  ref: string;
  commit: string | null;
  /** For a file. */
  artifact?: ShownArtifact;
  source_link?: string;
  spans?: ShownSpan[];
  /** For a folder. */
  folder?: string;
  /** All that lie below it, by path. */
  files?: ShownArtifact[];
  /** On the first page. */
  map?: FolderMap;
}

function shownArtifact({ version: _version, id, path, ...facts }: Artifact): ShownArtifact {
  return { id, source_path: path, ...facts, sha256: shownHash(facts) };
}

async function showFile({ artifact }: Found, cursor: string | undefined, context: Context): Promise<Shown> {
  const offset = offsetOf(cursor);
  const [outline, anchored] = await Promise.all([
    context.services.code.outline(artifact.version, offset, ROWS_PER_PAGE),
    cursor ? {} : anchoredAt(context, artifact.path),
  ]);
  const spans = fit(
    outline.map((span) => ({
      span_id: span.id,
      span_kind: span.kind,
      name: span.name,
      qualified_name: span.qualified_name,
      ...context.locate(span),
    })),
    context.budget - 4 * LIMITS.pathChars - JSON.stringify(anchored).length,
  );
  const { source_link } = context.locate({ path: artifact.path, start_line: 1, end_line: artifact.line_count || 1 });
  const hasMore = spans.length < outline.length || outline.length === ROWS_PER_PAGE;
  const rest = continuation(hasMore ? offset + spans.length : undefined);
  return { artifact: shownArtifact(artifact), source_link, spans, ...anchored, ...context.reading, ...rest };
}

/** A folder whose name has accents may be stored in either Unicode normal form. */
async function asStored(folder: string, { services, ref }: Context): Promise<string> {
  const spellings = normalForms(folder);
  if (spellings.length === 1) return folder;
  const firsts = await Promise.all(spellings.map((spelling) => services.code.folder(ref, spelling, "", 1)));
  return spellings.find((_, at) => firsts[at]?.length) ?? folder;
}

async function showFolder(typed: string, cursor: string | undefined, context: Context): Promise<Shown> {
  const folder = await asStored(projectPath(typed, context), context);
  const [artifacts, anchored, map] = await Promise.all([
    context.services.code.folder(context.ref, folder, cursor ?? "", ROWS_PER_PAGE),
    cursor ? {} : anchoredAt(context, folder),
    cursor ? undefined : mapFolder(folder, context),
  ]);
  if (artifacts.length === 0 && folder !== "" && !cursor) throw noSuchCode(typed, context);
  const files = fit(artifacts.map(shownArtifact), context.budget - JSON.stringify([anchored, map]).length);
  const hasMore = files.length < artifacts.length || artifacts.length === ROWS_PER_PAGE;
  const rest = continuation(hasMore ? files.at(-1)?.source_path : undefined);
  return { folder, map, files, ...anchored, ...context.reading, ...rest };
}

function renderArtifact({ source_path, language, line_count, parse_status }: ShownArtifact): string {
  const facts = parse_status === "skipped" ? "skipped" : `${language}, ${plural(line_count, "line")}`;
  return `${source_path} ${facts}${parse_status === "partial" ? ", partly parsed" : ""}`;
}

function renderFolder(shown: Success<Shown>): string {
  const { folder, map, files = [] } = shown;
  const own = map?.own_files?.map(({ path, lines }) => `${path} ${plural(lines, "line")}`);
  return [
    `${folder || "."}/ in ${renderReading(shown)}${map ? `: ${renderSize(map.size)}` : ""}`,
    ...renderAnchored(shown),
    ...(map ? renderMap(map) : []),
    own ? "Files (show a subfolder for its own):" : "Files:",
    ...(own ?? files.map(renderArtifact)),
  ].join("\n");
}

export const show = defineTool({
  name: "kairos_show",
  description:
    "Map a folder (subfolders, sizes, most used definitions; `.` is the root), or outline a file. " +
    "Gives the tasks and memories anchored there.",
  toolset: "code",
  command: "show",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    artifact_id: z
      .string()
      .trim()
      .max(4 * LIMITS.pathChars)
      .describe("A path, folder or id"),
    cursor: cursorArgument,
  },
  positional: ["artifact_id"],

  async run({ artifact_id, cursor }, context) {
    const found = await findCode(artifact_id, context);
    return found ? showFile(found, cursor, context) : showFolder(artifact_id, cursor, context);
  },

  render(shown) {
    const { artifact, source_link, spans = [] } = shown;
    if (!artifact) return renderFolder(shown);
    const idOf = renderId(spans);
    const outline = spans.map((span) => {
      const { start_line, end_line } = span.provenance;
      return oneLine(`${start_line}-${end_line} ${span.span_kind} ${span.qualified_name}${idOf(span)}`);
    });
    const heading = `${renderArtifact(artifact)} in ${renderReading(shown)}`;
    return [heading, source_link, ...artifact.diagnostics, ...renderAnchored(shown), ...outline].join("\n");
  },
  isTextWhole: ({ map }) => map?.own_files !== undefined,
});
