import type { Command } from "commander";
import { someOf } from "../../code/changes/unchecked.ts";
import type { Success } from "../../model/errors.ts";
import { inert, oneLine } from "../../model/text.ts";
import { changes } from "../../tools/changes/changes.ts";
import type { ChangedFile } from "../../tools/changes/code-report.ts";
import type { ResultOf } from "../../tools/tool.ts";
import type { Arguments, CommandExtras } from "./extras.ts";
import { print, sessionFor } from "./terminal.ts";

type Report = Success<ResultOf<typeof changes>>;

function writeNotes(notes: Iterable<string>): void {
  for (const note of notes) process.stderr.write(`${oneLine(note)}\n`);
}

/** The first page and all that follow. Undefined if one fails, which has then been said. */
async function allPages(first: Report, args: Arguments, command: Command): Promise<Report[] | undefined> {
  const session = sessionFor(command);
  const pages = [first];
  for (let { cursor } = first; cursor; ) {
    const page = await session.call(changes, { ...args, cursor });
    if (page.status === "error") return void print(command, changes, page);
    pages.push(page);
    cursor = page.cursor;
  }
  return pages;
}

/** A patch that leaves out a masked file would pass for the whole of the work, so then none is printed. */
function writePatch(files: ChangedFile[], command: Command): void {
  const pathsOf = (some: ChangedFile[]): string => someOf(some.map(({ source_path }) => source_path));
  const masked = files.filter(({ inexact }) => inexact === "masked");
  if (masked.length > 0) {
    const error =
      `Secrets were masked in or beside the changed lines of ${pathsOf(masked)}, so no patch can rebuild that. ` +
      "Choose the other files with --path, or read the masked patch with --json.";
    print(command, changes, { status: "error", code: "conflict", error });
    return;
  }
  const text = files.map(({ patch, inexact }) => (inexact ? "" : patch)).join("");
  process.stdout.write(process.stdout.isTTY ? inert(text.replaceAll("\r\n", "\n")) : text);
  const lacking = new Set(files.filter(({ inexact }) => inexact).map(({ source_path }) => source_path));
  writeNotes([...lacking].map((path) => `Left out of the patch: ${path}`));
  if (files.length === 0) writeNotes(["No file has changed."]);
}

/** With `--tests-only` or `--diff`, standard output has nothing but what a test runner or `git apply` takes. */
export const CHANGES_COMMAND: CommandExtras = {
  async write(text, result, args, command) {
    if (!args.tests_only && !args.diff) return void process.stdout.write(`${text}\n`);
    const pages = await allPages(result as Report, args, command);
    if (!pages) return;
    if (args.tests_only) {
      const paths = pages.flatMap(({ tests }) => tests.map(({ source_path }) => source_path));
      process.stdout.write(paths.map((path) => `${inert(path)}\n`).join(""));
      if (paths.length === 0) writeNotes(["No test was found that leads to the change."]);
    } else {
      writePatch(
        pages.flatMap(({ files }) => files),
        command,
      );
    }
    writeNotes(new Set(pages.flatMap(({ warnings = [] }) => warnings.map((warning) => `Warning: ${warning}`))));
    writeNotes(pages.flatMap(({ notices = [] }) => notices.map(({ text }) => `Notice: ${text}`)));
  },
};
