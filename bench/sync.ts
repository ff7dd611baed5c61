/** `npm run bench:sync`. It prints the rows of the table in docs/sync.md. */
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { program } from "commander";
import { copyCorpus, pythonLibrary } from "./speed/corpus.ts";
import { timeIngest } from "./speed/measure.ts";
import { benchSync } from "./speed/sync.ts";

const options = program
  .option("--corpus <folder>", "Python source; by default the standard library of python3")
  .option("--copies <n...>", "the sizes to measure, as multiples of the corpus", ["1", "10"])
  .option("--keep <folder>", "where to keep the ingested copies for the next run")
  .parse()
  .opts<{ corpus?: string; copies: string[]; keep?: string }>();

const scratch = options.keep ? resolve(options.keep) : mkdtempSync(join(tmpdir(), "kairos-bench-"));
try {
  console.log("| What | Measured |\n|---|---|");
  for (const copies of options.copies) {
    const root = join(scratch, `library-${copies}`);
    if (!existsSync(root)) copyCorpus(options.corpus ?? pythonLibrary(), root, Number(copies));
    await timeIngest(root);
    await benchSync(root, `${copies} ×`);
  }
} finally {
  if (!options.keep) rmSync(scratch, { recursive: true, force: true });
}
