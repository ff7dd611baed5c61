import { expect, it, onTestFinished } from "vitest";
import { DAY } from "../../lib/model/time.ts";
import { chromaDatabase, describeWithChroma } from "../support/board.ts";
import { openHive } from "../support/hive.ts";
import { connectMcp } from "../support/mcp.ts";
import { deploy, RUNTIMES } from "../support/runtimes.ts";

async function agentOn(url) {
  const client = await connectMcp(`${url}/mcp?project=shop`);
  return async (name, args = {}) => (await client.callTool({ name, arguments: args })).structuredContent;
}

describeWithChroma("the board in Chroma, from each runtime", (chromaServer) => {
  it.each(["workers", "deno"])("%s shares one board with a Node server, and outlives Chroma", async (runtime) => {
    const chroma = await chromaDatabase(chromaServer());
    const edge = await deploy(runtime, chroma.env);
    onTestFinished(edge.close);
    const node = await RUNTIMES.node(edge.env);
    onTestFinished(() => node.close());
    const [onEdge, onNode] = [await agentOn(edge.url), await agentOn(node.url)];

    const task_id = (await onEdge("mcp_mem_kanban_create", { title: "Ship 订单", priority: "high" })).task.id;
    expect(await chroma.contents()).toMatchObject([{ document: expect.stringContaining("Ship 订单") }]);
    const claims = await Promise.all(
      Array.from({ length: 8 }, (_, n) =>
        (n % 2 ? onEdge : onNode)("mcp_mem_kanban_move", { task_id, new_status: "doing", agent_id: `agent${n}` }),
      ),
    );
    expect(claims.map((claim) => claim.code ?? "ok").sort()).toEqual([...Array(7).fill("conflict"), "ok"]);
    await onNode("mcp_memory_add", { type: "decision", content: "Payments retry twice" });
    expect((await onEdge("mcp_memory_query", { query: "payment" })).entries).toHaveLength(1);

    await chromaServer().kill();
    expect(await onEdge("mcp_mem_kanban_stats")).toMatchObject({ status: "ok", doing: 1 });
    await chromaServer().start();
    expect((await onEdge("catchup")).markdown).toContain(`- **[high]** ${task_id}: Ship 订单`);
    expect(await onEdge("mcp_mem_kanban_move", { task_id, new_status: "done", force: true })).toMatchObject({
      deleted: true,
    });
    expect(await chroma.contents()).toHaveLength(1);
  });

  it("a Worker's cron trigger sweeps expired tasks out of Chroma", async () => {
    const chroma = await chromaDatabase(chromaServer());
    const edge = await deploy("workers", chroma.env);
    onTestFinished(edge.close);
    const lastWeek = await openHive({ env: edge.env });
    lastWeek.now -= 8 * DAY;
    await lastWeek.ok("mcp_mem_kanban_quick", { title: "Forgotten", project: "shop" });
    expect(await chroma.contents()).toHaveLength(1);
    await edge.cron();
    expect(await chroma.contents()).toEqual([]);
  });
});
