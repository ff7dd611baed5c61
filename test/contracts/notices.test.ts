import { expect, test } from "vitest";
import { FIRST_ADMIN } from "../../lib/model/access.ts";
import { LIMITS } from "../../lib/model/limits.ts";
import { agentsNamed, onlyAgent } from "../../lib/model/notices.ts";
import { invoke } from "../../lib/tools/invoke.ts";
import { findTool } from "../../lib/tools/registry.ts";
import { renderEnvelope } from "../../lib/tools/render.ts";
import { hiveWith } from "../support/hive.ts";

async function workspace() {
  const hive = await hiveWith({ "a.py": "x = 1" });
  const post = (to, key, project = "shop") =>
    hive.services.notices.post([{ project, to, news: { key, kind: "question", text: key } }], hive.now);
  const hears = async (name, defaults = {}, role = "member") => {
    const reply = await hive.as({ name, role }, { project: "shop", ...defaults })("kairos_grep", { pattern: "x" });
    return (reply.notices ?? []).map(({ text }) => text);
  };
  return { hive, post, hears };
}

test("a notice reaches each agent that it names once, and nobody else", async () => {
  const { post, hears } = await workspace();
  await post(agentsNamed("Bob"), "for all of bob's");
  await post(agentsNamed("bob/one"), "for one");
  await post(onlyAgent({ token: "bob", label: "bob" }), "for the unnamed");

  expect(await hears("ann", { agent_id: "one" })).toEqual([]);
  expect(await hears("bob", { agent_id: "one", quiet: true })).toEqual([]);
  expect(await hears("bob", { agent_id: "one" })).toEqual(["for all of bob's", "for one"]);
  expect(await hears("bob", { agent_id: "one" })).toEqual([]);
  expect(await hears("bob", { agent_id: "two" })).toEqual(["for all of bob's"]);
  expect(await hears("bob")).toEqual(["for all of bob's", "for the unnamed"]);
});

test("a reply with no notice takes no more round trips, also after one was heard", async () => {
  const { hive, post } = await workspace();
  const cost = async () => {
    const before = hive.roundTrips;
    await hive.ok("mcp_mem_kanban_stats", { project: "shop", agent_id: "one" });
    return hive.roundTrips - before;
  };
  const usual = await cost();
  await post(agentsNamed("ann"), "for another token");
  expect(await cost()).toBe(usual);
  await post(agentsNamed("admin"), "for this token");
  expect(await cost()).toBe(usual + 1);
  expect(await cost()).toBe(usual);
});

test("a named agent hears of its other projects, if its token may use them", async () => {
  const { hive, post } = await workspace();
  await post(agentsNamed("bob/one"), "from the till", "till");
  const defaults = { project: "shop", agent_id: "one" };
  const limited = hive.as({ name: "bob", role: "member", projects: ["shop"] }, defaults);
  expect((await limited("mcp_mem_kanban_stats")).notices).toBeUndefined();
  const reply = await hive.as({ name: "bob", role: "member" }, defaults)("mcp_mem_kanban_stats");
  expect(renderEnvelope(findTool("mcp_mem_kanban_stats"), reply)).toMatch(/\nNotice \(till\): from the till$/);
});

test("facts that two calls find at once are said once, a few at a time, and again after they ended", async () => {
  const { hive } = await workspace();
  const keys = Array.from({ length: LIMITS.noticesPerReply + 2 }, (_, index) => `broken:${index}`);
  const tool = {
    ...findTool("mcp_mem_kanban_stats"),
    async run(_args, context) {
      for (const key of keys) context.notify({ key, kind: "broken", text: key });
      return {};
    },
  };
  const connection = { services: hive.services, caller: FIRST_ADMIN, defaults: { project: "shop", agent_id: "one" } };
  const said = async () => ((await invoke(tool, {}, connection)).notices ?? []).map(({ text }) => text);

  expect((await Promise.all([said(), said(), said()])).flat()).toEqual(keys);
  await hive.services.notices.retract("shop", { token: "admin", id: "one" }, "broken:", keys.slice(1));
  expect(await said()).toEqual(["broken:0"]);
});
