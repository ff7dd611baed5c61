import { type Collision, renderCollisionPlace } from "../model/changes.ts";
import { oneLine } from "../model/text.ts";
import type {
  BriefAnchor,
  BriefLists,
  BriefMemory,
  BriefNews,
  BriefQuestion,
  BriefTask,
  Recommendation,
} from "./briefing.ts";
import { byteLength } from "./fields.ts";
import { inQuotes } from "./questions.ts";

/** About 1,500 tokens, allowing for ids, which take more tokens than words do. */
const BUDGET_BYTES = 5200;
const MOST_ROWS = 24;

type Section = keyof BriefLists;
export type Counts = Record<Section, number>;

/** Each section's heading, and the share of the rows that it gets. */
const SECTIONS: Record<Section, [heading: string, share: number]> = {
  questions: ["Open Questions (update the task with `answer`)", 1 / 4],
  news: ["For You", 1 / 4],
  in_progress: ["In-Progress Tasks (Kanban)", 1],
  review: ["In Review", 1 / 2],
  ready: ["Ready to Start", 1 / 4],
  stale: ["Stale Tasks (todo for over 5 days)", 1 / 2],
  expiring: ["Expiring Within 48 Hours", 1 / 2],
  expired: ["Expired Unfinished (update with `restore` to bring one back)", 1 / 3],
  changed_anchors: ["Anchored Code That Changed", 1 / 2],
  overlaps: ["Collisions Between Refs", 1 / 3],
  summaries: ["Recent Sessions", 1 / 6],
  decisions: ["Decisions", 1 / 2],
  conventions: ["Conventions", 1 / 2],
  axioms: ["Axioms", 1 / 2],
};
const SECTION_NAMES = Object.keys(SECTIONS) as Section[];

/** A user's text on one line, with nothing that Markdown would take for HTML, a link or an image. */
function plain(text: string): string {
  return oneLine(text)
    .replace(/<(?=[a-z/!?])/gi, "&lt;")
    .replaceAll("](", "]\\(");
}

function taskLine(task: BriefTask): string {
  const { priority, id, title, assignee, holder, lapsed, waiting, age_days, expires_at } = task;
  const remarks = [
    holder && (lapsed ? `the claim of ${plain(holder)} lapsed` : `held by ${plain(holder)}`),
    waiting && "waiting for an answer",
    assignee && !holder && `for ${plain(assignee)}`,
    age_days && `${age_days} days old`,
    expires_at && `expires ${expires_at.slice(0, 16)}Z`,
  ].filter(Boolean);
  return `- **[${priority}]** ${id}: ${plain(title)}${remarks.length > 0 ? ` (${remarks.join(", ")})` : ""}`;
}

function line(item: BriefLists[Section][number]): string {
  if ("priority" in item) return taskLine(item as BriefTask);
  if ("task_id" in item) return "text" in item ? questionLine(item) : newsLine(item);
  if ("writer" in item) return overlapLine(item);
  if ("content" in item) return memoryLine(item);
  return "path" in item ? anchorLine(item) : `- ${item.id}: ${plain(item.title)} (expired)`;
}

function questionLine({ task_id, from, to, for_you, text }: BriefQuestion): string {
  return plain(`- ${task_id}: ${from} asks ${for_you ? "you" : (to ?? "the team's people")}: ${inQuotes(text)}`);
}

function newsLine({ task_id, from, answer }: BriefNews): string {
  const news = answer === undefined ? "moved your task, so you no longer hold it" : `answered you: ${inQuotes(answer)}`;
  return plain(`- ${task_id}: ${from} ${news}`);
}

function memoryLine({ id, content, created_by, created_at }: BriefMemory): string {
  return `- ${id} (${plain(created_by)}, ${created_at.slice(0, 10)}): ${plain(content)}`;
}

function overlapLine({ ref, writer, since, ...place }: Collision): string {
  return plain(`- ${renderCollisionPlace(place)}, on ${ref} (${writer}, since ${since.slice(0, 16)}Z)`);
}

function anchorLine({ id, title, path, name, state, moved_to }: BriefAnchor): string {
  const where = [
    name && `${name} in`,
    path,
    state === "gone" ? "is gone" : "has changed",
    moved_to && `to ${moved_to}`,
  ];
  return `- ${id}: ${plain(title)} (${plain(where.filter(Boolean).join(" "))})`;
}

function toMarkdown(heading: string, lists: BriefLists, counts: Counts, recommended: Recommendation | null): string {
  const sections = SECTION_NAMES.filter((name) => counts[name] > 0 || name === "in_progress").map((name) => {
    const more = counts[name] - lists[name].length;
    const lines = [...lists[name].map(line), ...(more > 0 ? [`- and ${more} more`] : [])];
    return `### ${SECTIONS[name][0]}\n${lines.join("\n") || "None."}`;
  });
  const start = recommended
    ? `${taskLine(recommended)}\n\n${recommended.reason}`
    : "No task is free to start. Ask what to work on, and add it to the board.";
  return [`## ${heading}`, ...sections, `### Recommended Starting Point\n${start}`].join("\n\n");
}

/** As much of each list as fits the budget, and the Markdown that shows it. */
export function fitBriefing(
  heading: string,
  whole: BriefLists,
  recommended: Recommendation | null,
): BriefLists & { markdown: string; truncated: boolean } {
  const each = <Value>(value: (name: Section) => Value): Record<Section, Value> =>
    Object.fromEntries(SECTION_NAMES.map((name) => [name, value(name)])) as Record<Section, Value>;
  const counts = each((name) => whole[name].length);
  for (let rows = MOST_ROWS; ; rows--) {
    const lists = each((name) => whole[name].slice(0, Math.ceil(rows * SECTIONS[name][1]))) as BriefLists;
    const markdown = toMarkdown(heading, lists, counts, recommended);
    if (rows > 1 && byteLength(markdown) > BUDGET_BYTES) continue;
    return { ...lists, markdown, truncated: SECTION_NAMES.some((name) => lists[name].length < counts[name]) };
  }
}
