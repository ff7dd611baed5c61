import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { signInLink } from "../../lib/server/auth/sessions.ts";
import { CHROMIUM, launchChromium, NO_CHROMIUM } from "./chromium.ts";
import { busyHive } from "./workspace.ts";

/** These only stop a hang, and say which step it was. */
const STEP_TIMEOUT = 20_000;

const skipped = !CHROMIUM && process.env.CI !== "true";
let browser;

export function describeInChromium(name, tests) {
  if (skipped) process.stderr.write(`\nSKIPPED: browser tests of ${name}. ${NO_CHROMIUM}\n\n`);
  describe.skipIf(skipped)(name, () => {
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterAll(() => browser?.close());
    tests();
  });
}

/** What a person does in a tab. */
function actionsOn(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const box = (name) => page.getByRole("textbox", { name, exact: true });
  return {
    page,
    button,
    box,
    click: (name) => button(name).click(),
    follow: (name) => page.getByRole("link", { name, exact: true }).first().click(),
    fill: (name, text) => box(name).fill(text),
    sees: (text) => page.getByText(text).first().waitFor(),
    notice: (text) => page.getByRole("status").getByText(text).waitFor(),
    card: (column, title) => page.getByRole("region", { name: column }).getByRole("link", { name: title }),
    async pick(name, typed, option) {
      await page.getByRole("combobox", { name, exact: true }).fill(typed);
      await page.getByRole("option", { name: option }).first().click();
    },
    /** Clicks where a name is drawn on a line of a file. */
    async clickName(line, name) {
      await page.waitForLoadState();
      const at = await page.locator(`#L${line} code`).evaluate((code, wanted) => {
        const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
        while (texts.nextNode() && !texts.currentNode.data.includes(wanted));
        const range = new Range();
        range.setStart(texts.currentNode, texts.currentNode.data.indexOf(wanted) + 1);
        range.collapse(true);
        return range.getBoundingClientRect().toJSON();
      }, name);
      await page.mouse.click(at.x, at.y + at.height / 2);
    },
    /** A tab refreshes when it comes into view, which saves waiting for its timer. */
    refresh: () => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange"))),
  };
}

/** A browser on this server. A script error, a blocked resource or a request to another host fails the test. */
export async function tabOn(url, options = {}) {
  const context = await browser.newContext({
    baseURL: url,
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(STEP_TIMEOUT);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  context.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return { ...actionsOn(await context.newPage()), anotherTab: async () => actionsOn(await context.newPage()) };
}

/** A tab on a busy workspace. `path` may be a function of that workspace, and may change it first. */
export async function open(path, { files, role = "admin", signedOut } = {}) {
  const hive = await busyHive(files);
  const url = await hive.serve();
  const tab = await tabOn(url);
  if (!signedOut) {
    await tab.page.request.get(await signInLink(hive.services, url, hive.tokens[role]), { maxRedirects: 0 });
  }
  await tab.page.goto(typeof path === "function" ? await path(hive) : path);
  return {
    ...tab,
    hive,
    task: async (task_id) => (await hive.call("mcp_mem_kanban_get", { task_id })).task,
    /** An agent at work on the same board. */
    agent: (name, args) => hive.ok(name, { agent_id: "helper", ...args }, hive.tokens.member),
  };
}
