import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import type { Token } from "markdown-it";
import { MAX_USES, type Use, type UsePredicate } from "../../../model/references.ts";
import type { Definition } from "../../../model/structure.ts";
import { fits } from "../code/imports.ts";
import { pathNames } from "../code/spelling.ts";
import { sectionAt } from "./sections.ts";

const OUTSIDE_LINK = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i;
const FILE_PATH = /^(?:[\w.-]+\/)+[\w-]+\.[\w.]+$/;

/** The first link to each file and the first mention of each name, in each section. */
export function markdownUses(tokens: Token[], sections: Definition[], path: string): Use[] {
  const uses = new Map<string, Use>();
  let line = 1;

  function add(predicate: UsePredicate, target: string | undefined): void {
    if (!target || !fits(target)) return;
    const user = sectionAt(sections, line);
    const key = `${user} ${predicate} ${target}`;
    if (!uses.has(key)) uses.set(key, [user, predicate, target, line]);
  }

  for (const { map, children } of tokens) {
    if (map) line = map[0] + 1;
    for (const token of children ?? []) {
      if (token.type === "softbreak" || token.type === "hardbreak") line++;
      if (token.type === "link_open") add("links_to", linkTarget(String(token.attrGet("href") ?? ""), path));
      if (token.type === "code_inline") add("mentions", mentionedName(token.content));
    }
  }
  return [...uses.values()].slice(0, MAX_USES);
}

/** The path from the project's root, with any anchor. A link that leaves the project has none. */
export function linkTarget(href: string, path: string): string | undefined {
  if (!href || OUTSIDE_LINK.test(href)) return undefined;
  const [address = "", anchor] = href.split("#");
  const file = decodePercents(address.replace(/\?.*/, ""));
  const target = file ? posix.join(file.startsWith("/") ? "." : posix.dirname(path), file).replace(/\/$/, "") : path;
  if (/^\.\.?(?:\/|$)/.test(target)) return undefined;
  return anchor ? `${target}#${decodePercents(anchor)}` : target;
}

/** `Cart.total()`, `Cart::total` and `Cart#total` all mention `Cart.total`. A path mentions its file. */
export function mentionedName(code: string): string | undefined {
  if (FILE_PATH.test(code)) return posix.normalize(code);
  const [name = ""] = code.split("(", 1);
  return /\s/.test(name) ? undefined : pathNames(name.replace(/\b#/, "."))?.join(".");
}
