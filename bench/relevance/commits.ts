import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { artifactId } from "../../lib/model/ids.ts";
import { LIMITS } from "../../lib/model/limits.ts";
import { CALLABLE_KINDS } from "../../lib/model/structure.ts";
import { CHORE } from "./history.ts";
import { type IndexedReport, indexReports, type Lines, type Report } from "./reports.ts";

const COMMITS_READ = 800;
const COMMITS_KEPT = 50;
const MAX_CHANGED_FILES = 2;
/** A larger change is a feature or a sweep, which no one function answers. */
const MAX_HUNKS = 6;
const MIN_MESSAGE_WORDS = 10;
const SOURCE = /\.(go|tsx?|java|rs|py|rb|cs|kt|php)$/;
const NOT_PRODUCT = /(^|[/._-])(tests?|spec|examples?|benchmarks?|benches)[/._-]/;
const TRAILER = /^[\w-]+-by:.*$/gim;

/** The files that a patch without context changes, each with the old lines of its hunks. */
function changesIn(patch: string): Report["files"] {
  return patch.split(/^diff --git /m).flatMap((diff) => {
    const path = /^--- a\/(.+)$/m.exec(diff)?.[1];
    if (!path || !SOURCE.test(path) || NOT_PRODUCT.test(path)) return [];
    const hunks = [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)].map(([, first, count = "1"]) => ({
      start_line: Number(first),
      // An insertion lies between two lines, and is within a function only if both are.
      end_line: Number(first) + (count === "0" ? 1 : Number(count) - 1),
    }));
    return [{ path, functions: hunks }];
  });
}

/** The latest small commits that explain themselves, oldest first. `functions` holds their hunks. */
function commitsOf(clones: string, repo: string): Report[] {
  const format = ["--no-merges", "--no-renames", "--unified=0", "--format=%x00%P%x00%B%x00"];
  const log = execFileSync("git", ["log", `-${COMMITS_READ}`, ...format], {
    cwd: join(clones, repo),
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const commits = [...log.matchAll(/\0(\w+)\0([^\0]*)\0([^\0]*)/g)].map(
    ([, commit = "", message = "", patch = ""]) => ({
      repo,
      commit,
      text: message.replace(TRAILER, "").trim(),
      files: changesIn(patch),
    }),
  );
  const isTelling = ({ text }: Report): boolean =>
    text.split(/\s+/).length >= MIN_MESSAGE_WORDS && !CHORE.test(text.split("\n")[0] ?? "");
  const isSmall = ({ files }: Report): boolean =>
    files.length > 0 &&
    files.length <= MAX_CHANGED_FILES &&
    files.flatMap(({ functions }) => functions).length <= MAX_HUNKS;
  return commits.filter(isTelling).filter(isSmall).slice(0, COMMITS_KEPT).reverse();
}

/** Replaces each file's hunks with the innermost functions that hold them. */
async function withFunctions(report: IndexedReport): Promise<IndexedReport> {
  const { services } = report.project;
  const view = await report.project.view(report.ref);
  const files: Report["files"] = [];
  for (const { path, functions: hunks } of report.files) {
    const [file] = await services.code.artifacts(view, [artifactId(path)]);
    const outline = file ? await services.code.outline(file.version, 0, LIMITS.spansPerFile) : [];
    const callables = outline.filter(({ kind }) => (CALLABLE_KINDS as ReadonlySet<string>).has(kind));
    const holding = ({ start_line, end_line }: Lines): Lines[] =>
      callables.filter((span) => span.start_line <= start_line && span.end_line >= end_line).slice(-1);
    files.push({ path, functions: [...new Set(hunks.flatMap(holding))] });
  }
  return { ...report, files };
}

/** Reports in any language: a commit's whole message, answered by what that commit changed. */
export async function indexCommits(repos: string[], clones: string, cache: string): Promise<IndexedReport[]> {
  const commits = repos.flatMap((repo) => commitsOf(clones, repo));
  return Promise.all((await indexReports(commits, clones, cache)).map(withFunctions));
}
