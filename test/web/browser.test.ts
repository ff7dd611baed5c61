import axe from "axe-core";
import { expect, test } from "vitest";
import { describeInChromium, open } from "./tab.ts";
import { everyPage, MARKUP } from "./workspace.ts";

/** The markup is the same in both, so the second look needs only the rules that depend on styles. */
const LOOKS = [
  { colorScheme: "light", width: 1280 },
  { colorScheme: "dark", width: 360, runOnly: ["color-contrast", "link-in-text-block", "scrollable-region-focusable"] },
];

const pythonOf = (lines) => Array.from({ length: lines / 2 }, (_, n) => `def f${n}():\n    return ${n}\n`).join("");

describeInChromium("the main flows", () => {
  const isInView = (page, selector) =>
    page.waitForFunction((id) => {
      const top = document.querySelector(id)?.getBoundingClientRect().top;
      return top > 50 && top < innerHeight;
    }, selector);

  test("an agent's link leads through sign-in to its lines, and signing out leaves", async () => {
    const { hive, page, click } = await open("/p/shop/source/src/cart.py?ref=main#L9-L10", { signedOut: true });
    await page.getByLabel("Token").fill("wrong");
    await click("Sign in");
    await page.getByText("not valid here").waitFor();
    await page.getByLabel("Token").fill(hive.tokens.reader);
    await click("Sign in");
    await page.locator("#L10.chosen").waitFor();
    expect(await page.locator(".chosen code").first().textContent()).toBe("    def total(self):\n");
    expect(await page.locator(".anchored li").allTextContents()).toEqual(["Round the total", `Cents ${MARKUP}`]);
    expect(await page.evaluate("document.cookie")).toBe("");
    await click("Sign out");
    await page.waitForURL(/sign-in/);
  });

  test("a task is made, moved and finished by keyboard alone", async () => {
    const { hive, page, card, notice } = await open("/p/shop/board");
    await page.keyboard.press("c");
    await page.keyboard.type("Accept coupons\n");
    await notice("Created");
    for (const key of ["ArrowDown", "ArrowDown", "Shift+ArrowRight"]) await page.keyboard.press(key);
    await card("Doing", "Accept coupons").waitFor();
    await page.keyboard.press("Shift+ArrowRight");
    await card("Review", "Accept coupons").waitFor();
    await page.keyboard.press("Shift+ArrowRight");
    expect(await page.getByRole("dialog").textContent()).toMatch(/Accept coupons.*off the board for good/);
    expect((await hive.ok("mcp_mem_kanban_stats")).review).toBe(1);
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await notice("Finished and deleted");
    expect((await hive.ok("mcp_mem_kanban_stats")).review).toBe(0);
  });

  test("a card is dragged, and another's claim holds until it is overridden", async () => {
    const { hive, page, card, click, notice, task } = await open("/p/shop/board");
    const drag = (from, title, to) => card(from, title).dragTo(page.getByRole("region", { name: to }));
    await drag("Todo", "Print a receipt", "Doing");
    await notice("still waits for");
    expect(await task(hive.tasks.blocked)).toMatchObject({ status: "doing", holder: "admin/web" });

    await card("Doing", "Print a receipt").hover();
    await page.mouse.down();
    await page.mouse.move(600, 500, { steps: 3 });
    await page.getByText("Drop here to finish").hover();
    await page.getByText("Drop here to finish").hover();
    await page.mouse.up();
    await click("Cancel");

    await drag("Doing", "Round the total", "Review");
    await notice("admin/rounder holds this task");
    await card("Doing", "Round the total").click();
    await page.getByRole("checkbox", { name: "Override the claim" }).check();
    await click("Move to Review");
    await notice("Moved");
    expect([(await task(hive.tasks.held)).status, (await task(hive.tasks.blocked)).status]).toEqual([
      "review",
      "doing",
    ]);
  });

  test("the board follows an agent's work without losing the keyboard's place", async () => {
    const { hive, page, card, refresh } = await open("/p/shop/board");
    await card("Todo", "Print a receipt").focus();
    await hive.ok("mcp_mem_kanban_move", { task_id: hive.tasks.blocked, new_status: "review" });
    await refresh();
    await card("Review", "Print a receipt").waitFor();
    expect(await page.locator(":focus").textContent()).toBe("Print a receipt");
  });

  test("a refused edit keeps what was typed, and a saved one keeps what an agent changed meanwhile", async () => {
    const { hive, page, card, click, fill, pick, notice, task } = await open("/p/shop/board");
    const task_id = hive.tasks.marked;
    await card("Todo", MARKUP).click();
    await fill("Add a note", "From a person");
    await click("Edit");
    await fill("Context", "\nTwo\nlines");
    await hive.ok("mcp_mem_kanban_update", { task_id, priority: "high", title: "Renamed" });
    await pick("Anchors", "Cart.nothing", "Cart.nothing as typed");
    await click("Save");
    expect(await page.getByRole("alert").textContent()).toContain("Cart.nothing");
    await page.getByRole("checkbox", { name: "Cart.nothing" }).uncheck();
    await pick("Anchors", "tax.py", "src/tax.py file");
    await click("Save");
    await notice("Saved");
    await click("Add note");
    await notice("Note added");
    expect(await task(task_id)).toMatchObject({
      ...{ title: "Renamed", priority: "high", context: "\nTwo\nlines", anchors: [{ path: "src/tax.py" }] },
      notes: expect.arrayContaining([expect.objectContaining({ text: "From a person", agent: "admin/web" })]),
    });
  });

  test("a search leads to a trace, whose boxes open the source", async () => {
    const { page } = await open("/p/shop/board");
    await page.keyboard.press("/");
    await page.getByRole("searchbox").fill("with_tax");
    await page.getByLabel("Language").selectOption("python");
    await page.waitForURL(/q=with_tax.*language=python/);
    expect(await page.locator("mark").first().textContent()).toBe("with_tax");
    await page.locator(".hit").getByRole("link", { name: "Trace" }).first().click();
    await page.locator(".node", { hasText: "Cart.total" }).click();
    await page.waitForURL(/source\/src\/cart\.py.*#L10$/);
    await page.locator("#L13 > a").click({ modifiers: ["Shift"] });
    expect([new URL(page.url()).hash, await page.locator(".chosen").count()]).toEqual(["#L10-L13", 4]);
  });

  test("a link into a long file scrolls to its line, on whichever page that is", async () => {
    const files = { "big.py": pythonOf(10_000), "huge.txt": "line\n".repeat(20_500) };
    const { page } = await open("/p/shop/source/big.py#L9901", { files });
    await isInView(page, "#L9901");
    expect(await page.locator("#L9901 code").textContent()).toBe("def f4950():\n");
    await page.locator('.outline [href="#L201"]').click();
    await isInView(page, "#L201");
    await page.goto("/p/shop/source/huge.txt#L20400", { waitUntil: "commit" });
    await isInView(page, "#L20400");
  });

  test("a memory is added, edited and deleted", async () => {
    const { hive, click, fill, notice } = await open("/p/shop/memory?type=decision");
    const decisions = async () => (await hive.ok("mcp_memory_query", { type: "decision" })).entries;
    await click("Delete");
    await click("Delete for good");
    await notice("Deleted");
    await click("Add to memory");
    await fill("Content", "Prices include tax");
    await fill("Tags", "money, tax");
    await click("Remember");
    await notice("Remembered");
    await click("Edit");
    await fill("Content", "Prices exclude tax");
    await click("Save");
    await notice("Saved");
    expect(await decisions()).toMatchObject([{ content: "Prices exclude tax", tags: ["money", "tax"] }]);
  });

  test("an admin makes a token, copies it once and revokes it, and manages a member", async () => {
    const { hive, page, click, fill, notice } = await open("/admin/tokens");
    await click("New token");
    await fill("Name", "laptop");
    await click("Create token");
    await click("Copy the token");
    await notice("Copied");
    const token = await page.evaluate("navigator.clipboard.readText()");
    expect((await hive.call("kairos_status", {}, token)).status).toBe("ok");
    await page.reload();
    expect(await page.content()).not.toContain(token);
    await page.getByRole("row", { name: "laptop" }).getByRole("button", { name: "Revoke" }).click();
    await click("Revoke token");
    await notice("Revoked");
    expect((await hive.call("kairos_status", {}, token)).code).toBe("unauthorized");

    await page.goto("/admin/members");
    await click("Remove");
    await click("Remove member");
    await notice("Removed");
    await click("Add a member");
    await fill("Name", "tester");
    await fill("Verified email", "tester@example.com");
    await click("Add member");
    await notice("Added");
    await click("Edit");
    await fill("Projects", "shop");
    await click("Save");
    await notice("Saved");
    expect((await hive.ok("kairos_member_list")).members).toMatchObject([{ name: "tester", projects: ["shop"] }]);
  });

  test("every page passes axe, light on a desktop and dark on a phone, and none is wider than the window", async () => {
    const { hive, page, click, pick } = await open("/projects");
    const faults = [];
    async function check(name) {
      for (const { colorScheme, width, runOnly } of LOOKS) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        const { violations } = await page.evaluate((options) => window.axe.run(options), {
          runOnly,
          resultTypes: ["violations"],
        });
        faults.push(...violations.map(({ id, nodes }) => `${name} (${colorScheme}): ${id} at ${nodes[0].target}`));
        if ((await page.evaluate("document.documentElement.scrollWidth")) > width) faults.push(`${name} overflows`);
      }
    }
    await page.addInitScript(axe.source);
    for (const path of [...everyPage(hive), "/p/shop/nowhere", "/p/shop/board"]) {
      await page.goto(path);
      await check(path);
    }
    await click("New task");
    await pick("Anchors", "total", "Cart.total");
    await page.getByRole("combobox", { name: "Depends on" }).fill("r");
    await page.getByRole("option", { name: "Round" }).waitFor();
    await check("the dialog");
    await page.context().clearCookies();
    await page.goto("/sign-in");
    await check("/sign-in");
    expect(faults).toEqual([]);
  });
});
