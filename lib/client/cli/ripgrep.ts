/** What makes `kairos grep` and `kairos references` feel like ripgrep: its flags, its colours, and a plain `-l`. */
import { styleText } from "node:util";
import { type Command, Option } from "commander";
import { compile, type Matcher } from "../../code/grep/matcher.ts";
import { inert } from "../../model/text.ts";
import { fileOf, type ListedLine } from "../../tools/code/line-text.ts";
import type { Arguments, CommandExtras } from "./extras.ts";

interface LineResult {
  matches?: ListedLine[];
  references?: ListedLine[];
  word?: string;
}

function declarePath(command: Command): void {
  command.argument("[path]", "the same as --path");
}

function withPath(args: Arguments, command: Command): Arguments {
  return { ...args, path: command.processedArgs[1] ?? args.path };
}

/** As ripgrep and most tools do: on a terminal, unless `NO_COLOR` is set, or anywhere with `FORCE_COLOR`. */
function wantsColour(): boolean {
  const { FORCE_COLOR: forced } = process.env;
  return forced === undefined ? process.stdout.isTTY && process.stdout.hasColors() : forced !== "0";
}

function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return styleText(style, text, { validateStream: false });
}

function paintMatches(text: string, matcher: Matcher): string {
  let painted = "";
  let done = 0;
  for (const [start, end] of matcher.rangesIn(text)) {
    painted += text.slice(done, start) + paint(["bold", "red"], text.slice(start, end));
    done = end;
  }
  return painted + text.slice(done);
}

/** Colours the rows that `renderLines` made. The text is inert by now, so these are the only escapes in it. */
function colour(text: string, lines: ListedLine[], matcher: Matcher): string {
  const files = new Set(lines.map(fileOf));
  const matched = lines.values();
  const colourRow = (row: string): string => {
    if (files.has(row)) return paint("magenta", row);
    if (/^@( |$)/.test(row)) return paint("dim", row);
    const [, number, mark, rest = ""] = /^(\d+)([:-]) (.*)$/s.exec(row) ?? [];
    if (number === undefined) return row;
    const source = mark === ":" ? inert(matched.next().value?.text ?? "") : "";
    const note = rest.slice(source.length);
    const shown = mark === ":" ? paintMatches(source, matcher) + (note && paint("dim", note)) : rest;
    return `${paint("green", number)}${mark} ${shown}`;
  };
  return text.split("\n").map(colourRow).join("\n");
}

async function writeLines(text: string, lines: ListedLine[], matcher: () => Promise<Matcher>): Promise<void> {
  process.stdout.write(`${wantsColour() ? colour(text, lines, await matcher()) : text}\n`);
}

export const LINE_COMMANDS: Record<string, CommandExtras> = {
  kairos_grep: {
    shortFlags: { regex: "e", ignore_case: "i", word: "w", ctx_lines: "C", files_only: "l", path: "g" },

    declare(command) {
      declarePath(command);
      command.option("-F, --fixed-strings", "take the pattern as plain text, which is the default");
      command.addOption(new Option("-n, --line-number").hideHelp());
    },

    readArguments: (args, command) => ({
      ...withPath(args, command),
      ...(command.opts().fixedStrings && { regex: false }),
    }),

    async write(text, result, args) {
      const { matches = [] } = result as LineResult;
      const matcher = (): Promise<Matcher> => compile(String(args.pattern), args);
      if (!args.files_only) return writeLines(text, matches, matcher);
      // Only the paths go to a pipe, so that `xargs` can take them.
      const rows = text.split("\n");
      if (matches.length > 0) await writeLines(rows.slice(0, matches.length).join("\n"), matches, matcher);
      process.stderr.write(`${rows.slice(matches.length).join("\n")}\n`);
    },
  },

  kairos_references: {
    shortFlags: { path: "g" },
    declare: declarePath,
    readArguments: withPath,
    write(text, result) {
      const { references = [], word = "" } = result as LineResult;
      return writeLines(text, references, () => compile(word, { word: true }));
    },
  },
};
