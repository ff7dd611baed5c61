import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Room for the names of far more files than an ingest may have. */
const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

interface GitOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string;
}

/** What git prints, without the final newline. It throws when git fails. */
export async function git(place: string | GitOptions, ...args: string[]): Promise<string> {
  const { cwd, env, input }: GitOptions = typeof place === "string" ? { cwd: place } : place;
  const options = { cwd, maxBuffer: MAX_OUTPUT_BYTES, env: { ...process.env, GIT_OPTIONAL_LOCKS: "0", ...env } };
  const running = promisify(execFile)("git", args, options);
  // When git stops reading early, its exit code says why.
  if (input !== undefined) running.child.stdin?.on("error", () => {}).end(input);
  return (await running).stdout.replace(/\n$/, "");
}

/** As `git`, for a question to which "no" is an answer: there may be no repository, no remote or no git at all. */
export function askGit(cwd: string, ...args: string[]): Promise<string | undefined> {
  return git(cwd, ...args).catch(() => undefined);
}

/** The entries of output that was asked for with `-z`. */
export function entriesOf(output: string): string[] {
  return output.split("\0").filter((entry) => entry !== "");
}

/** The paths below a folder that differ between two commits. Undefined when git lacks one of them. */
export async function changedBetween(folder: string, from: string, to: string): Promise<string[] | undefined> {
  if (from === to) return [];
  const output = await askGit(folder, "diff-tree", "-r", "-z", "--name-only", "--relative", from, to, "--");
  return output === undefined ? undefined : entriesOf(output);
}
