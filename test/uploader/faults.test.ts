import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { CLI, cleanEnv, kairosJson } from "../support/cli.ts";
import { writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN, hiveWith } from "../support/hive.ts";
import { RUNTIMES } from "../support/runtimes.ts";

const STEPS = ["standing", "begin", "manifest", "files", "publish"];
/** More files than one batch takes, so that an upload can be half done. */
const filesSaying = (word) => Object.fromEntries(Array.from({ length: 520 }, (_, n) => [`${n}.txt`, `${word}\n`]));

/** Stands between the uploader and the server. `handle(step, forward)` gives the reply, or nothing to hang up. */
async function startProxy(target, handle) {
  const proxy = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    const { host: _host, connection: _connection, ...headers } = request.headers;
    const forward = () => fetch(target() + request.url, { method: "POST", headers, body }).catch(() => undefined);
    const reply = body && (await handle(/kairos_upload_(\w+)/.exec(request.url)?.[1], forward));
    if (reply)
      response.writeHead(reply.status, { "content-type": "application/json" }).end(await reply.text().catch(() => ""));
    else response.destroy();
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  return { KAIROS_URL: `http://127.0.0.1:${proxy.address().port}`, KAIROS_TOKEN: ADMIN_TOKEN };
}

/** An index of files that say "before", while those on disk say "after". */
async function changedHive() {
  const hive = await hiveWith(filesSaying("before"));
  writeFiles(hive.root, filesSaying("after"));
  return hive;
}

/** What the first and the last batch's files say. Half a snapshot would give two different words. */
async function wordsIn(hive) {
  const read = async (span_id) => (await hive.ok("kairos_source_content", { span_id })).content;
  return [await read("0.txt"), await read("99.txt")];
}

test.each(STEPS)("an uploader killed after %s leaves a whole snapshot, and the next one resumes", async (step) => {
  const hive = await changedHive();
  const url = await hive.serve();
  let uploader;
  let handled;
  const env = await startProxy(
    () => url,
    async (current, forward) => {
      if (uploader.killed) return undefined;
      if (current === step) uploader.kill("SIGKILL");
      handled = forward();
      return handled;
    },
  );
  uploader = spawn(process.execPath, [CLI, "ingest"], { cwd: hive.root, env: cleanEnv(env), stdio: "ignore" });
  await once(uploader, "exit");
  await handled;
  expect(await wordsIn(hive)).toEqual(step === "publish" ? ["after", "after"] : ["before", "before"]);

  const { uploaded } = await hive.ingest(hive.root);
  expect({ standing: [520], begin: [520], manifest: [520], files: [20, 500], publish: [0] }[step]).toContain(uploaded);
  expect(await wordsIn(hive)).toEqual(["after", "after"]);
});

test("a server killed during every step, and started again, loses nothing", async () => {
  const hive = await changedHive();
  let server = await RUNTIMES.node(hive.env);
  onTestFinished(() => server.close());
  const killedAt = new Set();
  let restarting;
  const env = await startProxy(
    () => server.url,
    async (step, forward) => {
      await restarting;
      if (killedAt.has(step)) return forward();
      killedAt.add(step);
      restarting = (async () => {
        await Promise.race([forward(), sleep(40)]);
        await server.close("SIGKILL");
        server = await RUNTIMES.node(hive.env);
      })();
      await restarting;
      expect(new Set(await wordsIn(hive)).size).toBe(1);
    },
  );
  expect(await kairosJson(hive.root, ["ingest"], env)).toMatchObject({ status: "ok", changed: 520 });
  expect([[...killedAt], await wordsIn(hive)]).toEqual([STEPS, ["after", "after"]]);
});

test("requests that are dropped, repeated and delivered late change nothing twice", async () => {
  const hive = await changedHive();
  const url = await hive.serve();
  const [attempts, late] = [new Map(), []];
  const env = await startProxy(
    () => url,
    async (step, forward) => {
      attempts.set(step, (attempts.get(step) ?? 0) + 1);
      if (attempts.get(step) === 1) return void late.push(forward);
      const reply = await forward();
      return attempts.get(step) === 2 ? undefined : reply;
    },
  );
  expect(await kairosJson(hive.root, ["ingest"], env)).toMatchObject({ status: "ok", total: 520, changed: 520 });

  writeFiles(hive.root, filesSaying("latest"));
  await hive.ingest(hive.root);
  for (const forward of late) expect((await forward()).status).toBe(200);
  expect(await wordsIn(hive)).toEqual(["latest", "latest"]);
  expect((await hive.ok("kairos_status")).counts).toMatchObject({ artifacts: 520, spans: 520 });
});

test("a write that may have happened is not sent again", async () => {
  const hive = await hiveWith({ "a.txt": "x" });
  const url = await hive.serve();
  const env = await startProxy(
    () => url,
    async (_step, forward) => void (await forward()),
  );
  expect(await kairosJson(hive.root, ["task", "create", "Once"], env)).toMatchObject({ code: "unavailable" });
  expect((await hive.ok("mcp_mem_kanban_stats")).total).toBe(1);
});
