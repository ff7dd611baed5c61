/** Where two pieces of work will not go together. It tells places and names, and never text. */
import { LRUCache } from "lru-cache";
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

/** In collisions. An answer also holds on to its refs, which count as `ANSWER_SIZE` more. */
const CACHED_COLLISIONS = 20_000;
const ANSWER_SIZE = 500;
const answers = new LRUCache<string, FoundCollision[]>({
  maxSize: CACHED_COLLISIONS,
  sizeCalculation: (found) => found.length + ANSWER_SIZE,
});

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

/** An answer stands until one of the refs that it was found from changes. */
async function remembered(
  team: TeamWork,
  own: Work | undefined,
  find: () => Promise<Pair[]>,
): Promise<FoundCollision[]> {
  const refs = [own?.ref, team.main, ...team.refs];
  const key = refs.map((ref) => ref && `${ref.name} ${ref.stamp} ${ref.fork?.stamp}`).join();
  const found = answers.get(key) ?? (await collisionsOfPairs(team, await find()));
  if (!team.isPartial) answers.set(key, found);
  return found;
}

/** With every live ref, and with what the default ref has gained. */
export async function collisionsOf(team: TeamWork, own: Work): Promise<FoundCollision[]> {
  if (own.files.length === 0) return [];
  return remembered(team, own, async () => [
    ...(await pairWithDefault(team, own)),
    ...team.works.flatMap((other) => pairOf(team, own, other)),
  ]);
}

/** Each pair once. */
export function collisionsInTeam(team: TeamWork): Promise<FoundCollision[]> {
  const { works } = team;
  return remembered(team, undefined, async () => [
    ...(await Promise.all(works.map((own) => pairWithDefault(team, own)))).flat(),
    ...works.flatMap((own, at) => works.slice(at + 1).flatMap((other) => pairOf(team, own, other))),
  ]);
}
