import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CLI, REPOSITORY, run } from "../support/cli.ts";
import { commitAll, repositoryWith } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { METADATA } from "./runner.ts";

const VERSION = "1.7.12";
const read = (file) => readFileSync(join(REPOSITORY, file), "utf8");

function installActionlint() {
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "kairos-hive", `actionlint-${VERSION}`);
  const program = join(prefix, "bin", "actionlint");
  const channel = ["--override-channels", "--channel", "conda-forge"];
  if (!existsSync(program)) {
    execFileSync("micromamba", ["create", "--yes", "--prefix", prefix, ...channel, `actionlint=${VERSION}`], {
      stdio: "pipe",
    });
  }
  return program;
}

/** With the Action as a local one, actionlint checks action.yml too, and the inputs and outputs in use. */
function lint(workflows) {
  const files = workflows.map((text, index) => [
    `.github/workflows/${index}.yml`,
    text.replace(/uses: \S+\/kairos-hive@\S+/, "uses: ./"),
  ]);
  const cwd = repositoryWith({
    ...Object.fromEntries(files),
    "action.yml": read("action.yml"),
    [METADATA.runs.main]: "",
  });
  const { status, stdout, stderr } = spawnSync(installActionlint(), ["-oneline"], { cwd, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

const lacksMicromamba = process.env.CI !== "true" && spawnSync("micromamba", ["--version"]).status !== 0;

test.skipIf(lacksMicromamba)("actionlint passes the documented workflows, action.yml and our own workflows", () => {
  const examples = [...read("docs/github-action.md").matchAll(/```yaml\n(name:.*?)```/gs)].map(([, text]) => text);
  expect(examples).toHaveLength(2);
  const own = ["ci", "release"].map((name) => read(`.github/workflows/${name}.yml`));
  expect(lint([...examples, ...own])).toEqual({ status: 0, output: "" });
  expect(lint([examples[0].replace("url:", "address:")]).output).toContain('input "address" is not defined');
});

test("the GitLab recipe's command indexes a branch and a merge request, and closes tasks on the default branch", async () => {
  const { script } = parse(/```yaml\n(kairos:.*?)```/s.exec(read("docs/deploy.md"))[1]).kairos;
  const command = script.at(-1).replace(/^\S+/, `"${process.execPath}" "${CLI}"`);
  const hive = await openHive();
  const { token } = await hive.ok("kairos_token_create", { name: "ci", role: "ci" });
  const cwd = repositoryWith({ "cart.py": "def total(): pass\n" }, { remote: "https://git.example.com/acme/shop.git" });
  const job = { KAIROS_URL: await hive.serve(), KAIROS_TOKEN: token, CI_DEFAULT_BRANCH: "trunk", CI_PIPELINE_ID: "7" };
  const { task } = await hive.ok("mcp_mem_kanban_quick", { project: "shop", title: "Total" });
  const commit = commitAll(cwd, `Merge it\n\nCloses ${task.id}\n\nSee merge request acme/shop!3`);
  for (const KAIROS_REF of ["trunk", "pr/3"]) {
    expect(await run("sh", ["-c", command], { cwd, env: { ...job, KAIROS_REF } })).toMatchObject({ code: 0 });
  }
  expect((await hive.ok("mcp_mem_kanban_finished")).tasks).toMatchObject([{ id: task.id, commit, pull_request: 3 }]);
  expect((await hive.ok("kairos_status")).refs.map(({ name }) => name)).toEqual(["trunk", "pr/3"]);
  expect((await hive.ok("kairos_search", { query: "total" })).hits[0].source_link).toContain("/acme/shop/-/blob/");
});
