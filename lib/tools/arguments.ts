import { closest, distance } from "fastest-levenshtein";
import * as z from "zod";
import { HiveError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { projectChoiceSchema, refNameSchema } from "../model/names.ts";
import { clip } from "../model/text.ts";
import type { Declaration } from "./tool.ts";

/** The arguments that every tool accepts. */
export const SCOPE_ARGUMENTS = {
  project: projectChoiceSchema.optional(),
  directory: z.string().trim().max(LIMITS.pathChars).optional().describe("Your working directory"),
  ref: refNameSchema.optional().describe("A branch or pr/N"),
  agent_id: z.string().trim().max(100).optional().describe("Your own name, the same on every call"),
};
export type ScopeArguments = z.output<z.ZodObject<typeof SCOPE_ARGUMENTS>>;

/** A tool's own arguments, and the scope arguments that matter to it. */
export function listedArguments(tool: Declaration): z.ZodRawShape {
  const scope = { workspace: [], project: ["project", "directory"], ref: ["project", "directory", "ref"] } as const;
  const listed = scope[tool.scope].filter((name) => !(name in tool.input));
  return { ...tool.input, ...Object.fromEntries(listed.map((name) => [name, SCOPE_ARGUMENTS[name]])) };
}

/** The schema inside any number of `optional`, `default`, `nullable` and `transform`. */
export function innermost(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodPipe) return innermost(schema.in);
  const wraps = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodNullable;
  return wraps ? innermost(schema.unwrap()) : schema;
}

/** Agents and shells often send `"10"` for 10, `"[\"a\"]"` for a list and `"Doing"` for `doing`. */
function coerce(value: unknown, wrapped: z.core.$ZodType): unknown {
  const schema = innermost(wrapped);
  if (schema instanceof z.ZodArray) {
    const items = typeof value === "string" ? parseList(value) : value;
    return Array.isArray(items) ? items.map((item) => coerce(item, schema.element)) : items;
  }
  if (schema instanceof z.ZodString && typeof value === "number") return String(value);
  if (typeof value !== "string") return value;
  const word = value.trim().toLowerCase();
  if (schema instanceof z.ZodNumber && /^[+-]?\d+(\.\d+)?$/.test(word)) return Number(word);
  if (schema instanceof z.ZodBoolean && (word === "true" || word === "false")) return word === "true";
  return schema instanceof z.ZodEnum ? word : value;
}

function parseList(text: string): unknown {
  if (!/^\s*\[\s*["\]\d{]/.test(text)) return text.split(",").flatMap((item) => item.trim() || []);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function unknownArgument(name: string, known: string[]): HiveError {
  const shown = clip(name, 60);
  const nearest = known.length > 0 ? closest(shown, known) : undefined;
  const hint = nearest && distance(shown, nearest) <= 3 ? ` Did you mean "${nearest}"?` : "";
  return new HiveError(
    "invalid",
    `Unknown argument "${shown}".${hint} This tool takes: ${known.join(", ") || "none"}.`,
  );
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
};
const UNITS: Record<string, string> = { string: "characters", array: "items" };

/** What an argument must be, for the checks that bring no message of their own. */
function requirement(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_type") return TYPE_NAMES[issue.expected] && `must be ${TYPE_NAMES[issue.expected]}`;
  if (issue.code !== "too_big" && issue.code !== "too_small") return undefined;
  const unit = UNITS[issue.origin];
  if (unit && issue.minimum === 1) return "must not be empty";
  if (issue.inclusive === false) return undefined;
  const bound = issue.code === "too_big" ? `at most ${issue.maximum}` : `at least ${issue.minimum}`;
  return unit ? `must have ${bound} ${unit}` : `must be ${bound}`;
}

/** Agents fill an argument that they do not need with `null` or `""`. Empty text or an empty list means itself. */
function isAbsent(name: string, value: unknown, field: z.core.$ZodType): boolean {
  if (value !== "") return value === null || value === undefined;
  const schema = innermost(field);
  // A token's `project` is a list, and to drop `--project "$UNSET"` would grant every project.
  if (schema instanceof z.ZodArray) return false;
  return name in SCOPE_ARGUMENTS || [z.ZodNumber, z.ZodBoolean, z.ZodEnum].some((type) => schema instanceof type);
}

function refusal(issues: z.core.$ZodIssue[], given: Record<string, unknown>): HiveError {
  const problems = issues.slice(0, 5).map(({ path, message }) => {
    const name = path.join(".");
    return path.length === 1 && given[name] === undefined ? `${name} is required` : `${name}: ${message}`;
  });
  const oversized = issues.some((issue) => issue.code === "too_big" && ["string", "array"].includes(issue.origin));
  return new HiveError(oversized ? "too_large" : "invalid", clip(`${problems.join("; ")}.`, 1000));
}

const schemas = new WeakMap<Declaration, z.ZodObject>();

/** Checks and tidies what a caller sent. */
export function parseArguments(tool: Declaration, sent: unknown): ScopeArguments & Record<string, unknown> {
  if (typeof sent !== "object" || sent === null || Array.isArray(sent)) {
    throw new HiveError("invalid", "The arguments must be a JSON object.");
  }
  const schema: z.ZodObject = schemas.get(tool) ?? z.object({ ...SCOPE_ARGUMENTS, ...tool.input });
  schemas.set(tool, schema);
  const given: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(sent)) {
    const field = Object.hasOwn(schema.shape, name) ? schema.shape[name] : undefined;
    if (!field) throw unknownArgument(name, Object.keys(listedArguments(tool)));
    // The database would cut such a text short. A query is never stored.
    if (name !== "query" && [value].flat().some((item) => typeof item === "string" && item.includes("\0"))) {
      throw new HiveError("invalid", `${name} holds a NUL character, which cannot be stored. Remove it.`);
    }
    if (!isAbsent(name, value, field)) given[name] = coerce(value, field);
  }
  const parsed = schema.safeParse(given, { error: requirement });
  if (!parsed.success) throw refusal(parsed.error.issues, given);
  return parsed.data;
}
