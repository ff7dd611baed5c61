import { readFileSync } from "node:fs";
import sql from "sql-template-tag";
import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../lib/model/time.ts";
import { kairos, kairosJson } from "../support/cli.ts";
import { folderWith } from "../support/files.ts";
import { ADMIN_TOKEN, hiveWith, openHive } from "../support/hive.ts";

const FILES = { "cart.py": "def total():\n    return 1\n" };
const tokenFor = async (hive, name, args) =>
  (await hive.ok("kairos_token_create", { name, role: "member", ...args })).token;
const post = (hive, token, name = "kairos_whoami", args = {}) =>
  hive.app.request(`/api/v1/tools/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(args),
  });

test("a token is shown once, stored hashed, and refused from the request after its revocation", async () => {
  const hive = await openHive();
  const token = await tokenFor(hive, "ann", { project: "shop,docs" });
  expect(await hive.ok("kairos_whoami", {}, token)).toMatchObject({ name: "ann", projects: ["shop", "docs"] });
  const kept = [await hive.ok("kairos_token_list"), await hive.db.read(sql`SELECT * FROM accounts, activity`)];
  expect(JSON.stringify(kept)).not.toContain(token.slice(4));

  await hive.ok("kairos_token_revoke", { name: "ann" });
  expect(await hive.call("kairos_whoami", {}, token)).toMatchObject({ code: "unauthorized" });
  expect(await hive.call("kairos_token_revoke", { name: "ann" })).toMatchObject({ code: "not_found" });
  expect((await hive.ok("kairos_activity_list", { subject: "ann" })).activity).toMatchObject([
    { actor: "admin", action: "token.revoked" },
    { actor: "admin", action: "token.created", detail: "member of shop, docs" },
  ]);
});

test.each([
  [30, 30 * DAY],
  ["12h", 12 * HOUR],
  ["2100-01-02", DAY],
  [undefined, 365 * DAY],
])("a token that expires in %s works until then", async (expires, life) => {
  const hive = await openHive();
  hive.now = Date.parse("2100-01-01");
  const token = await tokenFor(hive, "ann", { expires });
  hive.now += life - 1;
  await hive.ok("kairos_whoami", {}, token);
  hive.now += 1;
  expect((await hive.call("kairos_whoami", {}, token)).error).toContain("expired");
  expect((await hive.ok("kairos_token_list")).tokens).toMatchObject([{ name: "ann", expired: true }]);
});

test("no token is made with an expiry that is past or unreadable, or a name that could pass for another", async () => {
  const hive = await openHive();
  const refusal = async (args) => (await hive.call("kairos_token_create", { name: "bo", role: "ci", ...args })).code;
  for (const expires of ["0", "-1", "soon", "2001-01-01", "2100-02-30"])
    expect(await refusal({ expires })).toBe("invalid");
  for (const name of ["Admin", "kairos", "ann/x", "github:1", "аnn", ""])
    expect(await refusal({ name })).toBe("invalid");
  await tokenFor(hive, "ann");
  await hive.ok("kairos_member_add", { name: "cy", email: "cy@example.com" });
  for (const name of ["ANN", "Cy"]) expect(await refusal({ name })).toBe("conflict");
  expect((await hive.call("kairos_member_add", { name: "di", email: "CY@example.com" })).error).toContain('"cy"');
});

test("an empty limit to projects is refused, and never read as no limit", async () => {
  const root = folderWith({ "kairos.toml": "" });
  for (const command of [
    ["token", "create", "ann"],
    ["member", "add", "ann", "--subject", "1"],
  ]) {
    const refusal = await kairosJson(root, [...command, "--role", "reader", "--project", ""]);
    expect(refusal).toMatchObject({ code: "invalid", error: "project: must not be empty." });
  }
});

test("a token's search costs no more round trips than the first admin's", async () => {
  const hive = await hiveWith(FILES);
  const token = await tokenFor(hive, "ann");
  hive.roundTrips = 0;
  await hive.ok("kairos_search", { query: "total" }, token);
  expect(hive.roundTrips).toBe(4);
});

test("a token past its rate is told when to come back, and holds up no other", async () => {
  const hive = await openHive({ env: { KAIROS_RATE_LIMIT: "3" } });
  const token = await tokenFor(hive, "ann");
  const changes = () => hive.db.read(sql`SELECT total_changes()`);
  const before = await changes();
  for (let call = 0; call < 3; call++) await hive.ok("kairos_whoami", {}, token);
  hive.now += MINUTE / 4;
  const refused = await post(hive, token);
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "45"]);
  await hive.ok("kairos_whoami");
  hive.now += 45_000;
  await hive.ok("kairos_whoami", {}, token);
  expect(await changes()).toEqual(before);
});

test("the command line waits out a rate limit", async () => {
  const hive = await openHive({ env: { KAIROS_RATE_LIMIT: "1" } });
  const env = { KAIROS_URL: await hive.serve(), KAIROS_TOKEN: ADMIN_TOKEN };
  await fetch(`${env.KAIROS_URL}/api/v1/openapi.json`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } });
  hive.now += MINUTE - 1;
  const reply = kairosJson(folderWith(), ["whoami"], env);
  await expect.poll(() => hive.logs.at(-1).status, { timeout: 60_000 }).toBe(429);
  hive.now += 1;
  expect(await reply).toMatchObject({ status: "ok", name: "admin" });
});

test("log lines carry the reply's request id, and neither token nor text", async () => {
  const hive = await hiveWith(FILES);
  const token = await tokenFor(hive, "ann");
  hive.services.catalog.refs = async () => JSON.parse(`def secret_plan ${token}`);
  hive.logs.length = 0;
  const request_id = (await post(hive, token, "kairos_ref_list")).headers.get("x-request-id");
  expect(request_id).toHaveLength(36);
  expect(hive.logs).toMatchObject([
    { request_id, level: "error", event: "tool_failed", cause: expect.stringContaining("not valid JSON") },
    { request_id, event: "request", tool: "kairos_ref_list", caller: "ann", status: 500 },
  ]);
  await post(hive, token, "kairos_search", { query: "secret_plan" });
  await hive.app.request(`/secret_plan?token=${token}`);
  expect(JSON.stringify(hive.logs)).not.toMatch(/secret|khv_/);
});

test("kairos login saves a token that works, for that server alone", async () => {
  const hive = await hiveWith(FILES);
  const url = await hive.serve();
  const env = { XDG_CONFIG_HOME: folderWith() };
  const root = folderWith({ "kairos.toml": `url = "${url}"\n` });
  const admin = { KAIROS_URL: url, KAIROS_TOKEN: ADMIN_TOKEN };
  const { token } = await kairosJson(
    root,
    "token create ann --role reader --project shop --expires 7".split(" "),
    admin,
  );

  expect(await kairos(root, ["login", url], env, "wrong\n")).toMatchObject({ code: 1 });
  expect(await kairosJson(root, ["whoami"], env)).toMatchObject({ code: "unauthorized" });
  const { stdout } = await kairos(root, ["login", `${url}/mcp`], env, `\ufeff${token}\r\n`);
  expect(stdout).toContain("as ann, reader of shop");
  expect((await kairosJson(root, ["search", "total"], env)).hits).toHaveLength(1);
  const saved = readFileSync(`${env.XDG_CONFIG_HOME}/kairos-hive/credentials.json`, "utf8");
  expect(JSON.parse(saved)).toEqual({ [url]: { token } });
});
