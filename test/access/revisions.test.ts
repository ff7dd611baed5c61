import { expect, test } from "vitest";
import { openHive } from "../support/hive.ts";

test("a revision from before a token was replaced does not revoke the replacement", async () => {
  const hive = await openHive();
  const first = await hive.ok("kairos_token_create", { name: "laptop", role: "member" });
  await hive.ok("kairos_token_revoke", { name: "laptop", revision: first.revision });
  const second = await hive.ok("kairos_token_create", { name: "laptop", role: "member" });
  const refused = await hive.call("kairos_token_revoke", { name: "laptop", revision: first.revision });
  expect(refused.code).toBe("conflict");
  await hive.ok("kairos_project_list", {}, second.token);
});

test("of two edits to a member at once, neither undoes the other", async () => {
  const hive = await openHive();
  const { member } = await hive.ok("kairos_member_add", { name: "tester", subject: "1" });
  const [limited, promoted] = await Promise.all([
    hive.call("kairos_member_update", { name: "tester", project: ["shop"] }),
    hive.call("kairos_member_update", { name: "tester", role: "admin" }),
  ]);
  const [stored] = (await hive.ok("kairos_member_list")).members;
  expect([limited.status, promoted.status]).toContain("ok");
  expect(stored.projects).toEqual(limited.status === "ok" ? ["shop"] : null);
  expect(stored.role).toBe(promoted.status === "ok" ? "admin" : "member");
  const stale = { name: "tester", revision: member.revision };
  expect((await hive.call("kairos_member_update", { ...stale, all_projects: true })).code).toBe("conflict");
  expect((await hive.call("kairos_member_remove", stale)).code).toBe("conflict");
  await hive.ok("kairos_member_remove", { name: "tester", revision: stored.revision });
});
