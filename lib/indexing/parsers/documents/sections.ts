import { FILE_LEVEL } from "../../../model/references.ts";
import type { Definition } from "../../../model/structure.ts";
import { lastAtOrBefore } from "../code/source.ts";

/** Above the longest change logs. */
const MAX_SECTIONS = 5000;
/** A paragraph with a rule right under it is a heading too, and can be of any length. */
const MAX_TITLE_LENGTH = 120;

export interface Heading {
  level: number;
  title: string;
  line: number;
}

/** A section runs to the last line of text before the next heading of its level or a higher one. */
function nest(headings: Heading[], lines: string[]): Definition[] {
  const sections: Definition[] = [];
  let open: { level: number; index: number; section: Definition }[] = [];
  for (const { level, title, line } of headings) {
    let lastLine = line - 1;
    while (lines[lastLine - 1]?.trim() === "") lastLine--;
    for (const enclosing of open) if (enclosing.level >= level) enclosing.section.end_line = lastLine;
    open = open.filter((enclosing) => enclosing.level < level);

    const parent = open.at(-1);
    const name = title.slice(0, MAX_TITLE_LENGTH);
    const section: Definition = {
      kind: "section",
      name,
      qualified_name: parent ? `${parent.section.qualified_name} > ${name}` : name,
      start_line: line,
      end_line: lines.length,
      name_line: line,
      parent: parent?.index,
    };
    open.push({ level, index: sections.length, section });
    sections.push(section);
  }
  return sections;
}

/** The sections of a document, nested by the levels of its headings. */
export function sectionsOf(headings: Heading[], text: string): { definitions: Definition[]; diagnostics: string[] } {
  const overflow = `Only the first ${MAX_SECTIONS} headings become sections; the rest is indexed by lines.`;
  return {
    definitions: nest(headings, text.trimEnd().split("\n")).slice(0, MAX_SECTIONS),
    diagnostics: headings.length > MAX_SECTIONS ? [overflow] : [],
  };
}

/** The index of the innermost section that has a line, as the user of what the line refers to. */
export function sectionAt(sections: Definition[], line: number): number {
  const index = lastAtOrBefore(sections, line, (section) => section.start_line);
  return line <= (sections[index]?.end_line ?? 0) ? index : FILE_LEVEL;
}
