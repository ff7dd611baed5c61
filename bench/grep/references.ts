/** Scores `kairos_references` against the TypeScript language service. docs/benchmarks.md has the method and the command. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { program } from "commander";
import { Session } from "../../lib/client/session.ts";
import { ingest } from "../../lib/client/tools/ingest.ts";
import { unwrap } from "../../lib/model/errors.ts";
import { references } from "../../lib/tools/code/references.ts";
import { show } from "../../lib/tools/code/show.ts";
import type { ResultOf } from "../../lib/tools/tool.ts";

interface Place {
  path: string;
  line: number;
}

interface Truth {
  paths: string[];
  symbols: (Place & { name: string; isMember: boolean; references: Place[] })[];
}

interface Options {
  peers: string;
  folder: string;
  count: string;
  seed: string;
  cache: string;
  mistakes?: boolean;
}

type Listed = ResultOf<typeof references>["references"];

program
  .argument("<repository>", "a git checkout")
  .requiredOption("--peers <folder>", "where typescript@5 is installed")
  .option("--folder <folder>", "the part of the repository to judge", ".")
  .option("--count <n>", "definitions to ask about", "300")
  .option("--seed <text>", "which ones", "1")
  .option("--cache <folder>", "where the index and the language service's answers are kept", ".cache/references")
  .option("--mistakes", "also print each missed and each wrong line")
  .parse();
const options = program.opts<Options>();
const repository = resolve(program.args[0] ?? ".");
const root = resolve(options.cache, basename(repository));
if (!existsSync(root)) cpSync(repository, root, { recursive: true, verbatimSymlinks: true });

function readTruth(): Truth {
  const { peers, folder, count, seed } = options;
  const file = `${root}-${count}-${seed}.json`;
  const command = ["bench/grep/typescript-references.mjs", resolve(peers), root, folder, count, seed];
  if (!existsSync(file)) writeFileSync(file, execFileSync(process.execPath, command, { maxBuffer: Infinity }));
  return JSON.parse(readFileSync(file, "utf8")) as Truth;
}

const session = new Session({ cwd: root, env: { KAIROS_SYNC: "0" } });
unwrap(await session.call(ingest));
const send = session.sender(await session.workspace());

/** The id of the innermost definition of that name around a line. */
async function idOf(place: Place, name: string, cursor?: string): Promise<string | undefined> {
  const page = await send(show, { artifact_id: place.path, cursor });
  const span = page.spans?.findLast(
    ({ provenance: at, ...each }) =>
      each.name === name && each.span_kind !== "part" && at.start_line <= place.line && place.line <= at.end_line,
  );
  return span?.span_id ?? (page.cursor && idOf(place, name, page.cursor));
}

async function listFor(term: string, cursor?: string): Promise<Listed> {
  const page = await send(references, { term, cursor, limit: 1000 });
  // The embedded database frees its statements only when the event loop turns.
  await setImmediate();
  return page.cursor ? [...page.references, ...(await listFor(term, page.cursor))] : page.references;
}

const truth = readTruth();
const judged = new Set(truth.paths);
const newTally = () => ({ symbols: 0, lines: 0, found: 0, resolved: 0, right: 0, by_name: 0, rightByName: 0 });
const tallies = { "top level": newTally(), members: newTally(), all: newTally() };

for (const symbol of truth.symbols) {
  // A definition that we lack is asked for by its name.
  const term = (await idOf(symbol, symbol.name)) ?? symbol.name;
  const listed = (await listFor(term)).filter(({ source_path }) => judged.has(source_path));
  const wanted = new Set(symbol.references.map(({ path, line }) => `${path}:${line}`));
  const placesOf = (confidence?: string): string[] =>
    listed
      .filter((each) => !confidence || each.confidence === confidence)
      .map(({ source_path, line }) => `${source_path}:${line}`);
  const all = new Set(placesOf());
  const missed = [...wanted].filter((place) => !all.has(place));
  const wrong = placesOf("resolved").filter((place) => !wanted.has(place));
  for (const tally of [tallies.all, symbol.isMember ? tallies.members : tallies["top level"]]) {
    tally.symbols++;
    tally.lines += wanted.size;
    tally.found += wanted.size - missed.length;
    tally.resolved += placesOf("resolved").length;
    tally.right += placesOf("resolved").length - wrong.length;
    tally.by_name += placesOf("by_name").length;
    tally.rightByName += placesOf("by_name").filter((place) => wanted.has(place)).length;
  }
  if (options.mistakes && missed.length + wrong.length > 0) {
    console.log(JSON.stringify({ name: symbol.name, term, at: `${symbol.path}:${symbol.line}`, missed, wrong }));
  }
}

const share = (part: number, whole: number): number => Number((part / whole).toFixed(4));
console.table(
  Object.entries(tallies).map(([which, tally]) => ({
    which,
    symbols: tally.symbols,
    lines: tally.lines,
    recall: share(tally.found, tally.lines),
    resolved: tally.resolved,
    precision: share(tally.right, tally.resolved),
    by_name: tally.by_name,
    "by_name right": share(tally.rightByName, tally.by_name),
  })),
);
