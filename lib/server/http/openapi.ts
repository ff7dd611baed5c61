import { ERROR_STATUS } from "../../model/errors.ts";
import { VERSION } from "../../model/version.ts";
import { inputSchema } from "../../tools/json-schema.ts";
import type { Tool } from "../../tools/tool.ts";

const SCHEMAS = {
  Success: {
    type: "object",
    required: ["status"],
    properties: {
      status: { const: "ok" },
      project: { type: "string" },
      warnings: { type: "array", items: { type: "string" } },
      truncated: { type: "boolean" },
      cursor: { type: "string" },
    },
    additionalProperties: true,
  },
  Failure: {
    type: "object",
    required: ["status", "code", "error"],
    properties: { status: { const: "error" }, code: { enum: Object.keys(ERROR_STATUS) }, error: { type: "string" } },
    additionalProperties: true,
  },
};

function reply(description: string, schema: keyof typeof SCHEMAS): object {
  return { description, content: { "application/json": { schema: { $ref: `#/components/schemas/${schema}` } } } };
}

function operation(tool: Tool): object {
  return {
    operationId: tool.name,
    description: `${tool.description} Roles: ${tool.roles.join(", ")}.`,
    tags: [tool.toolset ?? "workspace"],
    requestBody: { content: { "application/json": { schema: inputSchema(tool) } } },
    responses: { 200: reply("The result", "Success"), default: reply("What was wrong and what to do", "Failure") },
  };
}

export function openApi(tools: Tool[], origin: string): object {
  return {
    openapi: "3.1.0",
    info: { title: "Kairos Hive", version: VERSION },
    servers: [{ url: origin }],
    security: [{ bearer: [] }],
    paths: Object.fromEntries(tools.map((tool) => [`/api/v1/tools/${tool.name}`, { post: operation(tool) }])),
    components: { securitySchemes: { bearer: { type: "http", scheme: "bearer" } }, schemas: SCHEMAS },
  };
}
