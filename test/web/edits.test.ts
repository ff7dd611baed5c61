import { expect, test } from "vitest";
import { DAY } from "../../lib/model/time.ts";
import { writeFiles } from "../support/files.ts";
import { describeInChromium, open } from "./tab.ts";
import { FILES } from "./workspace.ts";

const taskPage = (which) => (hive) => `/p/shop/tasks/${hive.tasks[which]}`;
const update = "mcp_mem_kanban_update";

describeInChromium("editing while agents work", () => {
  test("a task's dialog starts from what is stored, shows a clash, and forgets what was cancelled", async () => {
    const { hive, page, agent, task, box, click, fill, pick, notice, sees } = await open(taskPage("marked"));
    const { marked: task_id, held, blocked } = hive.tasks;
    await click("Edit");
    await fill("Title", "Cancelled");
    await click("Cancel");

    await agent(update, { task_id, context: "First", depends_on: [held] });
    await click("Edit");
    expect(await box("Context").inputValue()).toBe("First");
    await fill("Context", "First, and mine");
    await pick("Depends on", "receipt", "Print a receipt");
    const { task: third } = await agent("mcp_mem_kanban_quick", { title: "Third" });
    await agent(update, { task_id, context: "First, and the agent's", priority: "high", depends_on: [held, third.id] });
    await click("Save");
    await sees("Changed meanwhile to: First, and the agent's");
    expect((await task(task_id)).context).toBe("First, and the agent's");
    expect(await box("Context").inputValue()).toBe("First, and mine");
    expect(await page.getByLabel("Priority").inputValue()).toBe("high");

    await fill("Context", "\nBoth\nof ours");
    await click("Save");
    await notice("Saved");
    const saved = await task(task_id);
    expect(saved).toMatchObject({
      context: "\nBoth\nof ours",
      priority: "high",
      depends_on: [held, third.id, blocked],
    });
    expect(saved.title).not.toBe("Cancelled");
  });

  test("a memory's dialog shows a clash, and an entry that has just been edited is not deleted", async () => {
    const { hive, agent, box, click, fill, notice, sees } = await open("/p/shop/memory");
    const entries = async () => (await hive.ok("mcp_memory_query", { type: "decision" })).entries;
    const [{ id }] = await entries();
    await agent("mcp_memory_update", { id, content: "Cents" });
    await click("Edit");
    expect(await box("Content").inputValue()).toBe("Cents");
    await fill("Content", "Cents, mine");
    await agent("mcp_memory_update", { id, content: "Cents, theirs", tags: ["money"] });
    await click("Save");
    await sees("Changed meanwhile to: Cents, theirs");
    await click("Save");
    await notice("Saved");
    expect(await entries()).toMatchObject([{ content: "Cents, mine", tags: ["money"] }]);

    await click("Delete");
    await sees("No agent will recall it");
    await agent("mcp_memory_update", { id, content: "Worth keeping" });
    await click("Delete for good");
    await sees("so it was not deleted");
    expect(await entries()).toHaveLength(1);
  });

  test("no access is granted by a cancelled choice or an old page", async () => {
    const { hive, page, click, fill, notice, sees } = await open("/admin/members");
    const member = async () => (await hive.ok("kairos_member_list")).members[0];
    await click("Edit");
    await page.getByLabel("Role").selectOption("admin");
    await click("Cancel");
    await click("Edit");
    await fill("Projects", "shop, blog");
    await click("Save");
    await notice("Saved");
    expect(await member()).toMatchObject({ role: "member", projects: ["shop", "blog"] });

    await click("Edit");
    await page.getByLabel("Role").selectOption("reader");
    await hive.ok("kairos_member_update", { name: "reviewer", project: ["shop"] });
    await click("Save");
    await sees("Someone else changed this");
    await click("Save");
    await page.getByRole("cell", { name: "reader" }).waitFor();
    expect(await member()).toMatchObject({ role: "reader", projects: ["shop"] });

    await page.goto("/admin/tokens");
    await page.getByRole("row", { name: "writer" }).getByRole("button", { name: "Revoke" }).click();
    await sees("Revoke writer?");
    await hive.ok("kairos_token_revoke", { name: "writer" });
    const replacement = await hive.token("writer", "member");
    await click("Revoke token");
    await sees("changed or replaced");
    await hive.ok("kairos_status", {}, replacement);
  });

  test("adding an anchor leaves the others as they are, and changed code is accepted on purpose", async () => {
    const { hive, task, click, pick, notice, page } = await open(async (hive) => {
      await hive.ingest(hive.root, { ref: "pr/7" });
      const task_id = hive.tasks.held;
      await hive.ok(update, { task_id, add_anchors: ["web/total.ts"] });
      await hive.ok(update, { task_id, add_anchors: ["src/tax.py"], ref: "pr/7" });
      writeFiles(hive.root, { "src/cart.py": `${FILES["src/cart.py"]}# More\n`, "web/total.ts": null });
      await hive.ingest(hive.root);
      return taskPage("held")(hive);
    });
    const anchors = async () =>
      (await task(hive.tasks.held)).anchors.map(({ name, path, ref, state }) => `${name ?? path} ${ref} ${state}`);
    await click("Edit");
    await pick("Anchors", "checko", "checkout");
    await click("Save");
    await notice("Saved");
    const kept = ["src/tax.py pr/7 current", "checkout main current"];
    expect(await anchors()).toEqual(["src/cart.py main changed", "web/total.ts main gone", ...kept]);
    await click("Accept the change to src/cart.py");
    await page.getByText("Code changed").first().waitFor({ state: "detached" });
    await click("Remove the anchor to web/total.ts");
    await page.getByText("Code gone").first().waitFor({ state: "detached" });
    expect((await anchors()).sort()).toEqual(["src/cart.py main current", ...kept].sort());
  });

  test("a draft outlasts a move and Back, and a retry after a lost reply makes no second task", async () => {
    const { hive, page, card, box, click, fill, pick, notice, sees } = await open("/p/shop/board");
    await click("New task");
    await fill("Title", "Accept coupons");
    await pick("Depends on", "round", "Round the total");
    await box("Title").press("Escape");
    await card("Todo", "Print a receipt").press("Shift+ArrowRight");
    await notice("Moved");
    await card("Doing", "Print a receipt").click();
    await sees("Add a note");
    await page.goBack();
    await click("New task");
    expect(await box("Title").inputValue()).toBe("Accept coupons");

    const loseReply = async (route) => {
      if (route.request().method() !== "POST") return route.continue();
      await route.fetch({ maxRedirects: 0 });
      await route.abort();
    };
    await page.route("**/board", loseReply);
    await click("Create task");
    await sees("may or may not be saved");
    await page.unroute("**/board");
    await click("Create task");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    const { tasks } = await hive.ok("mcp_mem_kanban_list", { containing: "coupons" });
    expect(tasks).toMatchObject([{ depends_on: [hive.tasks.held] }]);
    await click("New task");
    expect(await box("Title").inputValue()).toBe("");
  });

  test("keyboard moves that are quicker than the server all count, and a refused one is undone", async () => {
    const { hive, page, card, task, notice } = await open("/p/shop/board");
    let answer;
    const answering = new Promise((resolve) => {
      answer = resolve;
    });
    await page.route("**/move", (route) => answering.then(() => route.continue()));
    await card("Todo", "Print a receipt").focus();
    await page.keyboard.press("Shift+ArrowRight");
    await page.keyboard.press("Shift+ArrowRight");
    answer();
    await notice("to Review");
    expect((await task(hive.tasks.blocked)).status).toBe("review");
    expect(await page.locator(":focus").textContent()).toBe("Print a receipt");

    await card("Doing", "Round the total").press("Shift+ArrowLeft");
    await notice("admin/rounder holds this task");
    await card("Doing", "Round the total").waitFor();
  });

  test("a new token is in view however the list is scrolled, and outlasts a click and a refresh", async () => {
    const { hive, page, click, fill, refresh } = await open(async (hive) => {
      for (let n = 0; n < 30; n++) await hive.token(`agent${n}`, "member");
      return "/admin/tokens";
    });
    await page.getByRole("row").last().scrollIntoViewIfNeeded();
    await click("New token");
    await fill("Name", "laptop");
    await click("Create token");
    const token = page.getByRole("dialog").getByText(/^khv_/);
    expect((await token.boundingBox()).y).toBeGreaterThan(0);
    await page.mouse.click(20, 600);
    await hive.token("later", "reader");
    await refresh();
    await page.getByText("later").waitFor();
    await hive.ok("kairos_status", {}, await token.textContent());
  });

  test("a held task is taken over in one step, unless it has changed hands unseen", async () => {
    const { hive, page, agent, task, click, notice } = await open(taskPage("held"));
    const task_id = hive.tasks.held;
    await page.route(
      "**/move",
      async (route) => {
        await agent("mcp_mem_kanban_move", { task_id, new_status: "doing", force: true });
        await route.continue();
      },
      { times: 1 },
    );
    await click("Take over");
    await notice("Someone else has just moved or claimed");
    await page.getByText("Override the claim of writer/helper").waitFor();
    await click("Take over");
    await notice("You now hold");
    expect((await task(task_id)).holder).toBe("admin/web");
  });

  test("a feature is split, labelled and handed on, and an expired task comes back", async () => {
    const { hive, page, agent, task, card, click, fill, follow, notice, sees, refresh } = await open(
      taskPage("marked"),
    );
    await click("Add subtask");
    await fill("Title", "Write the parser");
    await fill("Tags", "api, parser");
    await fill("Assignee", "writer/helper");
    await click("Create task");
    await sees("0 of 1 done");
    const [{ id: task_id }] = (await task(hive.tasks.marked)).subtasks;
    await follow("Board");
    await follow("#api");
    await page.waitForURL(/tag=api/);
    expect(await page.locator(".card").allTextContents()).toEqual([expect.stringContaining("For writer/helper")]);

    await page.goto(taskPage("marked")(hive));
    await agent(update, { task_id, note: "parse() returns -1" });
    await agent("mcp_mem_kanban_move", { task_id, new_status: "done" });
    await refresh();
    await sees("1 of 1 done");
    await sees("parse() returns -1");

    hive.now += 8 * DAY;
    await page.goto("/p/shop/expired");
    await page.getByRole("row", { name: "Print a receipt" }).getByRole("button", { name: "Restore" }).click();
    await notice("Restored");
    await follow("Board");
    await card("Todo", "Print a receipt").waitFor();
  });
});
