import { utf8ToBytes } from "@noble/hashes/utils";
import * as z from "zod";
import type { Entry } from "../model/board.ts";
import { HiveError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";

const QUESTION_CHARS = 2000;
export const MAX_OPEN_QUESTIONS = 5;
/** Those that the record of a finished task names. */
export const MAX_CHANGED_DEFINITIONS = 60;

export function byteLength(text: string): number {
  return utf8ToBytes(text).length;
}

/** Text that both stores can hold, within a limit that a refusal names. */
function boundedText(maximum: number, unit: string, measure: (text: string) => number): z.ZodString {
  return z
    .string()
    .overwrite((text) => text.toWellFormed())
    .refine((text) => !text.includes("\0"), "holds a NUL character, which cannot be stored")
    .check(({ value, issues }) => {
      const size = measure(value);
      const message = `${size} ${unit} is over the limit of ${maximum}; shorten it, or link to the rest`;
      if (size > maximum) issues.push({ code: "too_big", origin: "string", maximum, input: value, message });
    });
}

function filled(text: z.ZodString): z.ZodString {
  return text.refine((value) => value.trim() !== "", "must not be empty");
}

function characters(maximum: number): z.ZodString {
  return filled(boundedText(maximum, "characters", (text) => text.length).trim());
}

function listOf(item: z.ZodString, maximum: number): z.ZodArray<z.ZodString> {
  return z
    .array(item)
    .overwrite((items) => [...new Set(items)])
    .check(({ value, issues }) => {
      const message = `${value.length} items is over the limit of ${maximum}`;
      if (value.length > maximum) issues.push({ code: "too_big", origin: "array", maximum, input: value, message });
    });
}

/** People write `#api` for the tag `api`. */
export function bareTag(tag: string): string {
  return tag.replace(/^#+(?=[^#\s])/, "");
}

const id = characters(LIMITS.entryIdChars);

/** One of some words, in any letter case. For values inside objects, which the reading of arguments does not tidy. */
export function choice<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodType<Values[number], string> {
  return z.string().trim().toLowerCase().pipe(z.enum(values));
}

/** The values that tools and imported files may hold, each checked in one way wherever it arrives. */
export const FIELDS = {
  id,
  name: characters(LIMITS.nameChars),
  /** In these two, empty text means none. */
  idOrNone: boundedText(LIMITS.entryIdChars, "characters", (text) => text.length).trim(),
  nameOrNone: boundedText(LIMITS.nameChars, "characters", (text) => text.length).trim(),
  revision: z.int().min(1),
  title: characters(LIMITS.titleChars),
  context: boundedText(LIMITS.contextBytes, "bytes as JSON", (text) => byteLength(JSON.stringify(text).slice(1, -1))),
  content: filled(boundedText(LIMITS.memoryBytes, "bytes", byteLength)),
  note: filled(boundedText(LIMITS.noteBytes, "bytes", byteLength)),
  summary: boundedText(LIMITS.noteBytes, "bytes", byteLength).trim(),
  question: characters(QUESTION_CHARS),
  tags: listOf(characters(LIMITS.tagChars).overwrite(bareTag), LIMITS.tags),
  /** As a file has them. */
  exactTags: listOf(characters(LIMITS.tagChars), LIMITS.tags),
  link: z.url({ protocol: /^https?$/ }).max(LIMITS.pathChars),
  anchors: listOf(characters(LIMITS.pathChars), LIMITS.anchors),
  dependencies: listOf(id, LIMITS.dependencies),
  taskIds: listOf(id, LIMITS.entriesPerChange),
};

/** Fields that are each within their limits can still add up to more than a store takes. */
export function requireStorable(entry: Entry): void {
  // What the board itself adds has limits of its own, and must not make an edit fail.
  const size = byteLength(JSON.stringify({ ...entry, work: undefined, news: undefined, questions: undefined }));
  const problem = [
    size > LIMITS.entryBytes && `${size} bytes in all (the limit is ${LIMITS.entryBytes})`,
    entry.anchors.length > LIMITS.anchors && `more than ${LIMITS.anchors} anchors`,
    entry.tags.length > LIMITS.tags && `more than ${LIMITS.tags} tags`,
  ].find(Boolean);
  if (problem) throw new HiveError("too_large", `${entry.id} would have ${problem}. Remove some of it.`);
}
