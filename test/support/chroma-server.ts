import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pRetry from "p-retry";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Runs a real Chroma server on loopback, over a folder of its own that survives `kill` and `start`. */
export async function startChroma([program = "", ...args]: string[], place?: { folder: string; port: number }) {
  const folder = place?.folder ?? mkdtempSync(join(tmpdir(), "kairos-chroma-"));
  const port = place?.port ?? (await freePort());
  const url = `http://127.0.0.1:${port}`;
  let child: ReturnType<typeof spawn> | undefined;

  async function start() {
    child ??= spawn(program, [...args, "run", "--path", folder, "--host", "127.0.0.1", "--port", String(port)], {
      stdio: "ignore",
      env: { ...process.env, ANONYMIZED_TELEMETRY: "False" },
    });
    await pRetry(async () => (await fetch(`${url}/api/v2/heartbeat`)).json(), {
      retries: 600,
      factor: 1,
      minTimeout: 50,
    });
  }

  async function kill() {
    const running = child;
    child = undefined;
    if (running?.kill("SIGKILL")) await once(running, "exit");
  }

  async function stop() {
    await kill();
    rmSync(folder, { recursive: true, force: true });
  }

  await start();
  return { url, start, kill, stop };
}

export type ChromaServer = Awaited<ReturnType<typeof startChroma>>;
