/** What one step does to one file, in a form that is small enough to keep and needs no further reading. */
import { LRUCache } from "lru-cache";
import type { Change, ChangeStore, FileSource, FileVersion } from "../../model/changes.ts";
import { quickHash } from "../../model/ids.ts";
import { chunksBySize } from "../../model/lists.ts";
import type { DefinitionKind } from "../../model/structure.ts";
import { outlineIn } from "../changes/compare.ts";
import { changedDefinitions, changesSignature, type DefinitionChange, placeOf } from "../changes/definitions.ts";
import type { FileChange } from "../changes/files.ts";
import type { Definition } from "../changes/outline.ts";
import { type Hunk, hunksBetween } from "./merge.ts";

/** What a Worker holds at once, and what one call reads in all. The next call goes on from there. */
const BYTES_PER_READ = 4_000_000;
const BYTES_PER_CALL = 4 * BYTES_PER_READ;
/** Characters of added text. An entry also costs about `ENTRY_SIZE` of its own. */
const CACHE_SIZE = 4_000_000;
const ENTRY_SIZE = 300;

/** What changes inside one of these concerns no caller. A type's fields and a constant's value may. */
const HAS_BODY: DefinitionKind[] = ["function", "method", "test"];
const CONTRACT_KINDS: (DefinitionKind | undefined)[] = ["interface", "trait"];

export type Step = Pick<FileChange, "before" | "after">;

export interface PlacedHunk extends Hunk {
  /** The qualified names of the definitions that it lies in, adds or removes. */
  definitions: string[];
}

export interface EditedDefinition {
  /** As it was, unless it is new. */
  qualified_name: string;
  change: Change;
  /** A hash of what it has become. */
  outcome: number;
  /** Where it starts now. */
  line?: number;
}

export interface FileEdit {
  hunks: PlacedHunk[];
  definitions: EditedDefinition[];
  /** The names whose uses may no longer work: removed, renamed, or with another signature. */
  unsettledNames: string[];
  /** The words on the lines of code that it adds. */
  addedWords: string[];
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];

/** Whether the index has a file's own lines. A binary has none, and a PDF's are not what git merges. */
export function hasLines(file?: FileVersion): boolean {
  return file !== undefined && file.parse_status !== "skipped" && file.language !== "pdf";
}

/** Lines are counted from 0, without `end`. An empty range lies only in a definition that goes on past it. */
function namesAt(definitions: Definition[], start: number, end: number): string[] {
  return definitions
    .filter(({ span }) => span.start_line <= end && span.end_line > start)
    .map(({ span }) => span.qualified_name);
}

function editedDefinition(edit: DefinitionChange): EditedDefinition[] {
  const { change, before, after } = edit;
  if (change === "moved") return [];
  const { qualified_name } = (before ?? placeOf(edit)).span;
  return [{ qualified_name, change, outcome: quickHash(after?.ownText ?? ""), line: after?.span.start_line }];
}

/** A constructor is used by its type's name, and a new member of an interface binds whatever implements that. */
function namesUnsettledBy(change: DefinitionChange): (string | undefined)[] {
  const { before, after } = change;
  if (!before) return CONTRACT_KINDS.includes(after?.parent?.span.kind) ? [after?.parent?.span.name] : [];
  const isSettled = change.change === "changed" && !changesSignature(change) && HAS_BODY.includes(before.span.kind);
  return isSettled ? [] : [before.span.name, before.parent?.span.name];
}

/** Besides definitions: the words of an import or export that is gone, and the name of a file that is. */
function unsettledNames({ before, after }: Step, changes: DefinitionChange[], lostOutside: string[]): string[] {
  if (before?.kind !== "code") return [];
  const file =
    before.path === after?.path
      ? []
      : before.path
          .replace(/\.[^./]*$/, "")
          .split("/")
          .slice(-2);
  const names = [...changes.flatMap(namesUnsettledBy), ...file, ...lostOutside];
  return [...new Set(names.flatMap((name) => wordsIn(name ?? "")))];
}

function editOf(step: Step, sources: Map<number, FileSource>): FileEdit {
  const linesOf = (file?: FileVersion): string[] => (file && sources.get(file.version)?.lines) ?? [];
  const before = outlineIn(sources, step.before).definitions;
  const after = outlineIn(sources, step.after).definitions;
  const changes = changedDefinitions(before, after);
  const hunks = hunksBetween(linesOf(step.before), linesOf(step.after)).map((hunk) => {
    const names = [...namesAt(before, hunk.start, hunk.end), ...namesAt(after, hunk.at, hunk.at + hunk.lines.length)];
    return { ...hunk, definitions: [...new Set(names)] };
  });
  const addedCode = step.after?.kind === "code" ? hunks.flatMap(({ lines }) => lines) : [];
  const lostOutside = hunks
    .filter(({ definitions }) => definitions.length === 0)
    .flatMap(({ start, end, lines }) => {
      const kept = new Set(wordsIn(lines.join("\n")));
      return wordsIn(linesOf(step.before).slice(start, end).join("\n")).filter((word) => !kept.has(word));
    });
  return {
    hunks,
    definitions: changes.flatMap(editedDefinition),
    unsettledNames: unsettledNames(step, changes, lostOutside),
    addedWords: [...new Set(wordsIn(addedCode.join("\n")))],
  };
}

/** Versions never change, so an edit that one call has read serves every later one. */
const known = new LRUCache<string, FileEdit>({
  maxSize: CACHE_SIZE,
  sizeCalculation: ({ hunks, definitions }) =>
    ENTRY_SIZE * (1 + hunks.length + definitions.length) +
    hunks.reduce((sum, { lines }) => sum + lines.join("\n").length, 0),
});

/** With the hash, since a process may serve several databases, and each numbers its versions alike. */
const keyOfVersion = (file?: FileVersion): string => (file ? `${file.version} ${file.sha256} ${file.path}` : "");
const keyOf = ({ before, after }: Step): string => `${keyOfVersion(before)}\0${keyOfVersion(after)}`;
const readable = ({ before, after }: Step): FileVersion[] =>
  [before, after].filter((file): file is FileVersion => hasLines(file));
const sizeOf = (step: Step): number => readable(step).reduce((sum, { size_bytes }) => sum + size_bytes, 0);

/** The edits that one call has read. */
export class FileEdits {
  /** Whether some were too much to read. */
  isPartial = false;
  readonly #edits = new Map<string, FileEdit>();
  #bytesLeft = BYTES_PER_CALL;

  constructor(private readonly store: ChangeStore) {}

  /** One round trip for a change of ordinary size, and none for steps that were read before. */
  async read(steps: Step[]): Promise<void> {
    const unread = new Map<string, Step>();
    for (const step of steps) {
      const key = keyOf(step);
      const edit = this.#edits.get(key) ?? known.get(key);
      if (edit) this.#edits.set(key, edit);
      else unread.set(key, step);
    }
    for (const chunk of chunksBySize([...unread.values()], BYTES_PER_READ, sizeOf)) {
      const bytes = chunk.reduce((sum, step) => sum + sizeOf(step), 0);
      if (bytes > this.#bytesLeft) {
        this.isPartial = true;
        continue;
      }
      this.#bytesLeft -= bytes;
      const sources = await this.store.sources(chunk.flatMap(readable).map(({ version }) => version));
      for (const step of chunk) {
        const edit = editOf(step, sources);
        this.#edits.set(keyOf(step), edit);
        known.set(keyOf(step), edit);
      }
    }
  }

  get(step: Step): FileEdit | undefined {
    return this.#edits.get(keyOf(step));
  }
}
