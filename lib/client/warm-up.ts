import { spawn } from "node:child_process";
import type { EmbeddingRequest } from "../stores/embeddings.ts";

/** The request comes on standard input, since it has the key and a command line is public. */
const SCRIPT = `
  const { url, init, patience } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
  fetch(url, { ...init, signal: AbortSignal.timeout(patience) }).finally(() => process.exit());`;

/** Leaves a request to a slow model open in a process of its own, so that this one can end. */
export function warmUpDetached(request: EmbeddingRequest): void {
  const child = spawn(process.execPath, ["-e", SCRIPT], {
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.on("error", () => {}).unref();
  child.stdin.on("error", () => {}).end(JSON.stringify(request));
}
