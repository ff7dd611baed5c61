import { capitalised, dateAndTime } from "./format.ts";

/**
 * Operations word their messages for agents, who pass arguments to tools. A person fills in fields
 * on pages. The first rules say what a person can do instead; the last ones catch any other message.
 */
const REWORDINGS: [forAgents: RegExp, forPeople: string][] = [
  [/Pass well "" to look everywhere/, "Set Well to Everything to look everywhere"],
  [/Pass a qualified name, an id or a well/, "Give a qualified name, or choose a well"],
  [/Pass either `email` or `subject`/, "Give either an email address or a subject"],
  [/For a regular expression, pass `regex`/, "For a regular expression, choose Regex"],
  [/with kairos_search/, "with Search"],
  [/with kairos_grep/, "with a text search"],
  [/so these lists may lack some: [a-z, ]+/, "so the lists below may be incomplete"],
  [/With `diff` the cursor leads only to further patches\. Call without it for the rest of the lists\./, ""],
  [/kairos_status lists/, "The overview lists"],
  [/That cursor is not one that this tool gave/, "That link to a later page is damaged"],
  [/ Create it again with a longer `duration` if it still matters\./, ""],
  [/`kairos (?:token|member) list` names them\./, ""],
  [/,? or pass [^.]*/, ""],
  [/(?<=^|\. )Pass [^.]*\.\s*/, ""],
  [/(?<=[.?] )[^."]*\b(?:kairos|mcp)_[a-z_]+[^.]*\.\s*/, ""],
];

/** The fields whose labels are not their arguments' names. */
const LABELS: Record<string, string> = {
  project: "Projects",
  duration: "Keep for",
  add_anchors: "Anchors",
  pattern: "Query",
  term: "Symbol",
  email: "Verified email",
};

/** `project.0: …` and `title is required` start a refusal of arguments. */
const ARGUMENT = /(?<=^|; )([a-z_]+)(?:\.\d+)?(?=: | is required| must )/g;

function reword(message: string, [pattern, replacement]: (typeof REWORDINGS)[number]): string {
  // What is in quotes is someone's own text.
  const quotedOrWanted = new RegExp(`("[^"]*")|${pattern.source}`, "g");
  return message.replace(quotedOrWanted, (_, quoted?: string) => quoted ?? replacement);
}

const ISO_TIME = /\b\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.]*Z/g;

function reworded(message: string): string {
  const label = (_: string, name: string): string =>
    Object.hasOwn(LABELS, name) ? (LABELS[name] as string) : capitalised(name.replaceAll("_", " "));
  const withTimes = message.replace(ISO_TIME, (at) => dateAndTime(at));
  return REWORDINGS.reduce(reword, withTimes).replace(ARGUMENT, label).trim();
}

export function forPeople(message: string): string {
  return reworded(message) || message;
}

/** Leaves out those that only tell an agent how to call a tool. */
export function warningsForPeople(warnings: Iterable<string>): string[] {
  return [...warnings].map(reworded).filter(Boolean);
}
