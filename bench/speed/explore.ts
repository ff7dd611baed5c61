import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Peer } from "../peer.ts";
import { overStdio, percentile, report, spread, timeTools } from "./measure.ts";

const ROUNDS = 3;

/** About Python's standard library. */
const QUESTIONS = [
  "How does logging rotate a file when it gets too large?",
  "How does argparse match options to their arguments?",
  "How are email headers folded?",
  "How does the event loop run a scheduled callback?",
  "How does ThreadPoolExecutor start its workers?",
  "How is a zip archive's central directory read?",
  "How does urlparse split off the port?",
  "When does a cookie expire in the cookie jar?",
  "How does lru_cache evict the oldest entry?",
  "How does subprocess wait for a child with a timeout?",
  "How does a dataclass generate its __init__?",
  `json.loads fails on a trailing comma
Traceback (most recent call last):
  File "/usr/lib/python3.9/json/__init__.py", line 346, in loads
    return _default_decoder.decode(s)
  File "/usr/lib/python3.9/json/decoder.py", line 353, in raw_decode
    obj, end = self.scan_once(s, idx)
json.decoder.JSONDecodeError: Expecting property name enclosed in double quotes: line 1 column 9 (char 8)`,
];

/** Both tools have indexed `cwd` already. */
export async function reportExplore(cwd: string, peer?: Peer): Promise<void> {
  const tools: Parameters<typeof timeTools>[0] = [[overStdio(cwd), "kairos_explore"]];
  if (peer) {
    const server = { command: peer.program, args: ["serve", "--mcp"], cwd, env: peer.env };
    tools.push([new StdioClientTransport({ ...server, stderr: "ignore" }), "codegraph_explore"]);
  }
  const [ours = [], theirs] = await timeTools(tools, QUESTIONS, ROUNDS);
  report("Warm explore over stdio", spread(ours));
  if (!theirs) return;
  const share = (percentile(ours, 0.5) / percentile(theirs, 0.5)).toFixed(2);
  report("codegraph: the same", `${spread(theirs)}; our median is ${share} × that`);
}
