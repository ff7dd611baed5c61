import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { DAY, MINUTE } from "../../lib/model/time.ts";
import { highlight } from "../../lib/server/web/highlight.ts";
import { marker } from "../../lib/server/web/marks.ts";
import { forPeople } from "../../lib/server/web/wording.ts";
import { kairosJson } from "../support/cli.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN, openHive } from "../support/hive.ts";
import { deploy, RUNTIMES } from "../support/runtimes.ts";
import { busyHive, everyPage, FILES, signedIn, visitor } from "./workspace.ts";

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&#39;": "'", "&amp;": "&" };
const textOf = (html) => html.replace(/<[^>]*>/g, "").replace(/&[#\w]+;/g, (entity) => ENTITIES[entity]);
const nextPage = (html, label) => textOf(new RegExp(`class="more" href="([^"]+)">[^<]*${label}`).exec(html)?.[1] ?? "");

test.each(Object.keys(RUNTIMES))(
  "on %s, a person signs in, reads coloured source and sees a graph",
  async (runtime) => {
    const server = await deploy(runtime);
    onTestFinished(server.close);
    await kairosJson(folderWith(FILES), ["ingest"], { KAIROS_URL: server.url, KAIROS_TOKEN: ADMIN_TOKEN });
    const browser = visitor((path, init) => fetch(new URL(path, server.url), init));
    await browser.post("/sign-in", { token: ADMIN_TOKEN });
    const source = await browser.text("/p/shop/source/src/cart.py");
    expect(source).toContain('<span class="hljs-keyword">class</span>');
    expect(await browser.text("/p/shop/trace?term=with_tax")).toMatch(/<svg[^>]* width="\d+.*Cart\.total/);
    await browser.submit("/p/shop/board", { title: "Made in a browser" });
    expect(await browser.text("/p/shop/board")).toContain("Made in a browser");
    const styles = await browser.get(/\/assets\/\w+\/app\.css/.exec(source)[0]);
    expect([styles.status, styles.headers.get("cache-control")]).toEqual([200, expect.stringContaining("immutable")]);
  },
);

test("every page is locked down, uncached, and shows markup as text", async () => {
  const hive = await busyHive();
  const browser = await signedIn(hive);
  const asked = ["search?q=", "trace?term=", "memory?tag=", "activity?actor=", "source/", "tasks/", "connect?client="];
  const echoing = asked.map((page) => `/p/shop/${page}${encodeURIComponent('"><img src=x>')}`);
  for (const path of [...everyPage(hive), ...echoing, "/sign-in"]) {
    if (path === "/sign-in") browser.cookies.clear();
    const response = await browser.get(path);
    expect(response.status, path).toBeLessThan(echoing.includes(path) ? 500 : 201);
    expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(response.headers.get("cache-control")).toBe("no-store");
    expect(await response.text(), path).not.toMatch(/<script>|<img|<b>|<i>| style=/);
  }
});

test("an address with a final slash leads to its page", async () => {
  const browser = await signedIn(await busyHive());
  expect((await browser.get("/p/shop/")).headers.get("location")).toBe("/p/shop");
  expect((await browser.get("/p/shop/board/?q=a")).headers.get("location")).toBe("/p/shop/board?q=a");
  expect((await browser.get("/p/shop/bored")).status).toBe(404);
});

test("a source_link opens its file, whatever the file is called", async () => {
  const hive = await busyHive({ "a b/100%25 ?x=(1)&é.txt": "Awkward total\n" });
  const browser = await signedIn(hive);
  const { hits } = await hive.ok("kairos_search", { query: "total", limit: 50 });
  expect(new Set(hits.map((hit) => hit.provenance.source_path)).size).toBe(4);
  for (const { source_link, snippet } of hits) {
    const html = await browser.text(source_link.split("#")[0]);
    expect(html).toContain(`id="${source_link.split("#")[1]}"`);
    expect(textOf(html)).toContain(snippet.split("\n")[0]);
  }
});

test("a folder lists its folders and then its files, and a skipped file says why", async () => {
  const hive = await busyHive({ "é/sub/a.txt": "a\n", "é/sub/b.txt": "b\n", "é/a.txt": "abc\n", "é.txt": "x\n" });
  expect((await hive.ok("kairos_browse", { path: "é" })).entries).toEqual([
    { name: "sub/", files: 2, size_bytes: 4 },
    { name: "a.txt", files: 1, size_bytes: 4 },
  ]);
  expect(await (await signedIn(hive)).text("/p/shop/source/.env")).toMatch(/not indexed.*secrets/);
});

test("search filters narrow the hits, and a bad query keeps the form", async () => {
  const hive = await busyHive();
  await hive.ok("kairos_well_create", { name: "front", purpose: "The pages" });
  await hive.ok("kairos_well_add_member", { name: "front", id: "web/**" });
  writeFiles(hive.root, { "src/cart.py": null, "web/total.ts": null });
  await hive.ingest(hive.root, { ref: "pr/7" });
  const browser = await signedIn(hive);
  const folders = async (filter) => {
    const links = (await browser.text(`/p/shop/search?q=total&${filter}`)).matchAll(/href="\/p\/shop\/source\/(\w+)/g);
    return [...new Set([...links].map(([, folder]) => folder))].sort();
  };
  expect(await folders("well=&language=&path=")).toEqual(["docs", "src", "web"]);
  expect(await folders("well=front")).toEqual(["web"]);
  expect(await folders("language=python")).toEqual(["src"]);
  expect(await folders("path=docs")).toEqual(["docs"]);
  expect(await folders("ref=pr/7")).toEqual(["docs"]);
  const refused = await browser.get("/p/shop/search?q=%3F%3F");
  expect([refused.status, await refused.text()]).toEqual([400, expect.stringMatching(/value="\?\?".*banner problem/)]);
});

test("errors say what happened and offer a way on", async () => {
  const hive = await busyHive();
  const browser = await signedIn(hive);
  expect(await browser.text("/p/shop/source/src/tax.py?ref=pr/9")).toMatch(/no ref &quot;pr\/9.*Try the default ref/);
  for (const hopeless of ["source/src/none.py?ref=main", "source/src/none.py?ref=pr/9", "tasks/t_none?ref=main"])
    expect(await browser.text(`/p/shop/${hopeless}`)).toMatch(/^(?!.*Try the default ref).*Not found/s);
  expect(await browser.text("/p/shop/trace?term=with_tux")).toContain("term=with_tax");
  expect(await browser.text("/p/shop/nowhere")).toContain("no page at this address");
  hive.db.driver.batch = () => Promise.reject(new Error("connection refused"));
  const down = await browser.get("/p/shop/board");
  expect([down.status, await down.text()]).toEqual([503, expect.stringContaining("is not answering")]);
});

test("an empty workspace and an empty project say what to do next", async () => {
  const hive = await openHive();
  const browser = await signedIn(hive);
  expect(await browser.text("/projects")).toContain("kairos ingest");
  await hive.ok("kairos_project_create", { name: "new" });
  for (const page of ["", "/search?q=x", "/source", "/trace"])
    expect(await browser.text(`/p/new${page}`), page).toContain("kairos ingest");
  expect(await browser.text("/p/new/board")).toContain("Add a task here");
  expect(await browser.text("/p/new/memory")).toContain("Add a decision");
  expect(await browser.text("/p/new/catchup")).toContain("No task is free");
});

test("cards mark holders, blockers, time left, stale tasks and changed code", async () => {
  const hive = await busyHive();
  const browser = await signedIn(hive);
  const card = async (id) =>
    textOf(new RegExp(`<a id="task-${id}".*?</li>`).exec(await browser.text("/p/shop/board"))[0]);
  const { held, blocked } = hive.tasks;
  expect(await card(held)).toBe(`Round the totaladmin/rounderhigh${held}7d left`);
  writeFiles(hive.root, { "src/cart.py": "pass\n" });
  await hive.ingest(hive.root);
  hive.now += 6 * DAY;
  expect(await card(held)).toMatch(/claim lapsed.*Code changed.*1d left/);
  expect(await card(blocked)).toMatch(/Blocked by 1.*Stale/);
});

test("a board of 2,000 tasks counts them all, shows the most urgent, and pages to the last", async () => {
  const hive = await busyHive();
  const [like] = await hive.services.board.get("shop", [hive.tasks.blocked]);
  const writes = Array.from({ length: 1998 }, (_, n) => ({ ...like, id: `t_bulk${n}`, revision: 0, position: 0 }));
  await hive.services.board.commit("shop", { writes }, hive.now);
  const browser = await signedIn(hive);
  expect(textOf(await browser.text("/p/shop/board"))).toContain("Todo 2,000");
  const seen = new Set();
  for (let path = "/p/shop/board"; path; ) {
    const html = await browser.text(path);
    const ids = html.match(/id="task-\w+"/g);
    expect(ids.length).toBeLessThanOrEqual(101);
    for (const id of ids) seen.add(id);
    path = nextPage(html, " more");
  }
  expect(seen.size).toBe(2001);
  expect((await browser.text("/p/shop/board?q=ROUNDER")).match(/id="task-\w+/g)).toEqual([
    `id="task-${hive.tasks.held}`,
  ]);
  expect(await browser.text("/p/shop/memory")).toContain("Cents");
});

test("an open page is told that nothing changed, until something does or a minute passes", async () => {
  const hive = await busyHive();
  const browser = await signedIn(hive);
  let version = '"none"';
  async function poll() {
    const response = await browser.get("/p/shop/board", { headers: { "if-none-match": version } });
    version = response.headers.get("etag");
    return response.status;
  }
  expect([await poll(), await poll()]).toEqual([200, 304]);
  await hive.ok("mcp_mem_kanban_quick", { title: "New" });
  expect([await poll(), await poll()]).toEqual([200, 304]);
  hive.now += MINUTE;
  expect(await poll()).toBe(200);
});

test("the settings to copy are valid, and name the token's variable", async () => {
  const browser = await signedIn(await busyHive());
  const settings = async (client) =>
    textOf((await browser.text(`/p/shop/connect?client=${client}`)).match(/<pre>.*?<\/pre>/gs)[3]);
  expect(JSON.parse(await settings("VS+Code&agent=hosted")).servers.kairos.url).toBe(
    "http://localhost/mcp?project=shop&reply=text",
  );
  expect(JSON.parse(await settings("Cursor")).mcpServers.kairos.command).toBe("kairos");
  expect(await settings("Codex&agent=hosted")).toMatch(
    /\[mcp_servers.kairos]\n.*\nbearer_token_env_var = "KAIROS_TOKEN"/,
  );
});

test.each([
  ["rotating file", "RotatingFileHandler(file_name)", "[RotatingFile]Handler([file]_name)"],
  ["send_file", "x = send_file(a)", "x = [send_file](a)"],
  ["with_tax", "with with_tax(a)", "with [with_tax](a)"],
  ["cafe", "a café 😀", "a [café] 😀"],
  ["订单状态", "更新订单状态之后", "更新[订单状态]之后"],
  ["tot* NOT cart", "cart.total", "cart.[total]"],
])("the query %s marks %s", (query, text, expected) => {
  expect(
    marker(query)(text)
      .map((piece) => (piece.marked ? `[${piece.text}]` : piece.text))
      .join(""),
  ).toBe(expected);
});

test("colouring and marking keep every character, and each line stands alone", async () => {
  const bits = fc.constantFrom('"""', "/*", "*/", "`", "<b>", "</span>", "&lt;", "'", "if ", "total", "# ", "😀", " ");
  const lines = fc.array(fc.string({ unit: bits, maxLength: 8 }), { minLength: 1, maxLength: 8 });
  const languages = fc.constantFrom("python", "tsx", "php", "markdown", "yaml", "text", "constructor");
  const property = fc.asyncProperty(lines, languages, async (source, language) => {
    const html = await highlight(source, language);
    expect(html.map(textOf)).toEqual(source);
    for (const line of html) expect(line.split("<span").length).toBe(line.split("</span>").length);
    for (const line of source)
      expect(
        marker("total")(line)
          .map(({ text }) => text)
          .join(""),
      ).toBe(line);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});

test("a long file is coloured in pieces that cut no string, and a huge line stays plain", async () => {
  const docstring = ['"""', ...Array(70).fill("if this were code, it would have keywords"), '"""', "pass"];
  const source = [...Array(12).fill(docstring).flat(), `x = "${"<".repeat(5000)}"`];
  const html = await highlight(source, "python");
  expect(html.map(textOf)).toEqual(source);
  expect(html.filter((line) => line.includes("hljs-keyword")).map(textOf)).toEqual(Array(12).fill("pass"));
  expect(html.at(-1)).not.toContain("<span");
});

test("the whole log names each project, and narrows to one agent", async () => {
  const browser = await signedIn(await busyHive());
  const lines = (await browser.text("/admin/activity?actor=admin&agent=rounder")).match(/<li id="activity.*?<\/li>/g);
  expect(lines.map(textOf)).toEqual([expect.stringMatching(/^admin\/rounder moved task Round the total.*shop/)]);
});

test("refusals and warnings speak to people", async () => {
  const hive = await busyHive();
  await hive.ok("kairos_well_create", { name: "front", purpose: "The pages" });
  await hive.ok("kairos_well_add_member", { name: "front", id: "web/**" });
  const [admin, reader] = [await signedIn(hive), await signedIn(hive, hive.tokens.reader)];
  const said = async (response) => textOf(/<main.*<\/main>/s.exec(await (await response).text())[0]);
  const messages = await Promise.all([
    said(admin.get("/p/shop/trace?term=with_tax&well=front")),
    said(admin.get("/p/shop/search?q=total&well=none")),
    said(admin.submit("/admin/tokens", { name: "x", role: "member", projects: "no good!" })),
    said(admin.submit("/admin/members", { name: "x", role: "member" })),
    said(reader.get("/admin/tokens")),
    said(reader.submit("/p/shop/board", { title: "X" })),
    said(admin.get("/admin/members")),
  ]);
  expect(messages).toEqual(
    [
      "Set Well to Everything",
      'There is no well "none"',
      "Projects: ",
      "Give either an email",
      "are for admins",
      "A reader may not",
      "No member can sign in",
    ].map((part) => expect.stringContaining(part)),
  );
  expect(messages.join("\n")).not.toMatch(/kairos_|mcp_|Pass |project\.0/);
  const quoting = 'Nothing is named "Go. Pass it, or pass kairos_x. on". Use kairos_show.';
  expect(forPeople(quoting)).toBe('Nothing is named "Go. Pass it, or pass kairos_x. on".');
});

test("a trace draws the real caller among many tests", async () => {
  const tests = Array.from({ length: 100 }, (_, n) => `def test_${n}():\n    hub()\n`).join("");
  const files = {
    "hub.py": "def hub():\n    pass\n",
    "a/test_hub.py": `from hub import hub\n${tests}`,
    "z/wheel.py": "from hub import hub\ndef spoke():\n    hub()\n",
  };
  const browser = await signedIn(await busyHive(files));
  const page = await browser.text("/p/shop/trace?term=hub.py:hub&direction=in&predicates=calls");
  const drawn = [...page.matchAll(/<title>(\w+) in /g)].map(([, name]) => name);
  expect(drawn.filter((name) => !name.startsWith("test_"))).toEqual(["hub", "spoke"]);
  expect(drawn.length).toBeLessThan(10);
});

test("a trace that has more parts says that its count is one part's", async () => {
  const callers = Array.from({ length: 210 }, (_, n) => `def f${n}():\n    hub()\n`).join("");
  const browser = await signedIn(await busyHive({ "hub.py": `def hub():\n    pass\n${callers}` }));
  const page = await browser.text("/p/shop/trace?term=hub.py:hub&direction=in");
  expect(page).toMatch(/\d+ relations in this part, and more/);
});

test("connect's steps suit a reader, are copied one at a time, and offer OAuth where there is an issuer", async () => {
  const hive = await busyHive();
  const reader = await signedIn(hive, hive.tokens.reader);
  const page = await reader.text("/p/shop/connect");
  const commands = page.match(/<pre>(npm|kairos).*?<\/pre>/gs).map(textOf);
  expect(commands).toEqual([
    "npm install && npm link",
    "kairos login http://localhost",
    "kairos init --agents --clients claude --url http://localhost --project shop",
  ]);
  expect(page).not.toMatch(/add a task|OAuth/);

  Object.assign(hive.env, { KAIROS_OAUTH_ISSUER: "https://id.example.com", KAIROS_PUBLIC_URL: "http://localhost" });
  expect(textOf(await reader.text("/p/shop/connect?agent=oauth"))).toContain("http://localhost/mcp?project=shop");
});
