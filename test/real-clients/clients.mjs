// How to start each real client against a stand-in for its model, and how that stand-in answers it.
// A step is `{shell}`, `{tool, args}` for one of Kairos's tools, or `{say}`.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const installed = (path) => join(process.env.CLIENT_MODULES, path);
let calls = 0;

function writeAtHome({ env }, path, text) {
  mkdirSync(dirname(join(env.HOME, path)), { recursive: true });
  writeFileSync(join(env.HOME, path), text);
}

export const codex = {
  id: "codex",
  start(member, modelUrl) {
    const settings = `
      model = "scripted"
      model_provider = "scripted"
      check_for_update_on_startup = false
      analytics.enabled = false
      model_providers.scripted = { name = "scripted", base_url = "${modelUrl}/v1", wire_api = "responses" }
      projects.${JSON.stringify(member.cwd)}.trust_level = "trusted"`;
    writeAtHome(member, ".codex/config.toml", settings);
    const flags = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"];
    return { command: installed(".bin/codex"), args: ["exec", ...flags, "Go"] };
  },
  events({ shell, tool, args, say }) {
    const call = { type: "function_call", call_id: `call${++calls}` };
    const item = say
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: say }] }
      : shell
        ? { ...call, name: "exec_command", arguments: JSON.stringify({ cmd: shell, login: false }) }
        : { ...call, namespace: "mcp__kairos", name: tool, arguments: JSON.stringify(args) };
    const response = { id: `response${calls}` };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
};

export const gemini = {
  id: "gemini",
  start(member, modelUrl) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    };
    writeAtHome(member, ".gemini/settings.json", JSON.stringify(settings));
    writeAtHome(member, ".gemini/trustedFolders.json", JSON.stringify({ [member.cwd]: "TRUST_FOLDER" }));
    return {
      command: installed(".bin/gemini"),
      args: ["--model", "gemini-2.5-flash", "--yolo", "--prompt", "Go"],
      env: { GEMINI_API_KEY: "scripted", GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_CLI_NO_RELAUNCH: "true" },
    };
  },
  events({ shell, tool, args, say }) {
    const functionCall = shell
      ? { name: "run_shell_command", args: { command: shell } }
      : { name: `mcp_kairos_${tool}`, args };
    const parts = [say ? { text: say } : { functionCall }];
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

export const opencode = {
  id: "opencode",
  start(member, modelUrl) {
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${modelUrl}/v1` },
      models: { model: {} },
    };
    const settings = { model: "scripted/model", provider: { scripted }, autoupdate: false, share: "disabled" };
    writeAtHome(member, ".config/opencode/opencode.json", JSON.stringify(settings));
    return {
      command: installed(`opencode-linux-${process.arch}/bin/opencode`),
      args: ["run", "--title", "Test", "Go"],
      // It looks for packages and a list of models as it starts, and would keep trying.
      env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_DEFAULT_PLUGINS: "1", npm_config_offline: "true" },
    };
  },
  events({ shell, tool, args, say }) {
    const [name, input] = shell ? ["bash", { command: shell, description: "Run" }] : [`kairos_${tool}`, args];
    const call = {
      index: 0,
      id: `call${++calls}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
    const delta = say ? { content: say } : { tool_calls: [call] };
    return [{ choices: [{ index: 0, delta, finish_reason: say ? "stop" : "tool_calls" }] }];
  },
};
