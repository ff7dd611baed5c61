/** What a task did to the code, and how to tell later whether a ref has that. */
import { type DefinitionChange, placeOf } from "../code/changes/definitions.ts";
import type { FileChange } from "../code/changes/files.ts";
import type { ChangedDefinition, FileEvidence, Outcome } from "../model/board.ts";
import type { Source } from "../model/catalog.ts";
import { quickHash } from "../model/ids.ts";
import { DAY } from "../model/time.ts";

/** How long after a claim the code is kept as it was then. */
export const BASELINE_KEPT = 14 * DAY;
/** Enough of a file's hash to tell its versions apart. */
const HASH_CHARS = 12;
/** The longest, since a short line such as `}` stands everywhere. */
const LINES_MARKED = 5;

export const shortHash = (sha256?: string): string | undefined => sha256?.slice(0, HASH_CHARS);

export function changedDefinition(change: DefinitionChange): ChangedDefinition {
  const { file, span } = placeOf(change);
  return {
    path: file.path,
    name: span.qualified_name,
    change: change.change === "moved" ? "renamed" : change.change,
    mark: quickHash(change.after?.ownText ?? ""),
  };
}

function linesOnlyIn(lines: string[], others: string[]): number[] {
  const shared = new Set(others.map((line) => line.trim()));
  return [...new Set(lines.map((line) => line.trim()))]
    .filter((line) => line !== "" && !shared.has(line))
    .sort((a, b) => b.length - a.length)
    .slice(0, LINES_MARKED)
    .map(quickHash);
}

export function evidenceOf({ path, change, before, after }: FileChange, was: string[], is: string[]): FileEvidence {
  return {
    path,
    before: change === "renamed" ? undefined : shortHash(before?.sha256),
    after: shortHash(after?.sha256),
    gained: linesOnlyIn(is, was),
    lost: linesOnlyIn(was, is),
  };
}

/** `unclear`: the file has changed, and shows too little of this change. */
export type Verdict = "has" | "lacks" | "unclear";

/** What a file's hash says. Undefined if its lines have to be read. */
export function verdictByHash({ before, after }: FileEvidence, sha256: string | undefined): Verdict | undefined {
  const hash = shortHash(sha256);
  if (hash === after) return "has";
  if (hash === before || after === undefined) return "lacks";
  return hash === undefined ? "unclear" : undefined;
}

export function verdictByLines({ gained, lost }: FileEvidence, lines: string[]): Verdict {
  const present = new Set(lines.map((line) => quickHash(line.trim())));
  const count = (marks: number[]): number => marks.filter((mark) => present.has(mark)).length;
  if (gained.length === 0) return lost.length > 0 && count(lost) === 0 ? "has" : "unclear";
  if (count(gained) * 2 > gained.length) return "has";
  return count(gained) === 0 && lost.length > 0 && count(lost) === lost.length ? "lacks" : "unclear";
}

export function showsWork(verdicts: Verdict[]): boolean {
  return verdicts.includes("has") && !verdicts.includes("lacks");
}

export function hasCommit({ commit: tip, history = [] }: Source, commit: string | undefined): boolean {
  return commit !== undefined && (tip === commit || history.some((start) => commit.startsWith(start)));
}

/** `on tax at 1a2b3c4d with uncommitted edits, pull request 12` */
export function renderOrigin(outcome: Pick<Outcome, "branch" | "commit" | "dirty" | "pull_request">): string {
  const { branch, commit, dirty, pull_request } = outcome;
  const place = [branch && `on ${branch}`, commit && `at ${commit.slice(0, 8)}`, dirty && "with uncommitted edits"];
  return [place.filter(Boolean).join(" "), pull_request && `pull request ${pull_request}`].filter(Boolean).join(", ");
}
