import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "libsql";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CLI, cleanEnv } from "../support/cli.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { clientIn, defining, ingested } from "../sync/checkout.ts";

const FILES = { "app.py": defining("alpha") };
const titlesIn = async (root) =>
  (await clientIn(root).ok("mcp_mem_kanban_list_slim")).tasks.map(({ title }) => title).sort();
const addTask = (client, title) => client.ok("mcp_mem_kanban_quick", { title });

function worktreeOf(root, name = "other") {
  const worktree = join(folderWith(), name);
  git(root, "worktree", "add", "-q", "-b", name, worktree);
  return worktree;
}

function renamed(root) {
  const moved = join(dirname(root), "store");
  renameSync(root, moved);
  return moved;
}

describe("a repository has one board", () => {
  test.each(
    Object.entries({
      "git clean": (root) => void git(root, "clean", "-fdx"),
      "git stash --all": (root) => void git(root, "stash", "--all"),
      "a new remote": (root) => void git(root, "remote", "add", "origin", "https://github.com/acme/market.git"),
      "a new name for its folder": renamed,
      "kairos init in a worktree": async (root) => (await clientIn(worktreeOf(root)).ok("kairos_init")).path,
    }),
  )("after %s", async (_name, change) => {
    const root = repositoryWith(FILES, { remote: "" });
    await addTask(await ingested(root), "Kept");
    const after = (await change(root)) ?? root;
    expect(await titlesIn(after)).toEqual(["Kept"]);
    expect(await clientIn(after).find("alpha")).toEqual(["app.py"]);
  });

  test("after git clean has taken the kairos.toml of a workspace in a subfolder", async () => {
    const root = repositoryWith({ "api/app.py": "", "web/page.ts": "" });
    const client = clientIn(join(root, "api"));
    await client.ok("kairos_init", { project: "api" });
    await addTask(client, "Before");
    git(root, "clean", "-fdx");
    await addTask(client, "After");
    expect(await titlesIn(join(root, "api"))).toEqual(["After", "Before"]);
  });

  test("after the worktree in which it began is removed, also in a bare repository", async () => {
    const bare = join(folderWith(), "shop.git");
    git(dirname(bare), "clone", "-q", "--bare", repositoryWith(FILES), bare);
    const [first, second] = [worktreeOf(bare, "first"), worktreeOf(bare, "second")];
    await addTask(await ingested(first), "Kept");
    git(bare, "worktree", "remove", "--force", first);
    expect(await titlesIn(second)).toEqual(["Kept"]);
  });

  test("after git init, and a folder outside git keeps its own under a new name", async () => {
    const first = folderWith(FILES);
    await addTask(await ingested(first), "Kept");
    const root = renamed(first);
    expect(await titlesIn(root)).toEqual(["Kept"]);
    git(root, "init", "-q", "-b", "main");
    commitAll(root);
    expect(await titlesIn(root)).toEqual(["Kept"]);
    git(root, "clean", "-fdx");
    expect(await titlesIn(root)).toEqual(["Kept"]);
  });
});

test("a branch that is older than kairos.toml keeps to the default branch's", async () => {
  const root = repositoryWith(FILES);
  git(root, "branch", "old");
  writeFiles(root, { "kairos.toml": 'url = "https://hive.example.com"\nexclude = ["gen/"]\nsync = false' });
  commitAll(root);
  git(root, "switch", "-q", "old");
  const settings = { url: "https://hive.example.com", exclude: ["gen/"], sync: false };
  expect(await clientIn(root).session.workspace()).toMatchObject(settings);
});

test("the edits of a worktree that was removed are no longer work in progress", async () => {
  const root = repositoryWith(FILES);
  const [client, worktree] = [await ingested(root), worktreeOf(root)];
  writeFiles(worktree, { "app.py": defining("omega") });
  await ingested(worktree);
  expect((await client.ok("kairos_work_in_progress")).refs).toHaveLength(1);
  git(root, "worktree", "remove", "--force", worktree);
  expect((await client.ok("kairos_work_in_progress")).refs).toEqual([]);
});

describe("a store that release 0.2.0 kept in .kairos/", () => {
  const release = (name) => readFileSync(join(import.meta.dirname, "../releases/0.2.0", name));
  const STRAY = { ".kairos/index.db": gunzipSync(release("index.db.gz")), ".kairos/.gitignore": "*\n" };

  function atItsTime() {
    vi.useFakeTimers({ toFake: ["Date"], now: JSON.parse(release("answers.json")).now });
    onTestFinished(() => void vi.useRealTimers());
  }

  /** Writes as that release's process would, and stays open. */
  function olderProcess(root) {
    const connection = new Sqlite(join(root, ".kairos/index.db"));
    onTestFinished(() => connection.close());
    connection.exec("PRAGMA journal_mode = WAL");
    return (title) =>
      connection.exec(`
        INSERT INTO board_records (project, id, revision, kind, created_at, state, written_at, labels, words, body)
        SELECT project, 't_${title}', 1, kind, created_at, state, written_at, labels, words,
               json_set(body, '$.id', 't_${title}', '$.title', '${title}')
        FROM board_records WHERE kind = 'task' LIMIT 1`);
  }

  test("moves with all that an older process wrote, which can write no more", async () => {
    atItsTime();
    const root = repositoryWith(FILES, { name: "renamed" });
    writeFiles(root, STRAY);
    const write = olderProcess(root);
    write("logged");
    const [titles, again] = await Promise.all([titlesIn(root), titlesIn(root)]);
    expect(titles).toContain("logged");
    expect(again).toEqual(titles);
    expect(() => write("late")).toThrow("no such table");
    expect(readdirSync(join(root, ".kairos"))).toEqual([".gitignore"]);
  });

  test("is merged with the boards that had split from it", async () => {
    atItsTime();
    const root = repositoryWith(FILES);
    const worktree = worktreeOf(root);
    for (const [folder, title] of [
      [root, "here"],
      [worktree, "there"],
    ]) {
      writeFiles(folder, STRAY);
      olderProcess(folder)(title);
    }
    const titles = await titlesIn(worktree);
    expect(titles).toEqual(expect.arrayContaining(["here", "there"]));
    expect(titles.length).toBe(JSON.parse(release("export.json")).projects[0].entries.filter(isTask).length + 2);
    expect(existsSync(join(worktree, ".kairos/index.db"))).toBe(false);
  });
  const isTask = ({ kind }) => kind === "task";
});

test("a write is acknowledged only if the next process sees it", async () => {
  const root = repositoryWith(FILES);
  const client = await ingested(root);
  const { board } = await client.session.services(await client.session.workspace());
  rmSync(join(root, ".git/kairos"), { recursive: true });
  await expect(board.dropProject("shop")).rejects.toThrow("nothing was saved");
  await addTask(client, "Seen");
  expect(await titlesIn(root)).toEqual(["Seen"]);
});

test("an export does not replace the backup of a board that was lost", async () => {
  const root = repositoryWith(FILES);
  const client = await ingested(root);
  await addTask(client, "Lost");
  const exports = [
    ["kairos_export", { file: "backup.json" }],
    ["kairos_task_export", { file: "tasks.org" }],
  ];
  for (const call of [...exports, ...exports]) await client.ok(...call);
  rmSync(join(root, ".git/kairos"), { recursive: true });
  for (const [tool, { file }] of exports) {
    expect(await client.call(tool, { file })).toMatchObject({ code: "conflict" });
    expect(readFileSync(join(root, file), "utf8")).toContain("Lost");
  }
  await client.ok("kairos_export", { file: "backup.json", force: true });
  expect(readFileSync(join(root, "backup.json"), "utf8")).not.toContain("Lost");
});

test.skipIf(process.platform !== "linux")("a read-only store answers reads, and says when they are stale", () => {
  const root = repositoryWith(FILES);
  const run = (program, ...args) => spawnSync(program, args, { cwd: root, env: cleanEnv(), encoding: "utf8" });
  run(process.execPath, CLI, "ingest");
  run(process.execPath, CLI, "task", "create", "Kept");
  execFileSync("chmod", ["-R", "a-w", join(root, ".git")]);
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", join(root, ".git")]));
  // Root would write all the same.
  const limited = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const kairos = (...args) => JSON.parse(run(...limited, process.execPath, CLI, "--json", ...args).stdout);

  expect(kairos("task", "list").tasks).toMatchObject([{ title: "Kept" }]);
  writeFiles(root, { "app.py": defining("omega") });
  expect(kairos("search", "alpha")).toMatchObject({
    hits: [{}],
    warnings: [expect.stringMatching(/stale.*read-only/)],
  });
  expect(kairos("task", "create", "New")).toMatchObject({ error: expect.stringContaining("read-only") });
});
