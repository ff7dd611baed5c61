import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { kairos } from "../support/cli.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";
import { defining, ingested } from "../sync/checkout.ts";

const paths = ({ files }) => files.map(({ source_path }) => source_path);

test("beside a checkout, `base` is any git revision", async () => {
  const root = repositoryWith({ "a.py": defining("alpha") });
  const first = git(root, "rev-parse", "HEAD");
  git(root, "branch", "never-indexed");
  writeFiles(root, { "b.py": defining("beta") });
  commitAll(root);
  writeFiles(root, { "c.py": defining("gamma") });
  commitAll(root);
  const client = await ingested(root);
  writeFiles(root, { "d.py": defining("delta") });
  const against = (base) => client.ok("kairos_changes", { base });

  expect(paths(await against("HEAD"))).toEqual(["d.py"]);
  expect(paths(await against("HEAD~1"))).toEqual(["c.py", "d.py"]);
  expect(paths(await against(first.slice(0, 8)))).toEqual(["b.py", "c.py", "d.py"]);
  expect(await against("never-indexed")).toMatchObject({ base: { ref: "never-indexed", commit: first }, overlaps: [] });
  expect(await client.call("kairos_changes", { base: "HEAD~9" })).toMatchObject({ code: "not_found" });
  expect(await client.call("kairos_changes", { base: "--all" })).toMatchObject({ code: "not_found" });
  expect(await client.find("delta")).toEqual(["d.py"]);
});

test("a server, which has no checkout, says what `base` can be there", async () => {
  const hive = await hiveWith({ "a.py": defining("alpha") });
  expect(await hive.call("kairos_changes", { base: "HEAD~6" })).toMatchObject({
    code: "not_found",
    error: expect.stringContaining("beside a checkout"),
  });
});

test("`kairos changes --diff` prints what git applies, and refuses where a secret was masked", async () => {
  const files = { "a.py": defining("alpha"), "notes.md": "# Notes\n" };
  const root = repositoryWith(files);
  await ingested(root);
  const edits = { "a.py": `${defining("omega")}\f\n`, "notes.md": "::notice\n" };
  writeFiles(root, edits);
  const cwd = folderWith(files);
  execFileSync("git", ["apply"], { cwd, input: (await kairos(root, ["changes", "--diff"])).stdout, stdio: "pipe" });
  for (const [path, text] of Object.entries(edits)) expect(readFileSync(join(cwd, path), "utf8")).toBe(text);

  writeFiles(root, { "a.py": `token = "${["ghp", "R8kq2LmZx7Vb4Nw9Tc1Yh6Js3Df5Ga0Pe8Uo"].join("_")}"\n` });
  expect(await kairos(root, ["changes", "--diff"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("masked in or beside the changed lines of a.py"),
  });
});
