/** What grep and references cost a Worker: the deployed bundle in workerd, on the index that speed.ts has made. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { startHrana } from "../../test/support/hrana.ts";
import { bundleWorker, startWorker } from "../../test/support/worker.ts";
import { storeOf } from "../speed/corpus.ts";
import { TOKEN } from "../speed/measure.ts";
import { labelOf, SELECTIVE, WORST } from "./searches.ts";

const TERMS = ["RotatingFileHandler", "shutil.copyfileobj", "json.load", "Path.exists", "assertEqual"];

const root = resolve(process.argv[2] ?? ".cache/grep/library1");
const scratch = mkdtempSync(join(tmpdir(), "kairos-grep-"));
const hrana = await startHrana(join(storeOf(root), "index.db"));
const worker = await startWorker(bundleWorker(scratch), { LIBSQL_URL: hrana.url, KAIROS_ADMIN_TOKEN: TOKEN });

/** The peak of the whole workerd process, garbage included. It needs Linux. */
function peakMegabytes(): number {
  const pid = String(execFileSync("pgrep", ["-P", String(process.pid), "workerd"])).trim();
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

async function measure(label: string, tool: string, args: object): Promise<void> {
  const before = hrana.roundTrips;
  const response = await fetch(`${worker.url}/api/v1/tools/${tool}`, {
    method: "POST",
    headers: { authorization: `Bearer ${TOKEN}` },
    body: JSON.stringify(args),
  });
  const reply = await response.text();
  if (!response.ok) throw new Error(`${label}: ${reply}`);
  const { total, complete } = JSON.parse(reply) as { total?: number; complete?: boolean };
  const cells = [label, total, complete, hrana.roundTrips - before, reply.length, peakMegabytes().toFixed(0)];
  console.log(`| ${cells.join(" | ")} |`);
}

try {
  console.log("| Call | Lines | Complete | Round trips | Characters | Peak so far, MB |\n|---|--:|---|--:|--:|--:|");
  await measure("Idle", "kairos_whoami", {});
  for (const search of [...SELECTIVE, ...WORST]) await measure(labelOf(search), "kairos_grep", search);
  for (const term of TERMS) await measure(`References to \`${term}\``, "kairos_references", { term });
} finally {
  await worker.close();
  await hrana.close();
  rmSync(scratch, { recursive: true, force: true });
}
