import sql from "sql-template-tag";
import { expect, onTestFinished, test } from "vitest";
import { DAY, HOUR } from "../../lib/model/time.ts";
import { signInLink } from "../../lib/server/auth/sessions.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { CLI, startProcess } from "../support/cli.ts";
import { folderWith } from "../support/files.ts";
import { ADMIN_TOKEN, openHive } from "../support/hive.ts";
import { busyHive, everyPage, FILES, signedIn, visitor } from "./workspace.ts";

const statusOf = async (browser, path = "/p/shop/board") => (await browser.get(path)).status;
const totalOf = async (hive) => (await hive.ok("mcp_mem_kanban_stats", { project: "shop" })).total;

test("every page sends a stranger to sign in, and then back", async () => {
  const hive = await busyHive();
  const browser = visitor(hive.app.request);
  for (const path of everyPage(hive)) {
    const response = await browser.get(path);
    expect([response.status, await response.text()]).toEqual([302, ""]);
    expect(response.headers.get("location")).toBe(`/sign-in?${new URLSearchParams({ next: path })}`);
  }
  const entered = await browser.post("/sign-in?next=%2Fp%2Fshop%2Fboard", { token: ` ${hive.tokens.reader}\r\n` });
  expect(entered.headers.get("location")).toBe("/p/shop/board");
  expect(entered.headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Lax/);
  expect(await statusOf(browser)).toBe(200);
});

test.each(["//elsewhere.example", "/\\elsewhere.example", "https://elsewhere.example", "/\t/elsewhere.example"])(
  "signing in does not lead on to %j",
  async (next) => {
    const browser = visitor((await openHive()).app.request);
    const response = await browser.post(`/sign-in?${new URLSearchParams({ next })}`, { token: ADMIN_TOKEN });
    expect(response.headers.get("location")).toBe("/");
  },
);

test("a wrong token and a CI token are refused, each with its reason", async () => {
  const hive = await busyHive();
  const ci = await hive.token("builder", "ci");
  for (const [token, status, reason] of [
    ["khv_wrong", 401, "not valid here"],
    [ci, 403, "reads nothing"],
  ]) {
    const byForm = await visitor(hive.app.request).post("/sign-in", { token });
    const byHeader = await hive.app.request("/p/shop", { headers: { authorization: `Bearer ${token}` } });
    for (const response of [byForm, byHeader]) {
      expect([response.status, response.headers.get("set-cookie")]).toEqual([status, null]);
      expect(await response.text()).toContain(reason);
    }
  }
});

test("over HTTPS the cookie is secure and bound to the host", async () => {
  const hive = await openHive({ env: { KAIROS_PUBLIC_URL: "https://hive.example" } });
  const response = await visitor(hive.app.request).post("/sign-in", { token: ADMIN_TOKEN });
  expect(response.headers.get("set-cookie")).toMatch(/^__Host-kairos_session=.*Secure/);
});

test("neither the database nor the cookie holds the token, nor the database the cookie", async () => {
  const hive = await busyHive();
  const secret = (await signedIn(hive, hive.tokens.member)).cookies.get("kairos_session");
  const rows = await hive.db.read(sql`SELECT * FROM web_passes`);
  expect(rows).toHaveLength(1);
  expect(JSON.stringify([rows, secret])).not.toContain(hive.tokens.member);
  expect(JSON.stringify(rows)).not.toContain(secret);
});

test("a session ends with its token: revoked, expired, replaced or reissued under the same name", async () => {
  const hive = await busyHive();
  const brief = await hive.token("brief", "member", { expires: "1h" });
  const browsers = await Promise.all([hive.tokens.member, brief, ADMIN_TOKEN].map((token) => signedIn(hive, token)));
  const statuses = () => Promise.all(browsers.map((browser) => statusOf(browser)));
  expect(await statuses()).toEqual([200, 200, 200]);
  await hive.ok("kairos_token_revoke", { name: "writer" });
  await hive.token("writer", "member");
  expect(await statuses()).toEqual([302, 200, 200]);
  hive.now += HOUR;
  expect(await statuses()).toEqual([302, 302, 200]);
  hive.env.KAIROS_ADMIN_TOKEN = "another-admin-token";
  expect(await statuses()).toEqual([302, 302, 302]);
});

test("signing out ends the session for a copy of its cookie too, and an old session is swept", async () => {
  const hive = await busyHive();
  const [leaver, idler] = [await signedIn(hive), await signedIn(hive)];
  const copy = leaver.cookies.get("kairos_session");
  await leaver.submit("/sign-out", {});
  leaver.cookies.set("kairos_session", copy);
  expect([await statusOf(leaver), await statusOf(idler)]).toEqual([302, 200]);
  hive.now += 30 * DAY;
  expect(await statusOf(idler)).toBe(302);
  expect((await sweep(hive.services, 1)).removed.web_sessions).toBe(1);
});

test("a sign-in link works for one browser, for an hour, and is no session", async () => {
  const hive = await openHive();
  const newLink = () => signInLink(hive.services, "http://localhost", ADMIN_TOKEN);
  const [link, late] = [await newLink(), await newLink()];
  const browsers = Array.from({ length: 5 }, () => visitor(hive.app.request));
  browsers[0].cookies.set("kairos_session", new URL(link).searchParams.get("code"));
  expect(await statusOf(browsers[0], "/projects")).toBe(302);
  await hive.app.request(link, { method: "HEAD" });

  const statuses = await Promise.all(browsers.map((browser) => statusOf(browser, link)));
  expect(statuses.toSorted()).toEqual([303, 401, 401, 401, 401]);
  expect(await statusOf(browsers[statuses.indexOf(303)], link)).toBe(303);
  hive.now += HOUR;
  expect(await visitor(hive.app.request).text(late)).toContain("used or has expired");
});

test("kairos serve prints a link that opens the project", async () => {
  const server = await startProcess(process.execPath, [CLI, "serve", "--port", "0"], { cwd: folderWith(FILES) });
  onTestFinished(() => server.close());
  await expect.poll(server.output, { timeout: 60_000 }).toContain("Ctrl+C");
  const browser = visitor((path, init) => fetch(new URL(path, server.url), init));
  await browser.get(/\S+sign-in\?code=\w+/.exec(server.output())[0]);
  expect((await browser.get("/")).headers.get("location")).toBe("/p/shop");
  expect(await browser.text("/p/shop/source/src/tax.py")).toContain("with_tax");
});

test("a form needs its own session's CSRF field and origin, and a bearer header needs neither", async () => {
  const hive = await busyHive();
  const [browser, other] = [await signedIn(hive), await signedIn(hive)];
  const post = async (fields, headers) =>
    (await browser.post("/p/shop/board", { title: "X", ...fields }, headers)).status;
  expect(await post({})).toBe(403);
  expect(await post({ csrf: await other.csrf() })).toBe(403);
  expect(await post({ csrf: await browser.csrf() }, { origin: "https://elsewhere.example" })).toBe(403);
  expect(await totalOf(hive)).toBe(3);
  expect(await post({ csrf: await browser.csrf() })).toBe(303);
  browser.cookies.clear();
  expect(await post({})).toBe(401);
  expect(await post({}, { authorization: `Bearer ${ADMIN_TOKEN}` })).toBe(303);
  expect(await totalOf(hive)).toBe(5);
});

test("a cookie opens no other door", async () => {
  const browser = await signedIn(await busyHive());
  expect((await browser.get("/api/v1/tools/kairos_status", { method: "POST", body: "{}" })).status).toBe(401);
});

test("pages hold each role to what its tools allow", async () => {
  const hive = await busyHive();
  const [reader, member] = [await signedIn(hive, hive.tokens.reader), await signedIn(hive, hive.tokens.member)];
  expect(await member.text("/p/shop/board")).toContain("New task");
  expect(await reader.text("/p/shop/board")).not.toMatch(/New task|draggable="true"|\/admin\//);
  const refused = await Promise.all([
    reader.submit("/p/shop/board", { title: "X" }),
    reader.submit(`/p/shop/tasks/${hive.tasks.blocked}/move`, { status: "done" }),
    reader.submit("/p/shop/memory", { type: "note", content: "X" }),
    member.get("/admin/tokens"),
    member.get("/admin/members"),
    member.submit("/admin/tokens", { name: "mine", role: "admin" }),
  ]);
  expect(refused.map(({ status }) => status)).toEqual(Array(6).fill(403));
  expect(await member.text("/admin/activity")).not.toContain("viewer");
});

test("a token for one project sees nothing of another, and a mistyped address makes no project", async () => {
  const hive = await busyHive();
  await hive.ok("kairos_project_create", { name: "blog" });
  const browser = await signedIn(hive, await hive.token("blogger", "member", { project: ["blog"] }));
  expect(await browser.text("/projects")).not.toContain("shop");
  for (const path of everyPage(hive).filter((page) => page.startsWith("/p/")))
    expect(await statusOf(browser, path)).toBe(404);
  expect(await statusOf(browser, `/p/blog/tasks/${hive.tasks.held}`)).toBe(404);
  expect((await (await signedIn(hive)).submit("/p/shpo/board", { title: "X" })).status).toBe(404);
  expect((await hive.ok("kairos_project_list")).projects).toHaveLength(2);
});

test("a signed-in visitor is not asked to sign in, and an unknown address gives a browser a page", async () => {
  const browser = await signedIn(await busyHive());
  expect((await browser.get("/sign-in?next=/p/shop")).headers.get("location")).toBe("/p/shop");
  expect((await browser.get("/login")).headers.get("location")).toBe("/sign-in");
  const asPage = await browser.text("/dashboard", { headers: { accept: "text/html" } });
  expect(asPage).toMatch(/no page at this address.*Go to the start/);
  expect(JSON.parse(await browser.text("/dashboard")).code).toBe("not_found");
});

test("signing out works from an old tab and under a rate limit, and not from another site", async () => {
  const hive = await busyHive();
  const browser = await signedIn(hive);
  const old = await browser.csrf();
  await browser.post("/sign-in", { token: ADMIN_TOKEN });
  expect((await browser.post("/sign-out", {}, { origin: "https://elsewhere.example" })).status).toBe(403);
  hive.env.KAIROS_RATE_LIMIT = "1";
  expect(await statusOf(browser)).toBe(429);
  for (const _ of ["signed in", "signed out already"])
    expect((await browser.post("/sign-out", { csrf: old })).headers.get("location")).toBe("/sign-in");
  expect(await hive.db.read(sql`SELECT * FROM web_passes`)).toEqual([]);
});

test("no link on any page is dead, for an admin who is limited to projects or is not", async () => {
  const hive = await busyHive();
  await hive.ok("mcp_mem_kanban_move", { task_id: hive.tasks.marked, new_status: "done" });
  await hive.ok("mcp_mem_kanban_quick", { title: "Elsewhere", project: "blog" });
  await hive.ok("kairos_project_delete", { name: "blog", confirm: true });
  for (const token of [ADMIN_TOKEN, await hive.token("lead", "admin", { project: ["shop"] })]) {
    const browser = await signedIn(hive, token);
    const pages = await Promise.all(
      ["/admin/activity", "/p/shop", "/p/shop/connect"].map((page) => browser.text(page)),
    );
    const links = new Set([...pages.join("").matchAll(/<a[^>]* href="(\/[^"]*)"/g)].map(([, href]) => href));
    expect(links).toContain(`/p/shop/tasks/${hive.tasks.marked}`);
    for (const link of links) expect(await statusOf(browser, link.replaceAll("&amp;", "&")), link).toBe(200);
  }
});
