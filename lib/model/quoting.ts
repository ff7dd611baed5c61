/**
 * Finds comments and strings in source text. A language lists the forms that it has, separated by spaces, and each
 * parsed file records that list, so that a server reads a line as the parser did.
 */

/** One that is not closed runs to the end of the text, which may be a single line. */
const between = (open: string, close = open): string => String.raw`${open}[\s\S]*?(?:${close}|$)`;
const escapedIn = (quote: string): string => String.raw`${quote}(?:\\[\s\S]|[^\\${quote}])*${quote}?`;

const COMMENTS = {
  "//": "//.*",
  "/*": between(String.raw`/\*`, String.raw`\*/`),
  "#": "#.*",
  /** Only after a space, since `$#` and `#[Route]` are code. */
  "#_": String.raw`(?<!\S)#(?!\[).*`,
  "--": "--.*",
  "<!--": between("<!--", "-->"),
};

/** The longer marks come first. */
const STRINGS = {
  '"""': between('"""'),
  "'''": between("'''"),
  '"': escapedIn('"'),
  "'": escapedIn("'"),
  /** One character, where a lone quote is a lifetime or a label. */
  "'c'": String.raw`'(?:\\[^'\n]{0,9}.|[^'\\\n])'`,
  "`": between("`"),
  /** A list of words or symbols. */
  "%w": between("%[wiWI][[(]", String.raw`[\])]`),
};

export const QUOTING_OF_C = `// /* """ " 'c' \``;

function sourceOf(forms: Record<string, string>, quoting: string): string {
  const listed = quoting.split(" ");
  const sources = Object.entries(forms).flatMap(([mark, source]) => (listed.includes(mark) ? source : []));
  return sources.join("|") || "(?!)";
}

/** The source of a pattern for one comment. */
export function commentSource(quoting = QUOTING_OF_C): string {
  return sourceOf(COMMENTS, quoting);
}

/** The source of a pattern for one string. */
export function stringSource(quoting = QUOTING_OF_C): string {
  return sourceOf(STRINGS, quoting);
}

/** Matches each comment and string. */
export function quotedPattern(quoting?: string): RegExp {
  return new RegExp(`${commentSource(quoting)}|${stringSource(quoting)}`, "g");
}
