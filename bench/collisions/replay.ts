/** Makes real commits again, one file at a time, and counts how often the hook speaks and is wrong. */
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { answerHook } from "../../lib/client/hook/hook.ts";
import { type CompileError, compilerFor } from "../changes/compilers.ts";
import { ALL_CODE, type Language } from "../changes/subjects.ts";
import { filesAt, folderOfFiles } from "../changes/workbench.ts";
import { git, openCheckout } from "./checkout.ts";

const COMMITS = 100;
const LINES_OF_A_CALL = 3;

async function errorsAt(root: string, tree: string, language: Language): Promise<CompileError[]> {
  const folder = folderOfFiles(filesAt(root, tree, ALL_CODE[language]));
  const compiler = compilerFor(language, folder);
  const errors = await compiler.errors();
  compiler.close();
  rmSync(folder, { recursive: true });
  return errors;
}

/** Whether the compiler has an error at each place that a notice names, or at the import of that name. */
function isRight(notice: string, errors: CompileError[]): boolean {
  const [, name = ""] = /`(.*?)`/.exec(notice) ?? [];
  const places = [...(notice.split("It is used at")[1] ?? "").matchAll(/(\S+):(\d+)/g)];
  return places.every(([, path, line]) =>
    errors.some(
      (error) =>
        error.path === path && (Math.abs(error.line - Number(line)) <= LINES_OF_A_CALL || error.message.includes(name)),
    ),
  );
}

export async function measureReplay(clone: string, language: Language): Promise<object> {
  const { root, index, close } = await openCheckout(clone);
  const pathspec = language === "python" ? "*.py" : "*.ts";
  const commits = git(root, "log", "--first-parent", "--format=%H", `-${COMMITS}`, "--", pathspec)
    .split("\n")
    .reverse();
  const env = { ...process.env, XDG_CACHE_HOME: join(root, ".git") };
  const score = { commits: commits.length, edits: 0, spoke: 0, notices: 0, wrong: 0, spokeAtStop: 0 };
  for (const [at, commit] of commits.entries()) {
    async function noticesAt(hook_event_name: string): Promise<string[]> {
      const answer = await answerHook(JSON.stringify({ hook_event_name, session_id: commit, cwd: root }), env);
      return JSON.stringify(answer ?? "")
        .split("\\n- ")
        .slice(1);
    }
    git(root, "checkout", "-qf", "-B", "main", `${commit}^`);
    if (at === 0) await index("main");
    for (const path of git(root, "diff", "--name-only", "--no-renames", "HEAD", commit).split("\n")) {
      execFileSync("git", ["restore", "--source", commit, "--staged", "--worktree", "--", path], { cwd: root });
      const notices = await noticesAt("PostToolUse");
      const errors = notices.length > 0 ? await errorsAt(root, git(root, "write-tree"), language) : [];
      const wrong = notices.filter((notice) => !isRight(notice, errors));
      score.edits++;
      score.spoke += Number(notices.length > 0);
      score.notices += notices.length;
      score.wrong += wrong.length;
      for (const notice of notices)
        console.error(wrong.includes(notice) ? "wrong" : "right", commit.slice(0, 8), path, notice);
    }
    const left = await noticesAt("Stop");
    score.spokeAtStop += Number(left.length > 0);
    for (const notice of left) console.error("at the stop", commit.slice(0, 8), notice);
  }
  close();
  return score;
}
