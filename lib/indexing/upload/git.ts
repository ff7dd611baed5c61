import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

/** Room for the names of far more files than an ingest may have. */
const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

interface GitOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string;
}

const PROGRAM = process.platform === "win32" ? "git.exe" : "git";
const programs = new Map<string, string | undefined>();

function isProgram(file: string): boolean {
  try {
    const stats = statSync(file);
    return stats.isFile() && (process.platform === "win32" || (stats.mode & 0o111) !== 0);
  } catch {
    return false;
  }
}

/** Windows looks for a bare name in the working folder first, so a cloned git.exe would run. So does `.` on PATH. */
function gitProgram(): string {
  const path = process.env.PATH ?? "";
  if (!programs.has(path)) {
    const folders = path.split(delimiter).map((folder) => folder.replaceAll('"', ""));
    programs.set(
      path,
      folders
        .filter(isAbsolute)
        .map((folder) => join(folder, PROGRAM))
        .find(isProgram),
    );
  }
  const program = programs.get(path);
  if (!program) throw new Error("git is not installed, or is not on PATH.");
  return program;
}

/** What git prints, without the final newline. It throws when git fails. */
export async function git(place: string | GitOptions, ...args: string[]): Promise<string> {
  const { cwd, env, input }: GitOptions = typeof place === "string" ? { cwd: place } : place;
  const options = {
    cwd,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
    env: { ...process.env, GIT_OPTIONAL_LOCKS: "0", ...env },
  };
  const running = promisify(execFile)(gitProgram(), args, options);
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
