/** A place in a file, as people paste it from a stack trace, a compiler, a forge or an agent's reply. */
export interface Place {
  path: string;
  /** As a source page's address has them: `L146` or `L146-L171`. */
  lines: string;
}

/** `:146`, `:146:10`, `:146-171`, `#L146-L171`, `#146,171` or `(146,10)`, and the start of each. */
const LINES = /(?:[:#]L?(\d*)(?:[-,]L?(\d*)|:\d*)?:?|\((\d+),\d+\))$/;

export function placeOf(typed: string, paths: string[]): Place {
  const text = typed.trim().replaceAll("\\", "/");
  const [, first, last, beforeColumn] = LINES.exec(text) ?? [];
  const path = text.replace(LINES, "").replace(/^(\.*\/)+/, "");
  // A stack trace has the folders above the project too.
  const within = paths.filter((known) => `/${path}`.endsWith(`/${known}`)).sort((a, b) => b.length - a.length);
  const numbers = [first ?? beforeColumn, last].filter(Boolean);
  return { path: within[0] ?? path, lines: numbers.map((number) => `L${number}`).join("-") };
}
