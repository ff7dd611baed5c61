/** Replays commits that changed both code and existing tests, without the tests, and asks which to run. */
import { basename } from "node:path";
import { filesAt, git, openWorkbench } from "./workbench.ts";

const CODE = /\.(py|go|[cm]?[jt]sx?)$/;
/** The benchmark's own rule, so that the truth does not depend on what it measures. */
const TEST = /(^|\/)test_[^/]*\.py$|_test\.go$|\.(test|spec)\.[cm]?[jt]sx?$/;
const TEST_SUPPORT = /(^|\/)(tests?|__tests__|test-dts|testdata|runtime[-_]tests|examples?|docs|benchmarks?)\//;
/** What a runner or a bundler reads. A commit that changes no other code says nothing about which test goes with what. */
const SETTINGS = /(^|\/)[\w.-]*(config|setup|workspace|rc)\.\w+$|(^|\/)scripts\//;
const INDEXED = /\.(py|go|[cm]?[jt]sx?|vue|toml)$|(package|tsconfig)\.json$|go\.mod$/;
/** Larger commits are sweeps, such as a new formatter, in which any test would do. */
const MAX_FILES = 20;
const RANKS = 5;

interface Commit {
  hash: string;
  code: { status: string; path: string }[];
  tests: string[];
}

export interface HistoryScore {
  commits: number;
  /** Shares of the commits. */
  first: number;
  inFive: number;
  /** The same, for the tests that have the name of a changed file. */
  sameName: number;
}

/** The latest that qualify, oldest first. */
function commitsOf(clone: string, count: number): Commit[] {
  const log = git(clone, "log", "--no-merges", "--no-renames", "--name-status", "--format=%x00%H", "-n", "3000");
  const commits = log.split("\0").flatMap((entry) => {
    const [hash = "", ...rows] = entry.split("\n").filter(Boolean);
    const files = rows.map((row) => ({ status: row.slice(0, 1), path: row.slice(2) }));
    const code = files.filter(({ path }) => CODE.test(path) && !TEST.test(path) && !TEST_SUPPORT.test(path));
    const tests = files.filter(({ status, path }) => status === "M" && TEST.test(path)).map(({ path }) => path);
    return code.some(({ path }) => !SETTINGS.test(path)) && tests.length > 0 && files.length <= MAX_FILES
      ? [{ hash, code, tests }]
      : [];
  });
  return commits.slice(0, count).reverse();
}

const stemOf = (path: string): string => basename(path).replace(/^test_|(_test)?\..*/g, "");

export async function measureHistory(clone: string, count: number): Promise<HistoryScore> {
  const bench = await openWorkbench();
  const commits = commitsOf(clone, count);
  const hits = { first: 0, inFive: 0, sameName: 0 };
  for (const { hash, code, tests } of commits) {
    const [files, later] = [filesAt(clone, `${hash}^`, INDEXED), filesAt(clone, hash, INDEXED)];
    await bench.index("before", files);
    for (const { status, path } of code) {
      if (status === "D") files.delete(path);
      else files.set(path, later.get(path) ?? []);
    }
    await bench.index("after", files);
    const ranked = await bench.tests();
    const rank = ranked.findIndex((path) => tests.includes(path));
    hits.first += Number(rank === 0);
    hits.inFive += Number(rank >= 0 && rank < RANKS);
    hits.sameName += Number(tests.some((test) => code.some(({ path }) => stemOf(path) === stemOf(test))));
    if (rank < 0 || rank >= RANKS)
      console.error(`${hash.slice(0, 8)}: rank ${rank + 1} of ${ranked.length} for ${tests}`);
  }
  bench.close();
  const share = (number: number): number => number / commits.length;
  return {
    commits: commits.length,
    first: share(hits.first),
    inFive: share(hits.inFive),
    sameName: share(hits.sameName),
  };
}
