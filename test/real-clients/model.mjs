// Runs a real client, and lets a test play its model.
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const A_TOOLS_DESCRIPTION = "Count open tasks by status";
const MAX_WAITS = 20;

/** Every string in a request, which is all that a model would be given. */
function stringsIn(value) {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
}

/**
 * Sets a member's clone up with `kairos init --agents`, and starts the client there. `opening` is
 * what the model is given at first. `take(step)` answers a request, and gives what is new in the next.
 */
export async function converse(client, member, context) {
  member.kairos("init", "--agents", "--clients", client.id);
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const ended = new AbortController();
  const requests = on(server, "request", { signal: ended.signal });

  const { command, args, env } = client.start(member, `http://127.0.0.1:${server.address().port}`);
  const child = spawn(command, args, {
    cwd: member.cwd,
    env: { ...member.env, ...env, PWD: member.cwd },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  child.on("exit", () => ended.abort());
  context.after(() => {
    child.kill();
    server.close().closeAllConnections();
  });

  let pending;
  let seen = new Set();
  async function listen() {
    const next = await requests.next().catch(() => undefined);
    if (!next) return `The client has ended with code ${child.exitCode}.\n${output}`;
    const [request, response] = next.value;
    if (request.method !== "POST") {
      response.writeHead(404).end();
      return listen();
    }
    pending = response;
    const strings = stringsIn(JSON.parse(await text(request)));
    const added = strings.filter((each) => !seen.has(each));
    seen = new Set(strings);
    return added.join("\n");
  }

  function take(step) {
    pending.writeHead(200, { "content-type": "text/event-stream" });
    pending.end(
      client
        .events(step)
        .map((event) => `data: ${JSON.stringify(event)}\n\n`)
        .join(""),
    );
    return listen();
  }

  // Codex does not wait for a server that starts slowly, and lists its tools on a later turn.
  let opening = await listen();
  for (let turns = 0; turns < MAX_WAITS && !opening.includes(A_TOOLS_DESCRIPTION); turns++) {
    opening += await take({ shell: "sleep 1" });
  }
  if (!opening.includes(A_TOOLS_DESCRIPTION)) throw new Error(`${client.id} did not list our tools:\n${output}`);
  return { opening, take };
}
