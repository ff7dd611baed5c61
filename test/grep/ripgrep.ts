import { spawnSync } from "node:child_process";

export const HAS_RIPGREP = spawnSync("rg", ["--version"]).status === 0;
if (!HAS_RIPGREP) {
  const message = "No rg is on PATH. Install it (apt-get install ripgrep).";
  if (process.env.CI) throw new Error(message);
  console.warn(`${message} The comparisons with ripgrep are skipped.`);
}

/** What real ripgrep finds under `root` for the arguments of `kairos_grep`, as `path:line:text` in order. */
export function ripgrep(root, { pattern, regex, ignore_case, word }) {
  const flags = [!regex && "-F", ignore_case && "-i", word && "-w"].filter(Boolean);
  const args = ["--no-config", "--no-ignore", "--line-number", "--sort=path", ...flags, "-e", pattern];
  const { status, stdout, stderr } = spawnSync("rg", args, {
    cwd: root,
    encoding: "utf8",
    stdio: ["ignore"],
    maxBuffer: 1e8,
  });
  if (status > 1) throw new Error(stderr);
  return stdout.split("\n").slice(0, -1);
}

/** Every page of a tool's answer. */
export async function pagesOf(hive, tool, args) {
  const pages = [await hive.ok(tool, args)];
  while (pages.at(-1).cursor) pages.push(await hive.ok(tool, { ...args, cursor: pages.at(-1).cursor }));
  return pages;
}

/** All that `kairos_grep` finds, in ripgrep's form. */
export async function grepLines(hive, args) {
  const pages = await pagesOf(hive, "kairos_grep", { limit: 1000, ...args });
  return pages.flatMap(({ matches }) => matches.map(({ source_path, line, text }) => `${source_path}:${line}:${text}`));
}
