/** The changed files with their patches, a page at a time. A patch that does not fit goes on in the next page. */
import { MAX_COMPARED_BYTES } from "../../code/changes/compare.ts";
import type { FileChange } from "../../code/changes/files.ts";
import { type Inexact, patchOf } from "../../code/changes/patch.ts";
import { someOf } from "../../code/changes/unchecked.ts";
import type { FileSource } from "../../model/changes.ts";
import { HiveError } from "../../model/errors.ts";
import { MASK } from "../../model/masking.ts";
import type { Context } from "../context.ts";
import { type Continuation, continuation, offsetOf, unknownCursor } from "../paging.ts";
import { type ChangedFile, shownFile } from "./code-report.ts";

/** No page has room for the patches of more. */
const FILES_PER_PAGE = 200;
/** A patch that needs more than this share of a page may be split. A shorter one waits for the next. */
const SPLIT_ABOVE = 0.5;
/** The cursor says which state of the ref it is for, so that no patch is put together from two. */
const STAMP_CHARS = 6;

export const INEXACT_WARNINGS: Record<Inexact, (paths: string) => string> = {
  masked: (paths) =>
    `${MASK} stands for a secret in or beside the changed lines of ${paths}, so that patch will not apply.`,
  altered: (paths) => `The index has ${paths} in another form or encoding, so that patch will not apply.`,
  no_text: (paths) => `The index has no text of ${paths}. kairos_status says why.`,
};

function startOf(cursor: string | undefined, stamp: string): [file: number, character: number] {
  if (cursor === undefined) return [0, 0];
  const [given, file, character, ...more] = cursor.split(":");
  if (character === undefined || more.length > 0) throw unknownCursor();
  if (given !== stamp)
    throw new HiveError("conflict", "The files have changed since that cursor was given. Start again.");
  return [offsetOf(file), offsetOf(character)];
}

/** The longest start of a text whose JSON fits, ending with a whole line where one does. */
function leadingPart(text: string, room: number): string {
  let part = text.slice(0, Math.max(1, room));
  while (part.length > 2 && JSON.stringify(part).length > room) part = part.slice(0, Math.floor(part.length * 0.9));
  const end = part.lastIndexOf("\n") + 1;
  return end > 0 ? part.slice(0, end) : part.replace(/(?<=.)[\ud800-\udbff]$/s, "");
}

/** As many files as a Worker can hold both sides of, and at least one. */
function readable(files: FileChange[]): FileChange[] {
  let bytes = 0;
  return files.slice(0, FILES_PER_PAGE).filter(({ before, after }, at) => {
    for (const side of [before, after]) bytes += side?.parse_status === "skipped" ? 0 : (side?.size_bytes ?? 0);
    return at === 0 || bytes <= MAX_COMPARED_BYTES;
  });
}

export interface PatchRequest {
  files: FileChange[];
  /** The texts that are at hand already, by version. */
  known?: Map<number, FileSource>;
  cursor?: string;
  /** In characters of JSON. */
  room: number;
}

export async function pagePatches(
  context: Context,
  request: PatchRequest,
): Promise<{ files: ChangedFile[] } & Continuation> {
  const { files, known = new Map(), cursor, room } = request;
  const stamp = context.ref.stamp.slice(0, STAMP_CHARS);
  let [next, character] = startOf(cursor, stamp);
  const wanted = readable(files.slice(next));
  const versions = wanted.flatMap(({ change, before, after }) => (change === "renamed" ? [] : [before, after]));
  const read = await context.services.changes.sources(
    versions.flatMap((side) => (!side || known.has(side.version) ? [] : side.version)),
  );

  const shown: ChangedFile[] = [];
  const withSecrets: string[] = [];
  let left = room;
  for (const file of wanted) {
    const { text, inexact, hidesSecrets } = patchOf(
      file,
      ({ version }) => (known.get(version) ?? read.get(version))?.lines,
    );
    const whole = { ...shownFile(file), patch: text.slice(character), ...(inexact && { inexact }) };
    const size = JSON.stringify(whole).length + 1;
    if (size > left && shown.length > 0 && (size < room * SPLIT_ABOVE || left < room * SPLIT_ABOVE)) break;
    if (hidesSecrets) withSecrets.push(file.path);
    const patch =
      size > left ? leadingPart(whole.patch, left - JSON.stringify({ ...whole, patch: "" }).length) : whole.patch;
    if (patch !== whole.patch) {
      shown.push({ ...whole, patch, patch_continues: true });
      character += patch.length;
      break;
    }
    shown.push(whole);
    [next, character, left] = [next + 1, 0, left - size];
  }

  for (const [kind, describe] of Object.entries(INEXACT_WARNINGS)) {
    const paths = shown.filter(({ inexact }) => inexact === kind).map(({ source_path }) => source_path);
    if (paths.length > 0) context.warn(describe(someOf(paths)));
  }
  if (withSecrets.length > 0)
    context.warn(`A change to a masked secret would not show in the patch of ${someOf(withSecrets)}.`);
  return { files: shown, ...continuation(next < files.length ? `${stamp}:${next}:${character}` : undefined) };
}
