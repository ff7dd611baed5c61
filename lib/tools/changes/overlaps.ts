/** Tells an agent of the other refs that are changing the same definitions. */

import type { DefinitionChange } from "../../code/changes/definitions.ts";
import {
  collide,
  collisionsIn,
  type Edit,
  liveRefs,
  MAX_LIVE_REFS,
  subjectOf,
  TeamWork,
} from "../../code/changes/team-work.ts";
import type { Ref } from "../../model/catalog.ts";
import type { Overlap } from "../../model/changes.ts";
import { groupBy } from "../../model/lists.ts";
import { isWithin } from "../../model/paths.ts";
import { oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";

/** Code to ask about: a file or a folder, or a definition in a file. */
export interface Place {
  path: string;
  qualified_name?: string;
}

function shownOverlap({ ref, change }: Edit): Overlap {
  const { file, span } = subjectOf(change);
  const { name, writer, changed_since } = ref;
  return { ref: name, qualified_name: span.qualified_name, source_path: file.path, writer, since: iso(changed_since) };
}

/** Overloads have one name, and one line tells of them all. */
function shownOverlaps(edits: Edit[]): Overlap[] {
  return [...new Map(edits.map(shownOverlap).map((overlap) => [JSON.stringify(overlap), overlap])).values()];
}

/** The work of the project's live refs: one round trip, and another if there are any. Start it early, and it shares both. */
export async function readTeamWork(context: Context): Promise<TeamWork> {
  const { services, now, chosen } = context;
  const project = chosen?.record;
  const refs = project ? await services.catalog.refs(project.key) : [];
  const live = liveRefs(refs, project?.default_ref ?? null, now);
  if (live.length > MAX_LIVE_REFS)
    context.warn(`Only the ${MAX_LIVE_REFS} refs that were written last are checked for overlaps.`);
  return TeamWork.read(
    services,
    live.slice(0, MAX_LIVE_REFS),
    refs.find(({ name }) => name === project?.default_ref),
  );
}

function warnIfPartial(context: Context, team: TeamWork): void {
  if (team.isPartial) context.warn("Other refs change more code here than was read, so there may be more overlaps.");
}

/** The other refs' edits of the definitions that `ref` changes. */
export async function overlapsOfChanges(
  context: Context,
  team: TeamWork,
  ref: Ref,
  changes: DefinitionChange[],
): Promise<Overlap[]> {
  const own = changes.filter(({ change }) => change !== "moved").map((change) => ({ ref, change }));
  const paths = own.map(({ change }) => subjectOf(change).file.path);
  const others = await team.edits(paths, ({ name }) => name !== ref.name);
  warnIfPartial(context, team);
  const colliding = collisionsIn([...own, ...others]).flatMap((edits) => {
    const mine = edits.filter((edit) => edit.ref === ref);
    return edits.filter((edit) => mine.some((one) => collide(one, edit)));
  });
  return shownOverlaps(colliding);
}

export function isAt({ path, qualified_name }: Place, overlap: Overlap): boolean {
  if (qualified_name === undefined) return isWithin(overlap.source_path, path);
  const isMember = overlap.qualified_name.startsWith(`${qualified_name}.`);
  return overlap.source_path === path && (overlap.qualified_name === qualified_name || isMember);
}

/** The edits at these places by any ref that is not the caller's own work. One round trip, if there are any. */
export async function overlapsAt(context: Context, team: TeamWork, places: Place[]): Promise<Overlap[]> {
  const paths = team.paths.filter((path) => places.some((place) => isWithin(path, place.path)));
  const edits = await team.edits(paths);
  warnIfPartial(context, team);
  const ref = context.findRef();
  const own = edits.filter((edit) => edit.ref.name === ref?.name);
  const isOwnToo = (edit: Edit): boolean =>
    own.some((mine) => subjectOf(mine.change).span.id === subjectOf(edit.change).span.id && !collide(mine, edit));
  return shownOverlaps(edits.filter((edit) => !isOwnToo(edit))).filter((overlap) =>
    places.some((place) => isAt(place, overlap)),
  );
}

/** Every edit that collides with another. Where the caller's own ref has a part, those come first and it is left out. */
export async function overlapsInTeam(context: Context, team: TeamWork): Promise<Overlap[]> {
  const collisions = collisionsIn(await team.edits(team.sharedPaths));
  warnIfPartial(context, team);
  const name = context.findRef()?.name;
  const isOwn = (edit: Edit): boolean => edit.ref.name === name;
  collisions.sort((a, b) => Number(b.some(isOwn)) - Number(a.some(isOwn)));
  return shownOverlaps(collisions.flat().filter((edit) => !isOwn(edit)));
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
