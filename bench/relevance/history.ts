import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Question } from "./score.ts";

const COMMITS_READ = 600;
const QUESTIONS_KEPT = 40;
/** A subject says little about any one file of a larger change. */
const MAX_CHANGED_FILES = 3;
const MIN_SUBJECT_WORDS = 4;
/** Chores name no part of the code. */
export const CHORE =
  /\b(bump|release|version|typos?|merge|revert|lint|changelog|chore|deps|copyright|format(ting)?)\b/i;
/** It changes with everything. */
const CHANGE_LOG = /(^|\/)(change|history|news|release)[^/]*$/i;

/** Questions that nobody wrote for a search engine: a commit's subject, answered by the files that it changed. */
export function questionsFromHistory(folder: string): Question[] {
  const format = ["--no-merges", "--no-renames", "--name-only", "--relative", "--format=%x00%s"];
  const log = execFileSync("git", ["log", `-${COMMITS_READ}`, ...format, "--", "."], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const questions = log.split("\0").flatMap((commit): Question[] => {
    const [subject = "", ...changed] = commit.split("\n").filter((line) => line !== "");
    const query = subject.replace(/\(?#\d+\)?|"/g, "").trim();
    const paths = changed.filter((path) => !CHANGE_LOG.test(path));
    const isTelling = query.split(/\s+/).length >= MIN_SUBJECT_WORDS && !CHORE.test(query);
    const isSmall = paths.length > 0 && paths.length <= MAX_CHANGED_FILES;
    if (!isTelling || !isSmall || !paths.every((path) => existsSync(join(folder, path)))) return [];
    return [{ query, answers: paths.map((path) => ({ path })) }];
  });
  return questions.slice(0, QUESTIONS_KEPT);
}
