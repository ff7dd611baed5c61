import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const CLI = resolve("dist/cli.cjs");
export const TOKEN = "benchmark-token";
/** Nothing of the developer's: NODE_EXTRA_CA_CERTS alone can double the start-up time of Node. */
export const ENV = { PATH: process.env.PATH ?? "", KAIROS_ADMIN_TOKEN: TOKEN };

/** Prints the peak memory in kB, and the CPU time in µs of the process and, on Linux, of its main thread. */
const REPORT_USAGE = `data:text/javascript,${encodeURIComponent(`
  import { existsSync, readFileSync } from "node:fs";
  import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    const stat = "/proc/self/task/" + process.pid + "/stat";
    const [user, system] = existsSync(stat) ? readFileSync(stat, "utf8").split(") ")[1].split(" ").slice(11) : [];
    console.error("usage", maxRSS, userCPUTime + systemCPUTime, (Number(user) + Number(system)) * 1e4);
  });`)}`;

export function report(what: string, figure: string): void {
  console.log(`| ${what} | ${figure} |`);
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;
}

export function spread(times: number[]): string {
  return `median ${percentile(times, 0.5).toFixed(1)} ms, p95 ${percentile(times, 0.95).toFixed(1)} ms`;
}

export interface Ingest {
  seconds: number;
  peakMegabytes: number;
  cpuSeconds: number;
  mainThreadSeconds: number;
  uploaded: number;
}

/** `kairos ingest` as a user runs it, from the start of the process to its end. */
export async function timeIngest(cwd: string, args: string[] = [], env = {}): Promise<Ingest> {
  const command = ["--import", REPORT_USAGE, CLI, "--json", "ingest", ...args];
  const start = performance.now();
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command, { cwd, env: { ...ENV, ...env } });
  const seconds = (performance.now() - start) / 1000;
  const [peak = 0, cpu = 0, main = 0] = /^usage (.*)/m.exec(stderr)?.[1]?.split(" ").map(Number) ?? [];
  const { uploaded } = JSON.parse(stdout) as { uploaded: number };
  return {
    seconds,
    peakMegabytes: Math.round(peak / 1024),
    cpuSeconds: cpu / 1e6,
    mainThreadSeconds: main / 1e6,
    uploaded,
  };
}

export interface Served {
  url: string;
  pid: number;
  close(): Promise<unknown>;
}

/** `kairos serve` on what a folder has indexed already. */
export async function serve(cwd: string, env = {}): Promise<Served> {
  const args = [CLI, "--json", "serve", "--no-ingest", "--port", "0"];
  const child = spawn(process.execPath, args, { cwd, env: { ...ENV, ...env }, stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(child.stdout, "data");
  const { url } = JSON.parse(String(line).split("\n")[0] ?? "") as { url: string };
  return { url, pid: child.pid ?? 0, close: async () => child.kill() && once(child, "exit") };
}

export function overStdio(cwd: string, env = {}): Transport {
  return new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env: { ...ENV, ...env } });
}

export function overHttp(url: string, project: string): Transport {
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
  return new StreamableHTTPClientTransport(new URL(`${url}/mcp?project=${project}`), { requestInit });
}
