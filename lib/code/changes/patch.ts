/** A file's change as `git diff` writes it, made from the stored lines of both versions. */
import { structuredPatch } from "diff";
import type { FileVersion } from "../../model/changes.ts";
import { sha256Hex } from "../../model/ids.ts";
import { MASK } from "../../model/masking.ts";
import type { FileChange } from "./files.ts";

/** Git's own number, and then fewer where that keeps a masked line out of the patch. */
const CONTEXT_LINES = [3, 2, 1];
/** The search for a shortest patch costs the square of its length. Beyond this the whole file is replaced. */
const MAX_CHANGED_LINES = 2000;
/** What stands in the index for bytes that are not UTF-8, and for a NUL. */
const REPLACED = /[\ufffd\u2400]/;
/** The index has the text that was taken out of these, and not the files themselves. */
const EXTRACTED = /\.(?:ipynb|pdf)$/i;
const BYTE_ORDER_MARK = "\ufeff";

/**
 * Why a patch would not rebuild the file. `masked`: a secret is in or beside the changed lines. `altered`: the index
 * has the text in another encoding or form. `no_text`: the file was skipped.
 */
export type Inexact = "masked" | "altered" | "no_text";

export interface Patch {
  text: string;
  inexact?: Inexact;
  /** It has secrets elsewhere, and a change to one of those alone would not show. */
  hidesSecrets: boolean;
}

interface Content {
  text: string;
  /** It is the file byte for byte. */
  isExact: boolean;
  /** How many bytes more the file has. */
  hiddenBytes: number;
}

const byteLength = (text: string): number => new TextEncoder().encode(text).length;

/** The index keeps lines alone. Their endings and a byte-order mark follow from the file's size and hash. */
function contentOf(file: FileVersion | undefined, lines: string[] = []): Content {
  if (!file || file.size_bytes === 0) return { text: "", isExact: true, hiddenBytes: 0 };
  const inner = lines.join("\n");
  const hiddenBytes = file.size_bytes - byteLength(inner) - 1;
  for (const plain of [`${inner}\n`, inner].flatMap((text) => [text, BYTE_ORDER_MARK + text])) {
    const text = [plain, plain.replaceAll("\n", "\r\n")].find((each) => byteLength(each) === file.size_bytes);
    const isExact = text !== undefined && [plain, text].some((each) => sha256Hex(each) === file.sha256);
    if (isExact) return { text, isExact, hiddenBytes: 0 };
  }
  return { text: `${inner}\n`, isExact: false, hiddenBytes };
}

/** Git quotes a path that has a quote, a backslash or a control character, and ends one that has a space with a tab. */
function quoted(path: string, ending = ""): string {
  if (/["\\\p{Cc}]/u.test(path)) return JSON.stringify(path);
  return path.includes(" ") ? path + ending : path;
}

function headerOf({ change, path, before }: FileChange): string[] {
  const from = before?.path ?? path;
  const first = `diff --git ${quoted(`a/${from}`)} ${quoted(`b/${path}`)}`;
  if (change === "renamed")
    return [first, "similarity index 100%", `rename from ${quoted(from)}`, `rename to ${quoted(path)}`];
  if (change === "changed") return [first];
  return [first, `${change === "added" ? "new" : "deleted"} file mode 100644`];
}

function markedLines(text: string, mark: string): string[] {
  const lines = text.split("\n").map((line) => mark + line);
  return lines.at(-1) === mark ? lines.slice(0, -1) : [...lines, "\\ No newline at end of file"];
}

function hunksOf(before: string, after: string, context: number): string[] {
  const range = (start: number, count: number): string =>
    count === 1 ? `${start}` : `${count === 0 ? start - 1 : start},${count}`;
  const options = { context, maxEditLength: MAX_CHANGED_LINES };
  const shortest = before && after ? structuredPatch("", "", before, after, "", "", options) : undefined;
  if (shortest) {
    return shortest.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines,
    ]);
  }
  const [removed, added] = [markedLines(before, "-"), markedLines(after, "+")];
  const count = (lines: string[]): number => lines.filter((line) => !line.startsWith("\\")).length;
  return before === after
    ? []
    : [`@@ -${range(1, count(removed))} +${range(1, count(added))} @@`, ...removed, ...added];
}

/** `linesOf` gives a version's stored lines. */
export function patchOf(file: FileChange, linesOf: (version: FileVersion) => string[] | undefined): Patch {
  const { before, after, path, change } = file;
  const joined = (lines: string[]): string => `${[...headerOf(file), ...lines].join("\n")}\n`;
  if (change === "renamed") return { text: joined([]), hidesSecrets: false };
  const [from, to] = [
    before ? quoted(`a/${path}`, "\t") : "/dev/null",
    after ? quoted(`b/${path}`, "\t") : "/dev/null",
  ];
  if ([before, after].some((side) => side?.parse_status === "skipped")) {
    return {
      text: joined([`Binary files ${from.trim()} and ${to.trim()} differ`]),
      inexact: "no_text",
      hidesSecrets: false,
    };
  }

  const [old, now] = [contentOf(before, before && linesOf(before)), contentOf(after, after && linesOf(after))];
  const inexactSides = [old, now].filter(({ isExact }) => !isExact);
  const isMasked = inexactSides.some(({ text }) => text.includes(MASK));
  const isDoubtful = (line: string): boolean => inexactSides.length > 0 && (line.includes(MASK) || REPLACED.test(line));
  let hunks = hunksOf(old.text, now.text, CONTEXT_LINES[0] ?? 0);
  for (const context of CONTEXT_LINES.slice(1))
    if (hunks.some(isDoubtful)) hunks = hunksOf(old.text, now.text, context);
  const text = joined(hunks.length > 0 ? [`--- ${from}`, `+++ ${to}`, ...hunks] : []);
  if (inexactSides.length === 0) return { text, hidesSecrets: false };

  const isExplained =
    !EXTRACTED.test(path) && inexactSides.every((side) => side.text.includes(MASK) || REPLACED.test(side.text));
  const applies = isExplained && hunks.length > 0 && !hunks.some(isDoubtful) && old.hiddenBytes === now.hiddenBytes;
  return applies
    ? { text, hidesSecrets: isMasked }
    : { text, inexact: isMasked ? "masked" : "altered", hidesSecrets: false };
}
