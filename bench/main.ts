/** `npm run bench`. It prints the rows of docs/benchmarks.md. */
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Option, program } from "commander";
import { codegraphIn } from "./peer.ts";
import { measureRelevance, renderRelevance } from "./relevance/measure.ts";
import { benchColdIngest } from "./speed/cold.ts";
import { copyCorpus, pythonLibrary } from "./speed/corpus.ts";
import { benchLoad } from "./speed/load.ts";
import { benchLocal, benchScale } from "./speed/local.ts";
import { benchWorker } from "./speed/worker.ts";

const PARTS = ["peer", "scale", "worker", "load"] as const;

interface Options {
  corpus?: string;
  repositories: string[];
  labels?: string;
  checkouts?: string;
  runs: number;
  peers: string;
  skip: string[];
}

const options = program
  .option("--corpus <folder>", "the standard library of Python 3.11; by default that of python3")
  .option("--repositories <folders...>", "git repositories to time a cold ingest of as well", [])
  .option("--labels <folder>", "with --checkouts, measures relevance")
  .option("--checkouts <folder>", "the labelled repositories, each in a folder of its name")
  .option("--runs <n>", "cold ingests to take the median of", Number, 3)
  .option("--peers <folder>", "where codegraph is, or will be, installed", ".cache/peers")
  .addOption(new Option("--skip <parts...>", "parts to leave out").choices(PARTS).default([]))
  .parse()
  .opts<Options>();

const runs = (part: (typeof PARTS)[number]): boolean => !options.skip.includes(part);
const scratch = mkdtempSync(join(tmpdir(), "kairos-bench-"));

async function benchSpeed(source: string): Promise<void> {
  console.log(
    `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}\n\n| What | Measured |\n|---|---|`,
  );
  const peer = runs("peer") ? codegraphIn(resolve(options.peers), scratch) : undefined;
  const corpus = copyCorpus(source, join(scratch, "library"));
  const baseline = await benchLocal(corpus, options.runs, peer);
  for (const repository of options.repositories) {
    const copy = join(scratch, "repositories", basename(repository));
    cpSync(repository, copy, { recursive: true, verbatimSymlinks: true });
    await benchColdIngest(copy, options.runs, peer);
  }
  if (runs("worker")) await benchWorker(corpus, scratch);
  if (runs("load")) await benchLoad(corpus);
  if (runs("scale")) await benchScale(source, scratch, baseline);
}

try {
  const { labels, checkouts } = options;
  await benchSpeed(options.corpus ?? pythonLibrary());
  if (labels && checkouts) {
    const cache = join(scratch, "relevance");
    console.log(`\n${renderRelevance(await measureRelevance({ labels, checkouts: resolve(checkouts), cache }))}`);
  } else console.error("Relevance was not measured: that takes --labels and --checkouts.");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
