/** The list of tools is in an agent's context for a whole conversation, so it says no more than a model needs. */
import type { Tool as McpTool } from "@modelcontextprotocol/server";
import { type InputSchema, inputSchema } from "../../tools/json-schema.ts";
import type { Declaration } from "../../tools/tool.ts";
import { ALWAYS_LOADED } from "./toolsets.ts";

/**
 * For the arguments that many tools repeat.
 * The instructions explain `directory` and `ref`, and a reply that is cut its `cursor`.
 */
const BRIEF_DESCRIPTIONS: Record<string, string | undefined> = {
  cursor: undefined,
  ref: undefined,
  directory: undefined,
  agent_id: "Your own, fixed name",
  well: '"" ignores the active one',
};

/** For programs more than for models. They are accepted all the same. */
const UNLISTED_ARGUMENTS = new Set(["from_status", "question_id", "add_depends_on", "remove_depends_on", "until"]);

/** A refusal tells of these, and a model seldom meets one. */
const UNLISTED_KEYWORDS = new Set(["minimum", "minItems", "maxItems", "additionalProperties"]);

function briefSchema(schema: InputSchema): McpTool["inputSchema"] {
  const listed = Object.entries(schema.properties).filter(([name]) => !UNLISTED_ARGUMENTS.has(name));
  const properties = listed.map(([name, property]) => [
    name,
    name in BRIEF_DESCRIPTIONS ? { ...property, description: BRIEF_DESCRIPTIONS[name] } : property,
  ]);
  const isUnlisted = (key: string, value: unknown): boolean =>
    UNLISTED_KEYWORDS.has(key) || (key === "default" && value === false);
  const json = JSON.stringify({ ...schema, properties: Object.fromEntries(properties) }, (key, value: unknown) =>
    isUnlisted(key, value) ? undefined : value,
  );
  return JSON.parse(json) as McpTool["inputSchema"];
}

const described = new WeakMap<Declaration, McpTool>();

export function describeTool(tool: Declaration): McpTool {
  const description = described.get(tool) ?? {
    name: tool.name,
    description: tool.description,
    inputSchema: briefSchema(inputSchema(tool)),
    // A hint that is left out is taken at its worst, and some clients then ask before every call.
    annotations: {
      readOnlyHint: tool.effect === "read",
      destructiveHint: tool.effect === "destructive",
      openWorldHint: false,
    },
    ...(ALWAYS_LOADED.includes(tool.name) && { _meta: { "anthropic/alwaysLoad": true } }),
  };
  described.set(tool, description);
  return description;
}
