import type * as z from "zod";
import type { Role } from "../model/access.ts";
import type { Success } from "../model/errors.ts";
import type { Context } from "./context.ts";

export const TOOLSETS = ["code", "board", "memory"] as const;
export type Toolset = (typeof TOOLSETS)[number];

/** What MCP, REST, OpenAPI, the CLI, the JavaScript API and the tool reference know about a tool. */
export interface Declaration<
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Result extends object = object,
  Positional extends readonly string[] = readonly string[],
> {
  name: string;
  /** For an agent choosing a tool. The first sentence is the CLI's summary. */
  description: string;
  /** Lists the tool over MCP. Without one it is reached by REST and the CLI only. */
  toolset?: Toolset;
  /** Its words on the command line: `task create`. */
  command?: string;
  /** What else people type for the last of those words. */
  aliases?: readonly string[];
  /**
   * A `write` tool with the scope `project` creates its project when that is new. An `update`
   * changes only what exists, and a `destructive` tool can delete something for good.
   */
  effect: "read" | "write" | "update" | "destructive";
  /** What it acts on, and so which of `project`, `directory` and `ref` it lists. Every tool accepts them all. */
  scope: "workspace" | "project" | "ref";
  /** Takes `project: "*"`, and then reads `context.refs`. */
  acrossProjects?: boolean;
  /** A write that records where the caller's code stands, so that the index has to match the files first. */
  recordsWork?: boolean;
  input: Shape;
  /** The arguments that the CLI and the JavaScript API take by position, in order. */
  positional?: Positional;
  /** The argument for which `-` on the command line means standard input. */
  piped?: string;
  /** Compact text for an agent or a terminal. */
  render(result: Success<Result>): string;
  /** Whether a result reports a failure, for the exit code of its command. */
  hasFailed?(result: Success<Result>): boolean;
  /** Whether the text says all that it means to, although a list in the fields goes on at a cursor. */
  isTextWhole?(result: Success<Result>): boolean;
  /** What starts a comment, where the text is in a language that warnings would otherwise break. */
  commentMark?(result: Success<Result>): string;
}

export interface Tool<
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Result extends object = object,
  Positional extends readonly string[] = readonly string[],
> extends Declaration<Shape, Result, Positional> {
  roles: readonly Role[];
  /** Takes a body of up to `LIMITS.uploadBytes` in place of `LIMITS.requestBytes`. */
  bulk?: boolean;
  /** A write that is safe to send twice, so that a client may retry it. */
  idempotent?: boolean;
  /** Throws a `HiveError` to refuse. */
  run(args: z.output<z.ZodObject<Shape>>, context: Context): Promise<Result>;
}

export function defineTool<
  Shape extends z.ZodRawShape,
  Result extends object,
  const Positional extends readonly (keyof Shape & string)[] = [],
>(tool: Tool<Shape, Result, Positional>): Tool<Shape, Result, Positional> {
  return tool;
}

/** The arguments that a caller passes to a tool, and the result that it gets. */
export type ArgsOf<T> = T extends { input: infer Shape extends z.ZodRawShape } ? z.input<z.ZodObject<Shape>> : never;
export type ResultOf<T> = T extends { run(...args: never[]): Promise<infer Result> } ? Result : never;
