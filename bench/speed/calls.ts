/** Times the same questions put to several tools, and checks each answer. */
import { spawnSync } from "node:child_process";
import { Client, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Peer } from "../peer.ts";
import type { Question } from "./questions.ts";

const WARM_UP_ROUNDS = 2;

/** Puts a query to one tool, and gives the text of its reply. */
export type Ask = (query: string) => Promise<string> | string;

export interface Timings {
  milliseconds: number[];
  /** The queries whose reply lacked the answer. */
  missed: Set<string>;
}

export async function connect(transport: Transport): Promise<Client> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return client;
}

export function peerOverStdio({ program, env }: Peer, cwd: string): Transport {
  return new StdioClientTransport({ command: program, args: ["serve", "--mcp"], cwd, env, stderr: "ignore" });
}

/** A tool of an MCP server. A failed call ends the benchmark. */
export function tool(client: Client, name: string, argumentsFor: (query: string) => Record<string, unknown>): Ask {
  return async (query) => {
    const { content, isError } = await client.callTool({ name, arguments: argumentsFor(query) });
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    if (isError) throw new Error(`${name} failed on "${query}": ${text}`);
    return text;
  };
}

export const searchOf = (client: Client): Ask => tool(client, "kairos_search", (query) => ({ query, limit: 10 }));
export const exploreOf = (client: Client): Ask => tool(client, "kairos_explore", (query) => ({ query }));
export const traceOf = (client: Client): Ask => tool(client, "kairos_trace", (term) => ({ term }));
export const callersOf = (client: Client): Ask =>
  tool(client, "kairos_trace", (term) => ({ term, depth: 1, direction: "in", predicates: ["calls"] }));

/** The whole process, as an agent's shell runs it. */
export function ripgrepIn(cwd: string): Ask {
  return (word) =>
    spawnSync("rg", ["--no-config", "-n", "-w", word], { cwd, encoding: "utf8", stdio: ["ignore"] }).stdout;
}

/** The tools take turns by the round, so that a machine that slows down slows them alike. */
export async function timeInTurns(tools: Ask[], questions: Question[], rounds: number): Promise<Timings[]> {
  const all = tools.map((ask) => ({ ask, milliseconds: [] as number[], missed: new Set<string>() }));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const { ask, milliseconds, missed } of all) {
      for (const { query, answer } of questions) {
        const start = performance.now();
        const text = await ask(query);
        if (round >= 0) milliseconds.push(performance.now() - start);
        if (!answer.test(text)) missed.add(query);
      }
    }
  }
  return all;
}

/** The times of our own tool, which count only if every answer was right. */
export function whenRight(timings: Timings | undefined): number[] {
  if (!timings || timings.missed.size > 0)
    throw new Error(`Wrong answers to: ${[...(timings?.missed ?? [])].join("; ")}`);
  return timings.milliseconds;
}

export async function timeSearches(transport: Transport, questions: Question[], rounds = 5): Promise<number[]> {
  const client = await connect(transport);
  const [timings] = await timeInTurns([searchOf(client)], questions, rounds).finally(() => client.close());
  return whenRight(timings);
}
