/** Scores the list of dangling uses: against the compiler for mutations, and for false alarms on real commits. */
import type { DanglingPlace } from "../../lib/code/changes/dangling.ts";
import type { CompileError } from "./compilers.ts";
import { applied, type Files, wordPattern } from "./mutations.ts";
import { ALL_CODE, type Subject } from "./subjects.ts";
import { type Judged, truthOf } from "./truth.ts";
import { filesAt, git, openWorkbench } from "./workbench.ts";

/** A compiler may put its error on an argument or on the last bracket, and we put ours on the name. */
const MAX_CALL_LINES = 40;
/** The error is where a value is used as an interface that its type no longer fits, and not at a use of the method. */
const IN_CONVERSION =
  /does not implement|missing method|wrong type for method|does not satisfy|TS2345|TS2322|TS274[01]/;

const IN_IMPORT = /TS2305|TS2724|E0432|missing-module-attribute/;

const isSure = ({ confidence }: DanglingPlace): boolean => confidence === "resolved";
const describe = ({ source_path, line, name, detail }: DanglingPlace): string =>
  `${source_path}:${line} ${name} ${detail}`;

/** Whether the brackets that follow an offset in the first of some lines are still open at their end. */
function staysOpen(lines: string[], offset: number): boolean {
  let depth = 0;
  for (const [bracket] of lines.join("\n").slice(offset).matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth === 0) return false;
  }
  return depth > 0;
}

/** Whether a place and an error are on one line, or within one call or declaration that has several. */
function covers({ source_path, line, name }: DanglingPlace, error: CompileError, lines: string[]): boolean {
  if (source_path !== error.path || Math.abs(error.line - line) > MAX_CALL_LINES) return false;
  if (line === error.line) return true;
  const between = lines.slice(Math.min(line, error.line) - 1, Math.max(line, error.line) - 1);
  if (line > error.line) return between.every((text) => /^\s*@/.test(text)) || staysOpen(between, 0);
  return staysOpen(between, Math.max(0, between[0]?.search(wordPattern(name)) ?? 0));
}

function missedOf({ errors }: Judged, places: DanglingPlace[], files: Files): CompileError[] {
  return errors.filter((error) => !places.some((place) => covers(place, error, files.get(error.path) ?? [])));
}

export async function measureMutations(subject: Subject, clone: string, count: number): Promise<object> {
  const files = filesAt(clone, subject.commit, subject.source);
  const truth = await truthOf(subject, files, count);
  const bench = await openWorkbench();
  await bench.index("before", files);
  const score = {
    edits: 0,
    allListed: 0,
    allSure: 0,
    butConversions: 0,
    missedUnsaid: 0,
    sure: 0,
    sureWrong: 0,
    maybe: 0,
    maybeWrong: 0,
  };
  for (const mutation of truth) {
    const { kind, name, path, first, errors } = mutation;
    await bench.index("after", new Map([...files, [path, applied(files.get(path) ?? [], [mutation]).split("\n")]]));
    const { places, unchecked } = await bench.breakage();
    const missed = missedOf(mutation, places, files);
    const right = places.filter((place) => errors.some((error) => covers(place, error, files.get(error.path) ?? [])));
    // Of a name whose import is broken, a compiler reports the import and none of the uses.
    const hasBrokenImport = errors.some(({ message }) => IN_IMPORT.test(message));
    const wrong = places.filter((place) => !right.includes(place) && !(hasBrokenImport && place.name === name));
    score.edits++;
    score.allListed += Number(missed.length === 0);
    score.allSure += Number(missedOf(mutation, places.filter(isSure), files).length === 0);
    score.butConversions += Number(places.length > 0 && missed.every(({ message }) => IN_CONVERSION.test(message)));
    score.missedUnsaid += Number(missed.length > 0 && unchecked.length === 0);
    score.sure += places.filter(isSure).length;
    score.sureWrong += wrong.filter(isSure).length;
    score.maybe += places.filter((place) => !isSure(place)).length;
    score.maybeWrong += wrong.filter((place) => !isSure(place)).length;
    const notes = [
      ...missed
        .slice(0, 2)
        .map(
          (error) =>
            `missed ${error.path}:${error.line} ${files.get(error.path)?.[error.line - 1]?.trim()} | ${error.message}`,
        ),
      ...wrong
        .filter(isSure)
        .slice(0, 1)
        .map((place) => `wrong ${describe(place)}`),
    ];
    for (const note of notes) console.error(`${kind} ${name} ${path}:${first}: ${note.slice(0, 230)}`);
  }
  bench.close();
  return score;
}

/** The latest commits that change the source. They are on the main branch, so whatever is reported is taken to be false. */
export async function measureCommits(subject: Subject, clone: string, count: number): Promise<object> {
  const log = git(clone, "log", "--first-parent", "--name-only", "--format=%x00%h", "-n", "1500", subject.commit);
  const commits = log
    .split("\0")
    .map((entry) => entry.split("\n"))
    .filter(([, ...paths]) => paths.some((path) => subject.source.test(path)))
    .slice(0, count);
  const bench = await openWorkbench();
  const score = { commits: commits.length, withSure: 0, withMaybe: 0 };
  for (const [hash = ""] of commits.reverse()) {
    await bench.index("before", filesAt(clone, `${hash}^`, ALL_CODE[subject.language]));
    await bench.index("after", filesAt(clone, hash, ALL_CODE[subject.language]));
    const { places } = await bench.breakage();
    score.withSure += Number(places.some(isSure));
    score.withMaybe += Number(!places.every(isSure));
    for (const place of places.slice(0, 3))
      console.error(`${hash}: ${isSure(place) ? "sure" : "maybe"} ${describe(place)}`);
  }
  bench.close();
  return score;
}

/** Takes a whole repository for one edit, so that every call is checked as a new one. */
export async function measureAsNew(subject: Subject, clone: string): Promise<object> {
  const bench = await openWorkbench();
  await bench.index("before", new Map([["README", ["Nothing yet."]]]));
  await bench.index("after", filesAt(clone, subject.commit, ALL_CODE[subject.language]));
  const { places } = await bench.breakage();
  bench.close();
  const examples = new Map(places.map((place) => [`${isSure(place) ? "sure" : "maybe"} ${place.name}`, place]));
  for (const [key, place] of [...examples].slice(0, 25)) console.error(`${key}: ${describe(place)}`);
  return { sure: places.filter(isSure).length, maybe: places.filter((place) => !isSure(place)).length };
}
