import type { OrgDetails, Status } from "../../model/board.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip, oneLine, plural } from "../../model/text.ts";
import { derivedId } from "../importing.ts";
import { faultAt, parseObject, takeDrawer, withoutLog } from "./body.ts";
import { type FileSettings, isKnownSetting, settingsOf } from "./settings.ts";
import {
  ARCHIVE_TAG,
  COOKIES,
  firstWord,
  HEADING,
  lastWord,
  NOTES_DRAWER,
  PLANNING,
  PROPERTIES,
  PROPERTY,
  plainContext,
  plainTags,
  plainTitle,
  priorityOf,
  splitTags,
  statusNamed,
  TAGS,
  unescapeLine,
  withoutBlankEdges,
} from "./syntax.ts";

/** `#+TITLE: Roadmap` */
const SETTING = /^\s*#\+(\w+):/;

/** A heading and the lines below it. Level 0 is the top of the file. */
interface Section {
  line: number;
  level: number;
  heading: string;
  body: string[];
}

interface Headline {
  keyword?: string;
  cookie?: string;
  title: string;
  tags: string[];
}

/** A task as a file has it, not yet checked. */
export interface ReadTask {
  /** For a message about it: `The task at line 3`. */
  where: string;
  fields: unknown;
  /** The task that it is nested under. */
  parent?: ReadTask;
}

export interface ReadFile {
  tasks: ReadTask[];
  /** Each heading that is no task, with those above it. */
  outlines: string[][];
  /** What the file holds that is no part of any task. */
  warnings: string[];
}

/** A task whose context is still growing by the subheadings that follow it. */
interface Draft {
  task: ReadTask;
  headline: Headline;
  /** What an export kept as JSON. */
  data: Record<string, unknown>;
  fields: Record<string, unknown>;
  notes: object[];
  body: string[];
  org: OrgDetails;
}

/** A heading that has not been closed, and what the headings below it inherit. */
interface Ancestor {
  level: number;
  outline: string[];
  draft?: Draft;
  column?: Status;
}

function sectionsOf(lines: string[]): Section[] {
  const sections: Section[] = [{ line: 1, level: 0, heading: "", body: [] }];
  for (const [index, line] of lines.entries()) {
    const [, stars, heading = ""] = HEADING.exec(line) ?? [];
    if (stars) sections.push({ line: index + 1, level: stars.length, heading: heading.trim(), body: [] });
    else sections.at(-1)?.body.push(line);
  }
  return sections;
}

function parseHeadline(heading: string, { keywords }: FileSettings): Headline {
  const keyword = keywords.has(firstWord(heading)) ? firstWord(heading) : undefined;
  const written = TAGS.test(lastWord(heading)) ? lastWord(heading) : "";
  const tags = splitTags(written);
  const middle = heading.slice(keyword?.length, heading.length - written.length).trim();
  const [, cookie, title = middle] = /^\[#([A-Za-z]|\d{1,2})\]\s*(.*)$/s.exec(middle) ?? [];
  // `* TODO` with no title is a column.
  return title === ""
    ? { title: middle || (keyword ?? ""), tags }
    : { keyword, cookie: cookie?.toUpperCase(), title, tags };
}

/** Org itself leaves such a heading, and all below it, out of its agenda. */
function isSetAside({ title, tags }: Headline): boolean {
  return firstWord(title) === "COMMENT" || tags.includes(ARCHIVE_TAG);
}

function draftOf(section: Section, headline: Headline, status: Status, above: Ancestor, settings: FileSettings): Draft {
  const { line } = section;
  const { keyword, cookie } = headline;
  const body = [...section.body];
  const planning = PLANNING.test(body[0] ?? "") ? body.shift()?.trim() : undefined;
  const properties = takeDrawer(body, ":PROPERTIES:", line).filter((text) => text.trim() !== "");
  const notes = takeDrawer(body, NOTES_DRAWER, line).map((text) =>
    parseObject(text, `a line of ${NOTES_DRAWER}`, line),
  );
  const nameOf = (text: string): string => PROPERTY.exec(text)?.[1]?.toUpperCase() ?? "";
  const values = new Map(properties.map((text) => [nameOf(text), PROPERTY.exec(text)?.[2]?.trim() || undefined]));
  const ours: string[] = Object.values(PROPERTIES);
  const theirs = properties.filter((text) => !ours.includes(nameOf(text))).map((text) => text.trim());

  const data = parseObject(values.get(PROPERTIES.data) ?? "{}", `its :${PROPERTIES.data}: property`, line);
  const orgId = values.get("ID");
  const priority = settings.priorityOf(cookie);
  const fields = {
    ...data,
    id: values.get(PROPERTIES.id) ?? (orgId && derivedId("task", orgId, 0)),
    duration: values.get(PROPERTIES.duration),
    depends_on: values.get(PROPERTIES.depends_on)?.match(/[^\s,]+/g) ?? [],
    // What an Org file does not say, it clears. Only a parent that is not in the file is among the data.
    assignee: exact(data.assignee, values.get(PROPERTIES.assignee) ?? "", oneLine),
    parent: data.parent ?? "",
    status,
    priority,
  };
  const org = {
    keyword: keyword === status.toUpperCase() ? undefined : keyword,
    // An export declares no priorities, so it can keep only a cookie that means the same without.
    priority: cookie === COOKIES[priority] || priorityOf(cookie) !== priority ? undefined : cookie,
    planning,
    properties: theirs.length > 0 ? theirs : undefined,
    outline: above.outline.length > 0 ? above.outline : undefined,
  };
  const task = { where: `The task at line ${line}`, fields, parent: above.draft?.task };
  return { task, headline, data, fields, notes, body, org };
}

/** An export keeps the exact value where Org cannot show it. That stands unless someone has edited what is shown. */
function exact<Value>(kept: unknown, shown: Value, plain: (value: Value) => Value): Value {
  const isSameKind = Array.isArray(shown)
    ? Array.isArray(kept) && kept.every((item) => typeof item === "string")
    : typeof kept === "string";
  return isSameKind && String(plain(kept as Value)) === String(shown) ? (kept as Value) : shown;
}

/** Fills in a task's fields, and says how many lines of Org's log it left out. */
function complete({ task, headline, data, fields, notes, body, org }: Draft): number {
  const { text, remarks, dropped } = withoutLog(body);
  const title = exact(fields.title, headline.title, plainTitle);
  const allNotes = [...notes, ...remarks.map((remark) => ({ text: remark }))];
  if (fields.kind === "finished" && fields.status === "done") {
    task.fields = { ...data, id: fields.id, title, parent: fields.parent, notes: allNotes };
  } else {
    const context = exact(fields.context, withoutBlankEdges(text.map(unescapeLine)).join("\n"), plainContext);
    const tags = exact(fields.tags, headline.tags, plainTags);
    task.fields = { ...fields, kind: undefined, title, context, tags, notes: allNotes, org };
  }
  return dropped;
}

function looseText({ line, level, heading, body }: Section): string[] {
  const settings = new Set(body.flatMap((text) => SETTING.exec(text)?.[1]?.toUpperCase() ?? []));
  const lost = [...settings].filter((name) => !isKnownSetting(name)).map((name) => `#+${name}`);
  const warnings =
    lost.length > 0 ? [`A board has no place for ${clip(lost.join(", "), 200)}, so that was not imported.`] : [];
  if (body.every((text) => text.trim() === "" || SETTING.test(text))) return warnings;
  const place = level === 0 ? "at the top of the file" : `under "${clip(heading, 60)}" (line ${line})`;
  return [...warnings, `The text ${place} belongs to no task and was not imported.`];
}

/** A task is a heading with a keyword, or one directly below a column's heading such as `Doing`. */
export function readOrg(text: string): ReadFile {
  const lines = text.split(/\r\n?|\n/);
  const settings = settingsOf(lines);
  const sections = sectionsOf(lines);
  const root: Ancestor = { level: -1, outline: [] };
  const ancestors: Ancestor[] = [];
  const drafts: Draft[] = [];
  const outlines: string[][] = [];
  const warnings: string[] = [];
  let setAsideAt = Infinity;
  for (const [index, section] of sections.entries()) {
    const { level, heading, body, line } = section;
    if (level > setAsideAt) continue;
    while ((ancestors.at(-1) ?? root).level >= level) ancestors.pop();
    if (ancestors.length > LIMITS.outlineDepth) {
      throw faultAt(line, `headings are nested over ${LIMITS.outlineDepth} deep`);
    }
    const above = ancestors.at(-1) ?? root;
    const headline = parseHeadline(heading, settings);
    const status = settings.keywords.get(headline.keyword ?? "") ?? above.column;
    const named = `"${clip(heading, 60)}" (line ${line})`;
    setAsideAt = isSetAside(headline) ? level : Infinity;
    if (isSetAside(headline)) {
      warnings.push(`${named} is commented out or archived, so it and all below it were skipped.`);
    } else if (status) {
      const draft = draftOf(section, headline, status, above, settings);
      drafts.push(draft);
      ancestors.push({ level, outline: above.outline, draft });
    } else if (above.draft) {
      for (const kept of [`${"*".repeat(level)} ${heading}`, ...body]) above.draft.body.push(kept);
      above.draft.org.subheadings = true;
      ancestors.push({ ...above, level });
    } else {
      const column = statusNamed(headline.title);
      const isLeaf = level > 0 && !column && (sections[index + 1]?.level ?? 0) <= level;
      if (isLeaf) warnings.push(`${named} has no keyword such as TODO and was not imported.`);
      else warnings.push(...looseText(section));
      const outline = [...above.outline, heading];
      if (level > 0) ancestors.push({ level, outline, column });
      if (level > 0) outlines.push(outline);
    }
  }
  const dropped = drafts.map(complete).reduce((sum, count) => sum + count, 0);
  if (dropped > 0) warnings.push(`${plural(dropped, "line")} of clocked time and logged changes were not imported.`);
  return { tasks: drafts.map((draft) => draft.task), outlines, warnings };
}
