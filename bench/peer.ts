import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const CODEGRAPH = "@colbymchenry/codegraph";
const CODEGRAPH_VERSION = "1.6.1";

const OFFLINE = {
  DO_NOT_TRACK: "1",
  CODEGRAPH_TELEMETRY: "0",
  CODEGRAPH_NO_UPDATE_CHECK: "1",
  CODEGRAPH_NO_DAEMON: "1",
  CODEGRAPH_NO_DOWNLOAD: "1",
  CODEGRAPH_NO_INSTALL_REFRESH: "1",
  CODEGRAPH_NO_WATCH: "1",
};

export interface Peer {
  program: string;
  env: Record<string, string>;
}

/** codegraph, installed in the folder `peers` if it is not there yet, and kept off the network and out of `~`. */
export function codegraphIn(peers: string, home: string): Peer {
  const program = join(peers, `node_modules/${CODEGRAPH}-${process.platform}-${process.arch}/bin/codegraph`);
  if (!existsSync(program)) {
    execFileSync("npm", ["install", "--prefix", peers, "--ignore-scripts", `${CODEGRAPH}@${CODEGRAPH_VERSION}`]);
  }
  return {
    program,
    env: { PATH: process.env.PATH ?? "", ...OFFLINE, HOME: home, CODEGRAPH_MCP_TOOLS: "explore,search,callers" },
  };
}
