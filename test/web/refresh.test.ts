import { expect, test } from "vitest";
import { writeFiles } from "../support/files.ts";
import { describeInChromium, open } from "./tab.ts";

const move = "mcp_mem_kanban_move";

describeInChromium("pages that stay up to date", () => {
  test("every part of the catchup and the overview follows the server", async () => {
    const { hive, page, agent, refresh, sees } = await open("/p/shop/catchup");
    const recommended = page.locator(".callout a");
    await agent(move, { task_id: hive.tasks.marked, new_status: "done" });
    await agent(move, { task_id: hive.tasks.held, new_status: "done", force: true });
    await refresh();
    await recommended.getByText("Print a receipt").waitFor();

    await page.goto("/p/shop");
    await page.getByText("1 skipped file").click();
    writeFiles(hive.root, { ".env.local": "KEY=2\n" });
    await hive.ingest(hive.root);
    await hive.ingest(hive.root, { ref: "pr/7" });
    await refresh();
    await sees(".env.local");
    expect(await page.locator(".top .menu a").allTextContents()).toEqual(["main", "pr/7"]);
  });

  test("a refresh keeps a tick, the focus and a note, until an agent finishes the task", async () => {
    const { hive, page, agent, box, fill, refresh, sees } = await open((hive) => `/p/shop/tasks/${hive.tasks.held}`);
    const task_id = hive.tasks.held;
    const override = page.getByRole("checkbox", { name: "Override the claim" });
    await fill("Add a note", "Half a thought");
    await override.check();
    await agent("mcp_mem_kanban_update", { task_id, note: "From the agent", context: "New context" });
    await refresh();
    await sees("From the agent");
    expect([await override.isChecked(), await page.locator(":focus").getAttribute("name")]).toEqual([true, "force"]);
    expect(await box("Add a note").inputValue()).toBe("Half a thought");

    await agent(move, { task_id, new_status: "doing", force: true });
    await refresh();
    await sees("Override the claim of writer/helper");
    expect(await override.isChecked()).toBe(false);

    await agent(move, { task_id, new_status: "done" });
    await refresh();
    await sees("This task is finished");
    expect(await page.getByRole("main").getByRole("button").allTextContents()).toEqual(["Remove"]);
    expect(await box("Your note, which was not sent").inputValue()).toBe("Half a thought");
  });

  test("neither a selection nor a request that hangs stops the board, and trouble is shown", async () => {
    const { hive, page, agent, card, notice } = await open("/p/shop/board");
    await page.getByText("Drag a card").evaluate((hint) => getSelection().selectAllChildren(hint));
    // The request's own timer is shortened, so that the test need not wait for it.
    await page.evaluate(() => {
      const { timeout } = AbortSignal;
      AbortSignal.timeout = (ms) => timeout.call(AbortSignal, window.isHanging ? 50 : ms);
      window.isHanging = true;
    });
    await page.route("**/board", () => {});
    await notice("may be out of date");
    await page.unroute("**/board");
    await page.evaluate("isHanging = false");
    await agent(move, { task_id: hive.tasks.blocked, new_status: "review" });
    await card("Review", "Print a receipt").waitFor();
    expect(await page.evaluate("String(getSelection())")).toContain("Drag a card");
    expect(await page.locator("#stale").textContent()).toBe("");
  });

  test("after Back, dropdowns and lists are those of the address", async () => {
    const { page, click, fill, follow, notice } = await open("/p/shop/search?q=total");
    await page.getByLabel("Language").selectOption("python");
    await page.waitForURL(/language=python/);
    await page.goBack();
    expect(await page.getByLabel("Language").inputValue()).toBe("");

    await page.goto("/p/shop/board?q=receipt");
    await click("New task");
    await fill("Title", "Another");
    await click("Create task");
    await notice("Created");
    await follow("Memory");
    await page.waitForURL(/memory/);
    await page.goBack();
    expect(page.url()).toContain("q=receipt");
    expect(await page.locator(".card > a").allTextContents()).toEqual(["Print a receipt"]);
  });
});
