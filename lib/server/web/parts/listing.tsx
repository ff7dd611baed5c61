import { raw } from "hono/html";
import { chunks } from "../../../model/lists.ts";
import type { Html } from "./html.ts";

/** The browser lays out only the blocks in view. The style sheet's guess at a block's height assumes this many. */
const LINES_PER_BLOCK = 100;

/** Numbered lines, given as the HTML that `highlight` made. Strings, since JSX is slow at this many elements. */
export function Listing({ lines, firstLine }: { lines: string[]; firstLine: number }): Html {
  const rows = lines.map((html, index) => {
    const number = firstLine + index;
    const anchor = `<a href="#L${number}" tabindex="-1">${number}</a>`;
    return `<div class="line" id="L${number}">${anchor}<code>${html}\n</code></div>`;
  });
  return <>{chunks(rows, LINES_PER_BLOCK).map((block) => raw(`<div class="block">${block.join("")}</div>`))}</>;
}
