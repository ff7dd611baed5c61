/** Reads over stdio, beside codegraph and ripgrep. Both indexes of the library are there already. */
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Peer } from "../peer.ts";
import {
  type Ask,
  callersOf,
  connect,
  exploreOf,
  peerOverStdio,
  ripgrepIn,
  searchOf,
  timeInTurns,
  tool,
  traceOf,
  whenRight,
} from "./calls.ts";
import { milliseconds, overStdio, percentile, report, spread } from "./measure.ts";
import { CALLERS, EXPLORATIONS, NAMES, PHRASES, type Question, TRACES } from "./questions.ts";

const ROUNDS = 10;
const EXPLORE_ROUNDS = 3;
/** An agent thinks between its calls. */
const THINKING_MS = 1000;
const EDITED_FILE = "antigravity.py";

const median = (times: number[]): number => percentile(times, 0.5);

/** A row for our tool, and one for each of the others that is there. */
async function compare(
  label: string,
  questions: Question[],
  ours: Ask,
  others: Record<string, Ask | undefined>,
  rounds = ROUNDS,
): Promise<void> {
  const present = Object.entries(others).filter((entry): entry is [string, Ask] => entry[1] !== undefined);
  const [own, ...theirs] = await timeInTurns([ours, ...present.map(([, ask]) => ask)], questions, rounds);
  const times = whenRight(own);
  report(label, spread(times));
  for (const [at, { milliseconds, missed }] of theirs.entries()) {
    const share = (median(times) / median(milliseconds)).toFixed(2);
    const right = `${questions.length - missed.size} of ${questions.length} right`;
    report(`${present[at]?.[0]}: the same`, `${spread(milliseconds)}, ${right}; our median is ${share} × that`);
  }
}

async function reportWarm(root: string, peer?: Peer): Promise<void> {
  const ours = await connect(overStdio(root));
  const theirs = peer && (await connect(peerOverStdio(peer, root)));
  const search = theirs && tool(theirs, "codegraph_search", (query) => ({ query, limit: 10 }));
  const callers = theirs && tool(theirs, "codegraph_callers", (symbol) => ({ symbol, limit: 50 }));
  const explore = theirs && tool(theirs, "codegraph_explore", (query) => ({ query }));
  try {
    await compare("Search by name", NAMES, searchOf(ours), { codegraph: search });
    await compare("Search in plain words", PHRASES, searchOf(ours), { codegraph: search });
    await compare("Callers", CALLERS, callersOf(ours), { codegraph: callers, ripgrep: ripgrepIn(root) });
    await compare("A default trace", TRACES, traceOf(ours), {});
    await compare("Explore", EXPLORATIONS, exploreOf(ours), { codegraph: explore }, EXPLORE_ROUNDS);
  } finally {
    await ours.close();
    await theirs?.close();
  }
}

async function timeAnswer(ask: Ask, { query, answer }: Question): Promise<number> {
  return milliseconds(async () => {
    if (!answer.test(await ask(query))) throw new Error(`A wrong answer to: ${query}`);
  });
}

/** Callers where nothing is remembered yet: in a new process, of a name not asked before, and after an edit. */
async function reportFirstCalls(root: string): Promise<void> {
  const file = join(root, EDITED_FILE);
  const original = readFileSync(file);
  const afterStart: number[] = [];
  const ofNewName: number[] = [];
  const afterEdit: number[] = [];
  for (const [at, question] of CALLERS.entries()) {
    const client = await connect(overStdio(root));
    const ask = callersOf(client);
    try {
      await sleep(THINKING_MS);
      afterStart.push(await timeAnswer(ask, question));
      await sleep(THINKING_MS);
      ofNewName.push(await timeAnswer(ask, CALLERS[(at + 1) % CALLERS.length] ?? question));
      appendFileSync(file, `\ndef added_${at}(it):\n    return it.${question.query}()\n`);
      afterEdit.push(await timeAnswer(ask, question));
    } finally {
      writeFileSync(file, original);
      await ask(question.query);
      await client.close();
    }
  }
  report("Callers: a process's first call", spread(afterStart));
  report("Callers: its second, of another name", spread(ofNewName));
  report("Callers: the first after an edit, sync included", spread(afterEdit));
}

export async function benchReads(root: string, peer?: Peer): Promise<void> {
  await reportWarm(root, peer);
  await reportFirstCalls(root);
}
