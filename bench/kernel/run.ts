/** `npm run bench:kernel -- CHECKOUT DATABASE`: what reads cost on an ingested Linux kernel. */
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Option, program } from "commander";
import { type Ask, callersOf, connect, exploreOf, ripgrepIn, searchOf, timeInTurns, tool } from "../speed/calls.ts";
import { milliseconds, overStdio, percentile, report } from "../speed/measure.ts";
import type { Question } from "../speed/questions.ts";
import { benchColdServers, benchOneServer } from "./memory.ts";
import { CALLERS, COMMON_WORDS, EDITED_FILE, KMALLOC, NAMES, RARE_NAMES, REPORTS } from "./questions.ts";

const PARTS = ["reads", "saves", "heap", "cold"] as const;
const ROUNDS = 3;
const SAVES = 7;
/** An agent does not ask in the same instant in which it saves. */
const PAUSE_AFTER_SAVE = 20;

program
  .argument("<checkout>")
  .argument("<database>", "the file into which it was ingested")
  .addOption(new Option("--skip <parts...>", "parts to leave out").choices(PARTS).default([]))
  .parse();
const [root = "", file = ""] = program.args.map((path) => resolve(path));
const runs = (part: (typeof PARTS)[number]): boolean => !program.opts<{ skip: string[] }>().skip.includes(part);
const env = { LIBSQL_URL: pathToFileURL(file).href, ...(!runs("saves") && { KAIROS_SYNC: "0" }) };

async function medianOf(ask: Ask, questions: Question[]): Promise<number> {
  const [timings] = await timeInTurns([ask], questions, ROUNDS);
  for (const query of timings?.missed ?? []) report("A wrong answer", query.slice(0, 60));
  return percentile(timings?.milliseconds ?? [], 0.5);
}

/** From the end of a save to a search that finds what it added. */
async function timeSaves(search: Ask): Promise<number[]> {
  const path = join(root, EDITED_FILE);
  const original = readFileSync(path);
  const times: number[] = [];
  await search("sort_r");
  try {
    for (let save = 0; save < SAVES; save++) {
      const name = `saved_at_${Date.now()}`;
      appendFileSync(path, `\nint ${name}(void)\n{\n\treturn ${save};\n}\n`);
      await sleep(PAUSE_AFTER_SAVE);
      const ask = async (): Promise<void> => {
        if (!(await search(name)).includes(EDITED_FILE)) throw new Error("The answer lacks the saved function.");
      };
      times.push(await milliseconds(ask));
    }
  } finally {
    writeFileSync(path, original);
    await search("sort_r");
  }
  return times;
}

async function benchSpeed(): Promise<void> {
  if (!runs("reads") && !runs("saves")) return;
  const ripgrep = await medianOf(ripgrepIn(root), NAMES.slice(0, 1));
  report("ripgrep, for a word", `${ripgrep.toFixed(0)} ms`);
  const beside = (what: string, time: number): void =>
    report(what, `${time.toFixed(1)} ms, ${(time / ripgrep).toPrecision(2)} × ripgrep`);
  const client = await connect(overStdio(root, env));
  const grep = tool(client, "kairos_grep", (pattern) => ({ pattern }));
  const references = tool(client, "kairos_references", (term) => ({ term }));
  try {
    if (runs("reads")) {
      beside("Search by name", await medianOf(searchOf(client), NAMES));
      beside("Search in common words", await medianOf(searchOf(client), COMMON_WORDS));
      beside("Explore, a whole report", await medianOf(exploreOf(client), REPORTS));
      beside("Callers", await medianOf(callersOf(client), CALLERS));
      beside("Selective grep", await medianOf(grep, RARE_NAMES));
      beside("The first page of references kmalloc, asked first", await milliseconds(() => references("kmalloc")));
      beside("The same, warm", await medianOf(references, KMALLOC));
    }
    if (runs("saves")) beside("From a save to an answer", percentile(await timeSaves(searchOf(client)), 0.5));
  } finally {
    await client.close();
  }
}

const scratch = mkdtempSync(join(tmpdir(), "kairos-bench-"));
try {
  console.log("| What | Measured |\n|---|---|");
  await benchSpeed();
  if (runs("heap")) await benchOneServer(file);
  if (runs("cold")) await benchColdServers(file, scratch);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
