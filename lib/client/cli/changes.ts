import type { CommandExtras } from "./extras.ts";

/** With `--tests-only`, nothing but paths goes to a pipe, so that a test runner can take them. */
export const CHANGES_COMMAND: CommandExtras = {
  async write(text, result, { tests_only }) {
    const rows = text.split("\n");
    const count = tests_only ? (result as { tests?: unknown[] }).tests?.length : rows.length;
    const notes = rows.slice(count).filter((row) => row !== "");
    for (const row of rows.slice(0, count)) process.stdout.write(`${row}\n`);
    if (count === 0) notes.unshift("No test was found that leads to the change.");
    for (const note of notes) process.stderr.write(`${note}\n`);
  },
};
