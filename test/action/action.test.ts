import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { freePort } from "../support/chroma-server.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN } from "../support/hive.ts";
import { startIssuer } from "../support/issuer.ts";
import { pdfOf } from "../support/pdf.ts";
import { deploy } from "../support/runtimes.ts";
import { bareCopy, checkOut, METADATA, releasedCopy, runStep } from "./runner.ts";

// One repository's history, in order: each test starts where the last one ended.

let action, issuer, worker, origin, first;
const INSTALLS = { tags: ["installs"] };
let runs = 9_000_000_000;

async function call(name, args = {}) {
  const request = { method: "POST", headers: { authorization: `Bearer ${ADMIN_TOKEN}` }, body: JSON.stringify(args) };
  return (await fetch(`${worker.url}/api/v1/tools/${name}`, request)).json();
}
const found = async (query, ref) => (await call("kairos_search", { query, ref })).hits.map((hit) => hit.name);
const refs = async () => (await call("kairos_ref_list")).refs.map((ref) => ref.name).sort();

function step({ from = action, sha = first, inputs, ...job }) {
  const workspace = job.workspace ?? checkOut(origin, sha);
  return runStep(from, { run_id: ++runs, issuer, sha, workspace, inputs: { url: worker.url, ...inputs }, ...job });
}

const push = (branch, sha, messages = [], job = {}) =>
  step({
    event: "push",
    ref: `refs/heads/${branch}`,
    sha,
    payload: { commits: messages.map((message) => ({ message })) },
    ...job,
  });

function pullRequest(action, head, { headRepository = 42, ...job } = {}) {
  const pull_request = {
    number: 7,
    head: { sha: head, repo: { id: headRepository } },
    base: { sha: first, repo: { id: 42 } },
  };
  return step({ event: "pull_request", ref: "refs/pull/7/merge", payload: { action, pull_request }, ...job });
}

function commitOn(parent, files) {
  git(origin, "checkout", "-q", "--detach", parent);
  writeFiles(origin, files);
  return commitAll(origin);
}

beforeAll(async () => {
  [action, issuer] = await Promise.all([releasedCopy(), startIssuer()]);
  const PORT = String(await freePort());
  worker = await deploy("workers", {
    PORT,
    KAIROS_PUBLIC_URL: `http://127.0.0.1:${PORT}`,
    KAIROS_GITHUB_ISSUER: issuer.url,
  });
  origin = repositoryWith({ "cart.py": "def total(): pass\n", "<b>##[error]x.pem": "key" });
  first = git(origin, "rev-parse", "HEAD");
  await call("kairos_project_link", { name: "shop", repository_id: 42 });
});
afterAll(() => Promise.all([worker?.close(), issuer?.close()]));

test("from a release and with no secret, a push indexes its branch and reports it", async () => {
  const { code, outputs, summary, stdout, stderr, exported } = await push("trunk", first);
  expect(code, stdout + stderr).toBe(0);
  expect(outputs).toMatchObject({ outcome: "indexed", project: "shop", ref: "trunk", commit: first, new: "1" });
  expect(Object.keys(outputs).sort()).toEqual(Object.keys(METADATA.outputs).sort());
  expect(await call("kairos_search", { query: "total" })).toMatchObject({ ref: "trunk", commit: first });
  expect(summary).toContain("&lt;b&gt;##[error]x.pem");
  expect(stdout).not.toContain("##[");
  expect(exported).toBe("");
  expect(stderr).not.toContain("Installing");
});

test("a push to the default branch closes the tasks it names, and a re-run older job replaces nothing", async () => {
  const [held, other] = await Promise.all(
    ["Held", "Other"].map(async (title) => (await call("mcp_mem_kanban_quick", { title })).task.id),
  );
  await call("mcp_mem_kanban_move", { task_id: held, new_status: "doing", agent_id: "one" });
  const second = commitOn(first, { "cart.py": "def subtotal(): pass\n" });
  const workspace = checkOut(origin, second);
  writeFiles(workspace, { "built.py": "def built(): pass\n" });
  const { outputs } = await push("trunk", second, [`Rename it\n\nCloses ${held}. See ${other}`], { workspace });
  expect(outputs).toMatchObject({ total: "1", changed: "1", "closed-tasks": JSON.stringify([held]) });
  expect((await call("mcp_mem_kanban_list_slim")).tasks).toMatchObject([{ id: other }]);

  const late = await push("trunk", first, [], { run_id: runs - 1 });
  expect([late.code, late.outputs.outcome]).toEqual([0, "superseded"]);
  expect(await found("subtotal")).toEqual(["subtotal"]);
});

test("a pull request is indexed at its head, apart from the job's checkout, and dropped once merged", async () => {
  const head = commitOn(first, { "tax.py": "def tax(): pass\n", "test_<i>.py": "x = 1\n" });
  const merge = commitOn(head, { "merged.py": "def merged(): pass\n" });
  const workspace = checkOut(origin, merge);
  const { outputs, summary } = await pullRequest("synchronize", head, { sha: merge, workspace });
  expect(outputs).toMatchObject({ ref: "pr/7", commit: head, tests: '["test_<i>.py"]' });
  expect(summary).toMatch(/<pre>.*added tax.*test_&lt;i&gt;.py is itself added.*<\/pre>/);
  expect([await found("tax OR merged", "pr/7"), await found("tax")]).toEqual([["tax"], []]);
  expect([git(workspace, "rev-parse", "HEAD"), git(workspace, "status", "-s")]).toEqual([merge, ""]);
  expect(git(workspace, "worktree", "list").split("\n")).toHaveLength(1);

  const closed = await pullRequest("closed", head, { ref: "refs/heads/trunk", workspace: folderWith({}, "empty") });
  expect(closed.outputs).toMatchObject({ outcome: "dropped", project: "shop" });
  expect((await pullRequest("synchronize", head, { run_id: runs - 1 })).outputs.outcome).toBe("superseded");
  expect(await refs()).toEqual(["trunk"]);
});

test("a labelled issue has a task that keeps in step, until a merged pull request closes it", async () => {
  const issue = { number: 12, title: "Totals are off", state: "open", labels: [{ name: "Kairos" }] };
  const onIssue = (action, changes) =>
    step({ event: "issues", ref: "refs/heads/trunk", payload: { action, issue: { ...issue, ...changes } } });
  expect((await onIssue("opened")).outputs.outcome).toBe("tracked");
  await call("mcp_mem_kanban_move", { task_id: "gh-12", new_status: "doing", agent_id: "busy" });
  await onIssue("edited", { title: "Totals are wrong" });
  expect((await call("mcp_mem_kanban_get", { task_id: "gh-12" })).task).toMatchObject({
    title: "Totals are wrong",
    status: "doing",
  });

  const pull_request = {
    ...{ number: 8, merged: true, merge_commit_sha: first, title: "Round", body: "Fixes #12, fixes other/repo#13" },
    head: { sha: first, ref: "round", repo: { id: 42 } },
    base: { sha: first, ref: "trunk", repo: { id: 42 } },
  };
  const merged = await step({
    event: "pull_request",
    ref: "refs/heads/trunk",
    payload: { action: "closed", pull_request },
  });
  expect(merged.outputs["closed-tasks"]).toBe('["gh-12"]');
  expect((await call("mcp_mem_kanban_finished", { task_id: "gh-12" })).tasks).toMatchObject([
    { pull_request: 8, branch: "round", commit: first, landed: true },
  ]);
});

test("with a token, a branch is indexed without closing tasks, and dropped when it is deleted", async () => {
  const { token } = await call("kairos_token_create", { name: "ci", role: "ci" });
  const [{ id }] = (await call("mcp_mem_kanban_list_slim")).tasks;
  const job = { inputs: { token }, issuer: undefined };
  expect((await push("feat/x", first, [`Closes ${id}`], job)).outputs["closed-tasks"]).toBe("[]");
  expect(await refs()).toEqual(["feat/x", "trunk"]);
  await step({ event: "delete", ref: "refs/heads/trunk", payload: { ref: "feat/x", ref_type: "branch" }, ...job });
  expect(await refs()).toEqual(["trunk"]);
});

test("without credentials a fork's pull request skips with a notice, and any other run fails", async () => {
  const fork = await pullRequest("opened", first, { headRepository: 99, issuer: undefined });
  expect(fork).toMatchObject({
    code: 0,
    outputs: { outcome: "skipped" },
    stdout: expect.stringContaining("::notice::"),
  });
  const own = await pullRequest("opened", first, { issuer: undefined });
  expect(own).toMatchObject({ code: 1, stdout: expect.stringMatching(/::error::.*id-token: write/) });
});

test("on workflow_run a token indexes a fork's pull request, which is found by its head", async () => {
  const { token } = await call("kairos_token_create", { name: "forks", role: "ci" });
  const head = commitOn(first, { "gift.py": "def gift(): pass\n" });
  git(origin, "update-ref", "refs/pull/31/head", head);
  const after = async (head_sha, inputs) => {
    const workflow_run = { event: "pull_request", head_sha, repository: { id: 42 }, head_repository: { id: 99 } };
    return (await step({ event: "workflow_run", ref: "refs/heads/trunk", payload: { workflow_run }, inputs })).outputs;
  };
  expect(await after(head, { token })).toMatchObject({ outcome: "indexed", ref: "pr/31", commit: head });
  expect([await found("gift", "pr/31"), await found("gift")]).toEqual([["gift"], []]);
  expect([(await after(head)).outcome, (await after(first, { token })).outcome]).toEqual(["skipped", "skipped"]);
});

test(
  "a release has every parser, also in threads and after it had to install its native package",
  INSTALLS,
  async () => {
    const sha = commitOn(first, {
      "a.ts": "export function script() {}\n",
      "a.md": "# Guide\n",
      "a.json": '{ "key": 1 }',
      "a.yaml": "key: 1\n",
      "a.toml": "key = 1\n",
      "a.pdf": pdfOf([["Refunds"]]),
      "notes.txt": "Some notes.\n".repeat(60_000),
    });
    rmSync(join(action, "node_modules/@oxc-parser"), { recursive: true });
    expect(await push("formats", sha)).toMatchObject({ code: 0, stderr: expect.stringContaining("Installing") });
    expect(await call("kairos_status", { ref: "formats" })).toMatchObject({ counts: { artifacts: 8 }, partial: [] });
  },
);

test("from the source alone it installs what it needs to build, and no more", INSTALLS, async () => {
  const from = bareCopy();
  expect((await push("source", first, [], { from })).outputs).toMatchObject({ outcome: "indexed" });
  expect(["jose", "vitest"].filter((name) => existsSync(join(from, "node_modules", name)))).toEqual(["jose"]);
});
