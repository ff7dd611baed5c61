import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { REPOSITORY, run } from "../support/cli.ts";
import { folderWith, git } from "../support/files.ts";
import { REQUEST_TOKEN } from "../support/issuer.ts";

export const METADATA = parse(readFileSync(join(REPOSITORY, "action.yml"), "utf8"));

/** This repository's source as a runner downloads it: no dependencies, no build and no git directory. */
export function bareCopy() {
  const copy = folderWith({}, "kairos-hive");
  const files = git(REPOSITORY, "ls-files", "--cached", "--others", "--exclude-standard", ":!test").split("\n");
  for (const file of files) if (existsSync(join(REPOSITORY, file))) cpSync(join(REPOSITORY, file), join(copy, file));
  return copy;
}

/** The Action as a runner downloads it from the branch that the release workflow pushes. */
export async function releasedCopy() {
  const source = bareCopy();
  symlinkSync(join(REPOSITORY, "node_modules"), join(source, "node_modules"));
  const remote = folderWith({}, "remote");
  git(remote, "init", "-q", "--bare");
  git(source, "init", "-q");
  git(source, "remote", "add", "origin", remote);
  git(source, "commit", "-q", "--allow-empty", "-m", "Source");
  const args = ["scripts/release-action.mjs", join(folderWith(), "built"), "--push"];
  const { code, stderr } = await run(process.execPath, args, { cwd: source });
  if (code !== 0) throw new Error(stderr);
  const copy = folderWith({}, "kairos-hive");
  git(copy, "clone", "-q", "--branch", "release", remote, ".");
  return copy;
}

/** What actions/checkout leaves: one commit of a local repository, and a detached head. */
export function checkOut(origin, commit) {
  const folder = folderWith({}, "workspace");
  git(folder, "init", "-q");
  git(folder, "remote", "add", "origin", pathToFileURL(origin).href);
  git(folder, "fetch", "-q", "--depth=1", "origin", commit);
  git(folder, "checkout", "-q", "--detach", commit);
  return folder;
}

/** Runs the step as a runner would, from action.yml. With an `issuer`, the job may ask it for an OIDC token. */
export async function runStep(action, { inputs, event, payload, ref, sha, run_id, workspace, issuer }) {
  const temp = folderWith({ output: "", summary: "", path: "", env: "" }, "temp");
  writeFileSync(join(temp, "event.json"), JSON.stringify({ repository: { default_branch: "trunk" }, ...payload }));
  if (issuer) issuer.job = { repository_id: "42", run_id: String(run_id), event_name: event, ref };
  const given = Object.entries(METADATA.inputs).map(([name, input]) => [
    `INPUT_${name.toUpperCase()}`,
    inputs[name] ?? input.default ?? "",
  ]);
  const env = {
    ...Object.fromEntries(given),
    ACTIONS_ID_TOKEN_REQUEST_URL: issuer ? `${issuer.url}/token?api-version=2.0` : "",
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: issuer ? REQUEST_TOKEN : "",
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: join(temp, "event.json"),
    GITHUB_REF: ref,
    GITHUB_SHA: sha,
    GITHUB_RUN_ID: String(run_id),
    GITHUB_REPOSITORY: "acme/Shop",
    GITHUB_WORKSPACE: workspace,
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    GITHUB_PATH: join(temp, "path"),
    GITHUB_ENV: join(temp, "env"),
    RUNNER_TEMP: temp,
    npm_config_prefer_offline: "true",
  };
  const result = await run(process.execPath, [join(action, METADATA.runs.main)], { cwd: workspace, env });
  const read = (name) => readFileSync(join(temp, name), "utf8");
  const outputs = [...read("output").matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm)].map(([, name, , value]) => [name, value]);
  return {
    ...result,
    outputs: Object.fromEntries(outputs),
    summary: read("summary"),
    exported: read("path") + read("env"),
  };
}
