import type * as z from "zod";
import { FIELDS } from "../../board/fields.ts";
import { anchorId } from "../../board/labels.ts";
import { nameSegments } from "../../code/graph/terms.ts";
import type { Anchor, Entry } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { clip } from "../../model/text.ts";
import { projectPath } from "../code/find.ts";
import type { Context } from "../context.ts";
import { distinctAnchors, findAnchor, resolveAnchors } from "./anchor-targets.ts";
import { type AnchorView, readAnchors, refsOf } from "./anchors.ts";

export const ANCHOR_EDITS = {
  anchors: FIELDS.anchors.optional(),
  add_anchors: FIELDS.anchors.optional(),
  remove_anchors: FIELDS.anchors.optional(),
  accept_anchors: FIELDS.anchors.optional().describe("Changed ones, as now right"),
};
type AnchorEdits = z.output<z.ZodObject<typeof ANCHOR_EDITS>>;

/** The ways in which a caller may write an anchor, the most exact first. The code itself may be gone by now. */
function spellings(anchor: Anchor, { id, path, name }: AnchorView): string[][] {
  const names = name ? [name, nameSegments(name).at(-1) ?? name] : [];
  return [[id], [anchorId(anchor)], ...names.map((one) => [`${path}:${one}`, one]), [path]];
}

function chooseAnchor(context: Context, typed: string, views: Map<Anchor, AnchorView>): Anchor {
  const written = [typed, projectPath(typed, context).replace(/[#:]L?(\d+)[,-]L?(\d+)$/, "#$1,$2")];
  const ranked = [...views].map(([anchor, view]) => {
    const rank = spellings(anchor, view).findIndex((some) => some.some((spelling) => written.includes(spelling)));
    return { anchor, rank: rank < 0 ? Infinity : rank };
  });
  const best = Math.min(...ranked.map(({ rank }) => rank));
  const [chosen, another] = ranked.filter(({ rank }) => rank === best && rank < Infinity);
  if (chosen && !another) return chosen.anchor;
  const problem = `"${clip(typed, 200)}" is ${chosen ? "more than one" : "none"} of the entry's anchors.`;
  const ids = [...views.values()].map((view) => view.id).join(", ");
  throw new HiveError(chosen ? "ambiguous" : "not_found", `${problem} It has: ${clip(ids, 2000) || "none"}.`);
}

/** The anchor tied to its code as that is now, on its own ref. One whose file was renamed follows it. */
export async function accepted(context: Context, anchor: Anchor, view: AnchorView): Promise<Anchor> {
  const ref = (await refsOf(context, [anchor]))(anchor);
  const { moved_to, id, path } = view;
  const inFile = anchor.span ? `:${anchor.span.name}` : id.slice(path.length);
  const current = ref && (await findAnchor(context, moved_to ? moved_to + inFile : id, ref));
  if (current && (view.state !== "gone" || moved_to)) return current;
  const advice = "so there is nothing to accept. Remove it, or add the code that took its place.";
  throw new HiveError("not_found", `The anchor ${clip(id, 200)} is ${view.state}, ${advice}`);
}

/** An entry's anchors after an edit. Those that it does not name keep their refs, and what they were tied to. */
export async function editAnchors(context: Context, entry: Entry, edits: AnchorEdits): Promise<Anchor[]> {
  const { anchors, add_anchors = [], remove_anchors = [], accept_anchors = [] } = edits;
  if (add_anchors.length + remove_anchors.length + accept_anchors.length === 0) {
    return anchors ? resolveAnchors(context, anchors) : entry.anchors;
  }
  if (anchors?.length) {
    throw new HiveError("invalid", "`anchors` replaces them all, so it cannot go with an edit of single ones.");
  }
  const [viewOf, added] = await Promise.all([
    readAnchors(context, entry.anchors),
    resolveAnchors(context, add_anchors),
  ]);
  const views = new Map(entry.anchors.map((anchor) => [anchor, viewOf(anchor)]));
  const removed = remove_anchors.map((typed) => chooseAnchor(context, typed, views));
  const toAccept = accept_anchors.map((typed) => chooseAnchor(context, typed, views));
  const kept = entry.anchors.filter((anchor) => !removed.includes(anchor));
  const keptIds = new Set(kept.map((anchor) => viewOf(anchor).id));
  return distinctAnchors([
    ...(await Promise.all(kept.map((one) => (toAccept.includes(one) ? accepted(context, one, viewOf(one)) : one)))),
    ...added.filter((anchor) => !keptIds.has(anchorId(anchor))),
  ]);
}
