import { highlight } from "./highlight.ts";

const HUNK_START = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const CHANGES = { "+": "added", "-": "removed", " ": "kept" } as const;

export interface DiffLine {
  change: "added" | "removed" | "kept";
  /** On the ref; for a removed line, on its base. */
  number: number;
  /** Coloured and escaped. */
  html: string;
}

export interface Diff {
  /** Runs of lines, between which nothing changed. */
  hunks: DiffLine[][];
  /** How many more lines the patch has. */
  left_out: number;
}

type PatchLine = Omit<DiffLine, "html"> & { text: string };

/** The patch may be only the start or the rest of a long one, which a library's parser would refuse. */
function hunksOf(lines: string[]): PatchLine[][] {
  const hunks: PatchLine[][] = [];
  let [before, after] = [0, 0];
  for (const line of lines) {
    const start = HUNK_START.exec(line);
    const change = CHANGES[line[0] as keyof typeof CHANGES];
    if (start) {
      [before, after] = [Number(start[1]), Number(start[2])];
      hunks.push([]);
    } else if (change && hunks.length > 0) {
      hunks.at(-1)?.push({ change, number: change === "removed" ? before : after, text: line.slice(1) });
      if (change !== "added") before++;
      if (change !== "removed") after++;
    }
  }
  return hunks;
}

/** Each side is coloured as the text that it is, so that a comment or a string is seen whole. */
async function coloured(hunk: PatchLine[], language: string): Promise<DiffLine[]> {
  const html = new Map<PatchLine, string>();
  for (const absent of ["added", "removed"]) {
    const side = hunk.filter(({ change }) => change !== absent);
    const texts = side.map(({ text }) => text);
    const lines = await highlight(texts, language);
    for (const [index, line] of side.entries()) html.set(line, lines[index] ?? "");
  }
  return hunk.map((line) => ({ change: line.change, number: line.number, html: html.get(line) ?? "" }));
}

/** The first `most` lines of a patch, to draw. */
export async function diffOf(patch: string, language: string, most: number): Promise<Diff> {
  const lines = patch.replace(/\n$/, "").split(/\r?\n/);
  const hunks = await Promise.all(hunksOf(lines.slice(0, most)).map((hunk) => coloured(hunk, language)));
  return { hunks, left_out: Math.max(0, lines.length - most) };
}
