/** Measures "who calls this" against a compiler. docs/benchmarks.md has the method and the command. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Argument, program } from "commander";
import { codegraphEdges } from "./codegraph.ts";
import { kairosEdges } from "./kairos.ts";
import { type CallEdge, type Score, score, scoreDispatches, scoreUses, type Truth } from "./score.ts";

interface Options {
  peers: string;
  folder: string;
  flags: string[];
  truth?: string;
  codegraph: boolean;
  mistakes?: string;
}

const DOTNET_RUN = ["dotnet", "run", "--artifacts-path", resolve(".cache/dotnet")];

/** For each language, the command that prints a `Truth`. */
const COMPILERS: Record<string, (root: string, options: Options) => string[]> = {
  typescript: (root, { peers, folder }) => ["node", "bench/graph/typescript-truth.mjs", resolve(peers), root, folder],
  python: (root, { peers }) => ["node", "bench/graph/python-truth.mjs", resolve(peers), root],
  go: (root) => ["go", "run", "bench/graph/go-truth.go", root],
  java: (root) => ["java", "bench/graph/JavaTruth.java", root],
  rust: (root, { peers }) => ["node", "bench/graph/rust-truth.mjs", resolve(peers), root],
  csharp: (root, { flags }) => [...DOTNET_RUN, "--project", "bench/graph/csharp", "--", root, ...flags],
  c: (root, { flags }) => ["python3", "bench/graph/clang-truth.py", root, ...flags],
};

function truthOf(language: string, root: string, options: Options): Truth {
  if (options.truth && existsSync(options.truth)) return JSON.parse(readFileSync(options.truth, "utf8")) as Truth;
  const [command = "", ...args] = COMPILERS[language]?.(root, options) ?? [];
  const printed = execFileSync(command, args, { encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY });
  if (options.truth) writeFileSync(options.truth, printed);
  return JSON.parse(printed) as Truth;
}

async function measure(language: string, repository: string, options: Options): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "kairos-graph-"));
  // Both tools write their index into the repository.
  const root = join(scratch, basename(resolve(repository)));
  try {
    cpSync(repository, root, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => !/\.(git\/)?kairos$/.test(path),
    });
    const truth = truthOf(language, root, options);
    const ours = await kairosEdges(root, truth.paths, truth.uses ? ["calls", "references"] : ["calls"]);
    const tools: Record<string, CallEdge[]> = { kairos: ours.calls };
    if (options.codegraph) tools.codegraph = await codegraphEdges(root, resolve(options.peers), scratch);
    const table: Record<string, Score> = {};
    for (const [tool, edges] of Object.entries(tools)) {
      const { mistakes, ...figures } = score(truth, edges);
      table[tool] = figures;
      if (options.mistakes && tool === "kairos") writeFileSync(options.mistakes, JSON.stringify(mistakes));
    }
    console.table(table);
    console.log("Dispatch edges:", scoreDispatches(truth, ours.dispatches));
    if (truth.uses) console.log("Recall of uses:", scoreUses(truth, ours.references));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

await program
  .addArgument(new Argument("<language>").choices(Object.keys(COMPILERS)))
  .argument("<repository>", "a git checkout")
  .option("--peers <folder>", "where TypeScript, scip-python and codegraph are installed", ".cache/peers")
  .option("--folder <folder>", "the part of a TypeScript repository to judge", ".")
  .option("--flags <text>", "for Clang, or the symbols of C#'s preprocessor", (text) => text.split(" "), [])
  .option("--truth <file>", "where the compiler's answers are kept between runs")
  .option("--no-codegraph", "measure Kairos Hive alone")
  .option("--mistakes <file>", "write each wrong, guessed and missed edge there")
  .action(measure)
  .parseAsync();
