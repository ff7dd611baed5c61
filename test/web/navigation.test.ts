import { expect, test } from "vitest";
import { folderWith, writeFiles } from "../support/files.ts";
import { describeInChromium, open } from "./tab.ts";
import { FILES } from "./workspace.ts";

const OTHER_TOTAL = {
  "src/order.py":
    "class Order:\n    def total(self):\n        return 0\n\n\ndef show(thing):\n    return thing.total()\n",
};

describeInChromium("finding one's way in code", () => {
  test("a name leads to its own definition and references, and a guess is called one", async () => {
    const { page, clickName, follow, sees } = await open("/p/shop/source/src/cart.py", { files: OTHER_TOTAL });
    await clickName(14, "total");
    await follow("Go to definition");
    await page.waitForURL(/cart\.py.*#L9$/);
    await clickName(5, "with_tax");
    await follow("Go to definition");
    await page.waitForURL(/tax\.py.*#L1$/);
    await clickName(1, "with_tax");
    await follow("Find references");
    await sees("References to with_tax");
    expect(await page.locator(".hit .line .tag").allTextContents()).toEqual(["import", "call", "definition"]);

    await page.keyboard.press("t");
    await page.keyboard.type("ordr:7\n");
    await page.waitForURL(/order\.py.*#L7$/);
    await clickName(7, "total");
    await sees("cannot tell whether any is meant");
    expect(await page.locator(".symbol li .mono").allTextContents()).toEqual(["Order.total", "Cart.total"]);
  });

  test("the ref outlasts the board, and chosen lines outlast a change of ref and become a task", async () => {
    const { hive, page, click, fill, follow, notice } = await open(async (hive) => {
      await hive.ingest(hive.root, { ref: "pr/7" });
      return "/p/shop/source/src/cart.py?ref=pr/9#L9-L10";
    });
    await follow("Try the default ref");
    await page.locator("#L10.chosen").waitFor();
    await page.locator(".top .menu summary").click();
    await follow("pr/7");
    await page.waitForURL(/ref=pr%2F7#L9-L10$/);
    await click("New task on lines 9–10");
    await fill("Title", "Explain these lines");
    await click("Create task");
    await notice("Created");
    await page.locator(".anchored").getByText("Explain these lines").waitFor();
    expect(await page.locator(".chosen").count()).toBe(2);
    const { tasks } = await hive.ok("mcp_mem_kanban_list", { containing: "Explain" });
    expect(tasks[0].anchors).toMatchObject([{ ref: "pr/7", path: "src/cart.py", start_line: 9, end_line: 10 }]);
    for (const name of ["Board", "Memory", "Source"]) await follow(name);
    await page.waitForURL(/source\?ref=pr%2F7$/);
  });

  test("a search takes a pattern across projects, or a whole report that outlasts Back", async () => {
    const { page, click, fill, follow, sees } = await open(async (hive) => {
      await hive.ingest(folderWith({ "post.py": "def with_title(post):\n    pass\n" }, "blog"));
      return "/p/shop/search?q=def+with_%5Cw%2B";
    });
    await follow("Regex");
    await page.getByLabel("All projects").click();
    await sees("every project");
    expect(await page.locator("mark").allTextContents()).toEqual(["def with_title", "def with_tax"]);
    await follow("post.py");
    await page.waitForURL(/p\/blog\/source\/post\.py/);

    await page.goto("/p/shop/explore");
    await fill("Bug report", 'Wrong price\n  File "/app/src/tax.py", line 2, in with_tax\nTypeError: bad operand');
    await click("Find the code");
    const best = page.locator(".hit").first();
    expect(await best.textContent()).toMatch(/with_tax.*return amount \* 1\.2.*Used by.*Cart\.total/s);
    await best.getByRole("link").first().click();
    await page.waitForURL(/tax\.py/);
    await page.goBack();
    await best.getByText("Used by").waitFor();
  });

  test("the changes page follows two agents into the same function", async () => {
    const { hive, page, follow, refresh, sees } = await open("/p/shop/changes");
    await sees("No work is in progress");
    writeFiles(hive.root, { "src/cart.py": FILES["src/cart.py"].replace("item.price", "item.cost") });
    await hive.ingest(hive.root, { ref: "pr/7" });
    writeFiles(hive.root, {
      "src/cart.py": FILES["src/cart.py"].replace("item.price", "item.cents"),
      "src/tax.py": "RATE = 1.2\n",
      "package.json": '{ "name": "shop" }\n',
    });
    await hive.ingest(hive.root, { ref: "pr/8" });
    await refresh();
    await sees("Git would not merge them");
    await follow("pr/8");
    const panel = (title) => page.locator(".panel", { has: page.getByRole("heading", { name: title }) }).textContent();
    expect(await page.getByRole("region", { name: "Verdict" }).textContent()).toMatch(/This breaks \d uses/);
    expect(await panel("Dangling uses")).toMatch(/src\/cart\.py:10.*with_tax/);
    expect(await panel("Overlaps")).toMatch(/Cart\.total.*pr\/7/);
    expect(await page.locator("[id='file-src/cart.py'] :is(.added, .removed)").allTextContents()).toEqual([
      expect.stringMatching(/^10−.*item\.price/),
      expect.stringMatching(/^10\+.*item\.cents/),
    ]);
    expect(await page.locator("[id='file-package.json'] .diff .added").textContent()).toContain('"name": "shop"');

    await page.goto("/p/shop/changes?ref=pr/8&path=package.json");
    await page.locator(".top .menu summary").click();
    await follow("pr/7");
    await sees("package.json has not changed on pr/7");
  });

  test("keys do what they should: on a dropdown, and for a reader, beside a very long agent id", async () => {
    const { page, card } = await open(
      async (hive) => {
        const claim = { task_id: hive.tasks.held, new_status: "doing", force: true, agent_id: "a".repeat(100) };
        await hive.ok("mcp_mem_kanban_move", claim);
        await hive.ok("mcp_mem_kanban_move", { task_id: hive.tasks.blocked, new_status: "review" });
        return "/p/shop/trace?term=with_tax";
      },
      { role: "reader" },
    );
    await page.getByLabel("Depth").press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    expect([page.url(), await page.locator(":focus").inputValue()]).toEqual([expect.stringMatching(/with_tax$/), "3"]);
    await page.keyboard.press("Enter");
    await page.waitForURL(/depth=3/);

    await page.goto("/p/shop/board");
    await card("Review", "Print a receipt").press("Shift+ArrowRight");
    await page.goto("/p/shop/catchup");
    const title = await page.locator(".rows a", { hasText: "Round the total" }).boundingBox();
    expect(title.height).toBeLessThan(30);
  });
});
