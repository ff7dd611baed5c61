/** Turns labelled reports and queries into what a fit learns from. */
import { readShortlist, shortlist } from "../../lib/code/explore/explore.ts";
import { readReport } from "../../lib/code/explore/report.ts";
import type { Candidate } from "../../lib/code/rank/candidates.ts";
import { rank } from "../../lib/code/rank/rank.ts";
import { WEIGHTS, type Weights } from "../../lib/code/rank/signals.ts";
import { questionOf } from "../../lib/code/search/plan.ts";
import { parseQuery } from "../../lib/code/search/query.ts";
import { searchCandidates } from "../../lib/code/search/search.ts";
import { groupBy } from "../../lib/model/lists.ts";
import type { Example, Measured } from "./fit.ts";
import type { BenchProject } from "./project.ts";
import { type IndexedReport, isHitFor, type Report } from "./reports.ts";
import { type Place, type Question, RANKS } from "./score.ts";

const EVERYWHERE = { within: [] };
/** The rest have no part in a fit, and would slow it. */
const CANDIDATES_OF_QUERY = 150;
/** A title is no query, and often does not say where the fault is. */
const TITLE_IMPORTANCE = 0.5;

function measuredOf({ file, span: { start_line, end_line }, shared, measures }: Candidate): Measured {
  return { file: { path: file.path }, span: { start_line, end_line }, shared, measures };
}

/** As a reply would give them, but that copies are not set back. */
export function hitsOf({ candidates }: Example, weights: Weights): Required<Place>[] {
  const byFile = [...groupBy(candidates, ({ file }) => file.path)].flatMap(([path, own]) => {
    const file = { path };
    return own.map((candidate) => ({ ...candidate, file }));
  });
  return rank(byFile, weights).map(({ file, span }) => ({ ...file, ...span }));
}

export async function exampleOfReport({
  project,
  ref,
  ...report
}: IndexedReport): Promise<Example & { report: Report }> {
  const read = readReport(report.text);
  const short = await shortlist(project.services, await project.view(ref), read, EVERYWHERE);
  const candidates = (await readShortlist(project.services, short, read)).map(measuredOf);
  const places = candidates.map(({ file, span }) => ({ ...file, ...span }));
  return {
    repo: report.repo,
    importance: 1,
    report,
    candidates,
    files: report.files.map(({ path }) => path),
    functions: report.files.flatMap(({ path, functions }) =>
      functions.map((lines) => places.flatMap((place, at) => (isHitFor(place, path, lines) ? at : []))),
    ),
  };
}

/** The labels of queries name files, so a report's title has to teach which span of the right file is meant. */
export async function exampleOfTitle(report: IndexedReport): Promise<Example> {
  const files = report.files.filter(({ functions }) => functions.length > 0).slice(0, 1);
  const example = await exampleOfReport({ ...report, files, text: report.text.split("\n", 1)[0] ?? "" });
  const kept = [...example.candidates.keys()].filter((at) => example.candidates[at]?.file.path === files[0]?.path);
  return {
    ...example,
    importance: TITLE_IMPORTANCE,
    candidates: kept.flatMap((at) => example.candidates[at] ?? []),
    files: [],
    functions: example.functions.map((found) => found.map((at) => kept.indexOf(at))),
  };
}

/** `definitions` are as in questions.json: `src/cart.py#Cart.total`. */
export async function exampleOfQuery(
  repo: string,
  { services, view }: BenchProject,
  { query, answers, definitions = [] }: Question & { definitions?: string[] },
  importance: number,
): Promise<Example & Question> {
  const { candidates } = await searchCandidates(
    services,
    [await view()],
    questionOf(parseQuery(query)),
    EVERYWHERE,
    RANKS,
  );
  const best = rank(candidates, WEIGHTS.question).slice(0, CANDIDATES_OF_QUERY);
  const functions = definitions.map((label) => {
    const [path, name] = [label.slice(0, label.indexOf("#")), label.slice(label.indexOf("#") + 1)];
    return best.flatMap(({ file, span }, at) =>
      file.path === path && `.${span.qualified_name}`.endsWith(`.${name}`) ? at : [],
    );
  });
  const files = answers.map(({ path }) => path);
  return { query, answers, repo, importance, candidates: best.map(measuredOf), files, functions };
}
