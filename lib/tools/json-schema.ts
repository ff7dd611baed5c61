import * as z from "zod";
import { listedArguments } from "./arguments.ts";
import type { Declaration } from "./tool.ts";

export interface InputSchema {
  type: "object";
  properties: Record<string, z.core.JSONSchema.JSONSchema>;
  required?: string[];
}

const schemas = new WeakMap<Declaration, InputSchema>();

/** A tool's arguments as JSON Schema, without the bounds that would cost an agent's context more than they tell it. */
export function inputSchema(tool: Declaration): InputSchema {
  const known = schemas.get(tool);
  if (known) return known;
  const { properties = {}, required } = z.toJSONSchema(z.object(listedArguments(tool)), {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema }) {
      delete jsonSchema.minLength;
      delete jsonSchema.maxLength;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  const schema = { type: "object", properties, ...(required && { required }) } as InputSchema;
  schemas.set(tool, schema);
  return schema;
}
