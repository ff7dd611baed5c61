import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import type { Envelope } from "../../lib/model/errors.ts";
import { type Corpus, edit } from "./corpus.ts";
import { percentile, report, serve, TOKEN, timeIngest } from "./measure.ts";
import { SEARCHES } from "./questions.ts";

const AGENTS = 100;
const TOKENS = 10;
const SECONDS = 40;
const MEMORY_SAMPLES = 4;
const FILES_REINGESTED = 300;

type Reply = Envelope<{ token?: string; tasks?: { id: string }[] }>;

/** Agents search and race for tasks through two servers on one file, while an ingest runs. The corpus is indexed. */
export async function benchLoad(corpus: Corpus): Promise<void> {
  const servers = [await serve(corpus.root), await serve(corpus.root)];
  const project = basename(corpus.root);
  const [times, errors, memory, winners] = [[] as number[], [] as string[], [] as number[], new Map<string, number>()];

  async function call(server: number, token: string, name: string, args: object): Promise<Reply> {
    const start = performance.now();
    const request = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(args) };
    const reply = (await (await fetch(`${servers[server]?.url}/api/v1/tools/${name}`, request)).json()) as Reply;
    times.push(performance.now() - start);
    const lostRace =
      name.endsWith("move") && reply.status === "error" && ["conflict", "not_found"].includes(reply.code);
    if (reply.status === "error" && !lostRace) errors.push(`${name}: ${reply.error}`);
    return reply;
  }

  async function work(agent: number, token: string, deadline: number): Promise<void> {
    const ask = (name: string, args: object): Promise<Reply> =>
      call(agent % 2, token, name, { project, agent_id: `agent-${agent}`, ...args });
    for (let round = agent; performance.now() < deadline; round++) {
      const { query, answer } = SEARCHES[round % SEARCHES.length] ?? {};
      const found = await ask("kairos_search", { query });
      if (!answer?.test(JSON.stringify(found))) errors.push(`A wrong answer to: ${query}`);
      const ready = await ask("mcp_mem_kanban_list_slim", { ready: true, limit: 10 });
      const task_id = ready.status === "ok" ? ready.tasks?.[round % 10]?.id : undefined;
      if (!task_id) await ask("mcp_mem_kanban_quick", { title: `Task ${round} of agent ${agent}` });
      else if ((await ask("mcp_mem_kanban_move", { task_id, new_status: "doing" })).status === "ok") {
        // No task ever goes back to todo, so a second winner is a double claim.
        winners.set(task_id, (winners.get(task_id) ?? 0) + 1);
        await ask("mcp_mem_kanban_update", { task_id, note: "Working on it" });
        await ask("mcp_mem_kanban_move", { task_id, new_status: "done" });
      }
    }
  }

  const tokens: string[] = [];
  for (let index = 0; index < TOKENS; index++) {
    const created = await call(0, TOKEN, "kairos_token_create", { name: `person-${index}`, role: "member" });
    tokens.push((created.status === "ok" && created.token) || "");
  }
  edit(corpus, FILES_REINGESTED);
  const megabytes = (): number =>
    Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(servers[0]?.pid)])) / 1024);
  const sampler = setInterval(() => memory.push(megabytes()), (SECONDS * 1000) / MEMORY_SAMPLES);
  const start = performance.now();
  try {
    const agents = Array.from({ length: AGENTS }, (_, agent) =>
      work(agent, tokens[agent % TOKENS] ?? "", start + SECONDS * 1000),
    );
    const ingesting = timeIngest(corpus.root, [], { KAIROS_URL: servers[0]?.url, KAIROS_TOKEN: TOKEN });
    await Promise.all(agents);
    const rate = Math.round(times.length / ((performance.now() - start) / 1000));
    const { uploaded, seconds } = await ingesting;
    const doubles = [...winners.values()].filter((count) => count > 1).length;
    report(
      `Load: ${AGENTS} agents, 2 servers, ${SECONDS} s`,
      `${rate} calls a second, median ${percentile(times, 0.5).toFixed(0)} ms, p99 ${percentile(times, 0.99).toFixed(0)} ms`,
    );
    report(
      "Load: outcome",
      `${errors.length} errors; ${winners.size} tasks claimed, ${doubles} twice; ${uploaded} files ingested in ${seconds.toFixed(0)} s`,
    );
    report("Load: one server's memory, each quarter", `${memory.join(", ")} MB`);
    if (errors.length + doubles > 0)
      throw new Error(`The load test failed. ${errors[0] ?? "A task was claimed twice."}`);
  } finally {
    clearInterval(sampler);
    await Promise.all(servers.map((server) => server.close()));
  }
}
