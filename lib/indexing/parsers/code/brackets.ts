import { commentSource, quotedPattern } from "../../../model/quoting.ts";
import type { Capture } from "./captures.ts";
import type { Language } from "./language.ts";
import type { Source } from "./source.ts";

/** Commas in these part no arguments: `Map<K, V>`, and the parameters of `|a, b| …` and of `lambda a, b: …`. */
const TYPE_ARGUMENTS = String.raw`(?<=[\w.:])<(?:[\w\s.,?[\]&:*']|<[\w\s.,?[\]&:*'<]{0,100}>{1,4}){0,100}>`;
const CLOSURE_HEAD = String.raw`(?<=[(,]\s{0,40}(?:move )?)\|[^|\n]{0,200}\||\blambda [\w\s,*]{0,200}:`;
const BRACKET_OR_COMMA = String.raw`[()[\]{},]`;

/** The patterns that a language's lists are read by. */
export interface ListSyntax {
  tokens: RegExp;
  /** The space and comments before an item. */
  padding: RegExp;
}

export function listSyntaxOf({
  quoting,
  lacksTypeArguments,
}: Pick<Language, "quoting" | "lacksTypeArguments">): ListSyntax {
  const skipped = [quotedPattern(quoting).source, ...(lacksTypeArguments ? [] : [TYPE_ARGUMENTS]), CLOSURE_HEAD];
  return {
    tokens: new RegExp([...skipped, BRACKET_OR_COMMA].join("|"), "g"),
    padding: new RegExp(String.raw`(?:\s|${commentSource(quoting)})*`, "y"),
  };
}

/** A pair of brackets: the offsets of the opening one, of each comma directly inside, and of the closing one. */
type Group = number[];

/**
 * Matches brackets and splits what is between them, from the text. A capture for each argument would cost several
 * calls into WebAssembly, and a pattern in each language.
 */
export class Brackets {
  /** By the offset of the opening bracket; `undefined` if it is not closed. One scan fills in all the inner ones. */
  private readonly groups = new Map<number, Group | undefined>();

  constructor(
    private readonly source: Source,
    private readonly syntax: ListSyntax,
  ) {}

  /** The offset after the bracket that closes the one at `open`, if that comes before `limit`. */
  end(open: number, limit: number): number | undefined {
    const close = this.group(open, limit)?.at(-1);
    return close !== undefined && close < limit ? close + 1 : undefined;
  }

  /** What stands between the commas of the list that opens at `open`, without the space and comments before it. */
  items(open: number, limit: number): Capture[] | undefined {
    const group = this.group(open, limit);
    if (!group) return undefined;
    const { text } = this.source;
    const { padding } = this.syntax;
    const items: Capture[] = [];
    for (let at = 1; at < group.length; at++) {
      padding.lastIndex = (group[at - 1] ?? 0) + 1;
      padding.test(text);
      const start = padding.lastIndex;
      let end = group[at] ?? 0;
      while (end > start && text.charCodeAt(end - 1) <= 32) end--;
      if (end > start) items.push({ start, end, line: 0 });
    }
    return items;
  }

  private group(open: number, limit: number): Group | undefined {
    if (!this.groups.has(open)) this.scan(open, limit);
    return this.groups.get(open);
  }

  private scan(open: number, limit: number): void {
    const text = this.source.text.slice(open, limit);
    const { tokens } = this.syntax;
    const unclosed: Group[] = [];
    tokens.lastIndex = 0;
    for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
      const [token] = match;
      const at = open + match.index;
      if (token === "(" || token === "[" || token === "{") {
        const known = this.groups.get(at)?.at(-1);
        if (known !== undefined) tokens.lastIndex = known + 1 - open;
        else unclosed.push([at]);
      } else if (token === ",") unclosed.at(-1)?.push(at);
      else if (token === ")" || token === "]" || token === "}") {
        const group = unclosed.pop() ?? [open];
        group.push(at);
        this.groups.set(group[0] ?? open, group);
        if (unclosed.length === 0) return;
      }
    }
    for (const [start = open] of [[open], ...unclosed]) this.groups.set(start, undefined);
  }
}
