/**
 * `kairos hook`: tells an agent what it has broken and whom it collides with, unasked. Whatever goes
 * wrong, it prints nothing and succeeds, so that the agent's own work goes on.
 */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../model/errors.ts";
import type { Environment } from "../../model/services.ts";
import { inertJson, oneLine } from "../../model/text.ts";
import { MINUTE, SECOND } from "../../model/time.ts";
import { beforeStopping, withContext, withInput } from "./answers.ts";
import { agentIdIn, callsKairos, fileIn, type HookEvent, onlyReads, readEvent } from "./event.ts";
import { Notebook } from "./notebook.ts";
import { digestOf, type News, newsIfUnchanged, staleWarnings, stateOfCheckout } from "./unchanged.ts";

/** An upload that is cut off here goes on from where it was at the next run. */
const GIVE_UP_AFTER = 6 * SECOND;
const REST_AFTER_GIVING_UP = MINUTE / 2;
const ID_DIGITS = 8;

/** One agent's run of the hook. */
interface Run {
  event: HookEvent;
  env: Environment;
  notebook: Notebook;
  agent_id: string;
}

/** The top of the repository that a folder is in. */
function topOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : topOf(dirname(folder));
}

/** Where the agent has worked: beside the file that it edited, if that is in a repository. */
function folderOf(event: HookEvent): string {
  const folder = dirname(fileIn(event) ?? "");
  return folder !== "." && existsSync(folder) && topOf(folder) ? folder : event.cwd;
}

/** Empty where there are no notices. A stale index is no news, but it qualifies any. */
function textOf(news: News | undefined, heading = "Kairos Hive has news:"): string {
  if (news?.status !== "ok" || !news.notices) return "";
  const lines = [...news.notices.map(({ text }) => text), ...staleWarnings(news)];
  return [heading, ...lines.map((line) => `- ${oneLine(line)}`)].join("\n");
}

async function readNews(
  { event, env, notebook, agent_id }: Run,
  { mayBeQuick = true } = {},
): Promise<News | undefined> {
  const cwd = folderOf(event);
  const top = topOf(cwd);
  const { last } = notebook.read();
  // Git may take long over a repository that has nothing to do with Kairos, such as a home folder.
  if (!last && !(await (await import("./calls.ts")).isInWorkspace({ cwd, env, agent_id }))) return undefined;
  const checkout = top && (await stateOfCheckout(top, agent_id, env));
  const isUnchanged = last !== undefined && last.checkout === checkout && cwd.startsWith(last.root);
  const quick = isUnchanged && mayBeQuick ? await newsIfUnchanged(last, env) : undefined;
  if (last && quick?.status === "ok") {
    if (quick.state !== last.since) notebook.write({ last: { ...last, since: quick.state } });
    return quick;
  }
  const { syncAndAsk } = await import("./calls.ts");
  const { news, check } = await syncAndAsk({ cwd, env, agent_id }, isUnchanged ? last.since : undefined);
  notebook.write({ last: checkout && check ? { ...check, checkout } : undefined });
  return news;
}

async function start(run: Run): Promise<string> {
  const { event, env, agent_id } = run;
  const news = await readNews(run, { mayBeQuick: false });
  if (news?.status !== "ok") return "";
  const { briefing } = await import("./calls.ts");
  const opening = await briefing({ cwd: event.cwd, env, agent_id }, Boolean(news.ref));
  return [opening, textOf(news)].join("\n\n").trim();
}

async function contextAfterTool(run: Run): Promise<string> {
  const { event, notebook } = run;
  if (notebook.read().wasCompacted && notebook.isFirstAt("compact")) {
    notebook.write({ wasCompacted: false });
    return start(run);
  }
  return onlyReads(event) ? "" : textOf(await readNews(run));
}

async function answer(run: Run): Promise<object | undefined> {
  const { event, env, notebook, agent_id } = run;
  const asContext = (text: string): object | undefined => (text ? withContext(event, text) : undefined);
  switch (event.moment) {
    case "start":
      notebook.removeOldNotes();
      notebook.write({ wasCompacted: false });
      return notebook.isFirstAt(`start ${event.source}`) ? asContext(await start(run)) : undefined;
    case "before_tool": {
      // An agent and its subagents share one MCP server, which cannot tell them apart by itself.
      const input = { ...event.input, agent_id, directory: event.input.directory || event.cwd };
      return callsKairos(event) ? withInput(event, input) : undefined;
    }
    case "after_tool":
      return asContext(await contextAfterTool(run));
    case "compacting":
      notebook.write({ wasCompacted: true });
      return undefined;
    case "stop": {
      if (event.mustStop) return undefined;
      const { unfinished } = await import("./calls.ts");
      const news = await unfinished({ cwd: event.cwd, env, agent_id }, event.isSubagent ? "subagent" : "agent");
      const text = textOf(news, "Kairos Hive, once before you stop. Deal with this, or say why it stays:");
      return text ? beforeStopping(event, text) : undefined;
    }
  }
}

/** What to print for one event. `onStart` is given the agent's notes, for a caller that may give up. */
export async function answerHook(
  payload: string,
  env: Environment,
  onStart?: (notebook: Notebook) => void,
): Promise<object | undefined> {
  const event = readEvent(payload, process.cwd());
  if (!event) return undefined;
  const name = `agent-${digestOf([event.conversation]).slice(0, ID_DIGITS)}`;
  const notebook = new Notebook(name, env);
  const notes = notebook.read();
  // Its claims and the questions for it go by the name that it uses.
  const agent_id = agentIdIn(event) ?? notes.agent_id ?? name;
  if (agent_id !== (notes.agent_id ?? name)) notebook.write({ agent_id });
  if (event.moment === "after_tool" && Date.now() < (notes.restsUntil ?? 0)) return undefined;
  onStart?.(notebook);
  return answer({ event, env, notebook, agent_id });
}

/** The command. It ends the process itself, since a request or a parser may still be open. */
export async function hook(): Promise<void> {
  if (process.stdin.isTTY) {
    console.error("A coding client runs this, with an event as JSON. `kairos init --agents` sets that up.");
    return;
  }
  let notebook: Notebook | undefined;
  function end(problem?: unknown): never {
    if (problem) process.stderr.write(`kairos hook: ${oneLine(messageOf(problem))}\n`);
    process.exit(0);
  }
  process.on("uncaughtException", end);
  setTimeout(() => {
    notebook?.write({ restsUntil: Date.now() + REST_AFTER_GIVING_UP });
    end("no answer in time");
  }, GIVE_UP_AFTER);

  const chunks: Buffer[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  const payload = new TextDecoder().decode(Buffer.concat(chunks));
  const output = await answerHook(payload, process.env, (opened) => {
    notebook = opened;
  }).catch(end);
  process.stdout.write(output ? `${inertJson(output)}\n` : "", () => end());
}
