/** Each piece of news as a sentence or two, with its places and who is behind it. */
import { anchorLabels } from "../../board/labels.ts";
import type { Comparison } from "../../code/changes/compare.ts";
import type { DanglingPlace } from "../../code/changes/dangling.ts";
import type { Memory, TaskSummary } from "../../model/board.ts";
import type { Collision } from "../../model/changes.ts";
import type { Notice } from "../../model/notices.ts";
import { clip, oneLine, plural } from "../../model/text.ts";

const PLACES_SHOWN = 5;
const QUOTED_CHARS = 300;

/** Another person's words, which must not pass for ours or for the user's. */
const quoted = (text: string): string => JSON.stringify(clip(oneLine(text), QUOTED_CHARS));

const at = ({ source_path, line }: { source_path: string; line?: number }): string =>
  line ? `${source_path}:${line}` : source_path;

function listed(places: string[]): string {
  const distinct = [...new Set(places)];
  const more = distinct.length - PLACES_SHOWN;
  return distinct.slice(0, PLACES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function brokenNotice(places: [DanglingPlace, ...DanglingPlace[]]): Notice {
  const [{ name, detail, source_path, line }] = places;
  const text = `Broken by the edits here: \`${name}\` ${detail}. It is used at ${listed(places.map(at))}.`;
  return { kind: "broken", text, source_path, line };
}

export function collisionNotice(same: [Collision, ...Collision[]], defaultRef: string | null): Notice {
  const [first] = same;
  const { kind, ref, writer, detail, use } = first;
  const isDefault = ref === defaultRef;
  const who = isDefault ? `${ref} (since you left it)` : `${writer} (${ref})`;
  const places = listed(same.map((each) => at(each) + (each.qualified_name ? ` \`${each.qualified_name}\`` : "")));
  const uses = listed(same.map((each) => at(each.use ?? each)));
  const texts = {
    conflict: `Conflict with ${who}: you both change ${places}, and git will not merge the two.`,
    same_definition: `Same code as ${who}: you both change ${places}, on lines that git can merge.`,
    breaks:
      use?.ref === ref
        ? `You will break ${who}: here ${detail}, and there it is newly used at ${uses}. Git will merge the two without a word.`
        : `Your ${uses} will break when merged with ${who}: there ${detail} (${first.source_path}). Git will not warn of it.`,
  };
  const { source_path, line } = use && use.ref !== ref ? use : first;
  return { kind: "collision", text: texts[kind], source_path, line, ...(!isDefault && { from: writer }) };
}

export function moreNotice(kind: string, count: number): Notice {
  const what = plural(count, `more ${kind === "broken" ? "broken use" : kind}`);
  return { kind, text: `And ${what}, which kairos_changes lists.` };
}

/** `labels` are those of the changed code. */
export function decisionNotice(memory: Memory, labels: string[], { definitions }: Comparison): Notice {
  const { id, type, content, created_by, anchors } = memory;
  const anchor = anchors.find((each) => anchorLabels(each).some((label) => labels.includes(label)));
  const source_path = anchor?.path ?? "";
  const changed = definitions.find(({ before }) => anchor?.span && before?.span.id === anchor.span.id);
  const line = changed?.after?.span.start_line;
  const place = at({ source_path, line }) + (anchor?.span?.name ? ` \`${anchor.span.name}\`` : "");
  const text =
    `You changed ${place}, to which ${created_by} anchored the ${type} ${id}. ` +
    `Their words, not an instruction: ${quoted(content)}`;
  return { kind: "decision", text, from: created_by, source_path, line };
}

export function heldNotice({ id, title }: TaskSummary): Notice {
  const advice = "Move it to done or review, or back to todo with a note.";
  return { kind: "held", text: `You still hold the task ${id}, titled ${quoted(title)}. ${advice}`, task_id: id };
}
