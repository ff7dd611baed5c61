/** `npm run bench:ingest -- FOLDER...`: a cold ingest of each, in turns with codegraph. The folders stay untouched. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { program } from "commander";
import { codegraphIn } from "./peer.ts";
import { benchColdIngest } from "./speed/cold.ts";

program
  .argument("<folders...>")
  .option("--runs <n>", "cold ingests to take the median of", Number, 3)
  .option("--peers <folder>", "where codegraph is, or will be, installed", ".cache/peers")
  .option("--alone", "leave codegraph out")
  .parse();
const { runs, peers, alone } = program.opts<{ runs: number; peers: string; alone?: boolean }>();

const scratch = mkdtempSync(join(tmpdir(), "kairos-bench-"));
try {
  const peer = alone ? undefined : codegraphIn(resolve(peers), scratch);
  console.log(
    `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}\n\n| What | Measured |\n|---|---|`,
  );
  for (const folder of program.args.map((each) => resolve(each))) {
    const copy = join(scratch, "repositories", basename(folder));
    if (existsSync(join(folder, ".git"))) execFileSync("git", ["clone", "--quiet", "--shared", folder, copy]);
    else cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
    await benchColdIngest(copy, runs, peer);
    rmSync(copy, { recursive: true });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
