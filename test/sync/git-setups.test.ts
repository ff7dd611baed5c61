import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { fetchForkPoint } from "../../lib/client/action/checkout.ts";
import { trustCheckout } from "../../lib/client/action/ownership.ts";
import { isSameName } from "../../lib/indexing/upload/scan.ts";
import { branchOf } from "../../lib/model/names.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";
import { clientIn, defining, ingested } from "./checkout.ts";

const FILES = { "app.py": defining("alpha"), "src/cart.py": defining("basket") };
const onWindows = process.platform === "win32";

function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

function cloneOf(origin, ...flags) {
  const clone = folderWith();
  git(clone, "clone", "-q", ...flags, `file://${origin}`, ".");
  return clone;
}

test("a repository of dubious ownership is refused in git's words, until the Action trusts it", async () => {
  const root = repositoryWith(FILES);
  setEnv({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1", GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: join(root, "none") });
  expect(await clientIn(root).call("kairos_ingest")).toMatchObject({
    error: expect.stringMatching(/dubious ownership.*safe\.directory/),
  });
  trustCheckout(root, { ...process.env, RUNNER_TEMP: folderWith() });
  expect(await clientIn(root).ok("kairos_ingest")).toMatchObject({ total: 2, commit: expect.any(String) });
});

test.skipIf(onWindows)("a program named git in the checkout is never run", async () => {
  const root = repositoryWith({ ...FILES, git: "#!/bin/sh\n: > ran\n" });
  chmodSync(join(root, "git"), 0o755);
  setEnv({ PATH: [".", "", process.env.PATH].join(delimiter) });
  await ingested(root);
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("a checkout with core.autocrlf has the same files as one without", async () => {
  const [hive, origin] = [await openHive(), repositoryWith(FILES, { remote: "" })];
  await hive.ingest(origin);
  const clone = cloneOf(origin, "--config=core.autocrlf=true");
  expect(readFileSync(join(clone, "app.py"), "utf8")).toContain("\r\n");
  const reply = await hive.ingest(clone, { caller: { name: "ann", role: "member" } });
  expect(reply).toMatchObject({ changed: 0, already_ingested: 2, uploaded: 0 });
});

test.skipIf(onWindows)("what a filter decrypts is never sent, from the disk or from a commit", async () => {
  const [hive, root] = [await openHive(), repositoryWith(FILES)];
  for (const step of ["clean", "smudge"]) git(root, "config", `filter.crypt.${step}`, "tr a-z n-za-m");
  writeFiles(root, { ".gitattributes": "vault/** filter=crypt\n", "vault/a.py": defining("hidden") });
  commitAll(root);
  await hive.ingest(root);
  writeFiles(root, { "vault/a.py": defining("hidden_too"), "vault/new.py": defining("hidden") });
  const sent = [];
  const intercept = (_name, args, send) => sent.push(args) && send();
  const { skipped } = await hive.ingest(root, { intercept, project: "again" });
  expect(JSON.stringify(sent)).not.toContain("hidden");
  expect(skipped).toEqual([{ path: "vault/a.py", reason: expect.stringContaining('filter "crypt"') }]);
  expect(await hive.ok("kairos_grep", { pattern: "hidden", project: "shop" })).toMatchObject({ total: 0 });
});

test.skipIf(onWindows)("a file is seen once LFS has fetched it", async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 6\n`;
  const root = repositoryWith({ ...FILES, ".gitattributes": "*.txt filter=lfs\n", "words.txt": pointer });
  git(root, "config", "filter.lfs.clean", "cat > /dev/null; git cat-file blob HEAD:%f");
  const client = await ingested(root);
  expect(await client.find("omega")).toEqual([]);
  writeFiles(root, { "words.txt": "omega\n", ".git/lfs/objects/aa": "" });
  git(root, "add", "words.txt");
  expect(git(root, "status", "--porcelain")).toBe("");
  expect(await client.find("omega")).toEqual(["words.txt"]);
});

test("a partial clone fetches the files of its fork at once", async () => {
  const files = (word) => Object.fromEntries([1, 2, 3, 4].map((n) => [`f${n}.py`, defining(`${word}_${n}`)]));
  const origin = repositoryWith(files("alpha"), { remote: "" });
  git(origin, "config", "uploadpack.allowFilter", "true");
  git(origin, "switch", "-qc", "topic");
  writeFiles(origin, files("omega"));
  commitAll(origin);
  git(origin, "switch", "-q", "main");
  const clone = cloneOf(origin, "--filter=blob:none", "--branch=topic");
  const trace = join(folderWith(), "trace");
  setEnv({ GIT_TRACE: trace });
  expect((await (await ingested(clone)).ok("kairos_changes")).files).toHaveLength(4);
  expect(readFileSync(trace, "utf8").match(/built-in: git fetch/g)).toHaveLength(1);
});

test("looking for the fork never shortens a checkout's history", async () => {
  const origin = repositoryWith(FILES, { remote: "" });
  const commits = (count) => Array.from({ length: count }, () => git(origin, "commit", "--allow-empty", "-qm", "More"));
  commits(25);
  git(origin, "switch", "-qc", "topic");
  commits(2);
  const job = cloneOf(origin, "--depth=26");
  await fetchForkPoint(job, git(job, "rev-parse", "HEAD"), "main");
  expect(git(job, "merge-base", "HEAD", "origin/main")).toBe(git(origin, "rev-parse", "main"));
  expect(git(job, "rev-list", "--count", "HEAD")).toBe("26");
});

test("a merge queue's branch has no ref", () => {
  expect(branchOf(`refs/heads/gh-readonly-queue/main/pr-7-${"a".repeat(40)}`)).toBeUndefined();
});

test("a folder is the same with its accents apart, as macOS may give it", () => {
  expect(isSameName("/Users/ann/café".normalize("NFD"), "/Users/ann/Café")).toBe(true);
  expect(isSameName("/Users/ann/cafe", "/Users/ann/café")).toBe(false);
});

test.each([
  ["C:\\dev\\shop", "c:\\DEV\\shop\\src\\cart.py", "file:///C:/dev/shop/src/cart.py"],
  ["C:\\dev\\shop", "file:///c%3A/dev/shop/src/cart.py", "file:///C:/dev/shop/src/cart.py"],
  ["\\\\server\\dev\\shop", "file://server/dev/shop/src/cart.py", "file://server/dev/shop/src/cart.py"],
])("in %s, the path %s is found", async (directory, span_id, address) => {
  const hive = await hiveWith(FILES);
  const { provenance } = await hive.ok("kairos_source_content", { directory, span_id });
  expect(provenance.locator_str).toBe(`${address}#1,2`);
});

test("a clone that lacks one file's content is indexed, and names that file as skipped", async () => {
  const root = repositoryWith({ "app.py": defining("alpha"), "big.dat": "Too large to copy\n" });
  const object = git(root, "rev-parse", "HEAD:big.dat");
  for (const path of ["big.dat", `.git/objects/${object.slice(0, 2)}/${object.slice(2)}`]) rmSync(join(root, path));
  const client = await ingested(root);
  expect(await client.find("alpha")).toEqual(["app.py"]);
  const hive = await openHive();
  await hive.ingest(root);
  expect((await hive.ok("kairos_status")).skipped).toEqual([
    { path: "big.dat", reason: expect.stringContaining("lacks") },
  ]);
});
