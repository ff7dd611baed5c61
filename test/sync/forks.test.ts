import { join } from "node:path";
import { expect, test } from "vitest";
import { fetchForkPoint } from "../../lib/client/action/checkout.ts";
import { DAY } from "../../lib/model/time.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { defining, ingested } from "./checkout.ts";

const FILES = { "a.py": defining("alpha"), "b.py": defining("beta") };
const CI = { name: "robot", role: "ci" };

/** A ref's fork, with the first line of each of its files. */
async function forkOf(services, name) {
  const [{ fork }] = await services.catalog.refs(1, [name]);
  const files = await services.code.folder(fork, "", "", 100);
  const texts = await services.code.lines(files.map(({ version }) => ({ version, start_line: 1, end_line: 1 })));
  const names = files.map(({ path }, index) => `${path} ${/def (\w+)/.exec(texts[index][0])[1]}`);
  return { commit: fork.commit, exact: fork.exact, files: names };
}

function commit(root, files) {
  writeFiles(root, files);
  return commitAll(root);
}

test("a branch keeps its fork while main moves on, and gets a new one from a merge or a rebase", async () => {
  const [hive, root] = [await openHive(), repositoryWith(FILES)];
  const start = git(root, "rev-parse", "HEAD");
  git(root, "switch", "-qc", "topic");
  commit(root, { "a.py": defining("omega"), "new.py": defining("added") });
  const onMain = async (files) => {
    git(root, "switch", "-q", "main");
    const made = commit(root, files);
    await hive.ingest(root, { caller: CI });
    git(root, "switch", "-q", "topic");
    return made;
  };
  // The server never had main at the commit where the branch left it.
  const merged = await onMain({ "b.py": defining("second") });
  await hive.ingest(root, { caller: CI });
  hive.now += DAY;
  await sweep(hive.services, 10);
  expect(await forkOf(hive.services, "topic")).toEqual({
    commit: start,
    exact: true,
    files: ["a.py alpha", "b.py beta"],
  });

  git(root, "merge", "-q", "--no-edit", "main");
  await hive.ingest(root, { caller: CI });
  expect(await forkOf(hive.services, "topic")).toMatchObject({ commit: merged, files: ["a.py alpha", "b.py second"] });
  const rebased = await onMain({ "b.py": null });
  git(root, "rebase", "-q", "main");
  await hive.ingest(root, { caller: CI });
  expect(await forkOf(hive.services, "topic")).toEqual({ commit: rebased, exact: true, files: ["a.py alpha"] });
});

test("a shallow checkout has a stand-in, until the Action has fetched the history", async () => {
  const [hive, origin] = [await openHive(), repositoryWith(FILES, { remote: "" })];
  const start = git(origin, "rev-parse", "HEAD");
  git(origin, "switch", "-qc", "topic");
  const head = commit(origin, { "a.py": defining("omega") });
  git(origin, "switch", "-q", "main");
  const tip = commit(origin, { "b.py": defining("second") });
  await hive.ingest(origin, { caller: CI });
  const job = folderWith();
  git(job, "clone", "-q", "--depth=1", "--branch=topic", `file://${origin}`, ".");
  await hive.ingest(job, { caller: CI, ref: "pr/1" });
  expect(await forkOf(hive.services, "pr/1")).toMatchObject({ commit: tip, exact: false });
  await fetchForkPoint(job, head, "main");
  await hive.ingest(job, { caller: CI, ref: "pr/1" });
  expect(await forkOf(hive.services, "pr/1")).toEqual({
    commit: start,
    exact: true,
    files: ["a.py alpha", "b.py beta"],
  });
});

test("edits on the default branch fork from its commit, also for a project in a subfolder", async () => {
  const top = repositoryWith({ "api/kairos.toml": "# def settings", "api/a.py": defining("alpha"), "web/b.py": "" });
  const root = join(top, "api");
  writeFiles(root, { "a.py": defining("omega"), "new.py": defining("added") });
  const client = await ingested(root);
  const services = await client.session.services(await client.session.workspace());
  expect((await forkOf(services, "main")).files).toEqual(["a.py alpha", "kairos.toml settings"]);
  git(root, "commit", "-qm", "Part", "a.py");
  await client.search("omega");
  expect(await forkOf(services, "main")).toEqual({
    ...{ commit: git(root, "rev-parse", "HEAD"), exact: true },
    files: ["a.py omega", "kairos.toml settings"],
  });
});

test("a branch that was indexed first still forks from main", async () => {
  const root = repositoryWith(FILES);
  git(root, "switch", "-qc", "topic");
  commit(root, { "a.py": null });
  const { session } = await ingested(root);
  const fork = await forkOf(await session.services(await session.workspace()), "topic");
  expect(fork).toEqual({ commit: git(root, "rev-parse", "main"), exact: true, files: ["a.py alpha", "b.py beta"] });
});

test("a member's fork is never another ref's", async () => {
  const [hive, root] = [await openHive(), repositoryWith(FILES)];
  git(root, "switch", "-qc", "topic");
  commit(root, { "a.py": defining("omega") });
  const { ref } = await hive.ingest(root, { caller: { name: "ann", role: "member" } });
  await hive.ingest(root, { caller: CI, ref: "pr/1" });
  const [ann, pull] = await Promise.all(
    [ref, "pr/1"].map(async (name) => (await hive.services.catalog.refs(1, [name]))[0]),
  );
  expect([ann.writer, ann.fork.exact, pull.fork.exact]).toEqual(["ann", true, true]);
  expect(pull.fork.snapshot).not.toBe(ann.fork.snapshot);
});
