/** `npm run bench:explore`. It scores explore, and fits the weights of ranking. */
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { program } from "commander";
import { type Signal, WEIGHTS, type Weights } from "../../lib/code/rank/signals.ts";
import fitted from "../../lib/code/rank/weights.json" with { type: "json" };
import { groupBy } from "../../lib/model/lists.ts";
import { explore } from "../../lib/tools/code/explore.ts";
import { codegraphIn } from "../peer.ts";
import { indexCommits } from "./commits.ts";
import { exampleOfQuery, exampleOfReport, exampleOfTitle, hitsOf } from "./examples.ts";
import { crossValidate, type Example, fitWeights } from "./fit.ts";
import { readLabels } from "./labels.ts";
import { indexedProject } from "./measure.ts";
import byDefinition from "./questions.json" with { type: "json" };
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
import { mean, ndcg } from "./score.ts";

const WEIGHTS_FILE = "lib/code/rank/weights.json";
/** Against a query whose labels are files. Few queries say which definition is meant, and that matters as much. */
const SPAN_IMPORTANCE = 2;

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

/** Prints how the weights do on repositories that they were not fitted on, and gives those fitted on all. */
async function fitForReports(reports: IndexedReport[]): Promise<Weights> {
  const signals = Object.keys(fitted.report) as Signal[];
  const examples = await inTurn(reports, exampleOfReport);
  const heldOut = crossValidate(examples, signals, WEIGHTS.report);
  const outcomes = [...groupBy(examples, ({ repo }) => repo)].map(([repo, own]): [string, Outcome[]] => [
    repo,
    own.map((example) => outcomeOf(example.report, hitsOf(example, heldOut(example)))),
  ]);
  console.log(renderOutcomes(new Map(outcomes)));
  return fitWeights(examples, signals, WEIGHTS.report);
}

/** Likewise. */
async function fitForQuestions(reports: IndexedReport[], queries: string, checkouts: string): Promise<Weights> {
  const signals = Object.keys(fitted.question) as Signal[];
  const others: Example[] = await inTurn(reports, exampleOfTitle);
  const labelled = await inTurn(readLabels(queries), async ({ name, questions }) => {
    const project = await indexedProject(resolve(checkouts, name), join(cacheFor("queries"), `${name}.db`));
    const searches = byDefinition.find((repository) => repository.name === name)?.searches ?? [];
    const bySpan = (search: (typeof searches)[number]) =>
      exampleOfQuery(name, project, { ...search, answers: [] }, SPAN_IMPORTANCE);
    others.push(...(await inTurn(searches, bySpan)));
    return inTurn(questions, (each) => exampleOfQuery(name, project, each, 1));
  });
  const examples = [...labelled.flat(), ...others];
  const heldOut = crossValidate(examples, signals, WEIGHTS.question);
  const scores = labelled.map((own) => mean(own.map((each) => ndcg(hitsOf(each, heldOut(each)), each.answers))));
  console.log(`\nSearch, whole repository, NDCG@10: ${mean(scores).toFixed(3)}`);
  return fitWeights(examples, signals, WEIGHTS.question);
}

program.option("--cache <folder>", "where checkouts and databases are kept between runs", ".cache/explore");

program
  .command("reports <labels> <clones>")
  .description("score kairos_explore on the bug reports in a folder of labels")
  .action(async (labels: string, clones: string) => {
    await printOutcomes(await indexReports(readReports(labels), clones, cacheFor("reports")));
  });

program
  .command("fit <labels> <clones> <queries> <checkouts>")
  .description(`cross-validate by repository, then fit ${WEIGHTS_FILE} on all the reports and queries`)
  .action(async (labels: string, clones: string, queries: string, checkouts: string) => {
    const reports = await indexReports(readReports(labels), clones, cacheFor("reports"));
    const report = await fitForReports(reports);
    const question = await fitForQuestions(reports, queries, checkouts);
    writeFileSync(WEIGHTS_FILE, `${JSON.stringify({ question, report }, null, 2)}\n`);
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
