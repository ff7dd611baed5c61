import { expect, test } from "vitest";
import { HOUR } from "../../lib/model/time.ts";
import { placeOf } from "../../lib/server/web/browser/places.ts";
import { forPeople } from "../../lib/server/web/wording.ts";
import { describeInChromium, open } from "./tab.ts";

const taskPage = (which) => (hive) => `/p/shop/tasks/${hive.tasks[which]}`;

test.each([
  ["./src/a.ts", { path: "src/a.ts", lines: "" }],
  ["a.ts:146:10", { path: "a.ts", lines: "L146" }],
  ["a.ts:146-171", { path: "a.ts", lines: "L146-L171" }],
  ["a.ts:", { path: "a.ts", lines: "" }],
  ["src/a.ts#146,171", { path: "src/a.ts", lines: "L146-L171" }],
  ["src/a.ts#L146-L171", { path: "src/a.ts", lines: "L146-L171" }],
  ["C:\\dev\\shop\\src\\a.ts(146,10)", { path: "src/a.ts", lines: "L146" }],
  ["/home/ann/shop/src/a.ts:146:10:", { path: "src/a.ts", lines: "L146" }],
])("the finder reads %s as a place", (typed, place) => {
  expect(placeOf(typed, ["src/a.ts", "b.ts"])).toEqual(place);
});

test("a message for agents loses its tools and its ISO times", () => {
  const message =
    "It expired at 2026-03-04T05:06:07.000Z. Until 2026-04-04T05:06:07.000Z, mcp_mem_kanban_update with " +
    "`restore: true` brings it back whole (`kairos task update t_1 --restore`).";
  expect(forPeople(message)).toBe("It expired at 4 Mar 2026, 05:06 UTC.");
});

describeInChromium("what a person types is kept", () => {
  test("a picker takes Escape for itself, and text that was not picked is never sent as an id", async () => {
    const { hive, page, task, box, click, fill, notice } = await open(taskPage("marked"));
    const picker = page.getByRole("combobox", { name: "Depends on" });
    await click("Edit");
    await fill("Title", "Kept");
    await picker.fill("nothing is called this");
    await picker.press("Escape");
    expect(await picker.inputValue()).toBe("");
    expect(await box("Title").inputValue()).toBe("Kept");

    await picker.fill("receipt");
    await page.getByRole("option", { name: "Print a receipt" }).waitFor();
    await click("Save");
    expect(await picker.evaluate((input) => input.matches(":focus:invalid"))).toBe(true);
    await picker.press("Escape");
    await click("Save");
    await notice("Saved");
    expect(await task(hive.tasks.marked)).toMatchObject({ title: "Kept", depends_on: [] });
  });

  test("a clash shows the other time to keep a task, and picks by name; a title keeps its line break", async () => {
    const { hive, page, agent, task, click, pick, notice, sees } = await open(taskPage("marked"));
    const task_id = hive.tasks.marked;
    await agent("mcp_mem_kanban_update", { task_id, title: "Two\nlines" });
    await click("Edit");
    await page.getByLabel("Keep for").selectOption("long");
    await pick("Depends on", "receipt", "Print a receipt");
    await agent("mcp_mem_kanban_update", { task_id, duration: "permanent" });
    await click("Save");
    await sees("Changed meanwhile to: For good");
    expect(await page.locator("[data-name=depends_on] .picks").textContent()).toBe("Print a receipt");
    await click("Save");
    await notice("Saved");
    expect(await task(task_id)).toMatchObject({ title: "Two\nlines", duration: "long" });
  });

  test("a search's text goes along to another mode before it is sent", async () => {
    const { page, box, follow } = await open("/p/shop/search");
    await page.getByLabel("Query").fill("with_tax");
    await follow("Bug report");
    expect(await box("Bug report").inputValue()).toBe("with_tax");
    await box("Bug report").fill("def total");
    await follow("Text");
    expect(await page.getByLabel("Query").inputValue()).toBe("def total");
  });

  test("a lapsed claim is taken from its page, and a memory is deleted from its own address", async () => {
    const { hive, page, task, click, notice, sees } = await open((hive) => {
      hive.now += 5 * HOUR;
      return taskPage("held")(hive);
    });
    await click("Take over");
    await notice("You now hold");
    expect((await task(hive.tasks.held)).holder).toBe("admin/web");

    const [{ id }] = (await hive.ok("mcp_memory_query", { type: "decision" })).entries;
    await page.goto(`/p/shop/memory?id=${id}`);
    await click("Delete");
    await click("Delete for good");
    await page.waitForURL(/memory$/);
    await sees("Nothing is remembered yet");
  });

  test("the finder recovers from a failed load, and Back returns from a definition to its use", async () => {
    const { page, clickName, follow, sees } = await open("/p/shop/source");
    await page.route("**/suggestions/files*", (route) => route.abort());
    await page.keyboard.press("t");
    await sees("The server did not answer");
    await page.unroute("**/suggestions/files*");
    await page.keyboard.type("./src/cart.py:1:5\n");
    await page.waitForURL(/cart\.py#L1$/);
    await clickName(14, "total");
    await follow("Go to definition");
    await page.waitForURL(/#L9$/);
    await page.goBack();
    await page.waitForURL(/#L14$/);
  });
});
