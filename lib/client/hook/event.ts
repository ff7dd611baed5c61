/** Reads what any coding client sends to a hook. It loads nothing, since it runs after most tools. */
import { isAbsolute } from "node:path";

/** `compacting` comes before a summary is made, when nothing that is said would outlast it. */
export type Moment = "start" | "before_tool" | "after_tool" | "compacting" | "stop";

/** Who is asking, as far as the form of the answer goes. Claude Code's form is also opencode's plugin's. */
export type Dialect = "claude" | "codex" | "copilot" | "cursor" | "gemini";

export interface HookEvent {
  moment: Moment;
  dialect: Dialect;
  /** As the client spells it. */
  name: string;
  /** The same for all of one agent's events. A subagent has its own. */
  conversation: string;
  isSubagent: boolean;
  cwd: string;
  /** Why a session starts: `startup`, `resume`, `compact`. */
  source: string;
  tool: string;
  input: Record<string, unknown>;
  /** Whether the agent is going on because a stop hook told it to, or was interrupted. */
  mustStop: boolean;
}

type Fields = Record<string, unknown>;

const MOMENTS: Record<string, Moment | undefined> = {
  sessionstart: "start",
  subagentstart: "start",
  pretooluse: "before_tool",
  beforetool: "before_tool",
  posttooluse: "after_tool",
  posttoolusefailure: "after_tool",
  aftertool: "after_tool",
  userpromptsubmit: "after_tool",
  precompact: "compacting",
  precompress: "compacting",
  stop: "stop",
  agentstop: "stop",
  subagentstop: "stop",
  afteragent: "stop",
};
const GEMINI_EVENTS = ["BeforeTool", "AfterTool", "PreCompress", "AfterAgent"];

/** The tools that only read, in each client's names. Some clients run a hook whatever its matcher says. */
const READING_TOOL =
  /^(read|view|grep|glob|ls|list|list_directory|read_file|read_many_files|grep_search|web_?fetch|web_?search|todo_?write)$/i;
const OUR_TOOL = /(^MCP:|kairos.*?)(kairos_\w+|mcp_mem_kanban_\w+|mcp_memory_\w+|catchup|wrap|session_complete)$/;

const textOf = (...values: unknown[]): string => values.find((value) => typeof value === "string") ?? "";

function fieldsOf(value: unknown): Fields {
  if (typeof value === "string") return value.trimStart().startsWith("{") ? fieldsOf(JSON.parse(value)) : {};
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** Copilot leaves the name out of an event that its settings spell in camel case. */
function impliedName(payload: Fields): string {
  if ("toolName" in payload) return "toolResult" in payload ? "postToolUse" : "preToolUse";
  if ("stopReason" in payload) return "agentStop";
  return "source" in payload ? "sessionStart" : "";
}

function dialectOf(payload: Fields, name: string): Dialect {
  if ("conversation_id" in payload) return "cursor";
  if ("turn_id" in payload) return "codex";
  if (GEMINI_EVENTS.includes(name)) return "gemini";
  // Gemini's SessionStart looks like Copilot's, and takes the same answer.
  return "timestamp" in payload || "sessionId" in payload ? "copilot" : "claude";
}

/** Nothing for an event that is none of ours. */
export function readEvent(json: string, fallbackCwd: string): HookEvent | undefined {
  const payload = fieldsOf(json);
  const name = textOf(payload.hook_event_name, payload.hookEventName) || impliedName(payload);
  const moment = Object.hasOwn(MOMENTS, name.toLowerCase()) ? MOMENTS[name.toLowerCase()] : undefined;
  if (!moment) return undefined;
  const roots: unknown[] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  const cwd = [payload.cwd, ...roots].map((folder) => textOf(folder)).find(isAbsolute) ?? fallbackCwd;
  const session = textOf(payload.conversation_id, payload.session_id, payload.sessionId) || cwd;
  const subagent = textOf(payload.agent_id, payload.subagent_id);
  return {
    moment,
    name,
    cwd,
    dialect: dialectOf(payload, name),
    conversation: `${session} ${subagent}`,
    isSubagent: subagent !== "" || /^subagent/i.test(name),
    source: textOf(payload.source),
    tool: textOf(payload.tool_name, payload.toolName),
    input: fieldsOf(payload.tool_input ?? payload.toolArgs),
    mustStop: payload.stop_hook_active === true || Number(payload.loop_count) > 0 || payload.status === "aborted",
  };
}

export const onlyReads = ({ tool }: HookEvent): boolean => READING_TOOL.test(tool);
export const callsKairos = ({ tool }: HookEvent): boolean => OUR_TOOL.test(tool);

/** The name under which the agent has just called Kairos, through MCP or in a shell. */
export function agentIdIn(event: HookEvent): string | undefined {
  const { agent_id, command, cmd } = event.input;
  const inShell = /(?:^|[;&|(]\s*)kairos\s[^;&|\n]*--agent[-_]id[= ]["']?([\w./@-]{1,100})/m;
  return (callsKairos(event) ? textOf(agent_id).trim() : inShell.exec(textOf(command, cmd))?.[1]) || undefined;
}

/** The file that an edit tool names. It may lie in another worktree than the session's. */
export function fileIn({ input }: HookEvent): string | undefined {
  const path = textOf(input.file_path, input.filePath, input.notebook_path, input.path);
  return isAbsolute(path) ? path : undefined;
}
