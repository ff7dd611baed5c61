import { MAX_USES, type Use } from "../../../model/references.ts";
import type { Definition } from "../../../model/structure.ts";
import { fits } from "../code/imports.ts";
import type { Parser } from "../parser.ts";
import { linkTarget, mentionedName } from "./markdown-references.ts";
import { type Heading, sectionAt, sectionsOf } from "./sections.ts";

const ADORNMENT = /^([!-/:-@[-`{-~])\1* *$/;
/** A shorter line must be as long as its title, or `::` and `..` would make one. */
const LONG_ADORNMENT = 4;
/** A role with its text, such as :func:`~shop.total`; a literal in double backticks; or a directive of autodoc. */
const REFERENCE =
  /:(?<role>[\w:]{1,30}):`(?<text>[^`]{1,300})`|``(?<literal>[^`]{1,300})``|\.\. auto\w+:: +(?<auto>\S+)/g;
const CODE_ROLE = /(?:^|:)(?:func|meth|class|attr|data|exc|mod|obj|const|type|member|macro|struct)$/;

/** A title has a line of punctuation below it, and perhaps above. Each new style is one level deeper. */
function headingsOf(lines: string[]): Heading[] {
  const headings: Heading[] = [];
  const styles: string[] = [];
  let lastUnderline = -1;
  for (const [index, line] of lines.entries()) {
    const [beforeAbove = "", above = "", below = ""] = [lines[index - 2], lines[index - 1], lines[index + 1]];
    const title = line.trim();
    if (!title || !ADORNMENT.test(below) || ADORNMENT.test(line)) continue;
    if (below.trimEnd().length < Math.min(title.length, LONG_ADORNMENT)) continue;
    const follows = lastUnderline === index - 1;
    const hasOverline = !follows && above.trimEnd() === below.trimEnd() && !/^\w/.test(beforeAbove);
    if (!hasOverline && (/^\s/.test(line) || (!follows && /^\w/.test(above)))) continue;
    const style = below.charAt(0).repeat(hasOverline ? 2 : 1);
    if (!styles.includes(style)) styles.push(style);
    headings.push({ level: styles.indexOf(style), title: plainText(title), line: hasOverline ? index : index + 1 });
    lastUnderline = index + 1;
  }
  return headings;
}

function plainText(title: string): string {
  return title.replace(/:[\w:]{1,30}:(?=`)|`_{0,2}|\*\*/g, "").trim() || title;
}

function usesOf(lines: string[], sections: Definition[], path: string): Use[] {
  const uses = new Map<string, Use>();
  for (const [index, line] of lines.entries()) {
    for (const { groups = {} } of line.matchAll(REFERENCE)) {
      const { role, text, literal, auto } = groups;
      // A role may give a title first, as in `the total <shop.total>`.
      const named = (text?.replace(/^[^<]*<(.*)>$/, "$1") ?? literal ?? auto ?? "").replace(/^[~.]+(?=\w)/, "");
      if (role && role !== "doc" && !CODE_ROLE.test(role)) continue;
      const predicate = role === "doc" ? "links_to" : "mentions";
      const target = role === "doc" ? linkTarget(`${named}.rst`, path) : mentionedName(named);
      const user = sectionAt(sections, index + 1);
      const key = `${user} ${predicate} ${target}`;
      if (target && fits(target) && !uses.has(key)) uses.set(key, [user, predicate, target, index + 1]);
    }
  }
  return [...uses.values()].slice(0, MAX_USES);
}

export const restructuredText: Parser = {
  async parse(text, path) {
    const lines = text.split("\n");
    const { definitions, diagnostics } = sectionsOf(headingsOf(lines), text);
    return { definitions, references: { uses: usesOf(lines, definitions, path) }, diagnostics };
  },
};
