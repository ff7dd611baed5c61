import type * as z from "zod";
import type { ScopeArguments } from "../tools/arguments.ts";
import type { Declaration } from "../tools/tool.ts";
import type { Session, SessionOptions } from "./session.ts";

/** A tool that needs the user's files, and so runs in the CLI, the JavaScript API or `kairos mcp`, never on a server. */
export interface LocalTool<
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Result extends object = object,
  Positional extends readonly string[] = readonly string[],
> extends Declaration<Shape, Result, Positional> {
  local: true;
  run(
    args: z.output<z.ZodObject<Shape>> & ScopeArguments,
    session: Session,
    onProgress?: SessionOptions["onProgress"],
  ): Promise<Result>;
}

export function defineLocalTool<
  Shape extends z.ZodRawShape,
  Result extends object,
  const Positional extends readonly (keyof Shape & string)[] = [],
>(tool: Omit<LocalTool<Shape, Result, Positional>, "local">): LocalTool<Shape, Result, Positional> {
  return { ...tool, local: true };
}
