/** Searches the part of a file that the index lacks. */
import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Matcher } from "../../code/grep/matcher.ts";
import { maskSecrets } from "../../code/secrets/mask.ts";
import { decode } from "../../model/decode.ts";
import { formatOf } from "../../model/formats.ts";
import { MASK } from "../../model/masking.ts";
import { isIndexablePath } from "../../model/paths.ts";
import { splitLines } from "../../model/text.ts";
import { readContent, storable } from "./content.ts";
import { SECRET, skipUnread } from "./skip-rules.ts";

/** A text of this size can still be held twice, and is searched in about a second. */
export const MAX_BYTES_ON_DISK = 200_000_000;

export interface LinesOnDisk {
  /** The matches that the index does not give. `index` counts lines from 0. */
  matches: { index: number; matchEnd: number }[];
  /** The file's lines as they may be shown. */
  shown: string[];
  /** Whether the index gives other matches in this file. */
  hasIndexedMatch: boolean;
}

/** The size of a regular file under `root` that no link leads to. A server may name any path. */
export function sizeOnDisk(root: string, path: string): number | undefined {
  const file = join(root, path);
  const stats = isIndexablePath(path) ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  const isInside = stats?.isFile() && realpathSync(file) === join(realpathSync(root), path);
  return isInside ? stats?.size : undefined;
}

interface TextOnDisk {
  file: string;
  bytes: Buffer;
  text: string;
}

export function textOnDisk(file: string): TextOnDisk {
  const bytes = readFileSync(file);
  return { file, bytes, text: storable(decode(bytes)).replace(/\n$/, "") };
}

/** Undefined when the pattern is too costly to tell. */
export async function linesOnDisk(
  path: string,
  { file, bytes, text }: TextOnDisk,
  matcher: Matcher,
): Promise<LinesOnDisk | undefined> {
  const { lines, undecided, unread } = await matcher.linesIn(text);
  if (undecided.length > 0 || unread !== undefined) return undefined;
  if (lines.length === 0) return { matches: [], shown: [], hasIndexedMatch: false };

  const unsent = skipUnread(path, bytes.length, file);
  const content = unsent ? undefined : await readContent(path, bytes).catch(() => undefined);
  const indexed = content?.text ? await matcher.linesIn(content.lines.join("\n")) : undefined;
  if (indexed?.unread !== undefined) return undefined;
  const listed = new Set(indexed?.lines.map(({ index }) => index));
  const isSecret = (unsent ?? content?.skipped) === SECRET;
  return {
    matches: lines.filter(({ index }) => !listed.has(index)),
    shown: isSecret ? text.split("\n").map(() => MASK) : splitLines(`${maskSecrets(text, formatOf(path)).text}\n`),
    hasIndexedMatch: listed.size > 0,
  };
}
