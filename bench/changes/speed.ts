/** The time of `kairos_changes` for an edit in each of some files of the Python library. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { changes } from "../../lib/tools/changes/changes.ts";
import { copyCorpus, pythonLibrary } from "../speed/corpus.ts";
import { openWorkbench } from "./workbench.ts";

const FILES = 20;
const REPEATS = 5;
/** The first line of a function's body that returns something. */
const RETURN = /^( +)return \w/m;

export async function measureSpeed(): Promise<{ firstMs: number; warmMs: number; replyChars: number }> {
  const folder = mkdtempSync(join(tmpdir(), "kairos-library-"));
  const { paths } = copyCorpus(pythonLibrary(), folder);
  const read = (path: string): string => readFileSync(join(folder, path), "utf8");
  const files = new Map(paths.map((path) => [path, read(path).split("\n")]));
  const bench = await openWorkbench();
  await bench.index("before", files);
  const editable = paths.filter((path) => !/test/.test(path) && RETURN.test(read(path)));
  for (const path of editable.filter((_, at) => at % Math.floor(editable.length / FILES) === 0).slice(0, FILES)) {
    files.set(path, read(path).replace(RETURN, "$1edited = True\n$&").split("\n"));
  }
  await bench.index("after", files);

  const times: number[] = [];
  let replyChars = 0;
  for (let run = 0; run <= REPEATS; run++) {
    const start = performance.now();
    const reply = await bench.send(changes, { ref: "after", base: "before" });
    times.push(performance.now() - start);
    if (reply.totals.files !== FILES || reply.tests.length === 0)
      throw new Error(`A wrong answer: ${changes.render(reply)}`);
    replyChars = changes.render(reply).length;
  }
  bench.close();
  rmSync(folder, { recursive: true });
  const [firstMs = 0, ...warm] = times;
  return { firstMs, warmMs: warm.sort((a, b) => a - b)[Math.floor(REPEATS / 2)] ?? 0, replyChars };
}
