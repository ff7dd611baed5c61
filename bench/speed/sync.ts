import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { CLI, ENV, milliseconds, overStdio, percentile, report, spread, timeIngest } from "./measure.ts";

const READS = 300;
const COMMANDS = 21;
const EDITS = 30;
/** An ordinary file, in bytes. The library's median is 6 kB, and its mean 18 kB. */
const ORDINARY = { least: 5000, most: 20_000 };
/** A read that names this ref syncs nothing, and so is the same read without the sync. */
const UNSYNCED = "unsynced";
/** An agent thinks between its edits, which is when a sweep runs. */
const PAUSE_MS = 100;
/** It thinks for longer before its first edit, which is when the parser is loaded. */
const THINKING_MS = 2000;

const median = (times: number[]): number => percentile(times, 0.5);

/** The times of each piece of work. They take turns, so that a machine that slows down slows them alike. */
async function inTurns(rounds: number, works: (() => unknown)[]): Promise<number[][]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) times[index]?.push(await milliseconds(work));
  }
  return times;
}

/** Adds a function to each of some files in turn, and times from the write until `find` has it. It puts them back. */
async function timeEdits(files: string[], find: (name: string) => Promise<string>): Promise<number[]> {
  const originals = new Map(files.map((file) => [file, readFileSync(file, "latin1")]));
  const times: number[] = [];
  try {
    for (const [file, text] of originals) {
      const name = `saved${Date.now().toString(36)}`;
      await sleep(PAUSE_MS);
      const elapsed = await milliseconds(async () => {
        writeFileSync(file, `${text}\ndef ${name}():\n    return 1\n`, "latin1");
        if (!(await find(name)).includes(`def ${name}`)) throw new Error(`The answer lacks the edit of ${file}.`);
      });
      times.push(elapsed);
    }
  } finally {
    for (const [file, text] of originals) writeFileSync(file, text, "latin1");
  }
  return times;
}

/** What following the files costs in an ingested repository of Python with nothing uncommitted. */
export async function benchSync(root: string, label: string): Promise<void> {
  const run = (command: string, ...args: string[]): string =>
    execFileSync(command, args, { cwd: root, env: ENV, encoding: "utf8", maxBuffer: 1e8 });
  const ordinary = run("git", "ls-files", "-z", "*.py")
    .split("\0")
    .map((path) => join(root, path))
    .filter((file) => statSync(file).size >= ORDINARY.least && statSync(file).size <= ORDINARY.most);
  const files = ordinary.filter((_file, index) => index % Math.ceil(ordinary.length / EDITS) === 0);
  await timeIngest(root, ["--ref", UNSYNCED]);

  const search = (...args: string[]): string => run(process.execPath, CLI, "search", ...args);
  const commands = [() => search("urlparse"), () => search("urlparse", "--ref", UNSYNCED), () => run("git", "status")];
  const [synced = 0, unsynced = 0, status = 0] = (await inTurns(COMMANDS, commands)).map(median);
  const share = `${((synced - unsynced) / status).toFixed(1)} × \`git status\` (${status.toFixed(0)} ms)`;
  report(`${label}: nothing changed, added to a command`, `${(synced - unsynced).toFixed(0)} ms, ${share}`);

  const client = new Client({ name: "bench", version: "1" });
  await client.connect(overStdio(root));
  const find = async (query: string, ref?: string): Promise<string> =>
    JSON.stringify((await client.callTool({ name: "kairos_search", arguments: { query, ref } })).content);
  try {
    const reads = [() => find("urlparse"), () => find("urlparse", UNSYNCED)];
    const [followed = 0, plain = 0] = (await inTurns(READS, reads)).map(median);
    report(`${label}: nothing changed, added to a read over stdio`, `${(followed - plain).toFixed(2)} ms`);
    await sleep(THINKING_MS);
    const [first = 0, ...rest] = await timeEdits(files, find);
    report(`${label}: from a save to its answer over stdio`, `${spread(rest)}; the first ${first.toFixed(0)} ms`);
    await find("urlparse");
  } finally {
    await client.close();
  }
  const byCommand = await timeEdits(files.slice(0, COMMANDS / 3), async (name) => search(name));
  report(`${label}: the same by a command, start to exit`, `median ${median(byCommand).toFixed(0)} ms`);
  search("urlparse");
}
