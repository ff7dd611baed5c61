import { generateKeyPair, UnsecuredJWT } from "jose";
import { afterAll, beforeAll, expect, test } from "vitest";
import { hiveWith } from "../support/hive.ts";
import { startIssuer } from "../support/issuer.ts";

const AUDIENCE = "https://hive.test";
const REFS = ["main", "feature", "pr/7", "pr/8"];
const PUSH = { aud: AUDIENCE, repository_id: "42", run_id: "100", event_name: "push", ref: "refs/heads/main" };

let issuer;
beforeAll(async () => {
  issuer = await startIssuer();
});
afterAll(() => issuer.close());

async function linkedHive(env) {
  const hive = await hiveWith(
    { "cart.py": "def total(): pass\n" },
    { env: { KAIROS_GITHUB_ISSUER: issuer.url, KAIROS_PUBLIC_URL: AUDIENCE, ...env } },
  );
  await hive.ok("kairos_project_link", { name: "shop", repository_id: 42 });
  return hive;
}

test.each([
  ["push", "refs/heads/main", { writes: ["main"], drops: [], closes: true, merges: true }],
  ["push", "refs/heads/feature", { writes: ["feature"], drops: ["feature"] }],
  ["push", "refs/heads/pr/7", { writes: [], drops: [] }],
  ["push", "refs/tags/main", { writes: [], drops: [] }],
  ["workflow_dispatch", "refs/heads/main", { writes: ["main"], drops: [] }],
  ["pull_request", "refs/pull/7/merge", { writes: ["pr/7"], drops: ["pr/7"] }],
  ["pull_request", "refs/heads/main", { writes: [], drops: ["pr/7", "pr/8"], merges: true }],
  ["pull_request_target", "refs/heads/main", { writes: [], drops: ["pr/7", "pr/8"] }],
  ["delete", "refs/heads/main", { writes: [], drops: ["feature"] }],
  ["workflow_run", "refs/heads/main", { writes: [], drops: [] }],
  ["issues", "refs/heads/main", { writes: [], drops: [], tracks: true }],
  ["issue_comment", "refs/heads/main", { writes: [], drops: [] }],
])("a job for %s on %s may do %j", async (event_name, ref, expected) => {
  const hive = await linkedHive();
  const token = await issuer.sign({ ...PUSH, event_name, ref });
  const allowed = async (name, argsFor) => {
    const replies = await Promise.all(REFS.map((target) => hive.call(name, argsFor(target), token)));
    return REFS.filter((_, index) => replies[index].status === "ok");
  };
  expect({
    writes: await allowed("kairos_upload_begin", (ref) => ({ ref })),
    drops: await allowed("kairos_ref_drop", (name) => ({ name })),
    closes: (await allowed("kairos_close_tasks", (ref) => ({ ref, task_ids: [] }))).length > 0,
    merges: (await allowed("kairos_close_tasks", (ref) => ({ ref, task_ids: [], pull_request: 7 }))).length > 0,
    tracks:
      (await hive.call("kairos_track_issue", { issue: { number: 1, title: "A" }, intent: "keep" }, token)).status ===
      "ok",
  }).toEqual({ closes: false, merges: false, tracks: false, ...expected });
  expect(await hive.call("kairos_search", { query: "total" }, token)).toMatchObject({ code: "forbidden" });
});

test("a job cannot claim the default ref, choose its sequence, force, or add to another run's upload", async () => {
  const hive = await linkedHive();
  const branch = await issuer.sign({ ...PUSH, ref: "refs/heads/feature" });
  const intercept = (name, args) => hive.ok(name, args, branch);
  await hive.ingest(hive.root, { ref: "feature", default_ref: "feature", sequence: 1e15, intercept });
  expect((await hive.ok("kairos_ref_list")).default_ref).toBe("main");

  const next = await issuer.sign({ ...PUSH, ref: "refs/heads/feature", run_id: "101" });
  const { upload_id } = await hive.ok("kairos_upload_begin", {}, next);
  const page = { upload_id, files: [], last: true };
  expect(await hive.call("kairos_upload_manifest", page, branch)).toMatchObject({ code: "not_found" });
  expect((await hive.call("kairos_upload_begin", { force: true }, next)).code).toBe("forbidden");
});

test("a token is refused unless its issuer, key, audience, expiry and repository are all right", async () => {
  const hive = await linkedHive();
  const codeFor = async (token, project = "shop") =>
    (await hive.call("kairos_upload_begin", { project }, await token)).code;
  expect(await codeFor(issuer.sign(PUSH))).toBeUndefined();
  for (const wrong of [{ iss: `${issuer.url}/other` }, { aud: "https://other.test" }, { exp: 1 }, { exp: undefined }]) {
    expect(await codeFor(issuer.sign({ ...PUSH, ...wrong })), JSON.stringify(wrong)).toBe("unauthorized");
  }
  expect(await codeFor(issuer.sign(PUSH, (await generateKeyPair("RS256")).privateKey))).toBe("unauthorized");
  expect(await codeFor(new UnsecuredJWT({ ...PUSH, iss: issuer.url }).setExpirationTime("5m").encode())).toBe(
    "unauthorized",
  );
  expect(await codeFor(issuer.sign({ ...PUSH, repository_id: "43" }))).toBe("forbidden");
  expect(await codeFor(issuer.sign(PUSH), "other")).toBe("forbidden");
  await hive.ok("kairos_project_unlink", { name: "shop" });
  expect(await codeFor(issuer.sign(PUSH))).toBe("forbidden");
});

test("a server without its public address, or whose issuer is down, says which", async () => {
  const nameless = await linkedHive({ KAIROS_PUBLIC_URL: "" });
  const token = await issuer.sign({ ...PUSH, aud: "http://localhost" });
  expect((await nameless.call("kairos_whoami", {}, token)).error).toContain("KAIROS_PUBLIC_URL");

  const iss = `${issuer.url}/gone`;
  const cutOff = await linkedHive({ KAIROS_GITHUB_ISSUER: iss });
  expect(await cutOff.call("kairos_whoami", {}, await issuer.sign({ ...PUSH, iss }))).toMatchObject({
    code: "unavailable",
  });
});
