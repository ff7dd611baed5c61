/** Breaks one function of a Python project at a time, runs its tests, and sees whether the failing files were listed. */
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { MINUTE } from "../../lib/model/time.ts";
import { openWorkbench } from "./workbench.ts";

export interface BreakageScore {
  /** Those that made a test fail. The others tell nothing. */
  functions: number;
  failingFiles: number;
  /** The share of the failing files that were listed. */
  recall: number;
  /** The mean share of all test files that a list had, and that failed. */
  listed: number;
  failed: number;
}

/** `python` must have pytest and whatever the project needs. The source is in `src/`. */
export async function measureBreakage(repository: string, python: string, count: number): Promise<BreakageScore> {
  const bench = await openWorkbench(repository);
  const source = join(bench.root, "src");
  function failingTests(): string[] {
    const args = [
      "-B",
      "-m",
      "pytest",
      "-q",
      "--tb=no",
      "-rfE",
      "-p",
      "no:cacheprovider",
      "--continue-on-collection-errors",
    ];
    const env = { ...process.env, PYTHONPATH: source };
    const { stdout, stderr } = spawnSync(python, args, { cwd: bench.root, env, encoding: "utf8", timeout: 2 * MINUTE });
    if (stderr.includes("while loading conftest")) return allTests;
    return [...stdout.matchAll(/^(?:FAILED|ERROR) (\S+)/gm)].map(([, id = ""]) => id);
  }
  const allTests = bench.git("ls-files", "tests/test_*.py", "tests/*/test_*.py").split("\n");
  const failingAlready = new Set(failingTests());
  await bench.index("before");

  const sums = { functions: 0, failingFiles: 0, found: 0, listed: 0 };
  for (let number = 0; sums.functions < count; number++) {
    bench.git("checkout", "--quiet", "--force", "HEAD");
    const name = execFileSync(python, ["bench/changes/break-function.py", source, String(number)], {
      encoding: "utf8",
    });
    const failing = new Set(failingTests().flatMap((id) => (failingAlready.has(id) ? [] : (id.split("::")[0] ?? []))));
    if (failing.size === 0) continue;
    await bench.index("after");
    const listed = (await bench.tests()).filter((path) => allTests.includes(path));
    const missed = [...failing].filter((path) => !listed.includes(path));
    console.error(
      `${name.trim()}: ${failing.size} fail, ${listed.length} listed, missed ${missed.join(" ") || "none"}`,
    );
    sums.functions++;
    sums.failingFiles += failing.size;
    sums.found += failing.size - missed.length;
    sums.listed += listed.length;
  }
  bench.close();
  const { functions, failingFiles, found, listed } = sums;
  const share = (files: number): number => files / functions / allTests.length;
  return { functions, failingFiles, recall: found / failingFiles, listed: share(listed), failed: share(failingFiles) };
}
