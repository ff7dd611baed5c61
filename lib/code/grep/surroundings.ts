/** What stands around the lines of a page: the definition that each is in, and the lines before and after it. */
import type { LineRange } from "../../model/code.ts";
import { groupBy } from "../../model/lists.ts";
import { FULL_READ, type MatchedLine } from "./scan.ts";
import type { GrepStores } from "./selection.ts";

type Line = Pick<MatchedLine, "file" | "line">;

/** For each line, the qualified name of the innermost definition around it. */
export async function enclosingNames(stores: GrepStores, lines: Line[]): Promise<(string | undefined)[]> {
  const ranges = [...groupBy(lines, ({ file }) => file.version)].map(([version, inFile]): LineRange => {
    const numbers = inFile.map(({ line }) => line);
    return { version, start_line: Math.min(...numbers), end_line: Math.max(...numbers) };
  });
  const definitions = groupBy(await stores.grep.definitionsAround(ranges), ({ version }) => version);
  return lines.map(
    ({ file, line }) =>
      definitions.get(file.version)?.findLast(({ start_line, end_line }) => start_line <= line && line <= end_line)
        ?.qualified_name,
  );
}

export interface Neighbours {
  before: string[];
  after: string[];
}

/** For each line, up to `count` lines on either side. The list ends early when one reply cannot hold them all. */
export async function neighboursOf(stores: GrepStores, lines: Line[], count: number): Promise<Neighbours[]> {
  const ranges = lines.map(({ file, line }) => ({
    version: file.version,
    start_line: Math.max(1, line - count),
    end_line: line + count,
  }));
  const blocks = ranges.length === 0 ? [] : await stores.grep.blocks(ranges, FULL_READ);
  const firstCut = blocks.find(({ text }) => text === null)?.stretch ?? lines.length;
  const byLine = groupBy(blocks, ({ stretch }) => stretch);
  return lines.slice(0, Math.max(1, firstCut)).map(({ line }, index) => {
    const own = byLine.get(index) ?? [];
    const text = own.flatMap((block) => block.text?.split("\n") ?? []);
    const at = line - (own[0]?.start_line ?? line);
    return { before: text.slice(Math.max(0, at - count), at), after: text.slice(at + 1, at + 1 + count) };
  });
}
