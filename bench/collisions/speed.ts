/** What the hook costs beside starting Node, and what 50 live refs cost beside one. */
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Session } from "../../lib/client/session.ts";
import { ingest } from "../../lib/client/tools/ingest.ts";
import { unwrap } from "../../lib/model/errors.ts";
import { CLI, ENV, milliseconds, percentile, report, serve, TOKEN } from "../speed/measure.ts";
import { git } from "./checkout.ts";

const ROUNDS = 15;
const LIVE_REFS = 50;
/** Modules of the Python standard library, and a function in the first that others use. */
const [EDITED, FUNCTION] = ["textwrap.py", "def dedent(text):\n"];

const median = (times: number[]): number => percentile(times, 0.5);

/** The runs take turns, so that a busy machine slows all of them alike. */
async function timeHook(cwd: string, where: string, variables: object): Promise<void> {
  const env = { ...ENV, XDG_CACHE_HOME: join(cwd, ".git"), ...variables };
  const input = JSON.stringify({ hook_event_name: "PostToolUse", session_id: where, cwd, tool_name: "Bash" });
  const node = (...args: string[]): Promise<number> =>
    milliseconds(() => execFileSync(process.execPath, args, { cwd, env, input }));
  const original = readFileSync(join(cwd, EDITED), "utf8");
  const edit = (head: string): void => writeFileSync(join(cwd, EDITED), original.replace(FUNCTION, head));
  const times: Record<string, number[]> = {
    node: [],
    "nothing changed": [],
    "a body edited": [],
    "a function renamed": [],
  };
  await node(CLI, "hook");
  for (let round = 0; round < ROUNDS; round++) {
    times.node?.push(await node("-e", "0"));
    edit(`${FUNCTION}    marker = "${where} ${Date.now()}"\n`);
    times["a body edited"]?.push(await node(CLI, "hook"));
    times["nothing changed"]?.push(await node(CLI, "hook"));
    edit(FUNCTION.replace("(", `_${Date.now()}(`));
    times["a function renamed"]?.push(await node(CLI, "hook"));
  }
  edit(FUNCTION);
  const { node: bare = [], ...hooks } = times;
  for (const [what, each] of Object.entries(hooks)) {
    const ratio = (median(each) / median(bare)).toFixed(1);
    report(`hook, ${where}, ${what}`, `${median(each).toFixed(0)} ms, ${ratio} times node -e 0`);
  }
}

/** `cwd` is an ingested clone of the Python standard library. */
export async function measureHook(cwd: string): Promise<void> {
  await timeHook(cwd, "own store", {});
  const server = await serve(cwd);
  await timeHook(cwd, "server", { KAIROS_URL: server.url, KAIROS_TOKEN: TOKEN }).finally(server.close);
}

/** Each ref edits the same function as the asking one, and one more module. */
export async function measureRefs(cwd: string): Promise<void> {
  const server = await serve(cwd);
  const env = { ...ENV, KAIROS_URL: server.url, KAIROS_TOKEN: TOKEN };
  const modules = git(cwd, "ls-files", ":(glob)*.py").split("\n");
  const trunk = git(cwd, "branch", "--show-current");
  const session = new Session({ cwd, env, watches: false });
  async function addRef(n: number): Promise<void> {
    git(cwd, "checkout", "-q", "-B", `work${n}`, trunk);
    writeFileSync(
      join(cwd, EDITED),
      readFileSync(join(cwd, EDITED), "utf8").replace(FUNCTION, `$&    marker = ${n}\n`),
    );
    appendFileSync(join(cwd, modules[n] ?? ""), `\n\ndef added_${n}():\n    return ${n}\n`);
    git(cwd, "commit", "-qam", `Work ${n}`);
    unwrap(await session.call(ingest, {}));
  }
  async function timeAnswers(tool: string, args: object, refs: number): Promise<void> {
    const request = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` }, body: JSON.stringify(args) };
    const ask = async (): Promise<unknown> =>
      unwrap(await (await fetch(`${server.url}/api/v1/tools/${tool}`, request)).json());
    const times: number[] = [];
    for (let round = 0; round < 4 * ROUNDS; round++) times.push(await milliseconds(ask));
    report(
      `${tool} beside ${refs} live refs`,
      `median ${median(times).toFixed(1)} ms, first ${times[0]?.toFixed(0)} ms`,
    );
  }
  try {
    for (let n = 0; n <= LIVE_REFS; n++) {
      await addRef(n);
      if (n !== 1 && n !== LIVE_REFS) continue;
      await timeAnswers("kairos_changes", { ref: "work0" }, n);
      await timeAnswers("catchup", {}, n);
    }
  } finally {
    git(cwd, "checkout", "-q", trunk);
    await server.close();
  }
}
