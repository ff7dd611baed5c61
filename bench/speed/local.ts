import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Language, Parser } from "web-tree-sitter";
import { readGrammar } from "../../lib/indexing/parsers/code/grammar.ts";
import type { Peer } from "../peer.ts";
import { timeSearches } from "./calls.ts";
import { benchColdIngest } from "./cold.ts";
import { type Corpus, copyCorpus, databaseFile, edit, fileBytes, usedBytes } from "./corpus.ts";
import { CLI, ENV, milliseconds, overHttp, percentile, report, serve, spread, timeIngest } from "./measure.ts";
import { COMMON_WORDS, EMAIL_SEARCHES, SEARCHES } from "./questions.ts";
import { benchReads } from "./reads.ts";

const START_UP_RUNS = 41;
const PEER_DATABASE = ".codegraph/codegraph.db";

export interface Baseline {
  ingestSeconds: number;
  searchP95: number;
}

async function bareParse({ root, paths }: Corpus): Promise<void> {
  await Parser.init();
  const grammar = await readGrammar("python");
  const parser = new Parser().setLanguage(await Language.load(grammar));
  for (const path of paths) parser.parse(readFileSync(join(root, path), "utf8"))?.delete();
}

async function searchOverHttp(cwd: string, project: string, env = {}, questions = SEARCHES): Promise<number[]> {
  const server = await serve(cwd, env);
  return timeSearches(overHttp(server.url, project), questions).finally(server.close);
}

async function reportBranch(corpus: Corpus, label: string): Promise<void> {
  // Merging what the last ingest left would free more than the branch takes.
  execFileSync(process.execPath, [CLI, "sweep"], { cwd: corpus.root, env: ENV });
  const before = await usedBytes(corpus);
  const bytes = edit(corpus, 10);
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd: corpus.root });
  git("switch", "--quiet", "--create", "topic");
  git("commit", "--quiet", "--all", "--message=Ten files");
  await timeIngest(corpus.root);
  const added = (await usedBytes(corpus)) - before;
  const share = ((100 * added) / before).toFixed(2);
  report(`${label} (${Math.round(bytes / 1000)} kB)`, `${Math.round(added / 1000)} kB, ${share}% of the database`);
}

async function reportStartUp({ root }: Corpus): Promise<void> {
  const [bare, search]: [number[], number[]] = [[], []];
  const run = (...args: string[]): unknown => execFileSync(process.execPath, args, { cwd: root, env: ENV });
  for (let round = 0; round < START_UP_RUNS; round++) {
    bare.push(await milliseconds(() => run("-e", "0")));
    search.push(await milliseconds(() => run(CLI, "search", "urlparse")));
  }
  const [node, kairos] = [percentile(bare, 0.5), percentile(search, 0.5)];
  report(
    "`kairos search`, start to exit",
    `${kairos.toFixed(0)} ms, ${(kairos / node).toFixed(1)} × \`node -e 0\` (${node.toFixed(0)} ms)`,
  );
}

/** Ingest, size and search on one corpus, beside codegraph and a bare parse. */
export async function benchLocal(corpus: Corpus, runs: number, peer?: Peer): Promise<Baseline> {
  const { root, bytes } = corpus;
  const seconds = await benchColdIngest(root, runs, peer);
  report(
    `Database of ${(bytes / 1e6).toFixed(1)} MB of source, text included`,
    `${(fileBytes(corpus) / bytes).toFixed(2)} × the source`,
  );
  if (peer)
    report("codegraph: the same", `${(statSync(join(root, PEER_DATABASE)).size / bytes).toFixed(2)} × the source`);
  const bare = (await milliseconds(() => bareParse(corpus))) / 1000;
  report("A bare parse on one thread", `${bare.toFixed(1)} s; the ingest takes ${(seconds / bare).toFixed(2)} × that`);

  const times = await searchOverHttp(root, basename(root));
  report("Warm search over HTTP", spread(times));
  report(
    "The same, for the commonest words alone",
    spread(await searchOverHttp(root, basename(root), {}, COMMON_WORDS)),
  );
  await benchReads(root, peer);
  rmSync(join(root, ".codegraph"), { recursive: true, force: true });
  await reportStartUp(corpus);

  edit(corpus, 1);
  const again = await timeIngest(root);
  const share = ((100 * again.seconds) / seconds).toFixed(1);
  report("Ingest after one edit", `${again.seconds.toFixed(2)} s, ${share}% of cold; files sent: ${again.uploaded}`);
  await reportBranch(corpus, "A new branch with ten changed files");
  return { ingestSeconds: seconds, searchP95: percentile(times, 0.95) };
}

/** The same at ten times the size, and a small project beside it. */
export async function benchScale(source: string, scratch: string, baseline: Baseline): Promise<void> {
  const corpus = copyCorpus(source, join(scratch, "tenfold"), 10);
  const cold = await timeIngest(corpus.root);
  const ratio = (cold.seconds / baseline.ingestSeconds).toFixed(1);
  report("Ten times: cold ingest", `${cold.seconds.toFixed(0)} s, ${ratio} × as long; peak ${cold.peakMegabytes} MB`);
  const times = await searchOverHttp(corpus.root, "tenfold");
  report(
    "Ten times: warm search over HTTP",
    `${spread(times)}, ${(percentile(times, 0.95) / baseline.searchP95).toFixed(1)} × the p95`,
  );
  await reportBranch(corpus, "Ten times: a new branch with ten changed files");

  const { root } = copyCorpus(join(source, "email"), join(scratch, "small"));
  const shared = { LIBSQL_URL: pathToFileURL(databaseFile(corpus)).href };
  for (const [label, env] of [
    ["alone", {}],
    ["beside the tenfold one", shared],
  ] as const) {
    await timeIngest(root, [], env);
    report(`A small project's search, ${label}`, spread(await searchOverHttp(root, "small", env, EMAIL_SEARCHES)));
  }
}
