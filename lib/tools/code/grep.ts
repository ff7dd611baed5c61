import * as z from "zod";
import { grep as findMatches } from "../../code/grep/grep.ts";
import { compile } from "../../code/grep/matcher.ts";
import { READERS } from "../../model/access.ts";
import { LIMITS } from "../../model/limits.ts";
import { defineTool } from "../tool.ts";
import { LINE_ARGUMENTS, LinePage } from "./line-page.ts";
import { fileOf, renderLines, renderTotal } from "./line-text.ts";

/** What people who are used to ripgrep write, and plain text seldom has. */
const LOOKS_LIKE_REGEX = /\\[bdsw(.[]|\.[*+]|\S\|\S|^\^|\w\$$|\[\w-\w/;

export const grep = defineTool({
  name: "kairos_grep",
  description:
    "Every line that has a text or, with `regex`, matches a ripgrep pattern. " +
    "`complete` says that the pages hold them all.",
  toolset: "code",
  command: "grep",
  roles: READERS,
  effect: "read",
  scope: "ref",
  acrossProjects: true,
  input: {
    pattern: z.string().min(1).max(LIMITS.patternChars),
    regex: z.boolean().optional(),
    ignore_case: z.boolean().optional(),
    word: z.boolean().optional(),
    ctx_lines: z.int().min(0).max(50).default(0),
    files_only: z.boolean().optional(),
    language: z.string().trim().toLowerCase().max(32).optional(),
    ...LINE_ARGUMENTS,
  },
  positional: ["pattern"],

  async run({ pattern, regex = false, ignore_case = false, word = false, files_only = false, ...args }, context) {
    const matcher = await compile(pattern, { regex, ignore_case, word });
    const page = new LinePage(context, args, [pattern, regex, ignore_case, word, files_only]);
    const question = { ...page.scope, limit: args.limit, firstOnly: files_only };
    const found = await findMatches(context.services, page.refs, matcher, question);

    const matches = await page.rows(found.lines, () => ({}), args.ctx_lines);
    const [ending] = await page.end(matches, {
      shown: { listed: matches.length, elsewhere: 0 },
      seen: { listed: found.seen, elsewhere: 0 },
      next: found.lines[matches.length] ?? found.next,
      isExhausted: found.isExhausted,
      undecided: found.undecided,
      matcher,
    });
    if (ending.total === 0 && !regex && LOOKS_LIKE_REGEX.test(pattern)) {
      context.warn("The pattern was taken as plain text. For a regular expression, pass `regex`.");
    }
    return { matches, ...(files_only && { files_only }), ...ending };
  },

  render(result) {
    const { matches, files_only } = result;
    const rows = files_only ? matches.map(fileOf) : renderLines(matches);
    return [...rows, renderTotal(result, matches.length, files_only ? "file" : "line")].join("\n");
  },
});
