/** What happens where two pieces of work change one file. */
import type { CollisionPlace } from "../../model/changes.ts";
import { hasLines, type PlacedHunk, type Step } from "./file-edits.ts";
import { carriedOver, conflicts } from "./merge.ts";
import { originOf, type PendingEdit, type TeamWork, type Work, type WorkFile } from "./team-work.ts";

/** Git takes a removed and an added file for one that was renamed when they share this much. */
const RENAME_SIMILARITY = 0.5;
const RENAME_CANDIDATES = 10;

/** A collision, seen from the first of two sides. */
export interface Clash extends CollisionPlace {
  /** In the first side's own text. */
  line?: number;
}

const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** A removed file as the rename that git would see in it, if it was renamed and edited in one go. */
async function followed(team: TeamWork, { files }: Work, file: WorkFile): Promise<WorkFile> {
  const { before } = file;
  if (!before || file.after) return file;
  const isNamesake = ({ path }: WorkFile): number => Number(fileName(path) === fileName(before.path));
  const renames = files
    .filter(({ change, after }) => change === "added" && after?.language === before.language)
    .sort((a, b) => isNamesake(b) - isNamesake(a))
    .slice(0, RENAME_CANDIDATES)
    .map(({ path, after }): WorkFile => ({ change: "renamed", path, before, after }));
  await team.read(renames);
  function similarity(rename: WorkFile): number {
    const [was = 0, is = 0] = [before?.line_count, rename.after?.line_count];
    const lost = team.edits.get(rename)?.hunks.reduce((sum, { start, end }) => sum + end - start, 0);
    return (was - (lost ?? was)) / Math.max(was, is, 1);
  }
  const [likeliest] = renames.sort((a, b) => similarity(b) - similarity(a));
  return likeliest && similarity(likeliest) >= RENAME_SIMILARITY ? likeliest : file;
}

/** Without the names that hold another of them. */
function innermost(names: string[]): string[] {
  const holds = (outer: string, inner: string): boolean =>
    inner.startsWith(outer) && /^\W/.test(inner.slice(outer.length));
  return names.filter((name) => !names.some((other) => holds(name, other)));
}

/** The definitions that both of two hunks are in. Two that merely touch may have none. */
function sharedNames(our: PlacedHunk, their: PlacedHunk): (string | undefined)[] {
  const names = innermost(our.definitions.filter((name) => their.definitions.includes(name)));
  return names.length > 0 ? names : [undefined];
}

/** Whether git stops at the file as a whole: it is gone on one side, has two names, or is not text. */
function conflictsWhole(ours: WorkFile, theirs: WorkFile): boolean {
  const areRenamedApart = ours.change === "renamed" && theirs.change === "renamed" && ours.path !== theirs.path;
  if (areRenamedApart) return true;
  if (ours.after?.sha256 === theirs.after?.sha256) return false;
  if (!ours.after || !theirs.after || originOf(ours) !== originOf(theirs)) return true;
  const areBothEdited = [ours, theirs].every(({ before, after }) => before?.sha256 !== after?.sha256);
  return areBothEdited && !(hasLines(ours.after) && hasLines(theirs.after));
}

function clashesOf(ours: PendingEdit, theirs: PendingEdit): Clash[] {
  const source_path = ours.file.path;
  const outcomes = new Set(theirs.definitions.map((each) => `${each.qualified_name} ${each.outcome}`));
  const theirNames = new Set(theirs.definitions.map((each) => each.qualified_name));
  const shared = ours.definitions
    .filter((each) => theirNames.has(each.qualified_name) && !outcomes.has(`${each.qualified_name} ${each.outcome}`))
    .map(({ qualified_name, line }): Clash => ({ kind: "same_definition", source_path, qualified_name, line }));
  if (conflictsWhole(ours.file, theirs.file)) {
    const places = shared.length > 0 ? shared : [{ source_path }];
    return places.map((place) => ({ ...place, kind: "conflict" }));
  }
  const conflicting = conflicts(ours.hunks, theirs.hunks).flatMap(([our, their]) =>
    sharedNames(our, their).map(
      (qualified_name): Clash => ({ kind: "conflict", source_path, qualified_name, line: our.at + 1 }),
    ),
  );
  return [...conflicting, ...shared];
}

/** Sides that left the default ref at different commits may have started from different texts. */
export async function clashesIn(
  team: TeamWork,
  [ourWork, theirWork]: [Work, Work],
  [ourFile, theirFile]: [WorkFile, WorkFile],
): Promise<Clash[]> {
  // The default ref added it in between, so the side that adds it too collides with that.
  if (ourFile.path === theirFile.path && [ourFile, theirFile].some(({ gain }) => gain && !gain.before)) {
    if (ourFile.before || theirFile.before) return [];
  }
  const [our, their] = await Promise.all([followed(team, ourWork, ourFile), followed(team, theirWork, theirFile)]);
  const between: Step = { before: their.before, after: our.before };
  const startAlike = !our.before || !their.before || our.before.sha256 === their.before.sha256;
  await Promise.all([team.read([our, their]), startAlike || team.edits.read([between])]);
  const [ours, theirs] = [team.pending(our), team.pending(their)];
  const step = startAlike ? [] : team.edits.get(between)?.hunks;
  if (!ours || !theirs || !step) return [];
  return clashesOf(ours, startAlike ? theirs : { ...theirs, hunks: carriedOver(theirs.hunks, step) });
}
