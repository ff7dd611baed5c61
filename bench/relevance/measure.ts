import { join, posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { explore } from "../../lib/tools/code/explore.ts";
import { search } from "../../lib/tools/code/search.ts";
import { questionsFromHistory } from "./history.ts";
import { type LabelledRepository, readLabels } from "./labels.ts";
import { type BenchProject, openProject } from "./project.ts";
import { mean, ndcg, type Question, RANKS } from "./score.ts";

export interface RelevanceOptions {
  /** The folder with `repos.json`, `published.json` and `annotations/`. */
  labels: string;
  /** A folder of git checkouts, by name. */
  checkouts: string;
  /** Where the databases are kept between runs. Empty it after a change to what is indexed. */
  cache: string;
}

/** Each is NDCG@10. The first is the headline, since users index a repository whole. */
const FIGURES = {
  whole: "Search, whole repository",
  explore: "Explore, whole repository",
  source: "Search, source folder",
  published: "semble (published), source folder",
  history: "Search, commit subjects",
} as const;

export type Scores = { name: string } & Partial<Record<keyof typeof FIGURES, number>>;

export async function indexedProject(folder: string, databaseFile: string): Promise<BenchProject> {
  const project = await openProject(folder, databaseFile);
  await project.index();
  return project;
}

async function score(
  { send }: BenchProject,
  tool: "search" | "explore",
  questions: Question[],
): Promise<number | undefined> {
  const scores: number[] = [];
  for (const { query, answers } of questions) {
    // The embedded database frees its statements only when the event loop turns.
    await setImmediate();
    const asked = { query, limit: RANKS };
    const { hits } = await (tool === "search" ? send(search, asked) : send(explore, { ...asked, budget: 0 }));
    scores.push(
      ndcg(
        hits.map(({ provenance }) => ({ ...provenance, path: provenance.source_path })),
        answers,
      ),
    );
  }
  return scores.length > 0 ? mean(scores) : undefined;
}

async function measureOne(repository: LabelledRepository, { checkouts, cache }: RelevanceOptions): Promise<Scores> {
  const { name, root, questions, published } = repository;
  const whole = await indexedProject(join(checkouts, name), join(cache, `${name}.db`));
  const source = root ? await indexedProject(join(checkouts, name, root), join(cache, `${name}-source.db`)) : whole;
  const fromRoot = questions.map(({ query, answers }) => ({
    query,
    answers: answers.map((place) => ({ ...place, path: posix.relative(root, place.path) })),
  }));
  return {
    name,
    whole: await score(whole, "search", questions),
    explore: await score(whole, "explore", questions),
    source: await score(source, "search", fromRoot),
    published,
    history: await score(whole, "search", questionsFromHistory(join(checkouts, name))),
  };
}

export async function measureRelevance(options: RelevanceOptions): Promise<Scores[]> {
  const rows: Scores[] = [];
  for (const repository of readLabels(options.labels)) rows.push(await measureOne(repository, options));
  return rows;
}

export function renderRelevance(rows: Scores[]): string {
  const figures = Object.keys(FIGURES) as (keyof typeof FIGURES)[];
  const means = figures.map((figure) => mean(rows.flatMap((row) => row[figure] ?? [])));
  const line = (name: string, values: (number | undefined)[]): string =>
    `| ${name} | ${values.map((value) => value?.toFixed(3) ?? "").join(" | ")} |`;
  return [
    `| NDCG@10 | ${Object.values(FIGURES).join(" | ")} |`,
    `|---|${"--:|".repeat(figures.length)}`,
    line("**mean**", means),
    ...rows.map((row) =>
      line(
        row.name,
        figures.map((figure) => row[figure]),
      ),
    ),
  ].join("\n");
}
