export interface Search {
  pattern: string;
  regex?: boolean;
  ignore_case?: boolean;
  word?: boolean;
}

const regex = (pattern: string): Search => ({ pattern, regex: true });

/** What an agent looks for in the middle of a change: a name, a message, a call. */
export const SELECTIVE: Search[] = [
  { pattern: "RotatingFileHandler" },
  { pattern: "copyfileobj", word: true },
  { pattern: "getaddrinfo(" },
  { pattern: "sequencematcher", ignore_case: true },
  { pattern: "maximum recursion depth" },
  { pattern: "os.path.samefile" },
  { pattern: "no_such_name_anywhere" },
  regex(String.raw`class \w+\(HTMLParser\)`),
  regex("make_archive|unpack_archive"),
  regex(String.raw`def \w*_cookie\(`),
];

/** Common words, patterns too short for a trigram or with no literal, and one that defeats the engine's automaton. */
export const WORST: Search[] = [
  { pattern: "ValueError" },
  { pattern: "self", word: true },
  { pattern: "~~" },
  regex(String.raw`\b[A-Z]{3}\d{4}\b`),
  regex(String.raw`\w{60}`),
  regex("[a-m][ -~]{30}[Q-Z]{9}"),
];

export function flagsOf({ regex, ignore_case, word }: Search): string[] {
  return [!regex && "-F", ignore_case && "-i", word && "-w"].filter((flag) => typeof flag === "string");
}

/** As a cell of a Markdown table. */
export function labelOf(search: Search): string {
  return `\`${[...flagsOf(search), search.pattern].join(" ").replaceAll("|", "\\|")}\``;
}
