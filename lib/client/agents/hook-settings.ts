/** How each client is told to run `kairos hook`. */

/**
 * It succeeds in sh and PowerShell even where `kairos` is not installed. Copilot would otherwise
 * refuse a teammate's tools, and other clients would report an error after each one.
 */
export const HOOK_COMMAND = "kairos hook; exit 0";
/** The hook gives up well before this. */
const TIMEOUT_SECONDS = 15;
/** The names that clients give to an MCP server's tools all have the server's in them. */
const OUR_TOOLS = ".*kairos.*";

export interface HookSettings {
  version?: number;
  hooks: Record<string, object[]>;
}

/** Claude Code's shape. Each event has a pattern for the tools that it applies to, or none. */
function grouped(matchers: Record<string, string | undefined>, fields: object): HookSettings {
  const hooks = [{ type: "command", command: HOOK_COMMAND, ...fields }];
  const events = Object.entries(matchers).map(([event, matcher]) => [event, [{ ...(matcher && { matcher }), hooks }]]);
  return { hooks: Object.fromEntries(events) };
}

function flat(events: string[], fields: object): HookSettings {
  return {
    version: 1,
    hooks: Object.fromEntries(events.map((event) => [event, [{ command: HOOK_COMMAND, ...fields }]])),
  };
}

export const CLAUDE_HOOKS = grouped(
  {
    SessionStart: undefined,
    PreToolUse: OUR_TOOLS,
    PostToolUse: "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Agent|Task|mcp__.*",
    // A command that fails may have edited first.
    PostToolUseFailure: "Bash|PowerShell",
    Stop: undefined,
    SubagentStop: undefined,
  },
  { timeout: TIMEOUT_SECONDS },
);

export const CODEX_HOOKS = grouped(
  { SessionStart: undefined, PreToolUse: OUR_TOOLS, PostToolUse: undefined, Stop: undefined, SubagentStop: undefined },
  { commandWindows: "kairos hook || exit 0", timeout: TIMEOUT_SECONDS },
);

export const GEMINI_HOOKS = grouped(
  {
    SessionStart: undefined,
    BeforeTool: OUR_TOOLS,
    AfterTool: "write_file|replace|run_shell_command|mcp_.*",
    // The automatic one is announced on every turn, whether or not anything is then compressed.
    PreCompress: "manual",
    AfterAgent: undefined,
  },
  { name: "kairos", timeout: TIMEOUT_SECONDS * 1000 },
);

export const CURSOR_HOOKS = flat(["sessionStart", "postToolUse", "preCompact", "stop"], { timeout: TIMEOUT_SECONDS });

/** Named in PascalCase, Copilot's events bring the same fields as Claude Code's. */
export const COPILOT_HOOKS = flat(["SessionStart", "PreToolUse", "PostToolUse", "PreCompact", "Stop"], {
  type: "command",
  timeoutSec: TIMEOUT_SECONDS,
});

/** opencode has plugins in place of hooks. This one passes its events on in Claude Code's shape. */
export const OPENCODE_PLUGIN = `import { exec } from "node:child_process";

export const KairosHive = async ({ directory }) => {
  const hook = (hook_event_name, session_id, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: ${TIMEOUT_SECONDS * 1000} };
      const child = exec("kairos hook", options, (_error, stdout) => resolve(stdout));
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }));
    })
      .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
      .catch(() => ({}));
  const started = new Set();

  return {
    async "chat.message"({ sessionID }, { parts }) {
      const part = parts.findLast(({ type }) => type === "text");
      if (!part || started.has(sessionID)) return;
      started.add(sessionID);
      const { additionalContext } = await hook("SessionStart", sessionID);
      if (additionalContext) part.text += "\\n\\n" + additionalContext;
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (!tool.startsWith("kairos_")) return;
      const { updatedInput } = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      Object.assign(args, updatedInput);
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const { additionalContext: text } = await hook("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (text && result.content) result.content.push({ type: "text", text });
      else if (text) result.output += "\\n\\n" + text;
    },
    async "experimental.session.compacting"({ sessionID }) {
      await hook("PreCompact", sessionID);
    },
  };
};
`;
