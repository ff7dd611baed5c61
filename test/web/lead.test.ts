import { expect, test } from "vitest";
import { serveFolder } from "../../lib/client/sync/served-folder.ts";
import { DAY, HOUR } from "../../lib/model/time.ts";
import { createApp } from "../../lib/server/app.ts";
import { folderWith, repositoryWith, writeFiles } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { ingested } from "../sync/checkout.ts";
import { describeInChromium, open } from "./tab.ts";
import { busyHive, FILES, signedIn } from "./workspace.ts";

const update = "mcp_mem_kanban_update";
const move = "mcp_mem_kanban_move";

describeInChromium("a lead's page", () => {
  test("it shows what needs a lead, and a question is answered in place", async () => {
    const { hive, page, click, fill, follow, notice, sees } = await open(async (hive) => {
      const { blocked, marked } = hive.tasks;
      for (const [ref, field] of Object.entries({ "pr/7": "item.cost", "pr/8": "item.cents" })) {
        writeFiles(hive.root, { "src/cart.py": FILES["src/cart.py"].replace("item.price", field) });
        await hive.ingest(hive.root, { ref });
      }
      hive.now += 5 * HOUR;
      await hive.ok(update, { task_id: blocked, ask: "A4 or letter?", agent_id: "printer" });
      await hive.ok(update, { task_id: marked, title: "Escape markup", note: "Done with one helper" });
      await hive.ok(move, { task_id: marked, new_status: "done" });
      return "/p/shop";
    });
    const panel = (title) => page.locator(".panel", { has: page.getByRole("heading", { name: title }) }).textContent();
    expect(await panel("Open questions")).toMatch(/printer.*Print a receipt.*A4 or letter\?/);
    expect(await panel("Collisions")).toMatch(/Conflict.*Cart\.total.*pr\/\d.*pr\/\d/);
    expect(await panel("Stuck and lapsed")).toMatch(/Round the total.*rounder.*Claim lapsed/);
    expect(await panel("Who is on what")).toMatch(/pr\/7.*1 file/);
    expect(await panel("Finished this week")).toMatch(/Escape markup.*Done with one helper/);

    await fill("Your answer", "A4");
    await click("Answer");
    await notice("Answered");
    await sees("Nobody is waiting for an answer");
    const { notices } = await hive.ok("mcp_mem_kanban_stats", { agent_id: "printer" });
    expect(JSON.stringify(notices)).toContain("A4");

    await follow("Escape markup");
    await sees("This task is finished");
    await page.locator("li", { hasText: "Done with one helper" }).getByRole("button", { name: "Remove" }).click();
    await click("Remove note");
    await notice("Note removed");
    expect(await page.locator("main").textContent()).not.toContain("Done with one helper");
  });

  test("a drag from a column that an agent has moved the task out of is refused", async () => {
    const { hive, page, agent, card, notice, task } = await open("/p/shop/board");
    await page.route("**/board", (route) => route.abort());
    await agent(move, { task_id: hive.tasks.blocked, new_status: "review" });
    await card("Todo", "Print a receipt").press("Shift+ArrowRight");
    await notice("left alone");
    expect((await task(hive.tasks.blocked)).status).toBe("review");
  });
});

test("the same words are a second note, unless the same form is sent again", async () => {
  const hive = await busyHive();
  const browser = await signedIn(hive);
  const task_id = hive.tasks.held;
  for (const attempt of ["first", "first", "second"])
    await browser.submit(`/p/shop/tasks/${task_id}/notes`, { note: "Still failing", attempt });
  expect((await hive.ok("mcp_mem_kanban_get", { task_id })).task.notes).toHaveLength(2);
});

test("activity is filtered by kind and by day", async () => {
  const hive = await busyHive();
  hive.now += 2 * DAY;
  await hive.ok("mcp_mem_kanban_quick", { title: "Made later" });
  const browser = await signedIn(hive);
  const day = new Date(hive.now).toISOString().slice(0, 10);
  const lines = async (query) => (await browser.text(`/p/shop/activity?${query}`)).match(/id="activity-\d+"/g) ?? [];
  expect(await lines("kind=memory")).toHaveLength(1);
  expect(await lines(`kind=task&since=${day}`)).toHaveLength(1);
  expect(await lines(`kind=memory&since=${day}`)).toHaveLength(0);
});

test("a name is resolved where it stands: every use, under an alias, and a private member", async () => {
  const app = [
    'import { formatTotal as show } from "./total";',
    "export class App {",
    "  #dispatch() {}",
    "  run() {",
    "    show(1);",
    "    show(2); this.#dispatch();",
    "  }",
    "}",
  ];
  const hive = await busyHive({ "web/app.ts": app.join("\n"), "web/other.ts": "export function dispatch() {}\n" });
  const browser = await signedIn(hive);
  async function definitionAt(line, name) {
    const column = app[line - 1].indexOf(name) + 1;
    const page = await browser.text(`/p/shop/symbol?path=web/app.ts&line=${line}&column=${column}`);
    return /href="\/p\/shop\/source\/([^"]+)" data-certain/.exec(page)?.[1];
  }
  expect(await definitionAt(6, "show")).toBe("web/total.ts#L1");
  expect(await definitionAt(6, "dispatch")).toBe("web/app.ts#L3");
});

test("a served folder's edit on disk shows in an open page and has a diff, and other projects' hits name their ref", async () => {
  const root = repositoryWith(FILES);
  const { session } = await ingested(root);
  const hive = await openHive({ database: await session.database(await session.workspace()) });
  const services = { ...hive.services, servedFolder: await serveFolder(session) };
  await hive.ingest(folderWith({ "post.go": "package post\n" }, "blog"));
  await hive.ok("mcp_mem_kanban_create", { project: "shop", title: "Lower the tax", anchors: ["src/tax.py"] });
  const browser = await signedIn({ app: createApp({ open: () => ({ env: hive.env, services }) }) });
  const refresh = (version) => browser.get("/p/shop/board", { headers: { "if-none-match": version } });
  const version = (await refresh('"none"')).headers.get("etag");
  expect((await refresh(version)).status).toBe(304);

  writeFiles(root, { "src/tax.py": `import math\n${FILES["src/tax.py"]}` });
  expect(await (await refresh(version)).text()).toContain("Code changed");
  const [, link] = /href="([^"]+)">See the changes in 1 file/.exec(await browser.text("/p/shop/changes"));
  expect(await browser.text(link)).toMatch(/class="line added".*import.*math/);

  const found = await browser.text("/p/shop/search?q=with_tax&projects=true");
  expect(found).toContain('href="/p/shop/source/src/tax.py?ref=main#L1-L2"');
  expect(found).toContain('<option value="go">');
});
