import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { chromaDatabase, describeWithChroma } from "../support/board.ts";
import { freePort } from "../support/chroma-server.ts";
import { folderWith } from "../support/files.ts";
import { ADMIN_TOKEN, hiveWith } from "../support/hive.ts";
import { deploy } from "../support/runtimes.ts";
import { describeInChromium, tabOn } from "./tab.ts";
import { FILES } from "./workspace.ts";

/** Ends TLS on loopback as nginx does by default: the server behind it sees plain HTTP and its own name. */
async function startTlsProxy(port, target) {
  const pem = join(folderWith(), "proxy.pem");
  const selfSigned = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost";
  execFileSync("openssl", [...selfSigned.split(" "), "-keyout", pem, "-out", `${pem}.crt`], { stdio: "pipe" });
  const proxy = createServer({ key: readFileSync(pem), cert: readFileSync(`${pem}.crt`) }, (incoming, outgoing) => {
    const headers = { ...incoming.headers, host: new URL(target).host };
    const passed = request(target + incoming.url, { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(passed.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
}

/** Signs in, goes from a name to its definition, makes a task there, edits it against an agent, and finishes it. */
async function workThrough({ page, click, fill, follow, notice, sees, card, refresh, clickName }, hive) {
  await page.goto("/p/shop/source/src/cart.py");
  await page.getByLabel("Token").fill(ADMIN_TOKEN);
  await click("Sign in");
  await clickName(10, "with_tax");
  await follow("Go to definition");
  await click("New task on line 1");
  await fill("Title", "Lower the tax");
  await click("Create task");
  await notice("Created");
  await follow("Board");
  await card("Todo", "Lower the tax").press("Shift+ArrowRight");
  await notice("Moved");
  await card("Doing", "Lower the tax").click();

  const [{ id: task_id }] = (await hive.ok("mcp_mem_kanban_list_slim")).tasks;
  await click("Edit");
  await fill("Context", "Mine");
  await hive.ok("mcp_mem_kanban_update", { task_id, context: "The agent's", note: "Noted", agent_id: "helper" });
  await refresh();
  await sees("Noted");
  await click("Save");
  await sees("Changed meanwhile to: The agent's");
  await click("Save");
  await notice("Saved");
  const { task } = await hive.ok("mcp_mem_kanban_get", { task_id });
  expect(task).toMatchObject({ context: "Mine", holder: "admin/web", anchors: [{ path: "src/tax.py" }] });
  await click("Finish");
  await click("Finish and delete");
  await notice("Finished and deleted");
  await click("Sign out");
  await page.waitForURL(/sign-in/);
}

describeInChromium("the main flows where a team deploys them", () => {
  describeWithChroma("on a Worker", (chromaServer) => {
    test("with the board in Chroma", async () => {
      const chroma = await chromaDatabase(chromaServer());
      const worker = await deploy("workers", chroma.env);
      onTestFinished(worker.close);
      await workThrough(await tabOn(worker.url), await hiveWith(FILES, { env: worker.env }));
    });
  });

  test("behind a proxy that ends TLS", async () => {
    const port = await freePort();
    const url = `https://127.0.0.1:${port}`;
    const hive = await hiveWith(FILES, { env: { KAIROS_PUBLIC_URL: url } });
    await startTlsProxy(port, await hive.serve());
    await workThrough(await tabOn(url, { ignoreHTTPSErrors: true }), hive);
  });
});
