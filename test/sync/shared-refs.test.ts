import { describe, expect, test, vi } from "vitest";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN, openHive } from "../support/hive.ts";
import { clientIn, defining, ingested, pathOf } from "./checkout.ts";

const FILES = { "app.py": defining("alpha"), "src/cart.py": defining("basket"), "src/tax.py": defining("levy") };
const CI = { name: "robot", role: "ci" };

/** What someone with no checkout finds on a ref. */
async function seenOn(hive, ref, query) {
  const { hits, dirty } = await hive.ok("kairos_search", { query, ref, project: "shop" });
  return { paths: hits.map(pathOf).sort(), dirty };
}
const refsOf = async (ok) => (await ok("kairos_ref_list")).refs.map(({ name }) => name.replace(/-\w+\//, "/")).sort();
const storeOf = async ({ session }) => openHive({ database: await session.database(await session.workspace()) });

async function team(files = FILES, options = {}) {
  const [hive, root] = [await openHive(), repositoryWith(files, options)];
  await hive.ingest(root, { caller: CI });
  const env = { KAIROS_URL: await hive.serve(), KAIROS_TOKEN: ADMIN_TOKEN };
  return { hive, root, env, client: clientIn(root, { env }) };
}

describe("a branch's ref is a commit", () => {
  test("an admin's ingest gives it the commit, and keeps the edits on a personal ref", async () => {
    const [hive, root] = [await openHive(), repositoryWith(FILES)];
    writeFiles(root, { "app.py": defining("omega"), "src/tax.py": null, "new.py": defining("omega") });
    const reply = await hive.ingest(root);
    expect(reply).toMatchObject({ ref: "main", total: 3, new: 3, removed: 0 });
    expect(reply.warnings).toEqual([expect.stringMatching(/edits of 3 files are on your own ref, ~admin\//)]);
    expect(await seenOn(hive, "main", "alpha levy")).toEqual({ paths: ["app.py", "src/tax.py"] });
    expect(await seenOn(hive, "main", "omega")).toEqual({ paths: [] });
    const own = /~\S+main/.exec(reply.warnings[0])[0];
    expect(await seenOn(hive, own, "omega levy")).toEqual({ paths: ["app.py", "new.py"], dirty: true });
  });

  test("what a job has built or edited is left out of it", async () => {
    const [hive, root] = [await openHive(), repositoryWith(FILES)];
    writeFiles(root, { "app.py": defining("omega"), "built.py": defining("omega") });
    await hive.ingest(root, { caller: CI });
    expect(await seenOn(hive, "main", "alpha omega")).toEqual({ paths: ["app.py"] });
    expect(await refsOf(hive.ok)).toEqual(["main"]);
  });

  test("a detached HEAD is read as it is, and changes no branch", async () => {
    const root = repositoryWith(FILES);
    writeFiles(root, { "app.py": defining("omega") });
    commitAll(root);
    const client = await ingested(root);
    git(root, "switch", "-q", "--detach", "HEAD~");
    expect(await client.find("alpha")).toEqual(["app.py"]);
    await client.ok("kairos_ingest");
    expect(await seenOn(await storeOf(client), "main", "omega")).toEqual({ paths: ["app.py"] });
  });

  test("an edit that is committed on a new branch never was on main, and leaves no other ref", async () => {
    const root = repositoryWith(FILES);
    const client = await ingested(root);
    const store = await storeOf(client);
    writeFiles(root, { "app.py": defining("omega") });
    expect(await client.search("omega")).toMatchObject({ ref: "main", dirty: true, hits: [{}] });
    expect(await seenOn(store, "main", "omega")).toEqual({ paths: [] });
    git(root, "switch", "-qc", "topic");
    commitAll(root);
    await client.search("omega");
    expect(await refsOf(client.ok)).toEqual(["main", "topic"]);
    expect(await seenOn(store, "topic", "omega")).toEqual({ paths: ["app.py"] });
  });

  test.each([
    ["a folder with a few settings", () => folderWith({ "kairos.toml": 'project = "shop"', "AGENTS.md": "Hello" })],
    ["a repository with no remote", () => repositoryWith({ "app.py": defining("other") }, { remote: "" })],
  ])("%s replaces nothing, and sends no text", async (_name, make) => {
    const { hive, env } = await team();
    const stored = vi.spyOn(hive.services.uploads, "store");
    const stranger = clientIn(make(), { env });
    expect(await stranger.call("kairos_ingest")).toMatchObject({
      code: "conflict",
      error: expect.stringContaining("not made from"),
    });
    expect((await stranger.search("alpha")).warnings.join()).toContain("not made from this folder's files");
    expect(stored).not.toHaveBeenCalled();
    expect(await seenOn(hive, "main", "alpha")).toEqual({ paths: ["app.py"] });
  });

  test("naming it does not give it the commit of another branch", async () => {
    const { hive, root } = await team();
    git(root, "switch", "-qc", "topic");
    commitAll(root);
    await expect(hive.ingest(root, { ref: "main" })).rejects.toThrow('not on the branch "main"');
  });

  test("the server refuses uncommitted edits for it, whatever a client does", async () => {
    const { hive } = await team();
    const source = { commit: "a".repeat(40), uncommitted: ["app.py"] };
    expect(await hive.call("kairos_upload_begin", { ref: "main", source })).toMatchObject({
      error: expect.stringContaining("no uncommitted edits"),
    });
  });

  test("a first ingest from a feature branch makes the repository's default branch the default ref", async () => {
    const [hive, root] = [await openHive(), repositoryWith(FILES)];
    git(root, "switch", "-qc", "topic");
    writeFiles(root, { "app.py": defining("omega") });
    commitAll(root);
    expect(await hive.ingest(root)).toMatchObject({
      ref: "topic",
      new: 3,
      warnings: [expect.stringContaining('default ref is "main"')],
    });
    expect(await hive.ok("kairos_search", { query: "omega" })).toMatchObject({ ref: "main", hits: [] });
  });
});

test("a read does not bring back a deleted project, and an ingest does", async () => {
  const client = await ingested(repositoryWith({ ...FILES, "kairos.toml": "" }), { indexesOnFirstRead: true });
  await client.ok("kairos_project_delete", { name: "shop", confirm: true });
  expect(await client.call("kairos_search", { query: "alpha" })).toMatchObject({ code: "not_found" });
  expect((await client.ok("kairos_project_list")).projects).toEqual([]);
  await client.ok("kairos_ingest");
  expect(await client.find("alpha")).toEqual(["app.py"]);
});

describe("what is sent to a team's server", () => {
  const DATA = { "customers.csv": "omega", "notes.md": "omega", "dump.sql": "-- omega", "keys/list.json": '"omega"' };

  test.each(["kairos_status", "kairos_ingest"])("%s sends untracked source, and no other file", async (tool) => {
    const { hive, root, client } = await team();
    const listed = vi.spyOn(hive.services.uploads, "list");
    writeFiles(root, { ...DATA, "new.py": defining("omega"), "bin/run": "#!/bin/sh\necho omega\n" });
    expect((await client.ok(tool)).warnings.join()).toContain("4 untracked files (customers.csv, dump.sql,");
    expect(await client.find("omega")).toEqual(["bin/run", "new.py"]);
    expect(JSON.stringify(listed.mock.calls)).not.toContain("customers");
    git(root, "add", "notes.md");
    expect(await client.find("omega")).toEqual(["bin/run", "new.py", "notes.md"]);
  });

  test.each([
    ["this clone's default branch", () => {}],
    ["only the server's default ref", (root) => git(root, "branch", "-qD", "main")],
  ])("a file stays here that %s ignores", async (_name, forget) => {
    const { hive, root, env, client } = await team();
    git(root, "branch", "old");
    writeFiles(root, { "src/.gitignore": "local_settings.py\n", "src/local_settings.py": defining("omega") });
    commitAll(root);
    if (forget.length > 0) await hive.ingest(root, { caller: CI });
    git(root, "switch", "-q", "old");
    forget(root);
    for (const each of [client, clientIn(root, { env })]) {
      expect(await each.search("omega")).toMatchObject({
        hits: [],
        warnings: [expect.stringContaining("src/local_settings.py")],
      });
    }
  });

  test("outside git, a read follows what was ingested and new source, and sends no other new file", async () => {
    const [hive, root] = [await openHive(), folderWith({ ...FILES, "README.md": "alpha" })];
    const client = await ingested(root, { env: { KAIROS_URL: await hive.serve(), KAIROS_TOKEN: ADMIN_TOKEN } });
    writeFiles(root, { ...DATA, "README.md": "omega", "new.py": defining("omega") });
    expect(await client.find("omega")).toEqual(["README.md", "new.py"]);
  });

  test("a store of one's own takes every file that is not ignored", async () => {
    const client = await ingested(repositoryWith(FILES));
    writeFiles(client.session.cwd, { "notes.md": "omega" });
    expect(await client.find("omega")).toEqual(["notes.md"]);
  });
});
