/** The files that each coding client needs, and how to tell that it is in use. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ROUTINES } from "../../board/prompts.ts";
import type { Environment } from "../../model/services.ts";
import { type AgentClient, CLIENT_IDS, type ClientId } from "../../server/mcp/client-settings.ts";
import { type Edit, markedFile, markedScript, markedSection } from "./edits.ts";
import {
  CLAUDE_HOOKS,
  CODEX_HOOKS,
  COPILOT_HOOKS,
  CURSOR_HOOKS,
  GEMINI_HOOKS,
  OPENCODE_PLUGIN,
} from "./hook-settings.ts";
import { SKILL } from "./instructions.ts";
import { hooksEdit, serverEdit } from "./settings-edits.ts";

export type PlannedEdit = [path: string, edit: Edit];

interface SetUp {
  /** Files or folders that show it in use: in the repository, or for the user at home. */
  signs: { repository: string[]; home: string[] };
  hook: PlannedEdit;
  /** What it reads besides AGENTS.md, given the text of our section there. */
  guidance(section: string): PlannedEdit[];
  /** What its user must do before it loads these files. */
  approval?: string;
}

function skillIn(folder: string): PlannedEdit {
  return [`${folder}/skills/${SKILL.name}/SKILL.md`, markedFile(SKILL.frontMatter, SKILL.body)];
}

function commandsIn(folder: string, headingOf: (description: string) => string): PlannedEdit[] {
  return Object.entries(ROUTINES).map(([name, { description, steps }]) => [
    `${folder}/commands/${name}.md`,
    markedFile(headingOf(description), steps),
  ]);
}

export const SET_UPS: Record<ClientId, SetUp> = {
  claude: {
    signs: { repository: [".claude", "CLAUDE.md", ".mcp.json"], home: [".claude", ".claude.json"] },
    hook: [".claude/settings.json", hooksEdit(CLAUDE_HOOKS)],
    guidance: (section) => [
      // It reads AGENTS.md only where there is no CLAUDE.md, and a rule in either case.
      [".claude/rules/kairos.md", markedFile("", section)],
      skillIn(".claude"),
      ...commandsIn(".claude", (description) => `---\ndescription: ${description}\n---\n`),
    ],
  },
  codex: {
    signs: { repository: [".codex"], home: [".codex"] },
    hook: [".codex/hooks.json", hooksEdit(CODEX_HOOKS)],
    guidance: () => [skillIn(".agents")],
    approval: "in Codex, trust this project, and then its hooks with /hooks",
  },
  cursor: {
    signs: { repository: [".cursor", ".cursorrules"], home: [".cursor"] },
    hook: [".cursor/hooks.json", hooksEdit(CURSOR_HOOKS)],
    guidance: () => [skillIn(".agents"), ...commandsIn(".cursor", (description) => `# ${description}\n`)],
  },
  vscode: {
    signs: { repository: [".vscode", ".github/copilot-instructions.md"], home: [".copilot"] },
    hook: [".github/hooks/kairos.json", hooksEdit(COPILOT_HOOKS)],
    guidance: () => [skillIn(".agents")],
  },
  gemini: {
    signs: { repository: [".gemini", "GEMINI.md"], home: [".gemini"] },
    hook: [".gemini/settings.json", hooksEdit(GEMINI_HOOKS)],
    guidance: (section) => [["GEMINI.md", markedSection(section)], skillIn(".agents")],
    approval: "in Gemini CLI, trust this folder",
  },
  opencode: {
    signs: { repository: [".opencode", "opencode.json", "opencode.jsonc"], home: [".config/opencode"] },
    hook: [".opencode/plugins/kairos.js", markedScript(OPENCODE_PLUGIN)],
    guidance: () => [skillIn(".agents")],
  },
};

export function clientsInUse(root: string, env: Environment): ClientId[] {
  const hasAny = (folder: string, paths: string[]): boolean => paths.some((path) => existsSync(join(folder, path)));
  return CLIENT_IDS.filter((id) => {
    const { repository, home } = SET_UPS[id].signs;
    return hasAny(root, repository) || hasAny(env.HOME || homedir(), home);
  });
}

/** An agent that connects to `endpoint` cannot run `kairos`, and so gets no hook. */
export function editsFor(client: AgentClient, section: string, endpoint: string | undefined): PlannedEdit[] {
  const { hook, guidance } = SET_UPS[client.id];
  return [[client.file, serverEdit(client, endpoint)], ...(endpoint ? [] : [hook]), ...guidance(section)];
}
