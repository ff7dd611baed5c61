/** Times `kairos_grep` beside ripgrep, in turns and with a warm cache. docs/benchmarks.md has the command and the figures. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { program } from "commander";
import { copyCorpus, pythonLibrary } from "../speed/corpus.ts";
import { milliseconds, overHttp, overStdio, percentile, serve, timeIngest } from "../speed/measure.ts";
import { flagsOf, labelOf, SELECTIVE, type Search, WORST } from "./searches.ts";

/** The whole process, as an agent's shell runs it. */
function ripgrep(root: string, search: Search): string {
  const args = ["--no-config", "-n", ...flagsOf(search), "-e", search.pattern];
  return spawnSync("rg", args, { cwd: root, encoding: "utf8", stdio: ["ignore"], maxBuffer: 2 ** 29 - 32 }).stdout;
}

interface Reply {
  total: number;
  complete: boolean;
  cursor?: string;
  matches: unknown[];
}

async function call(client: Client, args: Search & { limit?: number }): Promise<Reply & { text: string }> {
  const result = await client.callTool({ name: "kairos_grep", arguments: { ...args } });
  if (result.isError) throw new Error(`${args.pattern}: ${JSON.stringify(result.content)}`);
  const [block] = result.content;
  return { ...(result.structuredContent as unknown as Reply), text: block?.type === "text" ? block.text : "" };
}

/** One row of the table. Gives our time over ripgrep's. */
async function compare(client: Client, root: string, search: Search, rounds: number): Promise<number> {
  const printed = ripgrep(root, search);
  const reply = await call(client, search);
  const lines = printed.split("\n").length - 1;
  if (reply.complete && reply.total !== lines) throw new Error(`${search.pattern}: ${reply.total} lines, not ${lines}`);
  await call(client, search);

  const ours: number[] = [];
  const theirs: number[] = [];
  for (let round = 0; round < rounds; round++) {
    ours.push(await milliseconds(() => call(client, search)));
    theirs.push(await milliseconds(() => ripgrep(root, search)));
  }
  const [our, their] = [percentile(ours, 0.5), percentile(theirs, 0.5)];
  const cells = [
    labelOf(search),
    reply.complete ? lines : `${reply.total} of ${lines}`,
    our.toFixed(1),
    their.toFixed(1),
    (our / their).toFixed(2),
    reply.cursor || lines === 0 ? "" : (reply.text.length / printed.length).toFixed(2),
  ];
  console.log(`| ${cells.join(" | ")} |`);
  return our / their;
}

const options = program
  .option("--copies <n>", "of the library", Number, 1)
  .option("--rounds <n>", "timed calls of each pattern", Number, 9)
  .option("--cache <folder>", "where the corpus and its index are kept between runs", ".cache/grep")
  .option("--http", "call `kairos serve`, and not `kairos mcp`")
  .parse()
  .opts<{ copies: number; rounds: number; cache: string; http?: boolean }>();

const root = resolve(options.cache, `library${options.copies}`);
if (!existsSync(join(root, ".git"))) copyCorpus(pythonLibrary(), root, options.copies);
await timeIngest(root);

const server = options.http ? await serve(root) : undefined;
const client = new Client({ name: "bench", version: "1" });
await client.connect(server ? overHttp(server.url, basename(root)) : overStdio(root));
try {
  for (let round = 0; round < 3; round++) for (const search of SELECTIVE) await call(client, search);
  console.log("| Pattern | Lines | Ours, ms | ripgrep, ms | Time ratio | Text ratio |\n|---|--:|--:|--:|--:|--:|");
  const ratios: number[] = [];
  for (const search of SELECTIVE) ratios.push(await compare(client, root, search, options.rounds));
  for (const search of WORST) await compare(client, root, search, Math.ceil(options.rounds / 3));
  console.log(
    `\nSelective: median ratio ${percentile(ratios, 0.5).toFixed(2)}, worst ${Math.max(...ratios).toFixed(2)}`,
  );
} finally {
  await client.close();
  await server?.close();
}
