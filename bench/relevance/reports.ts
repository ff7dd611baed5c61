import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { groupBy } from "../../lib/model/lists.ts";
import { status } from "../../lib/tools/code/status.ts";
import { type BenchProject, openProject } from "./project.ts";
import { mean, type Place } from "./score.ts";

export interface Lines {
  start_line: number;
  end_line: number;
}

/** A bug report or a commit's message, with what its fix changed. */
export interface Report {
  /** `owner/name`, or the name alone. The clone is in the folder of that name. */
  repo: string;
  /** The commit before the fix. */
  commit: string;
  text: string;
  files: { path: string; functions: Lines[] }[];
}

export interface IndexedReport extends Report {
  project: BenchProject;
  ref: string;
}

/** Those in Python, and those in other languages, which have files and no functions. */
export function readReports(folder: string): Report[] {
  return ["labels.json", "other-languages.json"]
    .flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8")) as Report[])
    .map((report) => ({ ...report, files: report.files.map(({ path, functions = [] }) => ({ path, functions })) }));
}

/**
 * Gives each report a ref of its commit, in one database a repository. A commit costs only the
 * files that are new, and nothing on a later run. It is checked out in `cache`, not in `clones`.
 */
export async function indexReports(reports: Report[], clones: string, cache: string): Promise<IndexedReport[]> {
  const indexed: IndexedReport[] = [];
  for (const [name, own] of groupBy(reports, ({ repo }) => basename(repo))) {
    const at = (commit: string): string => checkOut(join(clones, name), join(cache, name), commit);
    const project = await openProject(at(own[0]?.commit ?? ""), join(cache, `${name}.db`));
    for (const report of own) {
      const ref = report.commit.slice(0, 12);
      const isIndexed = await project.send(status, { ref }).then(
        () => true,
        () => false,
      );
      if (!isIndexed) {
        at(report.commit);
        await project.index(ref);
      }
      indexed.push({ ...report, project, ref });
    }
  }
  return indexed;
}

/** Brings a copy of a clone to a commit, and gives its folder. The clone itself is not touched. */
export function checkOut(clone: string, copy: string, commit: string): string {
  if (!existsSync(copy)) execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", clone, copy]);
  // A clone may lack a large data file, about which git complains while it checks out the rest.
  const { stderr } = spawnSync("git", ["checkout", "--quiet", "--force", "--detach", commit], { cwd: copy });
  const head = execFileSync("git", ["rev-parse", "HEAD"], { cwd: copy, encoding: "utf8" });
  if (head.trim() !== commit) throw new Error(`${copy} cannot be brought to ${commit}: ${stderr}`);
  return copy;
}

/** The hits that the published figures look at. */
export const SCORED_HITS = 40;
/** A hit much longer than a function, such as its class, does not count as finding it. */
const EXTRA_LINES = 30;

export function isHitFor(hit: Required<Place>, path: string, wanted: Lines): boolean {
  const overlaps = hit.start_line <= wanted.end_line && hit.end_line >= wanted.start_line;
  const extra = hit.end_line - hit.start_line - (wanted.end_line - wanted.start_line);
  return hit.path === path && overlaps && extra <= EXTRA_LINES;
}

export interface Outcome {
  fileFirst: boolean;
  fileInFive: boolean;
  /** Undefined when the fix changed no function that existed. */
  functionInTen?: boolean;
  functionInThirty?: boolean;
  isPython: boolean;
}

/** Each is true only if it holds for every changed file or function. */
export function outcomeOf({ files }: Report, hits: Required<Place>[]): Outcome {
  const paths = [...new Set(hits.slice(0, SCORED_HITS).map(({ path }) => path))];
  const allWithin = (count: number): boolean => files.every(({ path }) => paths.slice(0, count).includes(path));
  const ranks = files.flatMap(({ path, functions }) =>
    functions.map((lines) => hits.findIndex((hit) => isHitFor(hit, path, lines))),
  );
  const functionsWithin = (count: number): boolean | undefined =>
    ranks.length > 0 ? ranks.every((rank) => rank >= 0 && rank < count) : undefined;
  return {
    fileFirst: allWithin(1),
    fileInFive: allWithin(5),
    functionInTen: functionsWithin(10),
    functionInThirty: functionsWithin(30),
    isPython: files.every(({ path }) => path.endsWith(".py")),
  };
}

/** A row for each repository, and one for each set of reports. */
export function renderOutcomes(byRepository: Map<string, Outcome[]>): string {
  const row = (name: string, outcomes: Outcome[]): string => {
    const figures = (["fileFirst", "fileInFive", "functionInTen", "functionInThirty"] as const).map((figure) => {
      const known = outcomes.flatMap((outcome) => outcome[figure] ?? []);
      return known.length > 0 ? (100 * mean(known.map(Number))).toFixed(1) : "";
    });
    return `| ${name} | ${outcomes.length} | ${figures.join(" | ")} |`;
  };
  const all = [...byRepository.values()].flat();
  return [
    "| Percent | Reports | File first | File in 5 | Function in 10 | Function in 30 |",
    "|---|--:|--:|--:|--:|--:|",
    ...[...byRepository].map(([name, outcomes]) => row(name, outcomes)),
    row(
      "**Python**",
      all.filter(({ isPython }) => isPython),
    ),
    row(
      "**other languages**",
      all.filter(({ isPython }) => !isPython),
    ),
  ].join("\n");
}
