import { SCOPE_ARGUMENTS } from "../../tools/arguments.ts";
import { type InputSchema, inputSchema } from "../../tools/json-schema.ts";
import { findTool } from "../../tools/registry.ts";
import type { Tool } from "../../tools/tool.ts";
import type { LocalTool } from "../local-tool.ts";
import { CLIENT_TOOLS } from "../registry.ts";

const SECTIONS = [
  ["code", "Code"],
  ["board", "Board"],
  ["memory", "Memory and sessions"],
  [undefined, "Not offered over MCP"],
] as const;

const INTRODUCTION = `# Tool reference

Generated from the tools' declarations by \`npm run docs\`. [Interfaces](interfaces.md) explains how to call them, the
envelope around every result, and the arguments that every tool accepts:
\`project\`, \`directory\`, \`ref\` and \`agent_id\`.`;

function typeOf(schema: InputSchema["properties"][string]): string {
  const type = schema.enum?.map((value) => `\`${value}\``).join(", ") ?? String(schema.type ?? "any");
  const most = schema.maximum === undefined ? "" : `, at most ${schema.maximum}`;
  return `${type}${most}`;
}

function entry(tool: Tool | LocalTool): string {
  const { properties, required = [] } = inputSchema(tool);
  const rows = Object.entries(properties)
    .filter(([name]) => name in tool.input || !(name in SCOPE_ARGUMENTS))
    .map(([name, schema]) => {
      const fallback = schema.default === undefined ? "" : `\`${JSON.stringify(schema.default)}\``;
      const description = (schema.description ?? "").replace(/[|<*]/g, "\\$&");
      const cells = [`\`${name}\``, typeOf(schema), required.includes(name) ? "required" : fallback, description];
      return `| ${cells.join(" | ")} |`;
    });
  const usage = (tool.positional ?? []).map((name) => (required.includes(name) ? ` <${name}>` : ` [${name}]`)).join("");
  const roles = findTool(tool.name)?.roles;
  const facts = [
    ...(tool.command ? [`Command: \`kairos ${tool.command}${usage}\`.`] : []),
    roles ? `Roles: ${roles.join(", ")}.` : "It runs where the files are, not on a server.",
  ];
  const table =
    rows.length > 0 ? [["| Argument | Type | Default | Meaning |", "|---|---|---|---|", ...rows].join("\n")] : [];
  return [`### ${tool.name}`, tool.description.replace(/[<*]/g, "\\$&"), facts.join(" "), ...table].join("\n\n");
}

/** docs/tools.md. */
export function toolReference(): string {
  const sections = SECTIONS.flatMap(([toolset, heading]) => [
    `## ${heading}`,
    ...CLIENT_TOOLS.filter((tool) => tool.toolset === toolset).map(entry),
  ]);
  return `${[INTRODUCTION, ...sections].join("\n\n")}\n`;
}
