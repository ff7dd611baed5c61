/** Times the two heaviest pages in Chromium: a file of 10,000 lines, and a board of 2,000 tasks. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { globbySync } from "globby";
import type { Page } from "playwright-core";
import { listen } from "../lib/client/cli/listen.ts";
import { Session } from "../lib/client/session.ts";
import { ingest } from "../lib/client/tools/ingest.ts";
import { FIRST_ADMIN } from "../lib/model/access.ts";
import { newToken } from "../lib/model/credentials.ts";
import { unwrap } from "../lib/model/errors.ts";
import { signInLink } from "../lib/server/auth/sessions.ts";
import { kanbanCreate } from "../lib/tools/board/kanban-create.ts";
import { invoke } from "../lib/tools/invoke.ts";
import { launchChromium } from "../test/web/chromium.ts";
import { milliseconds, report, spread } from "./speed/measure.ts";

const LINES = 10_000;
const TASKS = 2000;
const ROUNDS = 7;

/** Real code: this project's own, end to end. */
function longFile(): string {
  const sources = globbySync("lib/**/*.ts")
    .sort()
    .map((path) => readFileSync(path, "utf8"));
  return sources.join("").split("\n").slice(0, LINES).join("\n");
}

async function time(what: string, run: (round: number) => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await milliseconds(() => run(round)));
  report(what, spread(times));
}

/** Does something in the page, and waits until the result is painted. */
function painted(page: Page, script = ""): Promise<unknown> {
  return page.evaluate(`${script}; new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`);
}

const cwd = mkdtempSync(join(tmpdir(), "kairos-web-"));
writeFileSync(join(cwd, "long.ts"), longFile());
const session = new Session({ cwd, direct: true, env: {} });
const { project } = unwrap(await session.call(ingest, {}));
const services = await session.services(await session.workspace());
for (let n = 0; n < TASKS; n++) {
  const task = { project, title: `Task ${n}`, anchors: n % 10 === 0 ? ["long.ts"] : [] };
  unwrap(await invoke(kanbanCreate, task, { services, caller: FIRST_ADMIN }));
}

const token = newToken();
const server = await listen({
  env: { KAIROS_ADMIN_TOKEN: token, KAIROS_LOG: "error" },
  services,
  host: "127.0.0.1",
  port: 0,
});
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(await signInLink(services, server.url, token));
  const load = (path: string) => () => page.goto(`${server.url}/p/${project}/${path}`).then(() => painted(page));

  await time("Open the file", load("source/long.ts"));
  await time("Jump to a far line", (round) => painted(page, `location.hash = "L${LINES - 1300 * round}"`));
  await time("Open the board", load("board"));
  await time("Move a card", async (round) => {
    await page.locator("[data-status=todo] .card a").first().press("Shift+ArrowRight");
    await page.locator("[data-status=doing] .card").nth(round).waitFor();
  });
} finally {
  await browser.close();
  await server.close();
  rmSync(cwd, { recursive: true });
}
