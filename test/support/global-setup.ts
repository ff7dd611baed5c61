import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds dist/, which the CLI and the parsing threads run from, and makes the folder that tests write in. */
export default function setup({ provide }) {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
  const scratch = mkdtempSync(join(tmpdir(), "kairos-test-"));
  provide("scratch", scratch);
  // Removing it takes many seconds. Were Vitest blocked meanwhile, it would report the last worker as stuck.
  return () => rm(scratch, { recursive: true, force: true });
}
