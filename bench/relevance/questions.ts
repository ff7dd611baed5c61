/** Questions and short searches, each with the definitions that a right answer must show. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { commentFlags } from "../../lib/code/explore/comments.ts";
import { isDefinition, type Span } from "../../lib/model/code.ts";
import { artifactId } from "../../lib/model/ids.ts";
import { LIMITS } from "../../lib/model/limits.ts";
import { explore } from "../../lib/tools/code/explore.ts";
import { search } from "../../lib/tools/code/search.ts";
import { renderEnvelope } from "../../lib/tools/render.ts";
import type { Peer } from "../peer.ts";
import { connect, peerOverStdio, tool } from "../speed/calls.ts";
import { percentile } from "../speed/measure.ts";
import { type BenchProject, openProject } from "./project.ts";
import repositories from "./questions.json" with { type: "json" };
import { checkOut } from "./reports.ts";
import { gainOf, mean, RANKS } from "./score.ts";

type Repository = (typeof repositories)[number];

/** A definition that the labels name, with the line of each of its overloads as the file has it. */
interface Wanted {
  name: string;
  spans: Span[];
  headings: string[];
  /** The lines of code of each overload, behind their numbers. */
  bodies: string[][];
}

/** `src/cart.py#Cart.total`. The qualified name may have more before it. */
async function wantedBy(label: string, project: BenchProject): Promise<Wanted> {
  const { code } = project.services;
  const [path, qualified] = [label.slice(0, label.indexOf("#")), label.slice(label.indexOf("#") + 1)];
  const [file] = await code.artifacts(await project.view(), [artifactId(path)]);
  const outline = file ? await code.outline(file.version, 0, LIMITS.spansPerFile) : [];
  const spans = outline.filter((span) => isDefinition(span) && `.${span.qualified_name}`.endsWith(`.${qualified}`));
  if (!spans[0]) throw new Error(`There is no definition ${label}.`);
  const lines = await code.lines(
    spans.map(({ version, name_line }) => ({ version, start_line: name_line, end_line: name_line })),
  );
  const texts = await code.lines(spans);
  const bodies = spans.map(({ start_line }, at) => {
    const isComment = commentFlags(texts[at] ?? []);
    return (texts[at] ?? []).flatMap((text, line) =>
      isComment[line] || !text.trim() ? [] : `${start_line + line} ${text.trim()}`,
    );
  });
  return { name: spans[0].name, spans, headings: lines.flat().map((line) => line.trim()), bodies };
}

/** One reply, judged by its text alone so that both tools are judged alike. */
interface Answer {
  /** The share of the wanted definitions whose first line of source it has, behind that line's number. */
  shown: number;
  /** The share of their lines of code that it has. */
  lines: number;
  /** The share that it shows, or names together with their file. */
  named: number;
  chars: number;
}

function judge(text: string, wanted: Wanted[]): Answer {
  const rows = new Set(text.split("\n").map((row) => row.trim().replace(/^(\d+)\s+/, "$1 ")));
  const words = new Set(text.match(/\w+/g));
  const isShown = ({ spans, headings }: Wanted): boolean =>
    spans.some(({ name_line }, at) => rows.has(`${name_line} ${headings[at]}`));
  const isNamed = (each: Wanted): boolean =>
    isShown(each) || (words.has(each.name.replace("#", "")) && each.spans.some(({ path }) => text.includes(path)));
  const share = (holds: (each: Wanted) => boolean): number => wanted.filter(holds).length / wanted.length;
  const linesShown = ({ bodies }: Wanted): number =>
    Math.max(...bodies.map((body) => body.filter((row) => rows.has(row)).length / Math.max(1, body.length)));
  return { shown: share(isShown), lines: mean(wanted.map(linesShown)), named: share(isNamed), chars: text.length };
}

/** What codegraph's explore says to each query. */
async function askPeer(peer: Peer, cwd: string, queries: string[]): Promise<string[]> {
  const { program, env } = peer;
  if (!existsSync(join(cwd, ".codegraph"))) execFileSync(program, ["init", "-y", "."], { cwd, env, stdio: "ignore" });
  const texts: string[] = [];
  // A process for each, since it leaves out what it has already sent in a session.
  for (const query of queries) {
    const client = await connect(peerOverStdio(peer, cwd));
    texts.push(await tool(client, "codegraph_explore", () => ({ query }))(query));
    await client.close();
  }
  return texts;
}

/** NDCG@10 where a hit counts only if it is one of the wanted definitions, or a part of one. */
async function scoreSearch(query: string, wanted: Wanted[], project: BenchProject): Promise<number> {
  const { hits } = await project.send(search, { query, limit: RANKS });
  const ranks = wanted.map(({ spans }) =>
    hits.findIndex(({ provenance, qualified_name }) =>
      spans.some((span) => span.path === provenance.source_path && span.qualified_name === qualified_name),
    ),
  );
  return gainOf(ranks) / gainOf(wanted.map((_, rank) => rank));
}

export interface Measured {
  name: string;
  ours: Answer[];
  theirs: Answer[];
  searches: number[];
}

async function measureOne(repository: Repository, clones: string, cache: string, peer?: Peer): Promise<Measured> {
  const { name, revision, questions, searches } = repository;
  const folder = checkOut(join(clones, name), join(cache, name), revision);
  const project = await openProject(folder, join(cache, `${name}.db`));
  await project.index();
  const wantedFor = (labels: string[]): Promise<Wanted[]> =>
    Promise.all(labels.map((label) => wantedBy(label, project)));
  const queries = questions.map(({ query }) => query);
  const peerTexts = peer ? await askPeer(peer, folder, queries) : [];

  const measured: Measured = { name, ours: [], theirs: [], searches: [] };
  for (const [at, { query, definitions }] of questions.entries()) {
    const wanted = await wantedFor(definitions);
    const reply = await project.send(explore, { query });
    measured.ours.push(judge(renderEnvelope(explore, reply), wanted));
    if (peerTexts[at]) measured.theirs.push(judge(peerTexts[at], wanted));
  }
  for (const { query, definitions } of searches) {
    measured.searches.push(await scoreSearch(query, await wantedFor(definitions), project));
  }
  return measured;
}

export async function measureQuestions(clones: string, cache: string, peer?: Peer): Promise<Measured[]> {
  const measured: Measured[] = [];
  for (const repository of repositories) measured.push(await measureOne(repository, clones, cache, peer));
  return measured;
}

export function renderQuestions(measured: Measured[]): string {
  const cells = (answers: Answer[]): string[] => {
    const over = (figure: keyof Answer): number => mean(answers.map((answer) => answer[figure]));
    if (answers.length === 0) return ["", "", "", ""];
    const shares = (["shown", "lines", "named"] as const).map((figure) => `${(100 * over(figure)).toFixed(0)}%`);
    return [
      ...shares,
      String(
        percentile(
          answers.map(({ chars }) => chars),
          0.5,
        ),
      ),
    ];
  };
  const all: Measured = {
    name: "**all**",
    ours: measured.flatMap(({ ours }) => ours),
    theirs: measured.flatMap(({ theirs }) => theirs),
    searches: measured.flatMap(({ searches }) => searches),
  };
  const rows = [...measured, all].map(({ name, ours, theirs, searches }) =>
    [name, ours.length, ...cells(ours), ...cells(theirs), mean(searches).toFixed(3)].join(" | "),
  );
  return [
    "| | Questions | Shown | Lines | Named | Median characters | codegraph: shown | lines | named | characters | Search by span, NDCG@10 |",
    `|---|${"--:|".repeat(10)}`,
    ...rows.map((row) => `| ${row} |`),
  ].join("\n");
}
