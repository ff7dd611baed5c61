/** Tells an agent what other refs are changing, and where that collides with its own work. */
import { collisionsInTeam, collisionsOf, type FoundCollision } from "../../code/collisions/collisions.ts";
import { arePushedCopies, authorOf, hasCommitOf, isUncommitted, liveRefs } from "../../code/collisions/live-refs.ts";
import { originOf, TeamWork, type WorkFile } from "../../code/collisions/team-work.ts";
import type { Ref } from "../../model/catalog.ts";
import { type Collision, type CollisionPlace, type Overlap, renderCollisionPlace } from "../../model/changes.ts";
import { messageOf } from "../../model/errors.ts";
import { groupBy } from "../../model/lists.ts";
import { isPersonalRef } from "../../model/names.ts";
import { isWithin } from "../../model/paths.ts";
import { oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";

/** The most recently written. */
const MAX_LIVE_REFS = 100;

/** Code to ask about: a file or a folder, or a definition in a file. */
export interface Place {
  path: string;
  qualified_name?: string;
}

export function shownSide({ name, writer, changed_since }: Ref): Pick<Overlap, "ref" | "writer" | "since"> {
  return { ref: name, writer, since: iso(changed_since) };
}

/** The work of the project's live refs. Start it early, and it shares its round trips. */
export async function readTeamWork(context: Context): Promise<TeamWork> {
  return teamWorkOf(context, await context.everyRef());
}

export function teamWorkOf(context: Context, refs: Ref[]): Promise<TeamWork> {
  const { services, now, chosen, caller } = context;
  const defaultRef = chosen?.record?.default_ref ?? null;
  const live = liveRefs(refs, defaultRef, now);
  if (live.length > MAX_LIVE_REFS) {
    context.warn(`Only the ${MAX_LIVE_REFS} refs that were written last are checked for overlaps.`);
  }
  // Of refs with the same commits the first is named. A checkout says who it is, but CI may not name one.
  const rankOf = ({ name }: Ref): number => Number(isPersonalRef(name) === (caller.role === "ci"));
  const named = live.slice(0, MAX_LIVE_REFS).sort((a, b) => rankOf(a) - rankOf(b));
  const main = refs.find(({ name }) => name === defaultRef);
  return TeamWork.read(services, named, main);
}

export function warnIfPartial(context: Context, team: TeamWork): void {
  if (team.isPartial) context.warn("Other refs change more than was read, so there may be more overlaps. Ask again.");
}

/** For a new snapshot of the default ref. The upload has succeeded, so a failure here is only logged. */
export async function recordMergedWork(context: Context): Promise<void> {
  const { services, project, now } = context;
  try {
    const team = await readTeamWork(context);
    await services.changes.recordMerged(project.key, await team.mergedKeys(), now);
  } catch (error) {
    services.log({ level: "error", event: "merged_work_failed", cause: messageOf(error) });
  }
}

export function shownPlace(found: FoundCollision): CollisionPlace {
  const { kind, source_path, qualified_name, reason, detail, confidence, use } = found;
  const breakage = use && { reason, detail, confidence, use };
  return { kind, source_path, ...(qualified_name && { qualified_name }), ...breakage };
}

function shownCollision(found: FoundCollision): Collision {
  return { ...shownSide(found.other), ...shownPlace(found), ...(found.line && { line: found.line }) };
}

/** Where a ref collides with any other, the default ref too. Worst first. */
export async function overlapsOfRef(context: Context, team: TeamWork, ref: Ref): Promise<Collision[]> {
  const found = await collisionsOf(team, await team.workOf(ref));
  warnIfPartial(context, team);
  return found.map(shownCollision);
}

/** A ref that collides with many in one place is listed once for it. */
function sidesOf(found: FoundCollision[]): Collision[] {
  const sides = found.flatMap((each) =>
    [each.own, each.other].map((side) => ({ ...shownSide(side), ...shownPlace(each) })),
  );
  return [...new Map(sides.map((side) => [JSON.stringify(side), side])).values()];
}

/** The team's collisions are the same list for as long as no ref changes. */
const sidesOfFound = new WeakMap<FoundCollision[], Collision[]>();

/** The caller's own collisions if it has work of its own. Otherwise the team's, once for each side. */
export async function overlapsInTeam(context: Context, team: TeamWork): Promise<Collision[]> {
  const ref = context.findRef();
  if (ref && (await team.workOf(ref)).files.length > 0) return overlapsOfRef(context, team, ref);
  const found = await collisionsInTeam(team);
  warnIfPartial(context, team);
  const sides = sidesOfFound.get(found) ?? sidesOf(found);
  sidesOfFound.set(found, sides);
  return [...sides];
}

export function isAt({ path, qualified_name }: Place, overlap: Overlap): boolean {
  if (qualified_name === undefined) return isWithin(overlap.source_path, path);
  const isMember = overlap.qualified_name.startsWith(`${qualified_name}.`);
  return overlap.source_path === path && (overlap.qualified_name === qualified_name || isMember);
}

/** The edits at these places by any ref that is not the caller's own work. */
export async function overlapsAt(context: Context, team: TeamWork, places: Place[]): Promise<Overlap[]> {
  const own = context.findRef();
  const isOwn = (ref: Ref, { path }: WorkFile): boolean =>
    own !== undefined &&
    (own.name === ref.name ||
      arePushedCopies(own, ref, team.refs) ||
      (hasCommitOf(own, ref) && !isUncommitted(ref, path)));
  const others = team.works.flatMap(({ ref, files }) =>
    files
      .filter((file) => !isOwn(ref, file) && places.some(({ path }) => isWithin(originOf(file), path)))
      .map((file) => ({ ref, file })),
  );
  await team.read(others.map(({ file }) => file));
  warnIfPartial(context, team);
  const edits = others.flatMap(({ ref, file }) =>
    (team.pending(file)?.definitions ?? []).map(({ qualified_name }) => ({
      key: `${authorOf(ref, file.path)} ${file.path} ${qualified_name}`,
      overlap: { ...shownSide(ref), qualified_name, source_path: originOf(file) },
    })),
  );
  return [...groupBy(edits, ({ key }) => key).values()]
    .flatMap(([first]) => first?.overlap ?? [])
    .filter((overlap) => places.some((place) => isAt(place, overlap)));
}

/** `~ann/shop/tax (ann, since 2026-03-01T09:30Z)` */
export function renderWriter({ ref, writer, since }: Pick<Overlap, "ref" | "writer" | "since">): string {
  return oneLine(`${ref} (${writer}, since ${since.slice(0, "2026-03-01T09:30".length)}Z)`);
}

/** A line for each definition. */
export function renderOverlaps(overlaps: Overlap[]): string[] {
  const byDefinition = groupBy(overlaps, ({ source_path, qualified_name }) =>
    oneLine(`${source_path}: ${qualified_name}`),
  );
  return [...byDefinition].map(
    ([place, same]) => `${place} is being changed on ${same.map(renderWriter).join(" and ")}`,
  );
}

/** A line for each place and kind. */
export function renderCollisions(collisions: Collision[]): string[] {
  return [...groupBy(collisions, renderCollisionPlace)].map(
    ([place, same]) => `${oneLine(place)}, with ${same.map(renderWriter).join(" and ")}`,
  );
}
