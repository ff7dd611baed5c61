import fs, { existsSync, mkdirSync, renameSync, statSync, utimesSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { REF_CHANGES } from "../../lib/stores/libsql/migrations/v2-refs.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { clientIn, defining, ingested } from "./checkout.ts";

const FILES = {
  "app.py": defining("alpha"),
  "src/billing/tax.py": defining("levy"),
  "src/cart.py": defining("basket"),
};

describe("a read sees the write before it", () => {
  test("a renamed function is traced under its new name, and the reply is dirty until it is committed", async () => {
    const root = repositoryWith(FILES);
    const client = await ingested(root);
    expect(await client.search("alpha")).not.toHaveProperty("dirty");
    writeFiles(root, { "app.py": defining("omega") });
    expect(await client.call("kairos_trace", { term: "omega" })).toMatchObject({ ref: "main", dirty: true });
    expect(await client.call("kairos_trace", { term: "alpha" })).toMatchObject({ code: "not_found" });
    const commit = commitAll(root);
    const reply = await client.search("omega");
    expect([reply.commit, reply.dirty, reply.warnings]).toEqual([commit, undefined, undefined]);
    writeFiles(root, { "src/cart.py": null });
    expect(await client.search("basket")).toMatchObject({ hits: [], dirty: true });
  });

  test("outside git, also when a save by rename keeps the size and the time", async () => {
    const root = folderWith(FILES);
    const file = join(root, "app.py");
    utimesSync(file, 1, 1);
    const client = await ingested(root, { watches: false });
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
    onTestFinished(() => vi.useRealTimers());
    await client.search("alpha");
    writeFiles(root, { "app.py~": defining("omega") });
    utimesSync(`${file}~`, 1, 1);
    renameSync(`${file}~`, file);
    expect(await clientIn(root, { watches: false }).find("omega")).toEqual(["app.py"]);
  });

  test("in a file that git is told not to check, and in a tracked file of an ignored folder", async () => {
    const root = repositoryWith({ ...FILES, ".gitignore": "build/\n" });
    const client = await ingested(root);
    await client.search("alpha");
    writeFiles(root, { "build/kept.py": defining("first") });
    git(root, "add", "-f", "build/kept.py");
    git(root, "update-index", "--assume-unchanged", "app.py");
    await client.search("first");
    await client.search("first");
    writeFiles(root, { "build/kept.py": defining("omega"), "app.py": defining("omega") });
    expect(await client.find("omega")).toEqual(["app.py", "build/kept.py"]);
  });

  test("when the system has no watches left", async () => {
    const full = vi.spyOn(fs, "watch").mockImplementation(() => {
      throw Object.assign(new Error("ENOSPC: System limit for number of file watchers reached"), { code: "ENOSPC" });
    });
    syncBuiltinESMExports();
    onTestFinished(() => {
      full.mockRestore();
      syncBuiltinESMExports();
    });
    const root = repositoryWith(FILES);
    const client = await ingested(root);
    await client.search("alpha");
    writeFiles(root, { "src/new.py": defining("omega") });
    expect(await client.find("omega")).toEqual(["src/new.py"]);
    expect(full.mock.calls.length).toBe(process.platform === "linux" ? 1 : 0);
  });

  test("an anchor may name code that was just written, and reads as changed after the next edit", async () => {
    const root = repositoryWith(FILES);
    const client = await ingested(root);
    writeFiles(root, { "new.py": defining("omega") });
    const { task } = await client.ok("mcp_mem_kanban_create", { title: "Finish it", anchors: ["new.py"] });
    writeFiles(root, { "new.py": defining("other") });
    expect((await client.ok("mcp_mem_kanban_get", { task_id: task.id })).task.anchors[0].state).toBe("changed");
  });

  test("a worktree inside the checkout has its own files, and shares the index and the board", async () => {
    const root = repositoryWith(FILES);
    const client = await ingested(root);
    await client.ok("mcp_mem_kanban_quick", { title: "Shared" });
    const worktree = join(root, ".worktrees/one");
    git(root, "worktree", "add", "-q", "--detach", worktree);
    writeFiles(worktree, { "app.py": defining("omega") });
    const inside = clientIn(join(worktree, "src"));
    expect([await inside.find("omega"), await client.find("omega", { ref: "main" })]).toEqual([["app.py"], []]);
    expect(await client.find("omega", { directory: worktree })).toEqual(["app.py"]);
    expect([(await inside.ok("mcp_mem_kanban_stats")).total, existsSync(join(worktree, ".kairos"))]).toEqual([
      1,
      false,
    ]);
  });
});

describe("no more work than the edit needs", () => {
  test("agents in one checkout upload an edit once, and ignored files upload nothing", async () => {
    const root = repositoryWith({ ...FILES, ".gitignore": "*.o\n" });
    const agents = [await ingested(root), clientIn(root), clientIn(root, { watches: false })];
    const readAll = (word) => Promise.all([...agents, ...agents].map((agent) => agent.find(word)));
    await readAll("alpha");
    const before = await agents[0].uploads();
    writeFiles(root, Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`src/${n}.o`, ""])));
    await readAll("alpha");
    expect(await agents[0].uploads()).toBe(before);
    writeFiles(root, { "app.py": defining("omega") });
    expect(await readAll("omega")).toEqual(Array(6).fill(["app.py"]));
    expect(await agents[0].uploads()).toBe(before + 1);
  });

  test("a read that names another ref syncs nothing", async () => {
    const root = repositoryWith(FILES);
    const client = await ingested(root);
    git(root, "switch", "-qc", "topic");
    writeFiles(root, { "app.py": defining("omega") });
    expect([await client.find("alpha", { ref: "main" }), await client.uploads()]).toEqual([["app.py"], 1]);
    expect(await client.find("omega", { ref: "topic" })).toEqual(["app.py"]);
    git(root, "switch", "-q", "main");
    expect((await client.search("omega", { project: "*" })).warnings.join()).toContain("uncommitted edits here");
    commitAll(root);
    expect(await client.find("omega", { project: "*" })).toEqual(["app.py"]);
  });

  test("the snapshots of earlier edits are swept, and make no lines of activity", async () => {
    const root = folderWith(FILES);
    const client = await ingested(root);
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => vi.useRealTimers());
    for (let edit = 0; edit < 18; edit++) {
      vi.advanceTimersByTime(5 * 60_000);
      writeFiles(root, { "app.py": defining(`edit_${edit}`) });
      await client.search("edit");
    }
    const { driver } = await client.session.database(await client.session.workspace());
    const count = async (table) =>
      (await driver.batch([{ sql: `SELECT * FROM ${table}`, args: [] }], "read"))[0].rows.length;
    await expect.poll(() => count("versions")).toBeLessThan(9);
    expect([(await count("snapshots")) < 7, await count("activity")]).toEqual([true, 1]);
  });
});

describe("what is indexed", () => {
  test("one folder stays one folder, also on a branch with a reserved name", async () => {
    const root = repositoryWith(FILES);
    const client = await ingested(root, {}, { path: "src/billing" });
    git(root, "switch", "-qc", "pr/7");
    writeFiles(root, { "app.py": defining("omega"), "src/billing/vat.py": defining("omega") });
    expect([await client.find("omega"), await client.find("basket")]).toEqual([["src/billing/vat.py"], []]);
  });

  test.each([
    [["src"], [{ subtree: "src", recursive: true }]],
    [[".", "src"], undefined],
  ])("a ref that 0.1.0 made from %j covers %j", async (paths, covers) => {
    const client = clientIn(folderWith({ ...FILES, "kairos.toml": "" }));
    for (const path of paths) await client.ok("kairos_ingest", { path });
    const workspace = await client.session.workspace();
    const statements = ["UPDATE snapshots SET source = '{}'", REF_CHANGES.at(-1)];
    const { driver } = await client.session.database(workspace);
    await driver.batch(
      statements.map((sql) => ({ sql, args: [] })),
      "write",
    );
    const [ref] = await (await client.session.services(workspace)).catalog.refs(1);
    expect(ref.source.covers).toEqual(covers);
  });

  test("a part that is ingested at a newer commit makes the whole dirty", async () => {
    const root = repositoryWith(FILES);
    const client = await ingested(root, { env: { KAIROS_SYNC: "0" } });
    writeFiles(root, { "app.py": defining("omega") });
    commitAll(root);
    await client.ok("kairos_ingest", { path: "src" });
    expect(await client.search("alpha")).toMatchObject({ dirty: true, warnings: [expect.stringContaining("app.py")] });
  });

  test("a first read indexes a repository only where it is asked to, and never a home folder", async () => {
    const [root, home, plain] = [repositoryWith(FILES), repositoryWith(FILES), folderWith(FILES)];
    const first = { indexesOnFirstRead: true };
    const refusals = [clientIn(root), clientIn(home, { ...first, env: { HOME: home } }), clientIn(plain, first)];
    for (const client of refusals)
      expect((await client.call("kairos_search", { query: "alpha" })).code).toBe("not_found");
    expect([root, home, plain].filter((folder) => existsSync(join(folder, ".kairos")))).toEqual([]);
    const fromHome = clientIn(home, { ...first, env: { HOME: home } });
    expect(await fromHome.find("alpha", { directory: join(root, "src") })).toEqual(["app.py"]);
    expect(existsSync(join(home, ".kairos"))).toBe(false);

    await fromHome.ok("kairos_init");
    expect((await fromHome.call("kairos_search", { query: "alpha" })).error).toContain("home folder");
    await fromHome.ok("kairos_ingest");
    writeFiles(home, { "app.py": defining("omega") });
    expect(await fromHome.find("omega")).toEqual(["app.py"]);
  });

  test("an index that was copied without its files is kept, and says so", async () => {
    const [root, copy] = [folderWith(FILES), folderWith()];
    await ingested(root);
    fs.cpSync(join(root, ".kairos"), join(copy, ".kairos"), { recursive: true });
    const { hits, warnings } = await clientIn(copy).search("alpha");
    expect([hits.length, warnings]).toEqual([1, [expect.stringContaining("not made from this folder's files")]]);
  });

  test.each([
    [{ KAIROS_SYNC: "0" }, "", "KAIROS_SYNC=0"],
    [{}, "sync = false", "sync = false in kairos.toml"],
  ])("with sync off (%o, %j) a read warns, by name, only while files differ", async (env, settings, cause) => {
    const root = repositoryWith({ ...FILES, "kairos.toml": settings });
    writeFiles(root, { "draft.py": defining("draft") });
    const client = await ingested(root, { env });
    expect((await client.search("alpha")).warnings).toBeUndefined();
    writeFiles(root, { "app.py": defining("omega"), "src/cart.py": null });
    const { hits, warnings } = await client.search("alpha");
    expect([hits.length, warnings]).toEqual([1, [expect.stringContaining(": app.py, src/cart.py. ")]]);
    expect((await client.call("kairos_trace", { term: "omega" })).error).toContain(cause);
  });

  test("files that a sparse checkout lacks are not removed", async () => {
    const root = repositoryWith(FILES);
    const client = await ingested(root);
    git(root, "sparse-checkout", "set", "docs");
    expect(await client.ok("kairos_ingest", { dry_run: true })).toMatchObject({ removed: 0 });
    expect(await client.ok("kairos_ingest")).toMatchObject({ removed: 0, total: 3 });
    writeFiles(root, { "app.py": null });
    expect([await client.find("alpha"), await client.find("levy")]).toEqual([[], ["src/billing/tax.py"]]);
  });

  test("a repository inside the workspace is named, and the advice works", async () => {
    const root = repositoryWith(FILES);
    const inner = join(root, "tools");
    mkdirSync(inner);
    renameSync(repositoryWith({ "lint.py": defining("lint") }, { name: "tools" }), inner);
    const { skipped } = await clientIn(root).ok("kairos_ingest");
    expect(skipped).toEqual([{ path: "tools", reason: expect.stringContaining("Run `kairos ingest` in it") }]);
    expect((await clientIn(inner).search("lint")).warnings).toEqual([expect.stringContaining("another repository")]);
    expect(await clientIn(inner).ok("kairos_ingest")).toMatchObject({ project: "tools", total: 1 });
    expect([await clientIn(inner).find("lint"), statSync(join(inner, ".kairos")).isDirectory()]).toEqual([
      ["lint.py"],
      true,
    ]);
  });

  test("exclude is read as a .gitignore is, and a change to it is followed", async () => {
    const paths = ["gen/a.py", "src/gen/b.py", "lib/gen/c.py", "lib/x.snap", "src/main.py"];
    const root = repositoryWith(Object.fromEntries(paths.map((path) => [path, defining("alpha")])));
    const client = await ingested(root);
    writeFiles(root, { "kairos.toml": 'exclude = ["gen/", "!src/gen/", "./lib/*.{snap,map}"]' });
    expect(await client.find("alpha")).toEqual(["src/gen/b.py", "src/main.py"]);
  });
});
