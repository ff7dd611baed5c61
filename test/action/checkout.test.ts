import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { atCommit } from "../../lib/client/action/checkout.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";

const filesAt = (folder, commit) =>
  atCommit({ folder, commit, scratch: folderWith() }, async (root) => readdirSync(root));

test("a project in a subfolder is read as the commit has it", async () => {
  const root = repositoryWith({ "api/old.py": "", "web/page.ts": "" });
  const commit = git(root, "rev-parse", "HEAD");
  writeFiles(root, { "api/new.py": "" });
  commitAll(root);
  expect(await filesAt(join(root, "api"), commit)).toEqual(["old.py"]);
});

test("a commit whose kairos.toml links out of the repository is refused", async () => {
  const root = repositoryWith({ "cart.py": "" });
  symlinkSync(join(folderWith({ elsewhere: "" }), "elsewhere"), join(root, "kairos.toml"));
  const commit = commitAll(root);
  git(root, "checkout", "-q", "HEAD~");
  await expect(filesAt(root, commit)).rejects.toThrow("links out");
});

test("a missing checkout, and a commit that cannot be had, each say what to do", async () => {
  const commit = "a".repeat(40);
  await expect(filesAt(folderWith(), commit)).rejects.toThrow("Run actions/checkout");
  await expect(filesAt(repositoryWith({}, { remote: "" }), commit)).rejects.toThrow("head.sha");
});
