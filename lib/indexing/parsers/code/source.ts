import type { Capture } from "./captures.ts";

/** The index of the last item whose position is at most `limit`, or -1. The items are in order of position. */
export function lastAtOrBefore<Item>(items: Item[], limit: number, position: (item: Item) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (position(items[middle] as Item) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** A file's text, read by capture. */
export class Source {
  private readonly lineStarts = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.lineStarts.push(at + 1);
  }

  of({ start, end }: Capture): string {
    return this.text.slice(start, end);
  }

  /** The text without the quotes or angle brackets around it. */
  unquoted(capture: Capture): string {
    return this.of(capture).replace(/^["'`<](.*)["'`>]$/, "$1");
  }

  /** The last line on which the capture has something other than white space. */
  endLine({ start, end }: Capture): number {
    let last = end - 1;
    while (last > start && /\s/.test(this.text.charAt(last))) last--;
    return this.lineAt(Math.max(start, last));
  }

  lineAt(offset: number): number {
    return lastAtOrBefore(this.lineStarts, offset, (start) => start) + 1;
  }

  startsItsLine({ start }: Capture): boolean {
    let before = start - 1;
    while (this.text[before] === " " || this.text[before] === "\t") before--;
    return before < 0 || this.text[before] === "\n";
  }
}
