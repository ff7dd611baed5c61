/** Where two pieces of work will not go together. It tells places and names, and never text. */
import type { Ref } from "../../model/catalog.ts";
import { COLLISION_KINDS } from "../../model/changes.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import { pathsOf } from "../changes/files.ts";
import { BreakFinder, isCode } from "./breaks.ts";
import { arePushedCopies, authorOf, hasCommitOf, isUncommitted } from "./live-refs.ts";
import { type Clash, clashesIn } from "./same-file.ts";
import type { TeamWork, Work, WorkFile } from "./team-work.ts";

export interface FoundCollision extends Clash {
  own: Ref;
  other: Ref;
}

type Pair = [own: Work, other: Work];

/** The part of some work that another ref does not build on. */
function apartFrom(work: Work, other: Ref): Work {
  const hasCommits = work.ref.source.commit !== work.ref.fork?.commit;
  if (!hasCommits || !hasCommitOf(other, work.ref)) return work;
  return { ...work, files: work.files.filter(({ path }) => isUncommitted(work.ref, path)) };
}

function pairOf({ refs }: TeamWork, own: Work, other: Work): Pair[] {
  if (own.ref.name === other.ref.name || arePushedCopies(own.ref, other.ref, refs)) return [];
  return [[apartFrom(own, other.ref), apartFrom(other, own.ref)]];
}

const filesByPath = new WeakMap<WorkFile[], Map<string, WorkFile>>();

function sharedFiles([own, other]: Pair): [WorkFile, WorkFile][] {
  const theirs =
    filesByPath.get(other.files) ?? new Map(other.files.flatMap((file) => pathsOf(file).map((path) => [path, file])));
  filesByPath.set(other.files, theirs);
  return own.files.flatMap((file) => {
    const counterparts = new Set(pathsOf(file).flatMap((path) => theirs.get(path) ?? []));
    return [...counterparts].map((counterpart): [WorkFile, WorkFile] => [file, counterpart]);
  });
}

const severity = ({ kind }: Clash): number => COLLISION_KINDS.indexOf(kind);

/** The worst of each place for each pair of sides, worst first. */
function worstFirst(found: FoundCollision[]): FoundCollision[] {
  const sorted = found.sort(
    (a, b) => severity(a) - severity(b) || comparePaths(a.source_path, b.source_path) || (a.line ?? 0) - (b.line ?? 0),
  );
  const places = groupBy(sorted, ({ own, other, source_path, qualified_name }) => {
    const sides = [own, other].map((ref) => authorOf(ref, source_path)).sort();
    return [...sides, source_path, qualified_name].join("\0");
  });
  // A break is told once for each file with a use, since each needs an edit of its own.
  return [...places.values()].flatMap((same) => {
    const worst = same.filter(({ kind }) => kind === same[0]?.kind);
    return [...groupBy(worst, ({ use }) => use?.source_path).values()].flatMap((each) => each.slice(0, 1));
  });
}

async function collisionsOfPairs(team: TeamWork, pairs: Pair[]): Promise<FoundCollision[]> {
  const shared = pairs.flatMap((pair) => sharedFiles(pair).map((files) => ({ pair, files })));
  const code = [...new Set(pairs.flat().map(({ files }) => files))].flat().filter(isCode);
  await team.read([...new Set([...shared.flatMap(({ files }) => files), ...code])]);
  const finder = new BreakFinder(team);
  const breaks = pairs.map(async ([own, other]) => {
    const both = await Promise.all([finder.between(own, other), finder.between(other, own)]);
    return both.flat().map((clash) => ({ ...clash, own: own.ref, other: other.ref }));
  });
  const inSameFiles = shared.map(async ({ pair, files }) => {
    const refs = { own: pair[0].ref, other: pair[1].ref };
    return (await clashesIn(team, pair, files)).map((clash) => ({ ...clash, ...refs }));
  });
  return worstFirst((await Promise.all([...inSameFiles, ...breaks])).flat());
}

async function pairWithDefault(team: TeamWork, own: Work): Promise<Pair[]> {
  const gains = own.files.length > 0 ? await team.gainsSince(own) : undefined;
  return gains ? [[own, gains]] : [];
}

/** With every live ref, and with what the default ref has gained. */
export async function collisionsOf(team: TeamWork, own: Work): Promise<FoundCollision[]> {
  if (own.files.length === 0) return [];
  const pairs = team.works.flatMap((other) => pairOf(team, own, other));
  return collisionsOfPairs(team, [...(await pairWithDefault(team, own)), ...pairs]);
}

/** Each pair once. */
export async function collisionsInTeam(team: TeamWork): Promise<FoundCollision[]> {
  const { works } = team;
  const withDefault = await Promise.all(works.map((own) => pairWithDefault(team, own)));
  const pairs = works.flatMap((own, at) => works.slice(at + 1).flatMap((other) => pairOf(team, own, other)));
  return collisionsOfPairs(team, [...withDefault.flat(), ...pairs]);
}
