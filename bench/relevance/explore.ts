/** `npm run bench:explore`. It prints the tables of docs/explore.md. */
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { program } from "commander";
import { groupBy } from "../../lib/model/lists.ts";
import { explore } from "../../lib/tools/code/explore.ts";
import { codegraphIn } from "../peer.ts";
import { indexCommits } from "./commits.ts";
import { measureQuestions, renderQuestions } from "./questions.ts";
import {
  type IndexedReport,
  indexReports,
  type Outcome,
  outcomeOf,
  readReports,
  renderOutcomes,
  SCORED_HITS,
} from "./reports.ts";

function cacheFor(part: string): string {
  return resolve(program.opts<{ cache: string }>().cache, part);
}

/** One at a time, and with a turn of the event loop, on which the embedded database frees its statements. */
async function inTurn<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await setImmediate(item).then(work));
  return results;
}

async function askExplore(report: IndexedReport): Promise<Outcome> {
  const { project, ref, text } = report;
  const { hits } = await project.send(explore, { query: text, ref, limit: SCORED_HITS, budget: 0 });
  return outcomeOf(
    report,
    hits.map(({ provenance }) => ({ ...provenance, path: provenance.source_path })),
  );
}

async function printOutcomes(reports: IndexedReport[]): Promise<void> {
  const outcomes = new Map<string, Outcome[]>();
  for (const [repo, own] of groupBy(reports, ({ repo }) => repo)) outcomes.set(repo, await inTurn(own, askExplore));
  console.log(renderOutcomes(outcomes));
}

program.option("--cache <folder>", "where checkouts and databases are kept between runs", ".cache/explore");

program
  .command("reports <labels> <clones>")
  .description("score kairos_explore on the bug reports of labels.json")
  .action(async (labels: string, clones: string) => {
    await printOutcomes(await indexReports(readReports(labels), clones, cacheFor("reports")));
  });

program
  .command("commits <clones> <names...>")
  .description("score it on the messages of each repository's latest small commits")
  .action(async (clones: string, names: string[]) => {
    await printOutcomes(await indexCommits(names, clones, cacheFor("commits")));
  });

program
  .command("questions <clones>")
  .description("score it and search on questions.json, beside codegraph")
  .option("--peers <folder>", "where codegraph is, or will be, installed", ".cache/peers")
  .option("--no-peer", "leave codegraph out")
  .action(async (clones: string, { peers, peer }: { peers: string; peer: boolean }) => {
    const codegraph = peer ? codegraphIn(resolve(peers), cacheFor("home")) : undefined;
    console.log(renderQuestions(await measureQuestions(clones, cacheFor("questions"), codegraph)));
  });

await program.parseAsync();
